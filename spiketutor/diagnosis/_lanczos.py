"""The largest eigenvalue of many tables at once, only as exactly as a test needs it."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from spiketutor._checks.parameters import Array

Singles = NDArray[np.float32]

LARGEST_GRAM = 600  # beyond this size, forming EEᵀ costs more than it saves
CACHE = 2**20  # entries
SMALLEST_LANCZOS = 24  # below this size, a full decomposition is quicker
CHECKS = (12, 16, 20, 26, 34, 44, 60, 80, 120)  # the steps at which to try stopping
ROUNDING = 1e-5  # in single precision; a tie must count against the component


def largest_eigenvalues(
    tables: Singles, left: Singles, right: Singles, rivals: Array, start: Singles
) -> Array:
    """The top eigenvalue of EEᵀ, for each E in a stack of tables.

    The orthonormal columns of `left` and `right` are first projected out of each side
    of E. An estimate is good enough once none of the `rivals` can lie between it and
    the eigenvalue.
    """
    if tables.shape[1] > tables.shape[2]:
        tables, left, right = tables.mT, right, left
    _, size, length = tables.shape
    # Multiplying by a table twice is quick if it stays in the processor's cache.
    largest = LARGEST_GRAM if size * length > CACHE else LARGEST_GRAM // 2
    form_gram = size < SMALLEST_LANCZOS or size + 3 * left.shape[1] <= largest

    if form_gram:
        inside = tables @ right
        grams = tables @ tables.mT
        grams -= inside * inside.mT if right.shape[1] == 1 else inside @ inside.mT
        grams = _outside(_outside(grams, left).mT, left)
        if size < SMALLEST_LANCZOS:
            return np.linalg.eigvalsh(grams)[:, -1].astype(float) * (1 + ROUNDING)

    def multiply(vectors: Singles) -> Singles:
        if form_gram:
            return (vectors[:, None] @ grams)[:, 0]
        halfway = _outside((_outside(vectors, left)[:, None] @ tables)[:, 0], right)
        return _outside((tables @ halfway[..., None])[..., 0], left)

    return _lanczos(multiply, multiply(start), rivals) * (1 + ROUNDING)


def _outside(vectors: Singles, basis: Singles) -> Singles:
    return vectors - vectors @ basis @ basis.T


def _lanczos(
    multiply: Callable[[Singles], Singles], start: Singles, rivals: Array
) -> Array:
    """Lanczos's three-term recurrence, with one vector for each table."""
    diagonal, beside = np.zeros((2, len(start), CHECKS[-1]))
    following, vector = start, np.zeros_like(start)
    norm = np.sqrt(np.vecdot(start, start))[:, None]
    for step in range(CHECKS[-1]):
        previous, vector = vector, following / (norm + np.float32(1e-30))
        following = multiply(vector) - norm * previous
        diagonal[:, step] = along = np.vecdot(following, vector)
        following -= along[:, None] * vector
        norm = np.sqrt(np.vecdot(following, following))[:, None]
        beside[:, step] = norm[:, 0]
        if step + 1 in CHECKS:
            low, high = _ritz_bounds(diagonal[:, : step + 1], beside[:, : step + 1])
            unsure = np.any((rivals > low[:, None]) & (rivals <= high[:, None]), axis=1)
            if not unsure.any():
                break
    return np.where(unsure, high, low)


def _ritz_bounds(diagonal: Array, beside: Array) -> tuple[Array, Array]:
    """The top Ritz value, and that value plus twice its residual."""
    steps = np.arange(diagonal.shape[1])
    tridiagonal = np.zeros((len(diagonal), len(steps), len(steps)))
    tridiagonal[:, steps, steps] = diagonal
    tridiagonal[:, steps[1:], steps[:-1]] = beside[:, :-1]
    values, vectors = np.linalg.eigh(tridiagonal)
    return values[:, -1], values[:, -1] + 2 * beside[:, -1] * np.abs(vectors[:, -1, -1])
