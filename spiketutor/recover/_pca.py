"""Plain principal component analysis."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from spiketutor._checks import parameters as checks
from spiketutor._checks.parameters import Array, Values
from spiketutor._checks.tables import centred
from spiketutor.recover._eigen import (
    EPSILON,
    outlying_eigenpairs,
    top_eigenpairs,
    unsquared_eigenpairs,
)

# An eigenvalue of XᵀX below this share of the largest has lost half of its digits.
RESOLVED = 1e-8


class PrincipalComponents(NamedTuple):
    """Sample eigenvalues, largest first, and their eigenvectors, one to a row."""

    eigenvalues: Array
    components: Array

    def cleaned(self, rule: Callable[[Array], ArrayLike]) -> Array:
        """The p × p matrix with these eigenvectors, and ``rule(eigenvalues)``."""
        p = self.components.shape[1]
        checks.fits_in_memory(f"p × p with p = {p:,}", 2 * p * p)
        values = checks.reals("the result of rule", rule(self.eigenvalues))
        return self.components.T * values @ self.components


def fix_signs(vectors: Array) -> Array:
    """Make the largest entry of each vector positive; the first wins a near tie."""
    size = np.abs(vectors)
    leading = np.argmax(size >= (1 - 1e-6) * size.max(axis=-1, keepdims=True), axis=-1)
    return vectors * np.sign(np.take_along_axis(vectors, leading[..., None], axis=-1))


def decompose(table: Array, *, k: int | None = None) -> PrincipalComponents:
    """The top k (or all) nonzero eigenpairs of the covariance of a centred table.

    It works on the smaller of XᵀX and XXᵀ, so p ≫ n needs no p × p matrix.
    """
    tall = _tall(table)
    if k is None:
        values, vectors = np.linalg.eigh(tall.T @ tall)
    else:
        quick = outlying_eigenpairs(lambda v: tall @ v @ tall, tall.shape, k)
        values, vectors = quick or top_eigenpairs(tall.T @ tall, k)
    eigenvalues = _resolved(values, table, whole=k is None)
    if eigenvalues is None:
        values, rows = unsquared_eigenpairs(table)
        most = min(k or len(values), len(table) - 1)
        eigenvalues, rows = values[:most] / (len(table) - 1), rows[:most]
    else:
        rows = _rows(vectors[:, -len(eigenvalues) :], table)
    return PrincipalComponents(eigenvalues, fix_signs(rows))


def eigenvalues_first(table: Array) -> tuple[Array, Callable[[int], Array]]:
    """The eigenvalues of `decompose`, and a function that finds the top k vectors."""
    tall = _tall(table)
    gram = tall.T @ tall
    eigenvalues = _resolved(np.linalg.eigvalsh(gram), table, whole=True)

    def top(k: int) -> Array:
        pairs = outlying_eigenpairs(gram.dot, gram.shape, k) or top_eigenpairs(gram, k)
        return _rows(pairs[1], table)

    if eigenvalues is not None:
        return eigenvalues, top
    fit = decompose(table)
    return fit.eigenvalues, lambda k: fit.components[:k]


def top_direction(table: Array) -> tuple[float, Array]:
    """The top eigenpair of XᵀX, for a table with a short side and by NumPy alone.

    SciPy's LAPACK has threads of its own, which stay busy and slow NumPy's.
    """
    tall = _tall(table)
    values, vectors = np.linalg.eigh(tall.T @ tall)
    return float(values[-1]), fix_signs(_rows(vectors[:, -1:], table))[0]


def _tall(table: Array) -> Array:
    return table if table.shape[1] <= len(table) else table.T


def _resolved(values: Values, table: Array, *, whole: bool) -> Array | None:
    """The nonzero variances, largest first, or None if squaring has lost them."""
    values = values[::-1][: len(table) - 1] / (len(table) - 1)
    if values[len(values) // 2 if whole else -1] < RESOLVED * values[0]:
        return None
    return values[values > values[0] * min(table.shape) * EPSILON]


def _rows(vectors: Array, table: Array) -> Array:
    """Components, largest first, from eigenvectors of the smaller of XᵀX and XXᵀ."""
    rows = vectors.T[::-1].copy()
    if rows.shape[1] < table.shape[1]:
        rows = rows @ table
        rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    return rows


def principal_components(data: ArrayLike, *, k: int = 1) -> PrincipalComponents:
    """The first k principal components, and the variance that each explains.

    The columns are centred, which costs one degree of freedom, so the covariance is
    divided by n − 1, as in scikit-learn.

    Parameters
    ----------
    data : array_like, shape (n, p)
        One observation to a row.
    k : int, optional
        The number of components, at most the rank of the centred data.

    Returns
    -------
    eigenvalues : ndarray, shape (k,)
    components : ndarray, shape (k, p)
        Orthonormal rows, each with its largest entry positive.

    Examples
    --------
    >>> fit = st.recover.principal_components([[3, 0], [-3, 0], [0, 1], [0, -1]], k=2)
    >>> fit.eigenvalues.round(3)
    array([6.   , 0.667])
    """
    table, unit = centred(data)
    k = checks.count("k", k, most=("p", table.shape[1]))
    eigenvalues, components = decompose(table, k=k)
    checks.count("k", k, most=("the rank of the centred data", len(eigenvalues)))
    eigenvalues = checks.in_squared_units("data", eigenvalues, unit)
    return PrincipalComponents(eigenvalues, components)


def pca(data: ArrayLike) -> Array:
    """Estimate the spike's direction by the first principal component.

    Parameters
    ----------
    data : array_like, shape (n, p)
        One observation to a row. The columns are centred for you.

    Returns
    -------
    ndarray, shape (p,)
        A unit vector whose largest entry is positive.

    Examples
    --------
    >>> st.recover.pca([[0, 0], [3, 4], [6, 8]]).round(3)
    array([0.6, 0.8])
    """
    return decompose(centred(data)[0], k=1).components[0]
