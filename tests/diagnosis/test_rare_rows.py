import numpy as np

import spiketutor as st
from spiketutor.diagnosis import _overlap


def two_columns_and_a_third(rng, third):
    """The first component is the sum of two columns, with a variance of 200."""
    data = rng.standard_normal((len(third), 12))
    data[:, :2] += 10 * rng.standard_normal((len(third), 1))
    data[:, 2] = third
    return data


def test_a_long_tailed_column_that_leads_only_in_the_population_spoils_no_overlap():
    rng, errors = np.random.default_rng(0), []
    # Its variance is about 640, but most samples show far less.
    population = two_columns_and_a_third(rng, 0.47 * rng.lognormal(0, 2, 1_000_000))
    first = st.recover.pca(population)
    for sample in np.split(population[: 240 * 100], 100):
        found = st.diagnose(sample)
        if found.rank and np.isfinite(found.overlap[0]):
            errors.append(found.overlap[0] - (found.components[0] @ first) ** 2)
    assert first[2] ** 2 > 0.99
    assert np.sum(np.abs(errors) > 0.2) <= 2


def test_a_gaussian_column_of_the_same_size_leaves_the_overlap():
    rng = np.random.default_rng(1)
    tables = (two_columns_and_a_third(rng, rng.normal(0, 6, 240)) for _ in range(20))
    assert sum(np.isfinite(st.diagnose(one).overlap[0]) for one in tables) >= 15


def test_a_gap_in_doubt_takes_the_overlap_from_both_sides(monkeypatch):
    rng = np.random.default_rng(2)
    directions = np.linalg.qr(rng.standard_normal((40, 3)))[0].T
    data = st.sample_data([900, 300, 100], directions, 1000, rng=rng)
    data += rng.standard_normal(data.shape) * np.linspace(0, 2, 40)
    monkeypatch.setattr(
        _overlap, "doubt_about_gap", lambda _, members, __: "?" * (0 in members)
    )
    assert st.diagnose(data).reasons[:3] == ("?", "?", "")
