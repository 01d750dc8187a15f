"""Simulated annealing of the signs."""

import numpy as np
from numpy.typing import ArrayLike

from spiketutor._checks import parameters as checks
from spiketutor._checks.parameters import Array, Seed
from spiketutor.recover._patterns import (
    checked_patterns,
    fourth_powers,
    pattern_strengths,
)

PAPER_SCHEDULE = np.arange(50.0, 201, 5)
SIZE_IT_SUITS = 50
ATTEMPTS_PER_SPIN = 20


def anneal(
    patterns: ArrayLike, *, schedule: str | ArrayLike = "scaled", rng: Seed = None
) -> Array:
    r"""Maximise the IPR of Aσ by simulated annealing from random signs.

    At each inverse temperature K, try 20 flips for each spin. Accept one that changes
    the IPR by Δ with probability :math:`\min(1, e^{K\Delta})`, and keep the best
    signs ever seen.

    Parameters
    ----------
    patterns : array_like, shape (..., p, spins)
        The matrix A that `patterns` returns. A stack of them is annealed in lockstep,
        which is many times faster than one by one.
    schedule : {"scaled", "paper"} or array_like, optional
        The inverse temperatures. The paper's run from 50 to 200 in steps of 5, which
        is too hot for large p. The scaled ones are those times p/50.
    rng : optional
        A seed, or anything else that `numpy.random.default_rng` takes.

    Returns
    -------
    ndarray, shape (..., spins)
        Signs, the first of which is +1.

    References
    ----------
    Monasson and Villamaina, EPL 112, 50001 (2015).

    Examples
    --------
    >>> st.recover.anneal([[0.6, -0.5, 0.4], [0.3, 0.3, 0.1]], rng=0)
    array([ 1., -1.,  1.])
    """
    stack = checked_patterns(patterns, stack=True)
    *shape, p, spins = stack.shape
    A = stack.reshape(-1, p, spins)
    coldness, generator = inverse_temperatures(schedule, p), checks.generator(rng)

    # Random signs relative to one pattern, so that a seed gives the same path
    # whichever sign the eigensolver gave each eigenvector.
    reference = A[np.arange(len(A)), pattern_strengths(A).argmax(axis=1)]
    signs = np.copysign(1.0, reference) * generator.choice([-1, 1], reference.shape)
    best = _metropolis(A, signs, coldness, generator) if spins > 1 else signs
    return (best * best[:, :1]).reshape(*shape, spins)


def inverse_temperatures(schedule: str | ArrayLike, p: int) -> Array:
    if isinstance(schedule, str):
        scaled = checks.choice("schedule", schedule, ("scaled", "paper")) == "scaled"
        return PAPER_SCHEDULE * (p / SIZE_IT_SUITS if scaled else 1)
    coldness = checks.positive("schedule", schedule)
    if coldness.ndim != 1 or coldness.size == 0:
        raise ValueError(
            "schedule must be a list of inverse temperatures, "
            f"got shape {coldness.shape}"
        )
    return coldness


def _metropolis(
    A: Array, signs: Array, coldness: Array, rng: np.random.Generator
) -> Array:
    """The best signs on each chain's path. All try the same spin at each step."""
    chains, spins = signs.shape
    steps = np.ascontiguousarray(2 * (A * signs[:, None]).transpose(2, 0, 1))
    M = steps.sum(axis=0) / 2
    ratios = fourth_powers(M)
    best, record = signs.copy(), ratios.copy()
    for K in coldness:
        tried = rng.integers(1, spins, ATTEMPTS_PER_SPIN * spins)
        # An exponential variable exceeds Kx with probability exp(−Kx).
        tolerated = rng.standard_exponential((len(tried), chains)) / K
        for j, loss in zip(tried.tolist(), tolerated, strict=True):
            proposal = M - steps[j]
            proposed = fourth_powers(proposal)
            (moved,) = (proposed + loss > ratios).nonzero()
            if moved.size:
                M[moved], ratios[moved] = proposal[moved], proposed[moved]
                steps[j, moved] *= -1
                signs[moved, j] *= -1
                (better,) = (ratios > record).nonzero()
                if better.size:
                    best[better], record[better] = signs[better], ratios[better]
    return best
