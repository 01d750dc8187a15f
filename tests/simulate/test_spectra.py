import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as some
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import ks_2samp

import spiketutor as st
from spiketutor.simulate import _bidiagonal


def dense_pca(beta, n, p, repeats):
    data = np.random.default_rng(0).standard_normal((repeats, n, p))
    data[..., 0] *= np.sqrt(1 + beta)
    _, singular, rows = np.linalg.svd(data, full_matrices=False)
    return singular**2 / n, rows[..., 0] ** 2


@pytest.mark.parametrize(
    ("beta", "n", "p"),
    [(2, 8, 4), (2, 4, 9), (1, 5, 5), (3, 5, 6), (-0.7, 9, 3), (0, 1, 4), (2, 6, 1)],
)
@pytest.mark.parametrize("k", [None, 1])
def test_law_is_that_of_dense_pca(beta, n, p, k):
    draws = st.sample_spectra(beta, n, p, k=k, repeats=2000, rng=1)
    values, overlaps = dense_pca(beta, n, p, 2000)
    for j in range(draws.overlaps.shape[1]):
        ours = draws.eigenvalues[:, j], draws.overlaps[:, j].round(12)
        dense = values[:, j], overlaps[:, j].round(12)
        # The product tests how the two vary together. About 150 tests share the level.
        for a, b in zip(
            [*ours, np.prod(ours, 0)], [*dense, np.prod(dense, 0)], strict=True
        ):
            assert ks_2samp(a, b, method="asymp").pvalue > 1e-5


def one_draw(beta, n, p, k, seed):
    rng = np.random.default_rng(seed)
    return _bidiagonal.draw_spectra([beta], n, p, k, 1, rng)[:, 0, 0]


def whole_matrix_answer(beta, n, p, seed):
    degrees = [n, p - 1] - np.arange(min(p, n + 1))[:, None]
    squares = 2 * np.random.default_rng(seed).standard_gamma(degrees / 2)
    factor = np.diag(np.sqrt(squares[:, 0])) + np.diag(np.sqrt(squares[:-1, 1]), -1)
    factor[0, 0] *= np.sqrt(1 + beta)
    vectors, singular, _ = np.linalg.svd(factor)
    return np.array([singular**2 / n, vectors[0] ** 2])


@pytest.mark.parametrize("beta", [-0.999, 0, 0.7, 2, 1e6])
@pytest.mark.parametrize(
    ("n", "p"), [(400, 200), (200, 200), (200, 10**8), (10**8, 200)]
)
def test_shortcuts_agree_with_the_whole_matrix(beta, n, p):
    expected = whole_matrix_answer(beta, n, p, seed=3)
    for k in (1, 5, 200):
        found = one_draw(beta, n, p, k, seed=3)
        assert_allclose(found, expected[:, :k], rtol=1e-7, atol=1e-10)


def test_a_nearly_singular_matrix():
    beta = -1 + 1e-12  # at this seed, inverse iteration does not converge
    found = one_draw(beta, 2, 2, 1, seed=2)
    assert_allclose(found, whole_matrix_answer(beta, 2, 2, 2)[:, :1], atol=1e-12)


def test_a_cut_that_is_too_short_is_extended(monkeypatch):
    monkeypatch.setattr(_bidiagonal, "rows_needed", lambda n, p, k: 4)
    found = one_draw(0.5, 600, 300, 3, seed=0)
    assert_allclose(found, whole_matrix_answer(0.5, 600, 300, 0)[:, :3], rtol=1e-9)


def test_an_outlier_that_is_cut_too_short_is_solved_again(monkeypatch):
    monkeypatch.setattr(_bidiagonal, "_rows_of_outlier", lambda beta, gamma: 3)
    found = one_draw(2, 600, 300, 1, seed=0)
    assert_allclose(found, whole_matrix_answer(2, 600, 300, 0)[:, :1], rtol=1e-12)


@given(
    some.floats(-1, 1e6, exclude_min=True), some.integers(1, 30), some.integers(1, 30)
)
def test_draws_are_ordered_and_overlaps_add_up(beta, n, p):
    draws = st.sample_spectra(beta, n, p, repeats=2, rng=n * p)
    assert draws.eigenvalues.shape == draws.overlaps.shape == (2, min(n, p))
    assert (np.diff(draws.eigenvalues) <= 0).all()
    assert (draws.eigenvalues >= 0).all()
    assert (draws.overlaps >= 0).all()
    total = draws.overlaps.sum(axis=1)
    assert (total <= 1 + 1e-7).all()
    assert p > n or total == pytest.approx(1, abs=1e-7)


def test_an_array_of_beta_gives_each_value_its_own_result():
    together = st.sample_spectra([[0.5], [2]], 40, 20, k=2, repeats=3, rng=0)
    alone = st.sample_spectra(2, 40, 20, k=2, repeats=3, rng=0)
    assert together.overlaps.shape == (2, 1, 3, 2)
    assert_array_equal(together.risk(k=2).captured[1, 0], alone.risk(k=2).captured)


def test_the_result_does_not_depend_on_the_workers():
    def draw(workers):
        return st.sample_spectra(2, 40, 20, k=1, repeats=600, rng=0, workers=workers)

    with ThreadPoolExecutor(2) as threads:
        for workers in (2, threads.map):
            assert_array_equal(draw(workers).overlaps, draw(1).overlaps)
    assert len(np.unique(draw(1).overlaps)) == 600


@pytest.mark.parametrize("make", [np.random.default_rng, np.random.MT19937])
def test_a_generator_moves_on_and_a_seed_repeats(make):
    rng = make(0)
    first, second = (st.sample_spectra(1, 4, 2, rng=rng).eigenvalues for _ in range(2))
    assert (first != second).all()
    assert_array_equal(first, st.sample_spectra(1, 4, 2, rng=make(0)).eigenvalues)


def test_a_million_variables_need_little_memory():
    tracemalloc.start()
    draw = st.sample_spectra(2, 2e6, 1e6, k=2, rng=0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1e7
    assert_allclose(draw.overlaps[0], [0.7, 0], atol=0.005)


@pytest.mark.parametrize("silenced", [False, True])
def test_a_long_run_shows_progress_unless_silenced(monkeypatch, silenced):
    if not silenced:
        monkeypatch.delenv("TQDM_DISABLE")
    code = (
        "import spiketutor as st; st.simulate._runs.SECONDS_BEFORE_PROGRESS = 0;"
        "st.sample_spectra(2, 40, 20, k=1, repeats=600)"
    )
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True)
    assert (b"%|" in run.stderr) != silenced
