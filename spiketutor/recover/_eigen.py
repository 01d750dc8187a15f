"""Ways to eigenpairs, for when decomposing all of XᵀX is too slow or too rough."""

from collections.abc import Callable

import numpy as np
from scipy.linalg import eigh

from spiketutor._checks.parameters import Array

EPSILON = np.finfo(float).eps
# Lanczos stops at this residual, as a share of the top eigenvalue.
CONVERGED = 1e-14
SMALLEST, FEWEST_STEPS, STEPS_PER_CHECK = 400, 32, 4

Pairs = tuple[Array, Array]


def outlying_eigenpairs(
    multiply: Callable[[Array], Array], shape: tuple[int, ...], k: int
) -> Pairs | None:
    """As `top_eigenpairs`, or None unless they stand far enough apart to come sooner.

    `multiply` applies the symmetric matrix, by way of an array of the given shape.
    """
    size = min(shape)
    direct = size / 30 * (1 + 6 * size / max(shape))  # its time, in multiplications
    steps = int(direct if k == 1 else direct / 2)
    if size < SMALLEST or steps < max(FEWEST_STEPS, 8 * k):
        return None
    # A seed that the data are unlikely to have been built from.
    starts = np.random.default_rng(0x5EED_1A2C).standard_normal((2, size))
    found = _lanczos(multiply, starts[0], k, steps)
    if found is None or k == 1:
        return found
    # A start sees only one vector of a repeated eigenvalue. Another start sees another.
    again = _lanczos(multiply, starts[1], k, steps)
    agree = again and np.abs(np.vecdot(found[1].T, again[1].T)).min() > 1 - 1e-12
    return found if agree else None


def _lanczos(
    multiply: Callable[[Array], Array], vector: Array, k: int, steps: int
) -> Pairs | None:
    """The top k eigenpairs, or None as soon as it falls behind the pace it needs."""
    basis, projected = np.empty((steps, len(vector))), np.zeros((steps, steps))
    length = np.linalg.norm(vector)
    for step in range(1, steps + 1):
        known = basis[:step]
        known[-1] = vector / length
        vector = multiply(known[-1])
        for _ in range(2):  # the second pass removes the rounding of the first
            along = known @ vector
            vector -= along @ known
            projected[step - 1, :step] += along
        length = np.linalg.norm(vector)
        if length <= CONVERGED * projected.max():  # there is no new direction to take
            return None
        if step % STEPS_PER_CHECK == 0 and step > k:
            values, mixes = np.linalg.eigh(projected[:step, :step])
            residual = length * np.abs(mixes[-1, -k:]).max() / values[-1]
            if residual < CONVERGED:
                return values[-k:], known.T @ mixes[:, -k:]
            if residual > CONVERGED ** ((step - k - STEPS_PER_CHECK) / steps):
                break
    return None


def top_eigenpairs(matrix: Array, k: int) -> Pairs:
    """The top k eigenvalues of a symmetric matrix, least first, and their columns."""
    size = len(matrix)
    first = max(size - k, 0)
    # When the cut falls among tied eigenvalues, LAPACK may fail or return too few.
    try:
        values, vectors = eigh(matrix, subset_by_index=(first, size - 1))
        if len(values) == size - first:
            return values, vectors
    except np.linalg.LinAlgError:
        pass
    values, vectors = np.linalg.eigh(matrix)
    return values[first:], vectors[:, first:]


def unsquared_eigenpairs(table: Array) -> Pairs:
    """The nonzero eigenvalues of XᵀX, largest first, and their eigenvectors in rows.

    Forming XᵀX would lose the noise in the rounding of a very strong spike.
    """
    _, singular, rows = np.linalg.svd(table, full_matrices=False)
    values = singular[singular > singular[0] * max(table.shape) * EPSILON] ** 2
    # A column that was computed from others is off by more than one rounding.
    values = values[values > np.median(values) * len(singular) * EPSILON]
    return values, rows[: len(values)]
