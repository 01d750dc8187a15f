"""At the ends of every range, a value where one exists and a clear error elsewhere.

Each function meets every corner, and seeded points in between. How accurate the values
are is a matter for each module's own tests.
"""

import inspect
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import spiketutor as st
from spiketutor import recover, simulate, theory

pytestmark = pytest.mark.filterwarnings("error")

SEEDED = np.random.default_rng(0)
GAMMAS = [1e-6, 0.5, 1 - 1e-16, 1, 1 + 3e-16, 2, 1e6, *10 ** SEEDED.uniform(-6, 6, 5)]
SIGNALS = [0, 5e-324, 1e-9, 1, 1e6, *10 ** SEEDED.uniform(-6, 6, 2)]
NEGATIVE = [np.nextafter(-1, 0), -1 + 2e-10, -0.5, -1e-9]
FRACTIONS = [0, 1e-12, 0.5, 1 - 1e-16, 1]
SIZES = [*product([1, 2, 7], repeat=2)]
HUGE = [(1, 10**6), (2, 10**6), (10**6, 1), (10**6, 2)]
LOSSES = ["operator", "frobenius", "stein"]


def around(x):
    return [np.nextafter(x, -np.inf), x, np.nextafter(x, np.inf), x * (1 + 1e-9)]


def signals(gamma):
    return np.array([*SIGNALS, *around(np.sqrt(gamma))])


def spikes(gamma):
    betas = np.array([*signals(gamma), *NEGATIVE, *around(-np.sqrt(gamma))])
    return betas[betas > -1]


def within(values, low=-np.inf, high=np.inf):
    """Finite, and between the bounds up to rounding."""
    values = np.asarray(values)
    assert np.isfinite(values).all()
    assert np.all(values >= low - 1e-9 * np.abs(low))
    assert np.all(values <= high + 1e-9 * np.abs(high))


def unit_length(vectors):
    assert_allclose(np.linalg.norm(vectors, axis=-1), 1)


each_gamma = pytest.mark.parametrize("gamma", GAMMAS)
each_size = pytest.mark.parametrize(("n", "p"), SIZES)
any_size = pytest.mark.parametrize(("n", "p"), SIZES + HUGE)


@each_gamma
def test_the_limits_and_the_sum_rule(gamma):
    beta, (lower, upper) = spikes(gamma), theory.bulk_edges(gamma)
    overlap, eigenvalue = (
        st.limit_overlap(beta, gamma),
        st.limit_eigenvalue(beta, gamma),
    )
    within(overlap[np.abs(beta) <= st.bbp_threshold(gamma)], 0, 0)
    assert_allclose(overlap + theory.bulk_overlap(beta, gamma), 1, atol=1e-9)
    within(eigenvalue[beta >= 0], upper)
    within(eigenvalue[beta < 0], 0, lower + 1e-15)
    within(theory.spike_from_eigenvalue(eigenvalue, gamma), -1)
    shares = theory.bulk_overlap(beta[:, None], gamma, fraction=FRACTIONS)
    within(np.diff(shares), -1e-9, 1)
    inside = st.marchenko_pastur(gamma).ppf([[1e-9], [0.5], [1 - 1e-9]])
    within(st.scaled_overlap(inside, beta, gamma), 0)


@each_gamma
def test_risks_and_losses(gamma):
    beta = signals(gamma)
    risk, eigenvalue = st.limit_risk(beta, gamma), st.limit_eigenvalue(beta, gamma)
    within(risk.captured, 1, np.minimum(1 + beta, eigenvalue))
    within(risk.loss(1), 0, beta)
    within(theory.denoising_loss(beta, gamma), 1 + gamma)
    within(theory.hard_threshold(gamma), 1 + np.sqrt(gamma))
    within(theory.sign_ceiling(beta, gamma), risk.overlap, 1)
    for loss in LOSSES:
        best = theory.shrink_eigenvalue(eigenvalue, gamma, loss=loss)
        within(best, 1, eigenvalue)
        within(theory.shrinkage_loss(best, beta, risk.overlap, loss=loss), 0)


@each_gamma
def test_information(gamma):
    beta = signals(gamma)[:, None]
    total = st.total_information(beta, gamma)
    within(st.bulk_information(beta, gamma, FRACTIONS), 0, total + 1e-9)
    within(st.replica_information(beta, gamma, FRACTIONS), 0, total + 0.5 + 1e-6)


@each_gamma
def test_resolvents(gamma):
    edges = np.array(theory.bulk_edges(gamma))
    z = np.array([-1e6, -1e-9, 1e-9j, 1e6j, *edges + 1e-9j, edges.mean()])[:, None]
    for values in (
        theory.stieltjes(z, gamma),
        theory.limit_resolvent(z, spikes(gamma), gamma),
    ):
        within(np.abs(values))
        within(values.imag, 0)


