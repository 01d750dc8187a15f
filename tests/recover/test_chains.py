import numpy as np
import pytest

import spiketutor as st
from spiketutor.recover._chains import Chains
from spiketutor.recover._mixture import mixture_of, shape_of

STRENGTH = 1.5


def from_the_prior(count, p, rng):
    dials = rng.standard_normal((3, count))
    prior = mixture_of(shape_of(dials, STRENGTH, p), p)
    darts = rng.random((count, p, 1))
    kinds = (darts > prior.weights.cumsum(axis=1)[:, np.newaxis, :2]).sum(axis=-1)
    mean, variance = (np.take_along_axis(part, kinds, 1) for part in prior[1:])
    return dials, mean + np.sqrt(variance) * rng.standard_normal((count, p))


def features(dials, w):
    outer = w[:, :, np.newaxis] * w[:, np.newaxis]
    bounded = outer / (1 + np.vecdot(w, w))[:, np.newaxis, np.newaxis]
    return np.hstack([dials.T, dials.T**2, bounded.reshape(len(w), -1)])


def log_likelihood(data, w):
    """Against pure noise, by dense algebra."""
    covariance = np.eye(w.shape[1]) + w[:, :, np.newaxis] * w[:, np.newaxis]
    gain = (np.eye(w.shape[1]) - np.linalg.inv(covariance)) * (data.T @ data)
    return (gain.sum(axis=(1, 2)) - len(data) * np.linalg.slogdet(covariance)[1]) / 2


@pytest.fixture(scope="module", params=[(12, 3), (3, 4)], ids=["tall", "wide"])
def exact_and_sampled(request):
    (n, p), rng = request.param, np.random.default_rng(0)
    data = st.sample_data(3, np.arange(p) ** 2, n, rng=rng)
    dials, w = from_the_prior(150_000, p, rng)
    weights = np.exp(log_likelihood(data, w))

    # Every chain starts from the same wrong place.
    start = np.tile(np.eye(p)[0], (1000, 1))
    table = np.linalg.qr(data, mode="r")
    chains = Chains(table, n, STRENGTH, start, np.full((3, 1000), -1.0), rng)
    records = []
    for step in range(200):
        chains.step()
        if step >= 120 and step % 5 == 0:
            records.append(features(chains.dials, chains.loadings))
    return weights, features(dials, w), np.mean(records, axis=0)


def test_the_chains_sample_the_posterior(exact_and_sampled):
    weights, draws, sampled = exact_and_sampled
    weights = weights / weights.sum()
    exact = weights @ draws
    exact_error = np.sqrt(weights**2 @ (draws - exact) ** 2)
    found = st.simulate.average(sampled, axis=0)
    assert np.all(np.abs(found.mean - exact) < 4 * np.hypot(found.error, exact_error))
