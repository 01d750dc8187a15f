"""PCA of a table that is never copied whole, so that memory stays near its size."""

import copy
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import eigh
from scipy.linalg.blas import dsyrk

from spiketutor._checks.parameters import Array, fits_in_memory
from spiketutor._checks.tables import usable_spread
from spiketutor.recover._eigen import top_eigenpairs

BLOCK = 2**16  # entries: a block of this size stays in the processor's cache
MOST_SCORES_TO_KEEP = 2**19
# SciPy saves memory on a larger matrix, but its threads then compete with NumPy's.
SMALL_GRAM = 300
ALL = slice(None)


def blocks(length: int, width: int, *, least: int = 1) -> Iterator[slice]:
    """Slices that cover `length` lines of `width` entries, about a BLOCK at a time."""
    step = max(least, BLOCK // width)
    return (slice(start, start + step) for start in range(0, length, step))


class Spectrum:
    """The top k (or all) nonzero eigenpairs of the covariance of the varying columns.

    Everything is in units of `unit`, which keeps squares from overflowing. The work is
    done on the smaller of XᵀX and XXᵀ.
    """

    _components: Array  # of a wide table, as far as they have been asked for

    def __init__(
        self, values: NDArray[Any], *, standardize: bool, k: int | None = None
    ) -> None:
        with np.errstate(over="ignore"):
            spread = np.subtract(values.max(axis=0), values.min(axis=0), dtype=float)
        usable_spread(spread.max())
        self.values, self.varying = values, np.flatnonzero(spread)
        self.n, self.p = n, p = len(values), len(self.varying)
        self.standardize, self.is_wide = standardize, p >= n
        fits_in_memory(f"n × p = {n:,} × {p:,}", n * p / 2 + 3 * min(n, p) ** 2)

        self._row_scales: Array | None = None
        # Each line brings `block` closer to its meaning, and uses it as it then stands.
        self._mean, self._scale = np.zeros(p), spread[self.varying]
        self._mean = self._total(power=1) / n * self._scale
        deviation = np.sqrt(self._total(power=2) / (n - 1)) * self._scale
        self.unit = 1.0 if standardize else float(deviation.max())
        self._scale = deviation if standardize else np.full(p, self.unit)
        self.variances = (deviation / self._scale) ** 2
        self._decompose(k)

    def block(self, rows: slice = ALL, columns: slice = ALL) -> Array:
        """A part of the centred and scaled table."""
        part = self._scaled(self.values[rows], columns)
        if self._row_scales is not None:
            part *= self._row_scales[rows, None]
        return part

    def without(
        self, left_out: NDArray[np.bool_], *, k: int | None = None
    ) -> "Spectrum | None":
        """A new fit to the other rows, or None if they are all the same."""
        rows = self.values[~left_out]
        varies = np.any(rows != rows[0])
        return Spectrum(rows, standardize=self.standardize, k=k) if varies else None

    def levelled(self, weights: Array, variances: Array) -> "Spectrum":
        """With a weight for each row's square, and a divisor for each column's."""
        if self._scores is None:  # a large table has room for only one set
            del self._vectors
        other, shares = copy.copy(self), weights / weights.sum()
        other._row_scales = shares
        other._mean = self._mean + other._total(power=1) * self._scale
        other._row_scales = np.sqrt(self.n * shares)
        other._scale = self._scale * np.sqrt(variances)
        other.variances = other._total(power=2) / (self.n - 1)
        other._decompose(None)
        return other

    @property
    def is_levelled(self) -> bool:
        return self._row_scales is not None

    def left_over(self, k: int, *, unit: float = 1) -> NDArray[np.float32]:
        """The table without its first k components, with one column to a row."""
        components, columns = self.components(k), np.empty((self.p, self.n), np.float32)
        for rows, part in self.tiles():
            block = self.block(rows, part)
            if k:
                scores = self.scores(k=k) if self.is_wide else block @ components.T
                block -= scores @ components[:, part]
            block /= unit
            columns[part, rows] = block.T
        return columns

    def tiles(self) -> list[tuple[slice, slice]]:
        """The rows and columns of blocks that cut the table across its longer side."""
        if self.is_wide:
            return [(ALL, part) for part in blocks(self.p, self.n, least=128)]
        return [(part, ALL) for part in blocks(self.n, self.p, least=128)]

    def scores(self, rows: slice = ALL, *, k: int | None = None) -> Array:
        """The coordinates of some observations along the first k components."""
        if self._scores is not None:
            return self._scores[rows, :k]
        if self.is_wide:
            return self._vectors[rows, :k] * self._lengths[:k]
        if rows != ALL:
            return self.block(rows) @ self._vectors[:, :k]
        scores = np.empty((self.n, len(self.eigenvalues[:k])))
        for part, _ in self.tiles() if scores.size else ():
            scores[part] = self.scores(part, k=k)
        return scores

    def leverages(self, k: int) -> Array:
        """Each row's share in the mean and the first k components: at most 1."""
        scores = self.scores(k=k)
        return 1 / self.n + np.einsum(
            "ij,ij,j->i", scores, scores, self._lengths[:k] ** -2
        )

    def components(self, k: int | None = None) -> Array:
        """The first k components, one to a row, with the signs that `scores` takes."""
        if not self.is_wide:
            return self._vectors[:, :k].T
        if len(self._components) < len(self.eigenvalues[:k]):
            weights = (self._vectors[:, :k] / self._lengths[:k]).T
            self._components = np.empty((len(weights), self.p))
            for rows, part in self.tiles():
                self._components[:, part] = weights @ self.block(rows, part)
        return self._components[:k]

    def lone_column(self, component: Array, *, share: float = 0.5) -> int | None:
        """The column of unusual variance, if any, with this share of a component."""
        place = int(np.abs(component).argmax())
        large = self.variances[place] > 2 * np.median(self.variances)
        return place if large and component[place] ** 2 > share else None

    def project(self, rows: NDArray[Any]) -> Array:
        """The scores of new observations."""
        return self._scaled(rows, ALL) @ self.components().T

    def _scaled(self, rows: NDArray[Any], columns: slice) -> Array:
        places = columns if self.p == rows.shape[1] else self.varying[columns]
        # Taking off the first row before the mean spares the digits of a large mean.
        scaled = np.subtract(rows[:, places], self.values[0, places], dtype=float)
        scaled -= self._mean[columns]
        scaled /= self._scale[columns]
        return scaled

    def _total(self, *, power: int) -> Array:
        total = np.zeros(self.p)
        for rows, columns in self.tiles():
            total[columns] += np.sum(self.block(rows, columns) ** power, axis=0)
        return total

    @cached_property
    def _vectors(self) -> Array:
        self._decompose(None)
        return self._vectors

    def _decompose(self, k: int | None) -> None:
        size = min(self.n, self.p)
        gram = np.zeros((size, size), order="F")
        for tile in self.tiles():
            lines = self.block(*tile) if self.is_wide else self.block(*tile).T
            if size <= SMALL_GRAM:
                gram += lines @ lines.T
            else:
                gram = dsyrk(1, lines, beta=1, c=gram, lower=True, overwrite_c=True)
        if k is None and size <= SMALL_GRAM:
            values, vectors = np.linalg.eigh(gram)
        elif k is None:  # "evr" needs half the workspace of "evd"
            values, vectors = eigh(
                gram, overwrite_a=True, driver="evr", check_finite=False
            )
        else:
            values, vectors = top_eigenpairs(gram, k or 1)
        del gram
        nonzero = np.count_nonzero(values > values[-1] * size * np.finfo(float).eps)
        kept = min(nonzero, self.n - 1)
        self.eigenvalues: Array = values[::-1][:kept] / (self.n - 1)
        self._vectors = vectors[:, ::-1][:, :kept].copy()
        self._lengths = np.sqrt((self.n - 1) * self.eigenvalues)
        self._components = np.empty((0, self.p))
        self._scores: Array | None = None
        if k is None and max(self.n, 8 * size) * size <= MOST_SCORES_TO_KEEP:
            self._scores = self.scores()