@each_gamma
def test_a_repeated_spike(gamma):
    betas = spikes(gamma)
    for beta, fraction in product(betas[betas > -1 + 1e-10], [1e-6, 0.5]):
        law = theory.repeated_spike(beta, gamma, fraction)
        bands = law.support()
        within(np.diff(bands.ravel(), prepend=0), 0)
        points = [0, *bands.flat, *bands.mean(axis=1), 1e15]
        within(law.pdf(points), 0)
        within(law.overlap(points), 0, 1)
    with pytest.raises(ValueError, match=r"1 \+ beta must be between"):
        theory.repeated_spike(NEGATIVE[0], gamma, 0.5)


@pytest.mark.parametrize("gamma", [gamma for gamma in GAMMAS if gamma <= 1])
def test_the_second_transition(gamma):
    for p in (10**4, 10**12):
        within(theory.second_transition(p, gamma), 0, np.sqrt(gamma))
    with pytest.raises(ValueError, match="p must be"):
        theory.second_transition(2, gamma)


@any_size
def test_formulas_at_a_finite_size(n, p):
    centre, scale = theory.edge_scaling(n, p)
    within([centre, scale, theory.threshold_window(n, p)], 1e-12)
    beta, threshold = spikes(p / n), st.bbp_threshold(p / n)
    within(theory.outlier_spread(beta[np.abs(beta) > threshold], n, p), 0)
    with pytest.raises(ValueError, match="past the threshold"):
        theory.outlier_spread(threshold, n, p)
    if p > 1:
        above = beta[beta > threshold]
        for gap in (0, above - threshold - np.spacing(above)):
            own, other = theory.pair_overlaps(above, gap, n, p)
            within(other, 0, own)
            within(own + other, 0, 1)


@any_size
def test_spectra(n, p):
    beta = spikes(p / n)
    draws = st.sample_spectra(beta, n, p, repeats=3, rng=0)
    within(draws.eigenvalues, 0)
    within(draws.overlaps, 0, 1)
    within(draws.overlaps.sum(axis=-1), 1 if p <= n else 0, 1)
    within(simulate.resolvent(draws, [1j, 1 + 1e-9j]).imag, 0)
    for spectrum in draws.eigenvalues[:, 0]:
        fit = theory.estimate_spikes(spectrum, n, p)
        within([fit.noise_variance, *fit.betas], 1e-300)
    within(simulate.sample_information(signals(p / n), n, p, repeats=3, rng=0))
    for beta in signals(p / n):
        draws = st.sample_spectra(beta, n, p, k=1, repeats=3, rng=0)
        within(draws.risk().excess, 0, beta)
        assert "nan" not in simulate.beside_limits(draws)


@each_gamma
@pytest.mark.parametrize("p", [1, 2])
def test_the_replica_model(gamma, p):
    beta = signals(gamma)[:, None]
    within(simulate.sample_replica_information(beta, gamma, [0, 0.5, 1], p, rng=0))


@pytest.mark.parametrize("p", [1, 2])
def test_directions_and_memories(p):
    unit_length(simulate.random_direction(p, rng=0))
    unit_length(simulate.sparse_direction(p, entries=p, scatter=True, rng=0))
    unit_length([simulate.power_law_direction(p, mu) for mu in (0, 1e6)])
    within(simulate.hopfield_recall([0, 1], p, repeats=2, rng=0), 0, 1)


@each_size
def test_data_and_what_is_measured_on_it(n, p):
    u = simulate.random_direction(p, rng=0)
    for data in st.sample_data(spikes(p / n), u, n, rng=0):
        twins = simulate.sample_twins(data, u, repeats=2, rng=0)
        unit_length(twins)
        explained = simulate.variance_explained(data, u)
        lost = theory.reconstruction_errors(u, data).mean()
        assert explained + lost == pytest.approx(np.sum(data**2) / n)
        within(st.projection_risk(twins[0], u, 1e6).excess, 0, 1e6)


ESTIMATORS = {
    "pca": recover.pca,
    "principal_components": lambda data: recover.principal_components(data)[1][0],
    "ipr": recover.ipr,
    "adaptive": lambda data: recover.sample_posterior(data, spacing=1, rng=0).estimate,
    "nonnegative_pca": recover.nonnegative_pca,
    "random_search": partial(recover.random_search, beta=1e6, tries=2, rng=0),
    "diagonal_thresholding": partial(recover.diagonal_thresholding, keep=1),
    "covariance_thresholding": partial(recover.covariance_thresholding, threshold=2),
}
each_estimator = pytest.mark.parametrize("name", ESTIMATORS)


