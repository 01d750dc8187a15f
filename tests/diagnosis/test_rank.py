import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import binom

import spiketutor as st
from spiketutor.diagnosis import _lanczos, _rank, _shuffles
from spiketutor.diagnosis._levelled import find_rank
from spiketutor.diagnosis._spectrum import Spectrum

N, P = 60, 20
PBMC = st.load_pbmc().expression


def ranks(draw, repeats):
    rng = np.random.default_rng(0)
    spectra = (Spectrum(draw(rng), standardize=False) for _ in range(repeats))
    return np.array([len(find_rank(s, rng).p_values) for s in spectra])


def white(rng):
    return rng.standard_normal((N, P))


def spikes(rng, betas, n=N, p=P):
    directions = np.linalg.qr(rng.standard_normal((p, len(betas))))[0].T
    return st.sample_data(betas, directions, n, rng=rng)


NOISES = {
    "white": white,
    "unequal columns": lambda rng: white(rng) * rng.lognormal(size=P),
    "heavy tails": lambda rng: rng.standard_t(2, (N, P)),
    "unequal rows": lambda rng: white(rng) / np.sqrt(rng.chisquare(4, (N, 1))),
    "unequal rows and columns": lambda rng: (
        white(rng) * rng.lognormal(size=P) * rng.lognormal(size=(N, 1))
    ),
    "a wild row": lambda rng: white(rng) * np.r_[30, np.ones(N - 1)][:, None],
    "blank rows": lambda rng: white(rng) * (rng.random((N, 1)) < 0.4),
    "shuffled cells": lambda rng: rng.permuted(PBMC[:N, :P], axis=0),
}


@pytest.mark.parametrize("name", NOISES)
def test_noise_seldom_raises_an_alarm(name):
    assert np.sum(ranks(NOISES[name], 150) > 0) <= binom.ppf(0.999, 150, 0.05)


@pytest.mark.parametrize("unit", [1e3, 1e7, 1e12, 1e200])
@pytest.mark.parametrize("name", ["white", "heavy tails", "unequal rows"])
def test_a_column_in_a_far_smaller_unit_raises_no_alarm(name, unit):
    found = ranks(lambda rng: NOISES[name](rng) * np.r_[unit, np.ones(P - 1)], 40)
    assert np.sum(found > 0) <= binom.ppf(0.999, 40, 0.05)


def test_columns_lost_in_the_rounding_of_the_largest_are_shuffled_as_they_are():
    data = white(np.random.default_rng(13)) * np.geomspace(1e12, 1, P)
    spectrum = Spectrum(data, standardize=False)
    assert len(spectrum.eigenvalues) < P
    left = spectrum.left_over(0).T * spectrum.unit
    assert_allclose(left, data - data.mean(axis=0), rtol=1e-5)


def test_a_shared_component_is_found_beside_columns_whose_squares_vanish():
    data = white(np.random.default_rng(14))[:, :5]
    data[:, :3] = (data[:, :3] + 3 * data[:, [0]]) * 1e200
    assert st.diagnose(data).is_real[0]


def test_short_tables_with_skewed_columns_in_mixed_units_keep_the_level():
    units = np.r_[1e4, 3e3, 1e3, np.ones(11)]
    found = ranks(lambda rng: rng.exponential(size=(14, 14)) * units, 600)
    assert np.sum(found > 0) <= binom.ppf(0.99, 600, 0.05)


@pytest.mark.parametrize(("n", "p"), [(60, 20), (15, 200)])
@pytest.mark.parametrize("betas", [[1e8], [1e8, 40]])
def test_a_strong_spike_neither_hides_nor_breeds_others(betas, n, p):
    found = ranks(lambda rng: spikes(rng, betas, n, p), 40)
    assert np.sum(found != len(betas)) <= binom.ppf(0.999, 40, 0.06)


def test_three_spikes_are_counted():
    betas = np.array([8, 4, 2]) * st.bbp_threshold(0.5)
    found = ranks(lambda rng: spikes(rng, betas, 200, 100), 40)
    assert np.sum(found == 3) >= binom.ppf(0.001, 40, 0.8)


