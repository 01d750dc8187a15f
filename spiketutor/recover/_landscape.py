"""The energy of every choice of signs, for a system small enough to list them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce

import numpy as np
from numpy.typing import ArrayLike

from spiketutor._checks import parameters as checks
from spiketutor._checks.parameters import Array
from spiketutor.recover._patterns import checked_patterns, fourth_powers

LARGEST_SYSTEM = 24
STATES_PER_BLOCK = 2**16
BINS = 80


@dataclass(frozen=True, eq=False)
class Landscape:
    """How the candidates are spread over energy and overlap.

    Attributes
    ----------
    counts : ndarray, shape (80, 80)
        The number of candidates in each cell. The IPR, which is minus the energy,
        runs from 0 to 1 down the rows, and the overlap from 0 to 1 along them.
    ground_energy, ground_overlap : float
        The energy and overlap of the ground state.
    nearest_energy, nearest_overlap : float
        The same for the candidate nearest to the truth.
    """

    counts: Array = field(repr=False)
    ground_energy: float
    ground_overlap: float
    nearest_energy: float
    nearest_overlap: float


def ground_state(patterns: ArrayLike) -> Array:
    r"""The signs that maximise the IPR of Aσ, found by trying them all.

    Parameters
    ----------
    patterns : array_like, shape (..., p, spins)
        The matrix A that `patterns` returns, for p up to 24, or a stack of them.

    Returns
    -------
    ndarray, shape (..., spins)
        Signs, the first of which is +1.

    Examples
    --------
    >>> st.recover.ground_state([[0.6, -0.5, 0.4], [0.3, 0.3, 0.1]])
    array([ 1., -1.,  1.])
    """
    A = checked_patterns(patterns, stack=True)
    if A.ndim > 2:
        return np.array([ground_state(one) for one in A])
    record, best = -np.inf, np.empty(0)
    for heads, tails, ratios in _all_states(A):
        head, tail = np.unravel_index(np.argmax(ratios), ratios.shape)
        if ratios[head, tail] > record:
            record, best = ratios[head, tail], np.append(heads[head], tails[tail])
    return best


def energy_landscape(patterns: ArrayLike, direction: ArrayLike) -> Landscape:
    r"""Count all the candidates Aσ by their energy and their overlap with the truth.

    .. math:: E(\sigma) = -\sum_i (A\sigma)_i^4

    They are visited in blocks, so the 8 million at p = 24 need a few megabytes.

    Parameters
    ----------
    patterns : array_like, shape (p, spins)
        The matrix A that `patterns` returns, for p up to 24. Its columns must be
        orthogonal. It is scaled so that every candidate has unit length.
    direction : array_like, shape (p,)
        The truth. Length does not matter.

    Returns
    -------
    Landscape

    References
    ----------
    Monasson and Villamaina, EPL 112, 50001 (2015), Fig. 6.

    Examples
    --------
    >>> u = st.simulate.sparse_direction(12)
    >>> A = st.recover.patterns(st.sample_data(2, u, 24, rng=0), beta=2)
    >>> int(st.recover.energy_landscape(A, u).counts.sum())
    2048
    """
    A = checked_patterns(patterns)
    u = checks.one_direction(direction, len(A))
    require_small(max(A.shape))
    checks.directions(A.T, "patterns.T")
    A = A / np.linalg.norm(A)
    cosines, counts = u @ A, np.zeros(BINS * BINS)
    for heads, tails, ratios in _all_states(A):
        first, rest = np.split(cosines, [heads.shape[1]])
        overlaps = np.add.outer(heads @ first, tails @ rest) ** 2
        cells = _bin(ratios) * BINS + _bin(overlaps)
        counts += np.bincount(cells.ravel(), minlength=BINS * BINS)
    ground, nearest = A @ ground_state(A), A @ np.copysign(1.0, cosines)
    marks = [(-fourth_powers(M), (M @ u) ** 2) for M in (ground, nearest)]
    return Landscape(counts.reshape(BINS, BINS), *np.ravel(marks).tolist())


class Couplings(list[Array]):
    """A list of five symmetric arrays. Number k has k axes, of length spins − 1."""

    def energy(self, spins: ArrayLike) -> float:
        """The energy of a state, from the couplings. The first spin is left out."""
        state, count = checks.reals("spins", spins), len(self[1])
        if state.shape != (count,):
            raise ValueError(
                f"spins must hold the {count} spins after the first, "
                f"got shape {state.shape}"
            )
        return -float(sum(reduce(np.dot, [state] * J.ndim, J) for J in self))


def couplings(patterns: ArrayLike) -> Couplings:
    r"""The interactions among 0, 1, 2, 3 and 4 of the spins after the first.

    With :math:`\sigma_1 = 1`, and sums over all indices from 2 up,

    .. math:: -E = J^{(0)} + \sum J^{(1)}_j \sigma_j + \dots
              + \sum J^{(4)}_{j_1 \dots j_4}\sigma_{j_1} \cdots \sigma_{j_4}, \qquad
              J^{(k)}_{j_1 \dots j_k}
              = \binom4k \sum_i A_{i1}^{4-k} A_{ij_1} \cdots A_{ij_k}.

    Parameters
    ----------
    patterns : array_like, shape (p, spins)
        The matrix A that `patterns` returns.

    Returns
    -------
    Couplings

    References
    ----------
    Monasson and Villamaina, EPL 112, 50001 (2015).

    Examples
    --------
    >>> [J.shape for J in st.recover.couplings(np.eye(3) / 2)]
    [(), (2,), (2, 2), (2, 2, 2), (2, 2, 2, 2)]
    """
    A = checked_patterns(patterns)
    p, spins = A.shape
    checks.fits_in_memory(f"spins⁴ = {spins:,}⁴", 2 * spins**4 + p * spins**2)
    pairs = (A[:, :, None] * A[:, None, :]).reshape(p, -1)
    products = (pairs.T @ pairs).reshape(4 * [spins])
    return Couplings(
        np.asarray(ways * products[(0,) * (4 - k) + (slice(1, None),) * k])
        for k, ways in enumerate([1, 4, 6, 4, 1])
    )


def require_small(p: int) -> None:
    if p > LARGEST_SYSTEM:
        raise ValueError(
            f"p must be at most {LARGEST_SYSTEM} for an exhaustive search, which "
            f"doubles in cost with each variable, got {p}; use the sign ascent"
        )


def _all_states(A: Array) -> Iterator[tuple[Array, Array, Array]]:
    """Blocks of first halves of σ, all the second halves, and the IPR of each pair."""
    require_small(max(A.shape))
    first, rest = np.split(A, [(A.shape[1] + 1) // 2], axis=1)
    heads, tails = _all_signs(first.shape[1]), _all_signs(rest.shape[1])
    heads = heads[heads[:, 0] > 0]
    # The binomial theorem turns Σᵢ (hᵢ + tᵢ)⁴, for all pairs, into one matrix product.
    h, t = heads @ first.T, tails @ rest.T
    ones = np.ones((len(h), 1)), np.ones((len(t), 1))
    left = np.column_stack([fourth_powers(h), 4 * h * h * h, 6 * h * h, 4 * h, ones[0]])
    right = np.column_stack([ones[1], t, t * t, t * t * t, fourth_powers(t)])
    rows = STATES_PER_BLOCK // len(tails)
    for start in range(0, len(heads), rows):
        yield heads[start : start + rows], tails, left[start : start + rows] @ right.T


def _all_signs(spins: int) -> Array:
    return 1.0 - 2 * (np.arange(2**spins)[:, None] >> np.arange(spins) & 1)


def _bin(shares: Array) -> Array:
    return np.minimum((shares * BINS).astype(np.intp), BINS - 1)
