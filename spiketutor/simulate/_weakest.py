"""The weakest spike that an estimator can find."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from spiketutor._checks import parameters as checks
from spiketutor._checks.parameters import Array, Seed
from spiketutor.simulate._data import sample_data
from spiketutor.simulate._directions import sparse_direction
from spiketutor.simulate._runs import Workers, run_jobs
from spiketutor.theory._cosine import overlap
from spiketutor.theory._limits import bbp_threshold

FOUND = 0.3  # about half of the 2/π that right signs give
RANGE = (1 / 16, 4)  # in units of the threshold
HALVINGS = 5


def weakest_spike(
    estimator: Callable[..., ArrayLike],
    n: int,
    p: int,
    *,
    repeats: int = 20,
    told_beta: bool = False,
    rng: Seed = None,
    workers: Workers = 1,
) -> Array:
    """For each draw of the noise, the β at which an estimator first finds u = e₁.

    The noise is held fixed while β is bisected, five times on a log scale, between
    1/16 and 4 times the threshold. That places it to within 7%, and a result at
    either end means "or beyond". Found means an overlap above 0.3.

    Parameters
    ----------
    estimator : callable
        Takes an n × p table and returns a direction. It must not be random.
    n, p : int
        The numbers of observations and of variables.
    repeats : int, optional
        The number of independent draws.
    told_beta : bool, optional
        Give the estimator the true strength, as ``beta=``.
    rng, workers : optional
        As in `sweep`.

    Returns
    -------
    ndarray, shape (repeats,)

    Examples
    --------
    >>> betas = st.simulate.weakest_spike(st.recover.ipr, 400, 200, rng=0)
    >>> print(np.median(betas) < st.bbp_threshold(0.5))
    True
    """
    n, u = checks.count("n", n), sparse_direction(p)
    repeats = checks.count("repeats", repeats)
    checks.fits_in_memory(f"repeats = {repeats:,}", 30 * repeats)
    task = partial(_bisect, estimator, told_beta, u)
    return np.array(run_jobs(task, [n] * repeats, rng=rng, workers=workers))


def _bisect(
    estimator: Callable[..., ArrayLike],
    told_beta: bool,
    u: Array,
    n: int,
    rng: np.random.Generator,
) -> float:
    noise = sample_data(0, u, n, rng=rng)
    low, high = bbp_threshold(len(u) / n) * np.array(RANGE)
    for _ in range(HALVINGS):
        beta = float(np.sqrt(low * high))
        data = noise * np.sqrt(1 + beta * u)  # u is an axis, so one column stretches
        estimate = estimator(data, beta=beta) if told_beta else estimator(data)
        found = overlap(estimate, u) > FOUND
        low, high = (low, beta) if found else (beta, high)
    return float(np.sqrt(low * high))