def test_many_rows_do_not_turn_noisy_columns_into_components():
    def draw(rng):
        noise = rng.standard_normal((20_000, 10)) * np.linspace(0.5, 2, 10)
        return noise + rng.standard_normal((20_000, 1))

    assert_array_equal(ranks(draw, 3), 1)


def test_a_large_row_leaves_no_trace_that_passes_for_a_second_component():
    def draw(rng):
        noise = rng.standard_normal((15, 1000)) * rng.lognormal(0, 0.5, (15, 1))
        return noise + 2 * np.outer(rng.standard_normal(15), rng.standard_normal(1000))

    assert np.sum(ranks(draw, 10) != 1) <= binom.ppf(0.999, 10, 0.05)


@pytest.mark.parametrize("betas", [[10], [1e6, 10]])
def test_large_rows_do_not_hide_spikes(betas):
    rng = np.random.default_rng(7)
    tables = (spikes(rng, betas, N, N) * rng.lognormal(size=(N, 1)) for _ in range(30))
    found = np.array([st.diagnose(table).is_real.sum() for table in tables])
    assert np.sum(found != len(betas)) <= binom.ppf(0.999, 30, 0.06)


@pytest.mark.parametrize(
    ("n", "p", "size"), [(100, 100, 3), (200, 50, 4), (1000, 50, 5)]
)
def test_a_few_large_rows_that_are_alike_are_real(n, p, size):
    rng = np.random.default_rng(10)
    for _ in range(3):
        data = rng.standard_normal((n, p))
        data[:size] += 10 * rng.choice([-1, 1], p)
        assert st.diagnose(data).is_real[0]


@pytest.mark.parametrize("size", [10, 1000])
def test_rare_clusters_are_found_however_far_out_they_lie(size):
    def draw(rng):
        data = rng.standard_normal((200, 50))
        data[:20] += size * np.repeat(rng.standard_normal((2, 50)), 10, axis=0)
        return data

    assert np.sum(ranks(draw, 20) != 2) <= binom.ppf(0.999, 20, 0.06)


def test_a_block_is_found_in_counts_whose_rows_are_mostly_blank():
    def draw(rng):
        block = (rng.random((300, 1)) < 0.3) & (np.arange(30) < 10)
        return rng.poisson(np.where(block, 1, 0.01))

    assert np.all(ranks(draw, 10) >= 1)


def test_a_block_is_found_beside_rare_entries_that_levelling_magnifies():
    def draw(rng):
        block = (rng.random((100, 1)) < 0.2) & (np.arange(30) < 10)
        return rng.random((100, 30)) < np.where(block, 0.4, 0.005)

    assert np.sum(ranks(draw, 60) == 0) <= 3


def test_a_strong_spike_is_found_although_one_row_has_most_of_it():
    def draw(rng):
        scores = rng.standard_normal((200, 2))
        scores[0, 0] = 30
        return 10 * scores @ rng.standard_normal((2, 50)) + rng.normal(size=(200, 50))

    assert np.all(ranks(draw, 10) >= 2)


@pytest.mark.parametrize("shape", [(50, 2), (20, 4), (8, 200)])
@pytest.mark.parametrize("sizes", ["long tails", "one wild"])
def test_narrow_tables_with_large_rows_keep_the_level(shape, sizes):
    rng, n, alarms = np.random.default_rng(11), shape[0], 0
    for _ in range(100):
        wild = np.r_[1e6, np.ones(n - 1)]
        scales = rng.lognormal(size=n) if sizes == "long tails" else wild
        data = rng.standard_normal(shape) * scales[:, None]
        alarms += st.diagnose(data, standardize=True).rank > 0
    assert alarms <= binom.ppf(0.999, 100, 0.05)


@pytest.mark.parametrize(("wild", "n"), [(8, 200), (1000, 200), (30, 1000)])
def test_a_wild_row_above_a_spike_is_not_called_real(wild, n):
    rng = np.random.default_rng(8)
    data = spikes(rng, [10], n, 100)
    data[7] = wild * rng.standard_normal(100)
    found = st.diagnose(data)
    assert found.is_real.tolist() == [False, True]
    assert "Component 1 is mostly row 7" in repr(found)


def test_a_strong_gaussian_spike_is_tested_in_the_table_itself():
    rng = np.random.default_rng(12)
    ceilings = [
        st.diagnose(spikes(rng, [300], 200, 100)).noise_ceiling for _ in range(9)
    ]
    assert_allclose(np.median(ceilings), st.theory.bulk_edges(0.5)[1], rtol=0.1)


