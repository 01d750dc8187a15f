"""The three searches and the landscape, against a plain list of every state."""

import itertools
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import spiketutor as st
from spiketutor.recover import _annealing, _landscape


def system(p, seed=0, beta=0.7, exponent=2):
    u = st.simulate.power_law_direction(p, exponent)
    return st.recover.patterns(st.sample_data(beta, u, 2 * p + 1, rng=seed), beta=beta)


def all_states(p):
    return np.array([(1, *rest) for rest in itertools.product([1, -1], repeat=p - 1)])


def ratio(A, signs):
    return np.sum((signs @ A.T) ** 4, axis=-1)


@pytest.mark.parametrize("p", [1, 2, 3, 8, 13])
def test_ground_state_and_landscape_match_brute_force(monkeypatch, p):
    monkeypatch.setattr(_landscape, "STATES_PER_BLOCK", 2**7)
    A, states, u = system(p), all_states(p), st.simulate.random_direction(p, rng=0)
    ratios, overlaps = ratio(A, states), (states @ A.T @ u) ** 2
    assert_array_equal(st.recover.ground_state(A), states[ratios.argmax()])

    landscape = st.recover.energy_landscape(A, u)
    counts = np.histogram2d(ratios, overlaps, 80, [(0, 1 + 1e-12)] * 2)[0]
    assert_array_equal(landscape.counts, counts)
    assert_allclose(landscape.ground_energy, -ratios.max())
    assert_allclose(landscape.ground_overlap, overlaps[ratios.argmax()])
    assert_allclose(landscape.nearest_overlap, overlaps.max())
    assert_allclose(landscape.nearest_energy, -ratios[overlaps.argmax()])


def test_the_largest_landscape_needs_little_memory():
    A = system(24)
    tracemalloc.start()
    landscape = st.recover.energy_landscape(A, np.ones(24))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert landscape.counts.sum() == 2**23
    assert peak < 20e6
    assert_allclose(-landscape.ground_energy, ratio(A, st.recover.sign_ascent(A)))


def test_larger_systems_are_refused():
    with pytest.raises(ValueError, match="p must be at most 24"):
        st.recover.ground_state(system(25))
    with pytest.raises(ValueError, match="p must be at most 24"):
        st.recover.energy_landscape(system(25), np.ones(25))
    with pytest.raises(ValueError, match="too large"):
        st.recover.couplings(np.zeros((2, 10_000)))


@pytest.mark.parametrize("p", [1, 2, 7])
def test_the_couplings_give_the_energy_of_every_state(p):
    A = system(p)
    couplings = st.recover.couplings(A)
    for state in all_states(p):
        assert -couplings.energy(state[1:]) == pytest.approx(ratio(A, state))
    with pytest.raises(ValueError, match="spins after the first"):
        couplings.energy(state)


@pytest.mark.parametrize("seed", range(20))
def test_no_single_flip_improves_on_the_ascent(seed):
    A = system(20, seed, beta=2, exponent=0)
    signs = st.recover.sign_ascent(A, starts=1)
    assert ratio(A, signs * (1 - 2 * np.eye(20))).max() <= ratio(A, signs) + 1e-12


def test_the_ascent_nearly_always_finds_the_ground_state():
    systems = [system(14, seed) for seed in range(100)]
    same = [
        (st.recover.sign_ascent(A) == st.recover.ground_state(A)).all() for A in systems
    ]
    assert sum(same) >= 95


def test_the_ascent_stops_on_a_flat_landscape():
    assert st.recover.sign_ascent(np.zeros((3, 3))).tolist() == [1, 1, 1]


@pytest.mark.parametrize(("beta", "exponent"), [(0.5, 9), (1.2, 1), (1.2, 0.5)])
def test_the_ascent_reaches_annealings_mean_ratio(beta, exponent):
    stack = [system(40, seed, beta, exponent) for seed in range(30)]
    annealed = list(map(ratio, stack, st.recover.anneal(stack, rng=0)))
    assert np.mean([ratio(A, st.recover.sign_ascent(A)) for A in stack]) >= np.mean(
        annealed
    )


def test_hot_annealing_of_a_tiny_system_remembers_the_ground_state():
    stack = np.array([system(4, seed) for seed in range(12)])
    found = st.recover.anneal(stack.reshape(3, 4, 4, 4), schedule=[1e-3] * 5, rng=0)
    assert_array_equal(found.reshape(12, 4), list(map(st.recover.ground_state, stack)))


def test_annealing_crosses_a_barrier_at_the_metropolis_rate(monkeypatch):
    # From a local summit, the ground state is two flips away, by either of two dips.
    monkeypatch.setattr(_annealing, "ATTEMPTS_PER_SPIN", 1)
    A = np.array([[0.3, 0.3, 0.3], [0.4, -0.3, -0.3]])
    start, dip = np.ones(3), np.array([1, 1, -1])
    kappa, rng = 2.0, np.random.default_rng(0)
    down = np.exp(kappa * (ratio(A, dip) - ratio(A, start)))
    chains = np.tile(A, (20, 1, 1)), np.tile(start, (20, 1))
    best = [
        _annealing._metropolis(chains[0], chains[1].copy(), [kappa], rng)
        for _ in range(3000)
    ]
    # Three attempts: down then on, or a refusal, down and on.
    expected = down / 2 + (1 - down) * down / 2
    assert np.mean(np.array(best)[..., 1] < 0) == pytest.approx(expected, abs=0.03)
