from itertools import combinations, product

import numpy as np
import pytest

import spiketutor as st
from spiketutor.recover._mixture import count_dial, shape_of
from spiketutor.recover._pca import decompose
from spiketutor.recover._starts import _grow_sets, choose_starts


def best_by_brute_force(S, size):
    return max(
        np.array(signs) @ S[np.ix_(places, places)] @ signs / size
        for places in combinations(range(len(S)), size)
        for signs in product([1, -1], repeat=size)
    )


def starts_for(u, beta, n):
    data = st.sample_data(beta, u, n + 1, rng=0)
    eigenvalues, rows = decompose(data - data.mean(axis=0))
    gamma = len(u) / n
    seen = st.theory.spike_from_eigenvalue(eigenvalues[0], gamma)
    table = np.sqrt(n * eigenvalues)[:, np.newaxis] * rows
    return choose_starts(table, n, max(seen, st.bbp_threshold(gamma)), 12)


@pytest.mark.parametrize("seed", range(3))
def test_grown_sets_against_brute_force(seed):
    S = np.cov(st.sample_data(1, np.arange(10) % 3 - 1, 30, rng=seed).T)
    for size, (signs, variances) in enumerate(_grow_sets(S, keep=10), start=1):
        assert np.all(np.count_nonzero(signs, axis=1) == size)
        assert np.allclose(variances, np.vecdot(signs @ S, signs) / size)
        products = np.abs(signs @ signs.T)
        assert np.count_nonzero(products == size) == len(signs)  # no set comes twice
        if size <= 2:  # every column is a start, so pairs are searched in full
            assert variances.max() == pytest.approx(best_by_brute_force(S, size))


def test_most_chains_start_at_a_sparse_truth_that_pca_misses():
    u = st.simulate.sparse_direction(400, entries=4, scatter=True, rng=0)
    starts = starts_for(u, 0.65, 800)
    assert starts.from_pca.sum() == 2
    assert np.median(st.recover.overlap(starts.loadings[2:], u)) > 0.99


def test_most_chains_start_at_pca_for_a_dense_truth():
    starts = starts_for(st.simulate.random_direction(200, rng=0), 2, 400)
    assert starts.from_pca.sum() == 10


@pytest.mark.parametrize("entries", [1, 4, 30])
def test_the_count_dial_gives_about_that_many_entries(entries):
    dials = np.array([0, count_dial(entries, 200), 0])
    assert shape_of(dials, 1, 200).entries == pytest.approx(entries, rel=0.1)
