"""Draws of the spectrum, from the bidiagonal model (Bloemendal and Virág, 2013).

In its eigenvalues and its overlaps with u, nS has the law of T = BBᵀ, where B is lower
bidiagonal with independent χ entries. The overlaps are the squared first entries of
T's eigenvectors.
"""

import math

import numpy as np
from scipy.linalg import eigh_tridiagonal, eigvalsh_tridiagonal
from scipy.linalg.lapack import dstemr

from spiketutor._checks.parameters import Array

# Cutting T where an eigenvector has fallen to this size moves the results by about
# its square, which is rounding error.
NEGLIGIBLE_ENTRY = 1e-8
# Past this share of the eigenvalues, finding them all is the quicker way.
SHARE_WORTH_SELECTING = 1 / 20
# For one eigenpair dstemr is the quickest routine, but it returns a square array.
MOST_ROWS_FOR_DSTEMR = 256


def full_size(n: int, p: int) -> int:
    return min(p, n + 1)


def rows_needed(n: int, p: int, k: int) -> int:
    """A first guess at how many rows of T the top k eigenvectors occupy.

    They look like Airy functions: the k-th oscillates up to the k-th Airy zero, in
    units of `width` rows, and then dies away.
    """
    width = (n**-0.5 + p**-0.5) ** (-2 / 3)
    airy_zero = (1.5 * np.pi * k) ** (2 / 3)
    return min(full_size(n, p), int((airy_zero + 12) * width) + k + 10)


def _rows_of_outlier(beta: float, gamma: float) -> float:
    """The same guess for an outlier's eigenvector, which falls by √γ/β in each row."""
    if beta * beta <= 1.01 * gamma or beta < 0:
        return math.inf
    return math.log(NEGLIGIBLE_ENTRY) / math.log(gamma**0.5 / beta) * 1.05 + 3


def draw_spectra(
    betas: list[float], n: int, p: int, k: int, repeats: int, rng: np.random.Generator
) -> Array:
    """Eigenvalues of S and overlaps, as 2 × betas × repeats × k."""
    size = full_size(n, p)
    selecting = k == 1 or k <= SHARE_WORTH_SELECTING * size
    shapes = _shapes(n, p, 0, rows_needed(n, p, k) if selecting else size)
    cuts = [_rows_of_outlier(beta, p / n) if k == 1 else size for beta in betas]
    spectra = np.empty((2, len(betas), repeats, k))
    for draw in range(repeats):
        halves = rng.standard_gamma(shapes)  # unlike chisquare, it allows χ²(0) = 0
        for place, beta in enumerate(betas):
            if not selecting:
                whole = _matrix(halves, beta, n)
                spectra[:, place, draw] = _from_all_eigenvalues(*whole, k)
                continue
            rows = int(min(cuts[place], len(halves)))
            while True:
                values, vectors = _top_pairs(*_matrix(halves[:rows], beta, n), k)
                last = max(map(abs, vectors[-1].tolist()))
                if rows == size or last < NEGLIGIBLE_ENTRY:
                    break
                if rows == len(halves):
                    further = _shapes(n, p, rows, min(2 * rows, size))
                    halves = np.concatenate([halves, rng.standard_gamma(further)])
                rows = len(halves)
            spectra[0, place, draw] = values[::-1]
            spectra[1, place, draw] = vectors[0, ::-1] ** 2
    return spectra


def _shapes(n: int, p: int, start: int, stop: int) -> Array:
    """For each column j of B: χ²(n − j) on the diagonal, and χ²(p − 1 − j) below it.

    These are half of the degrees of freedom, as χ²(d)/2 is a gamma of shape d/2.
    """
    shapes = np.empty((stop - start, 2))
    shapes[:, 0] = np.arange((n - start) / 2, (n - stop) / 2, -0.5)
    shapes[:, 1] = np.arange((p - 1 - start) / 2, (p - 1 - stop) / 2, -0.5)
    return shapes


def _matrix(halves: Array, beta: float, n: int) -> tuple[Array, Array]:
    """The diagonal of T/n, and its off-diagonal with one entry to spare."""
    squares = halves / (n / 2)
    on, below = squares[:, 0], squares[:, 1]
    on[0] *= 1 + beta
    off_diagonal = np.sqrt(on * below)
    on[1:] += below[:-1]
    return on, off_diagonal


def _top_pairs(diagonal: Array, off_diagonal: Array, k: int) -> tuple[Array, Array]:
    """The top k eigenvalues, least first, and their eigenvectors as columns."""
    rows = len(diagonal)
    if k == 1 and rows <= MOST_ROWS_FOR_DSTEMR:
        # The 2 selects by index. It overwrites the off-diagonal.
        _, values, vectors, failed = dstemr(
            diagonal, off_diagonal.copy(), 2, 0, 0, rows, rows
        )
        if not failed:
            return values[:1], vectors[:, :1]
    return eigh_tridiagonal(
        diagonal,
        off_diagonal[:-1],
        select="i",
        select_range=(rows - k, rows - 1),
        check_finite=False,
        tol=1e-15,
    )


def _from_all_eigenvalues(
    diagonal: Array, off_diagonal: Array, k: int
) -> tuple[Array, Array]:
    """The top k eigenvalues and squared first entries, with no eigenvector stored.

    Row j of (T − λ)v = 0 gives v[j]/v[j − 1] from the ratio below it. The climb from
    the last row is stable, because that is the way in which the eigenvectors grow.
    """
    off_diagonal = off_diagonal[:-1]
    values = eigvalsh_tridiagonal(diagonal, off_diagonal, lapack_driver="sterf")
    values = np.maximum(values[::-1][:k], 0)
    pull = np.zeros(k)  # off_diagonal[j] · v[j + 1]/v[j]
    length = np.ones(k)  # the sum of v[i]²/v[j]² over i ≥ j
    for on, off in zip(diagonal[:0:-1], off_diagonal[::-1], strict=True):
        pivot = values - on - pull
        pivot[pivot == 0] = np.spacing(on)
        ratio = off / pivot
        pull = off * ratio
        length, rest = 1 + ratio * ratio * length, length
    if len(off_diagonal):
        # As β → −1 the last pivot is lost in rounding. Row 0 gives the same ratio.
        gap = values - diagonal[0]
        length = 1 + np.where(abs(gap) > abs(pivot), gap / off, ratio) ** 2 * rest
    return values, 1 / length
