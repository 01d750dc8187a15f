import tracemalloc
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as some

import spiketutor as st
from spiketutor.recover import _adaptive

U = st.simulate.sparse_direction(40, entries=4, scatter=True, rng=0)
DATA = st.sample_data(1.5, U, 80, rng=0)


def briefly(data):
    return st.recover.sample_posterior(data, spacing=2, rng=0).estimate


def gain_over_pca(beta, direction, n):
    estimators = {"PCA": st.recover.pca, "adaptive": st.recover.adaptive}
    found = st.simulate.sweep(estimators, [(beta, direction, n)], repeats=5, rng=0)
    return np.mean(found["adaptive"] - found["PCA"])


@pytest.mark.parametrize(("beta", "n", "entries"), [(0.6, 300, 1), (2, 60, 3)])
def test_it_finds_a_sparse_direction_that_pca_misses(beta, n, entries):
    assert (
        gain_over_pca(beta, st.simulate.sparse_direction(150, entries=entries), n) > 0.4
    )


def test_it_stays_close_to_pca_on_a_dense_direction():
    assert gain_over_pca(2, partial(st.simulate.random_direction, 100), 200) > -0.03


@pytest.mark.parametrize("beta", [1e2, 1e6])
def test_a_strong_spike_leaves_no_more_error_than_pca(beta):
    def errors(u):
        data = st.sample_data(beta, u, 50, rng=1)
        found = np.array([st.recover.adaptive(data, rng=0), st.recover.pca(data)])
        return 1 - (found @ u) ** 2

    ours, plain = errors(st.simulate.random_direction(60, rng=0))
    assert ours < 1.1 * plain
    ours, plain = errors(st.simulate.sparse_direction(60, entries=5))
    assert ours < 0.3 * plain


def test_the_chains_forget_where_they_started():
    u = st.simulate.sparse_direction(100, entries=4)
    data = st.sample_data(1.5, u, 200, rng=0)
    posterior = st.recover.sample_posterior(data, spacing=24, rng=0)
    late = posterior.overlaps(u)[:, posterior.warm_up :]
    assert st.simulate.r_hat(late) < 1.2
    means, starts = late.mean(axis=1), posterior.from_pca
    error = means[~starts].std(ddof=1) * np.sqrt(1 / starts.sum() + 1 / (~starts).sum())
    assert abs(means[starts].mean() - means[~starts].mean()) < 4 * error
    assert 2 < np.median(posterior.entries) < 8
    brief = st.recover.adaptive(data, rng=1)
    assert st.recover.overlap(brief, posterior.estimate) > 0.98


def test_chains_trapped_at_a_weaker_spike_do_not_turn_the_estimate():
    directions = np.zeros((2, 60))
    directions[0, :30] = st.simulate.random_direction(30, rng=0)
    directions[1, 30] = 1
    data = st.sample_data([12, 6], directions, 400, rng=0)
    estimate = st.recover.adaptive(data, rng=0)
    assert st.recover.overlap(estimate, directions[0]) > 0.95


@pytest.mark.parametrize(("expected", "winner"), [(0.03, 1), (0.3, 0)])
def test_only_a_vague_posterior_gives_way_to_pca(expected, winner):
    records = np.tile([expected**0.5, 0], (100, 1))
    assert np.allclose(_adaptive._best_guess(records, np.eye(2)[1]), np.eye(2)[winner])


@pytest.mark.parametrize("data", [DATA, DATA / DATA.std(axis=0)], ids=["raw", "tied"])
def test_rounding_errors_do_not_grow(data):
    nudged = data * (1 + 1e-14 * np.random.default_rng(0).standard_normal(data.shape))
    first, second = (st.recover.adaptive(table, rng=0) for table in (data, nudged))
    assert np.abs(first - second).max() < 1e-9


@pytest.mark.parametrize(("scale", "shift"), [(1e-200, 0), (1e200, 0), (-3, 1e3)])
def test_units_and_means_do_not_matter(scale, shift):
    assert np.allclose(briefly(scale * DATA + shift), briefly(DATA), atol=1e-8)


def test_constant_columns_change_nothing():
    padded = np.insert(DATA, [0, 7, 7], 0.1, axis=1)
    padded.flags.writeable = False
    assert np.allclose(briefly(padded), np.insert(briefly(DATA), [0, 7, 7], 0))


def test_data_without_noise_gives_its_line():
    assert np.allclose(briefly(np.outer([1, 2, 5, 7], [3, 0, -4])), [-0.6, 0, 0.8])


@settings(max_examples=20)
@given(
    some.sampled_from([-0.999, 0, 1, 1e6, 1e12]),
    some.sampled_from([2, 3, 4, 30]),
    some.sampled_from([1, 2, 3, 30]),
    some.booleans(),
)
def test_the_result_is_always_a_unit_vector(beta, n, p, doubled):
    data = st.sample_data(beta, np.arange(1, p + 1), n, rng=0)
    estimate = briefly(np.hstack([data, data]) if doubled else data)
    assert estimate @ estimate == pytest.approx(1)
    assert estimate.max() == pytest.approx(np.abs(estimate).max())


def test_wide_data_needs_no_square_matrix():
    p = 5000
    data = st.sample_data(30, st.simulate.sparse_direction(p, entries=3), 20, rng=0)
    tracemalloc.start()
    estimate = briefly(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * p * p / 3
    assert estimate[:3].sum() ** 2 / 3 > 0.9


def test_bad_input_is_named():
    with pytest.raises(ValueError, match="spacing"):
        st.recover.sample_posterior(DATA, spacing=0)
    with pytest.raises(ValueError, match="rng"):
        st.recover.adaptive(DATA, rng=-1)
    with pytest.raises(ValueError, match="must vary"):
        st.recover.adaptive(np.ones((5, 3)))
    with pytest.raises(ValueError, match="p = 40 entries"):
        st.recover.sample_posterior(DATA, spacing=1).overlaps([1, 0])
