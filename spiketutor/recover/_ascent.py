"""Climbing to a local maximum of the IPR from the most promising patterns."""

import numpy as np
from numpy.typing import ArrayLike

from spiketutor._checks import parameters as checks
from spiketutor._checks.parameters import Array
from spiketutor.recover._patterns import (
    checked_patterns,
    fourth_powers,
    pattern_strengths,
)

# A smaller relative gain may be rounding, and chasing it need never end.
PROGRESS = 1e-12
# Once the ascent gains less than this, polishing finishes the climb sooner.
LEVELLED_OFF = 2e-3
# Polishing gains little in a large system, so there only the best few starts get it.
LARGE, CONTENDERS = 100, 3


def sign_ascent(patterns: ArrayLike, *, starts: int = 8) -> Array:
    r"""Maximise the IPR of Aσ by recalling the strongest patterns.

    Start at the signs of each of the rows of A with the largest absolute sums, repeat

    .. math:: \sigma \leftarrow \operatorname{sign}\big(A^\top (A\sigma)^3\big)

    until it levels off, and finish with exact flips. No step lowers the IPR.

    Parameters
    ----------
    patterns : array_like, shape (..., p, spins)
        The matrix A that `patterns` returns, or a stack of them.
    starts : int, optional
        How many rows to start from, if there are that many.

    Returns
    -------
    ndarray, shape (..., spins)
        Signs that no single flip improves. The first is +1.

    Examples
    --------
    >>> st.recover.sign_ascent([[0.6, -0.5, 0.4], [0.3, 0.3, 0.1]])
    array([ 1., -1.,  1.])
    """
    A = checked_patterns(patterns, stack=True)
    if A.ndim > 2:
        return np.array([sign_ascent(one, starts=starts) for one in A])
    starts = checks.count("starts", starts)
    strongest = np.argsort(-pattern_strengths(A))[:starts]
    signs = np.copysign(1.0, A[strongest])  # one row for each start
    reached = np.zeros(len(signs))
    while True:
        M = signs @ A.T
        ratios = fourth_powers(M)
        if (ratios <= reached * (1 + LEVELLED_OFF)).all():
            break
        reached = np.maximum(ratios, reached)
        signs = np.copysign(1.0, (M * M * M) @ A)
    best = _polish(A, signs[np.argsort(-ratios)])
    return best * best[0]


def _polish(A: Array, signs: Array) -> Array:
    """Flip spins until no single flip helps. The starts come best first."""
    signs = signs[:CONTENDERS] if len(A) > LARGE else signs
    squares = A * A
    cubes, constant = squares * A, 2 * np.einsum("ij,ij->j", squares, squares)
    M = _times(signs, A.T)
    while True:
        ratios = fourth_powers(M)
        # An eighth of Σᵢ (Mᵢ − 2σⱼAᵢⱼ)⁴ − Mᵢ⁴, for every j at once.
        gains = _times(3 * M * M, squares) + constant
        gains -= signs * (_times(M * M * M, A) + _times(4 * M, cubes))
        helpful = gains > PROGRESS * (ratios[:, None] + constant.max())
        if not helpful.any():
            return signs[np.argmax(ratios)]
        # Make all the helpful flips together, unless the best one alone does more.
        together = np.where(helpful, -signs, signs)
        alone = np.where(helpful & _is_largest(gains), -signs, signs)
        both = np.vstack([together, alone])
        M = _times(both, A.T)
        better = fourth_powers(M).reshape(2, -1).argmax(axis=0)
        kept = better * len(signs) + np.arange(len(signs))
        signs, M = both[kept], M[kept]


def _times(rows: Array, matrix: Array) -> Array:
    """The product, row by row: for so few, a matrix product is slow to set up."""
    return (rows[:, np.newaxis] @ matrix)[:, 0]


def _is_largest(rows: Array) -> Array:
    return np.arange(rows.shape[1]) == rows.argmax(axis=1, keepdims=True)
