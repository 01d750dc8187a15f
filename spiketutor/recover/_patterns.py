"""The truth as a sum over all the sample eigenvectors, with only the signs unknown."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from spiketutor._checks import parameters as checks
from spiketutor._checks.parameters import Array, Values, unwrap
from spiketutor.recover._copies import centred_originals
from spiketutor.recover._pca import decompose
from spiketutor.theory._bulk import inverse_overlap, scaled_overlap
from spiketutor.theory._estimation import fit_nonzero
from spiketutor.theory._finite_size import threshold_window
from spiketutor.theory._limits import bbp_threshold, bulk_edges, limit_overlap
from spiketutor.theory._marchenko_pastur import marchenko_pastur


class Expansion(NamedTuple):
    """Eigenvectors in rows, their amplitudes, and the amplitude of the null space."""

    components: Array
    amplitudes: Array
    null_amplitude: float


def inverse_participation_ratio(vector: ArrayLike) -> Values:
    r"""How concentrated a direction is: 1/k if it has k equal entries.

    .. math:: \mathrm{IPR}(\xi) = \sum_i \xi_i^4 \quad\text{for a unit vector } \xi

    Parameters
    ----------
    vector : array_like, shape (..., p)
        One vector, or several with one to a row. Length does not matter.

    Returns
    -------
    float or ndarray
        Between 1/p and 1.

    Examples
    --------
    >>> st.recover.inverse_participation_ratio([1, -1, 1, 1, 0, 0])
    0.25
    """
    vector = np.atleast_1d(checks.reals("vector", vector))
    largest = np.abs(vector).max(axis=-1, keepdims=True, initial=0)
    if not largest.all():
        raise ValueError("vector must be nonzero, got all zeros")
    squares = np.square(vector / largest)
    return unwrap(fourth_powers(vector / largest) / squares.sum(axis=-1) ** 2)


def fourth_powers(vectors: Array) -> Array:
    """The sum of the fourth powers along the last axis."""
    squares = vectors * vectors
    return np.vecdot(squares, squares)


def amplitudes(beta: float, n: int, p: int) -> Array:
    r"""The typical size of the truth's coefficient on each sample eigenvector.

    .. math:: a_j^2 \propto W^2(\lambda_j)/p,

    where :math:`\lambda_j` is the Marchenko–Pastur quantile with a share
    (j − ½)/p above it. The first is raised to the limiting overlap c if that is
    larger, and then all are scaled so that their squares sum to 1.

    Parameters
    ----------
    beta : float
        Spike strength, at least 0.
    n, p : int
        The degrees of freedom (one fewer than the observations if the data were
        centred) and the number of variables.

    Returns
    -------
    ndarray, shape (p,)
        In decreasing order. If p > n, the last p − n belong to the null space.

    References
    ----------
    Monasson and Villamaina, EPL 112, 50001 (2015).

    Examples
    --------
    >>> squares = st.recover.amplitudes(2, 2000, 1000) ** 2
    >>> print(f"{squares[0]:.2f} {squares[1:].sum():.2f}")
    0.70 0.30
    """
    beta = checks.single("beta", checks.signal(beta))
    n, p = checks.count("n", n), checks.count("p", p)
    checks.fits_in_memory(f"p = {p:,}", 30 * p)
    return _amplitudes(beta, n, p).copy()


# A sweep asks for the same few, and at small p they cost more than the search.
@lru_cache(maxsize=4)
def _amplitudes(beta: float, n: int, p: int) -> Array:
    gamma, rank = np.asarray(p / n), min(n, p)
    # Sample eigenvalues would not do in place of quantiles: one may cross the pole.
    quantiles = marchenko_pastur(gamma).isf((np.arange(rank) + 0.5) / p)
    depth = bulk_edges(gamma)[1] - quantiles
    squares = np.full(p, scaled_overlap(0, beta, gamma) / p)
    squares[:rank] = 1 / inverse_overlap(depth, np.asarray(beta), gamma) / p
    squares[0] = max(squares[0], limit_overlap(beta, gamma))
    return np.sqrt(squares / squares.sum())


def expand(table: Array, beta: float | None) -> list[Expansion]:
    """The expansion of a centred table, for β or for each guess at it."""
    if beta is not None:
        beta = checks.single("beta", checks.signal(beta))
    eigenvalues, components = decompose(table)
    n, rank = len(table) - 1, len(eigenvalues)
    # Only a shortage of rows hides part of u. Data that lie in a smaller subspace for
    # another reason, such as a constant or repeated column, have u in that subspace.
    p = int(np.count_nonzero(table.any(axis=0))) if rank == n else rank
    guesses = _guesses(eigenvalues, n, p) if beta is None else [beta]
    return [
        Expansion(components, sizes[:rank], float(np.linalg.norm(sizes[rank:])))
        for sizes in (_amplitudes(guess, n, p) for guess in guesses)
    ]


def _guesses(eigenvalues: Array, n: int, p: int) -> list[float]:
    outliers = fit_nonzero(eigenvalues, n, p).betas
    if len(outliers):
        return [float(outliers[0])]
    # In a finite table, a spike a little above the threshold may show no outlier.
    threshold = bbp_threshold(p / n)
    return [threshold, threshold + threshold_window(n, p)]


def patterns(data: ArrayLike, *, beta: float | None = None) -> Array:
    r"""The matrix A whose product with a vector of signs is a candidate for u.

    .. math:: A_{ij} = a_j (\hat v_j)_i

    Parameters
    ----------
    data : array_like, shape (n, p)
        One observation to a row. The columns are centred for you.
    beta : float, optional
        Spike strength, at least 0. By default it is read off the largest outlier, and
        is the threshold if there is none.

    Returns
    -------
    ndarray, shape (p, spins)
        One pattern to a row, and one column for each nonzero eigenvalue.

    See Also
    --------
    amplitudes

    Examples
    --------
    >>> A = st.recover.patterns(st.sample_data(1, [1, 0, 0], 10, rng=0), beta=1)
    >>> print(round(np.linalg.norm(A @ [1, -1, 1]), 12))
    1.0
    """
    components, sizes, _ = expand(centred_originals(data)[0], beta)[0]
    return components.T * sizes


def candidate(patterns: ArrayLike, coefficients: ArrayLike) -> Array:
    r"""The candidate for u that a choice of signs gives.

    .. math:: \xi = A\sigma = \sum_j \sigma_j a_j \hat v_j

    Parameters
    ----------
    patterns : array_like, shape (..., p, spins)
        The matrix A that `patterns` returns, or a stack of them.
    coefficients : array_like, shape (..., spins)
        Signs, or any other numbers. The leading axes broadcast.

    Returns
    -------
    ndarray, shape (..., p)

    Examples
    --------
    >>> st.recover.candidate([[0.5, -0.25], [0.25, 0.25]], [1, -1])
    array([0.75, 0.  ])
    """
    A = checked_patterns(patterns, stack=True)
    sigma = checks.reals("coefficients", coefficients)
    if sigma.shape[-1:] != A.shape[-1:]:
        raise ValueError(
            f"coefficients must have one entry for each of the {A.shape[-1]} columns "
            f"of patterns, got shape {sigma.shape}"
        )
    checks.compatible(patterns=A[..., 0, :], coefficients=sigma)
    return np.vecdot(A, sigma[..., np.newaxis, :])


def pattern_strengths(patterns: ArrayLike) -> Array:
    r"""The largest that each entry of a candidate Aσ can be.

    .. math:: s_i = \sum_j |A_{ij}|

    Parameters
    ----------
    patterns : array_like, shape (..., p, spins)
        The matrix A that `patterns` returns, or a stack of them.

    Returns
    -------
    ndarray, shape (..., p)

    Examples
    --------
    >>> st.recover.pattern_strengths([[0.5, -0.25], [0.25, 0.25]])
    array([0.75, 0.5 ])
    """
    return np.abs(checked_patterns(patterns, stack=True)).sum(axis=-1)


def checked_patterns(value: ArrayLike, *, stack: bool = False) -> Array:
    """A p × spins matrix, or with `stack` any number of them."""
    array = checks.reals("patterns", value)
    if array.ndim < 2 or (array.ndim > 2 and not stack) or array.size == 0:
        raise ValueError(f"patterns must be p × spins, got shape {array.shape}")
    ends = np.array([array.min(), array.max()])
    bounded = np.abs(ends) <= 1 + 1e-9
    checks.require("patterns", ends, bounded, "entries of vectors of length ≤ 1")
    return array