@each_estimator
@pytest.mark.parametrize(("n", "p"), [(2, 1), (2, 2), (2, 7), (3, 2), (7, 1), (7, 2)])
def test_estimators_on_tiny_tables(name, n, p):
    for beta in (NEGATIVE[0], np.sqrt(p / n), 1e6):
        unit_length(ESTIMATORS[name](st.sample_data(beta, np.ones(p), n, rng=0)))


@each_estimator
def test_estimators_when_every_direction_ties(name):
    for p in (2, 25, 30):
        unit_length(ESTIMATORS[name](np.eye(p)))
        unit_length(ESTIMATORS[name](np.r_[np.eye(p), -np.eye(p)]))


@each_estimator
def test_estimators_refuse_a_table_that_holds_no_direction(name):
    with pytest.raises(ValueError, match="at least 2 observations"):
        ESTIMATORS[name]([[1.5, 2.5]])
    with pytest.raises(ValueError, match="must vary"):
        ESTIMATORS[name]([[1.5, 2.5]] * 2)


@pytest.mark.parametrize(("n", "p"), [size for size in SIZES if size[0] > 1])
def test_covariances_and_searches_on_tiny_tables(n, p):
    u = np.ones(p)
    for beta in (0, np.sqrt(p / (n - 1)), 1e6):
        data = st.sample_data(beta, u, n, rng=0)
        for loss in LOSSES:
            covariance = recover.spiked_covariance(data, loss=loss)
            within(np.linalg.eigvalsh(covariance), 1e-300)
            within(theory.covariance_loss(covariance, np.eye(p), loss=loss), 0)
        unit_length(recover.amplitudes(beta, n - 1, p))
        A = recover.patterns(data, beta=beta)
        signs = [
            recover.ground_state(A),
            recover.sign_ascent(A),
            recover.anneal(A, schedule=[1], rng=0),
        ]
        ratios = recover.inverse_participation_ratio(recover.candidate(A, signs))
        within(ratios, 1 / p, ratios[0])
        within(recover.pattern_strengths(A), 0, 1)
        within(recover.energy_landscape(A, u).ground_energy, -1, -1 / p)
        within(sum(J.sum() for J in recover.couplings(A)), 0, 1)
        seen = np.array([0, 1e-9, 1e6])
        within(recover.posterior_mean(seen, 1 / n, beta, p, p / 2, 1), 0, seen)


@pytest.mark.parametrize("p", [1, 2])
def test_experiments_on_tiny_tables(p):
    cases = [(beta, np.ones(p), 2) for beta in spikes(p / 2)]
    overlaps = simulate.sweep({"PCA": recover.pca}, cases, repeats=2, rng=0)["PCA"]
    within(simulate.in_hindsight(overlaps), 0, 1)
    within(simulate.weakest_spike(recover.pca, 2, p, repeats=1, rng=0), 0)


DATA = st.sample_data(5, np.ones(4), 30, rng=0)
SQUARES = {
    "eigenvalues": lambda data: recover.principal_components(data, k=4).eigenvalues,
    "covariance": recover.spiked_covariance,
    "explained": lambda data: simulate.variance_explained(data, np.ones(4)),
    "errors": partial(theory.reconstruction_errors, np.eye(1, 4)),
    "loss": lambda data: theory.covariance_loss(np.diag(data[0]), np.diag(data[1])),
}


@pytest.mark.parametrize("square", SQUARES.values(), ids=SQUARES)
def test_a_square_is_right_in_any_units_or_refused(square):
    for unit in (1e-150, 1e150):
        assert_allclose(square(unit * DATA) / unit**2, square(DATA))
    for unit, fault in (1e-200, "small"), (1e-160, "small"), (1e200, "large"):
        with pytest.raises(ValueError, match=f"rescaled.* too {fault} for a float"):
            square(unit * DATA)


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_a_spread_is_right_in_any_units(unit):
    assert_allclose(simulate.average(unit * DATA).error / unit, DATA.std(1, ddof=1) / 2)
    assert simulate.r_hat(unit * DATA) == pytest.approx(simulate.r_hat(DATA))


@pytest.mark.parametrize("unit", [5e-324, -1e-200, 1e307])
def test_an_overlap_is_right_in_any_units(unit):
    assert recover.overlap([3 * unit, 4 * unit], [unit, 0]) == pytest.approx(0.36)


@pytest.mark.parametrize("room", [theory, simulate, recover])
def test_no_public_function_is_left_out(room):
    source = Path(__file__).read_text(encoding="utf-8")
    functions = [
        name for name in room.__all__ if inspect.isfunction(getattr(room, name))
    ]
    left_out = {name for name in functions if f".{name}" not in source}
    assert left_out <= set(ESTIMATORS)
