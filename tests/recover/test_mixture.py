import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as some
from scipy.stats import norm

import spiketutor as st
from spiketutor.recover._mixture import classify, mixture_of, moments, shape_of


@given(some.lists(some.floats(-8, 8), min_size=3, max_size=3), some.integers(2, 10**6))
def test_every_prior_is_a_law_with_the_stated_strength(dials, p):
    shape = shape_of(np.array(dials), 2.0, p)
    weights, means, variances = mixture_of(shape, p)
    assert np.all(weights > 0) and np.all(variances > 0)
    assert weights.sum() == pytest.approx(1)
    assert p * weights @ (means**2 + variances) == pytest.approx(shape.beta)


@pytest.mark.parametrize("purity", [-2, -0.3, 0.3, 2])
def test_bayes_rule_against_quadrature(purity):
    prior = mixture_of(shape_of(np.array([0, 0.2, purity]), 2.0, 20), 20)
    seen, noise = np.array([-1.2, 0.0, 0.3, 0.7]), np.array([0.04])
    nodes = np.linspace(-9, 9, 1801)
    w = prior.means[:, None] + np.sqrt(prior.variances)[:, None] * nodes
    mass = prior.weights[:, None] * norm.pdf(nodes) * 0.01
    joint = (mass * norm.pdf(seen[:, None, None], w, 0.2)).reshape(len(seen), -1)
    density = joint.sum(axis=1)

    odds, log_density = classify(prior, seen, noise)
    mean, square = moments(prior, odds, seen, noise)
    assert np.allclose(mean, joint @ w.ravel() / density)
    assert np.allclose(square, joint @ w.ravel() ** 2 / density)
    expected = np.log(density * np.sqrt(2 * np.pi)).sum()
    assert log_density == pytest.approx(expected)


def test_the_rule_is_linear_under_the_prior_of_pca():
    seen = np.linspace(-2, 2, 6).reshape(2, 3)
    assert np.allclose(st.recover.posterior_mean(seen, 0.01, 3, 100, 5, 0), 0.75 * seen)


@given(some.floats(-1e6, 1e6), some.floats(0, 1e6), some.floats(0, 1))
def test_the_rule_only_shrinks(seen, beta, share):
    mean = st.recover.posterior_mean(seen, 0.01, beta, 100, 5, share)
    assert isinstance(mean, float)
    assert mean * seen >= 0 and abs(mean) <= abs(seen) * (1 + 1e-12)


@pytest.mark.parametrize(
    ("name", "value"),
    [("noise", 0), ("beta", -0.5), ("entries", 100), ("share", 2), ("beta", [1, 2])],
)
def test_bad_arguments_are_named(name, value):
    good = {"seen": 1, "noise": 1, "beta": 1, "p": 100, "entries": 5, "share": 1}
    with pytest.raises(ValueError, match=name):
        st.recover.posterior_mean(**good | {name: value})
