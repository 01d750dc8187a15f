import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import hadamard, toeplitz
from sklearn.datasets import load_digits

import spiketutor as st
from spiketutor.diagnosis._held_out import (
    cross_validate,
    held_out_variance,
    leave_one_out,
)
from spiketutor.diagnosis._rank import Bar
from spiketutor.diagnosis._spectrum import Spectrum

DIGITS = load_digits().data


def by_refitting(data, k, *, standardize=False):
    n, total = len(data), 0
    for row in range(n):
        others = np.delete(data, row, axis=0)
        scale = others.std(axis=0, ddof=1) if standardize else 1
        mean, scale = others.mean(axis=0), np.where(scale, scale, np.inf)
        components = np.linalg.svd((others - mean) / scale, full_matrices=False)[2]
        total += (components[:k] @ ((data[row] - mean) / scale)) ** 2
    return total / n * (n - 1) / n


@pytest.mark.parametrize(
    "data",
    [
        DIGITS[:25],
        DIGITS[:90, 20:40],
        DIGITS[:600, 20:30],  # most rows move the eigenvalues very little
        np.random.default_rng(0).standard_cauchy((40, 8)),
        np.vstack([DIGITS[:30], DIGITS[:30].mean(axis=0)]),  # a row at the centre
    ],
)
def test_leaving_one_out_needs_no_refitting(data):
    spectrum = Spectrum(data, standardize=False)
    found = leave_one_out(spectrum, 5) * spectrum.unit**2
    assert_allclose(found, by_refitting(data, 5), rtol=1e-3)


def test_rows_that_the_last_component_needed_do_not_score_it():
    data = DIGITS[:28]
    eigenvalues, squares = np.empty((2, 28))
    for row in range(28):
        fit = Spectrum(np.delete(data, row, axis=0), standardize=True)
        eigenvalues[row], squares[row] = (
            fit.eigenvalues[1],
            fit.project(data)[row, 1] ** 2,
        )
    bar, spectrum = np.median(eigenvalues), Spectrum(data, standardize=True)
    plain, found = (
        held_out_variance(
            spectrum, np.r_[False, True], Bar(height, 1), None, np.random.default_rng(1)
        )
        for height in (0, bar)
    )
    assert_allclose(
        found / plain, [1, squares[eigenvalues > bar].mean() / squares.mean()]
    )


def test_most_of_the_luck_of_passing_is_taken_out():
    rng, forecast, plain, captured = np.random.default_rng(2), 0, 0, 0
    u = st.simulate.random_direction(20, rng=rng)
    for _ in range(500):
        data = st.sample_data(1.5, u, 20, rng=rng)
        if (found := st.diagnose(data)).rank:
            spectrum = Spectrum(data, standardize=False)
            forecast += found.held_out_variance.sum()
            plain += leave_one_out(spectrum, found.rank).sum() * spectrum.unit**2
            captured += np.sum(1 + 1.5 * (found.components @ u) ** 2)
    assert abs(forecast - captured) < (plain - captured) * 2 / 3


def test_luck_is_taken_out_where_one_long_tailed_column_decides_the_test():
    rng, forecast, plain, captured = np.random.default_rng(4), 0, 0, 0
    population = rng.standard_normal((5000, 8)) * np.r_[0, 3, np.ones(6)]
    population[:, 0] = 10 * rng.exponential(size=5000)
    population[:, 1] += 0.2 * population[:, 0]
    covariance = np.cov(population.T)
    for _ in range(400):
        data = population[rng.choice(5000, 12, replace=False)]
        if (found := st.diagnose(data)).rank:
            spectrum = Spectrum(data, standardize=False)
            forecast += found.held_out_variance.sum()
            plain += leave_one_out(spectrum, found.rank).sum() * spectrum.unit**2
            captured += np.trace(found.components @ covariance @ found.components.T)
    assert abs(forecast - captured) < (plain - captured) / 2


def test_close_components_share_without_favouring_the_first_three():
    rng, forecast, unshared = np.random.default_rng(3), 0, 0
    directions = np.eye(60)[:5] @ np.linalg.qr(rng.standard_normal((60, 60)))[0]
    for _ in range(60):
        data = st.sample_data(np.full(5, 6), directions, 60, rng=rng)
        found, spectrum = st.diagnose(data), Spectrum(data, standardize=False)
        forecast += found.held_out_variance[:3].sum()
        unshared += leave_one_out(spectrum, min(found.rank, 3)).sum() * spectrum.unit**2
    assert forecast / unshared == pytest.approx(1, abs=0.035)


def test_tied_eigenvalues_share_their_variance():
    data = np.repeat(hadamard(64)[:, 1:3], 10, axis=1)
    found = st.diagnose(data)
    assert found.rank == 2
    assert_allclose(found.held_out_variance, 10 * 64 / 63, rtol=1e-3)


def test_folds_are_standardised_without_the_row_left_out():
    data = DIGITS[:28]
    found = cross_validate(
        Spectrum(data, standardize=True), 3, np.random.default_rng(1)
    )[0].mean(axis=1)
    assert_allclose(found, by_refitting(data, 3, standardize=True), rtol=0.005)


def test_weak_correlations_in_a_wide_table_are_forecast_fairly():
    rng, forecast, captured = np.random.default_rng(5), 0, 0
    covariance = toeplitz(0.3 ** np.arange(200))
    root = np.linalg.cholesky(covariance)
    for _ in range(400):
        found = st.diagnose(rng.standard_normal((60, 200)) @ root.T)
        forecast += found.held_out_variance.sum()
        captured += np.trace(found.components @ covariance @ found.components.T)
    assert forecast / captured == pytest.approx(1, abs=0.06)  # three standard errors
