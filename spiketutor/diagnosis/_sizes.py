"""Rows that are larger than others throughout, as busy days or patches with an edge."""

import numpy as np

from spiketutor._checks.parameters import Array
from spiketutor.diagnosis._lanczos import Singles
from spiketutor.diagnosis._spectrum import Spectrum, blocks

MOST_EFFECTIVE_ROWS, ROWS_LEFT_SMALL = 0.7, 0.15  # as shares of all the rows
ROWS_TO_SEE_TAILS, LONG_TAILED = 20, 1.5
DOMINANT = 4  # times all the smaller eigenvalues together
ROWS_PER_DOMINANT = 20  # with fewer, a row has half of those components by chance


def levels(spectrum: Spectrum) -> tuple[Array, Array] | None:
    """If a few rows carry the variance: row weights and column variances that even it.

    Sizes are measured without any dominant component, as dividing by its share of them
    would make the noise uneven.
    """
    n, values = spectrum.n, spectrum.eigenvalues
    below = np.cumsum(values[::-1])[::-1][1 : len(values) // 4 + 1]
    k = int(np.flatnonzero(values[: len(below)] > DOMINANT * below).max(initial=-1)) + 1
    columns = spectrum.left_over(k, unit=np.sqrt(values[k]))
    variances = np.einsum("ji,ji->j", columns, columns, dtype=float) + 1e-30
    # A row or column pulls the components toward itself, and so leaves too little.
    row_pull = spectrum.leverages(k)
    column_pull = np.sum(spectrum.components(k) ** 2, axis=0)
    outside = np.maximum(1 - row_pull, 1e-12) ** 2
    sizes = np.einsum("ji,ji->i", columns, columns, dtype=float) / outside
    # A row with half of a dominant component fails the plain test, whatever the rest.
    wild = row_pull.max() > 1 / 2 + 1 / n
    if not (wild and n > ROWS_PER_DOMINANT * k):
        if _nearly_even(sizes, values[k:], spectrum.p):
            return None
        if not wild and not measure_rows(columns, variances)[1]:
            return None  # long tails in independent columns, where shuffling is exact
    # Blank rows count once, or they would draw the middle and all the weight to them.
    distinct = np.unique(sizes, return_index=True)[1]
    for _ in range(3):
        sizes = np.einsum("ji,ji,j->i", columns, columns, 1 / variances) / outside
        small = np.quantile(sizes[distinct], ROWS_LEFT_SMALL)
        weights = 1 / np.maximum(sizes, small + 1e-12)
        # Large rows drag the mean, so move to the middle of the small ones.
        columns -= columns @ (weights / weights.sum()).astype(np.float32)[:, None]
        variances = np.einsum("ji,ji,i->j", columns, columns, weights) + 1e-30
    return weights, variances / np.maximum(1 - column_pull, 1e-12) ** 2


def _nearly_even(sizes: Array, values: Array, p: int) -> bool:
    """Are the rows' squared sizes too alike to matter, beside these eigenvalues?"""
    n = len(sizes)
    if sizes.sum() ** 2 > MOST_EFFECTIVE_ROWS * n * np.sum(sizes**2):
        return True
    if sizes.max() < np.sqrt(n / p) * sizes.mean():
        return True  # no row alone would make an outlier
    # Strong components vary the sizes this much by themselves.
    gaussian = 2 * np.sum(values**2) / values.sum() ** 2
    spread = np.var(sizes / sizes.mean())
    return bool(n >= ROWS_TO_SEE_TAILS and spread < LONG_TAILED * gaussian)


def measure_rows(columns: Singles, squares: Array) -> tuple[Singles, bool]:
    """Each row's scale, and whether they differ more than independent columns allow."""
    p, n = columns.shape
    sizes, capped, by_chance = np.zeros(n), np.zeros(n), 0.0
    for part in blocks(p, n):
        deviations = np.sqrt(squares[part, None] / n + 1e-30, dtype=np.float32)
        magnitudes = np.abs(columns[part]) / deviations
        sizes += magnitudes.sum(axis=0)
        # Capped, so that one wild entry does not pass for a large row.
        np.minimum(magnitudes, 3, out=magnitudes)
        capped += magnitudes.sum(axis=0)
        by_chance += float(magnitudes.var(axis=1).sum())
    spread = capped.var() > by_chance * (1 + 3.5 * np.sqrt(2 / n))
    extreme = capped.max() - capped.mean() > 5.5 * np.sqrt(by_chance)
    sizes = np.maximum(sizes / np.sqrt(np.mean(sizes**2)), 1e-3)
    return sizes.astype(np.float32), bool(spread or extreme)