def test_many_components_take_few_rounds(monkeypatch):
    rounds, one_round = [], _rank._round

    def counted(spectrum, k, *args, **options):
        rounds.append(k)
        return one_round(spectrum, k, *args, **options)

    monkeypatch.setattr(_rank, "_round", counted)
    data = spikes(np.random.default_rng(9), np.geomspace(1e6, 5, 40), 400, 100)
    assert st.diagnose(data).rank in (40, 41)
    assert len(rounds) <= 6


@pytest.mark.parametrize("wild", [70, 300])
def test_a_wild_entry_does_not_hide_a_spike(wild):
    data = spikes(np.random.default_rng(4), [10], 200, 100)
    data[7, 3] = wild
    found = st.diagnose(data)
    assert np.any(found.p_values <= 0.05)
    assert found.held_out_variance.max() > 6


def test_a_noisy_column_above_a_spike_is_not_called_real():
    data = spikes(np.random.default_rng(5), [10], 200, 100)
    data[7, 3] = 300
    found = st.diagnose(data)
    assert found.p_values.round(2).tolist() == [1, 0.02]
    assert found.is_real.tolist() == [False, True]
    assert "1 (noise)" in repr(found)
    drawn = {line.get_label(): line.get_xdata() for line in found.plot().lines}
    assert drawn["real: explained"].tolist() == drawn["real: captured"].tolist() == [2]
    assert drawn["may be noise"][:2].tolist() == [1, 3]
    assert found.held_out_variance[0] < found.held_out_variance[1]
    assert np.isnan(found.overlap[0])
    assert found.verdict[1].startswith("1 component stands out")
    assert any("column 3, which is noise" in line for line in found.verdict)


def test_every_noisy_column_that_is_kept_is_named():
    data = spikes(np.random.default_rng(6), [10], 200, 100)
    data[:, [3, 8]] *= [30, 15]
    found = st.diagnose(data)
    assert found.is_real.tolist() == [False, False, True]
    for column in (3, 8):
        assert any(f"column {column}, which is noise" in x for x in found.verdict)


@pytest.mark.parametrize("n", [10, 30, 70])
def test_shuffles_keep_each_columns_values_and_lose_their_pairing(n):
    columns = np.tile(np.arange(n, dtype=np.float32), (40, 1))
    shuffles = _shuffles._shuffles(columns, None, np.random.default_rng(1))
    tables = np.concatenate([next(shuffles).copy() for _ in range(2)])
    assert np.all(np.sort(tables) == np.arange(n))
    assert len(np.unique(tables, axis=0)) == len(tables)
    assert abs(np.corrcoef(tables[0])[np.triu_indices(40, 1)].mean()) < 0.05


def test_variances_are_restored_from_a_projection():
    rng = np.random.default_rng(2)
    basis, variances = np.linalg.qr(rng.normal(size=(30, 3)))[0], rng.uniform(1, 4, 30)
    outside = np.eye(30) - basis @ basis.T
    after = np.diag(outside * variances @ outside)
    assert_allclose(_shuffles._before_projection(after, basis), variances, rtol=0.01)


@pytest.mark.parametrize("largest_gram", [0, 600])
@pytest.mark.parametrize("shape", [(10, 50), (80, 40), (40, 80)])
def test_lanczos_sides_with_a_full_decomposition(shape, largest_gram, monkeypatch):
    monkeypatch.setattr(_lanczos, "LARGEST_GRAM", largest_gram)
    rng = np.random.default_rng(3)
    tables = rng.standard_t(4, (20, *shape)).astype(np.float32)
    left, right = (_shuffles._cosines(size, 3) for size in shape)
    projected = tables - left @ left.T @ tables
    projected -= projected @ right @ right.T
    exact = np.linalg.svd(projected.astype(float), compute_uv=False)[:, 0] ** 2
    rivals = np.concatenate([exact * 0.999, exact * 1.001])
    start = rng.standard_normal((20, min(shape)), dtype=np.float32)
    tops = _lanczos.largest_eigenvalues(tables, left, right, rivals, start)
    assert_allclose(tops, exact, rtol=1e-3)
