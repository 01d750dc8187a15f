"""The rank of a small table, found so that the luck of passing cannot bias a forecast.

The test is made without one random row. That row is then independent of the result, and
so is any other whose absence would have given the same.
"""

import numpy as np
from numpy.typing import NDArray

from spiketutor.diagnosis._other_rows import rank_despite_giants, rank_without
from spiketutor.diagnosis._rank import RankTest
from spiketutor.diagnosis._spectrum import Spectrum

Counts = NDArray[np.intp]

FEWEST_ROWS, MOST_COLUMNS_TO_A_ROW = 8, 4  # else a row is too much to spare
# With more rows, or none this large, `Bar` accounts for the luck without new tests.
FEW_ROWS, MOST_ROWS, LARGE_SHARE = 32, 64, 0.25
LEADING = 3  # components
CLIFF, TWINS = 3, 0.1  # ratios of eigenvalues, and of squared distances


def rank_and_recounts(
    spectrum: Spectrum, rng: np.random.Generator
) -> tuple[RankTest, Counts | None]:
    """The test, and the rank without each row if one row could sway it."""
    if not _one_row_may_sway(spectrum):
        return rank_despite_giants(spectrum, rng), None
    order = rng.permutation(spectrum.n)
    rank, test = rank_without(spectrum, order[0], rng)
    ranks = np.full(spectrum.n, rank)
    if (leading := min(len(test.p_values), LEADING)) == 0:
        return test, ranks
    largest = np.abs(spectrum.scores(k=leading)).argmax(axis=0)
    # To save time: if these rows change nothing, the smaller ones would not either.
    suspects = np.isin(order[1:], [*largest, *order[1:3]])
    for rows in order[1:][suspects], order[1:][~suspects]:
        ranks[rows] = [rank_without(spectrum, row, rng)[0] for row in rows]
        if ranks.min() >= leading:
            break
    return test, ranks


def _one_row_may_sway(spectrum: Spectrum) -> bool:
    n = spectrum.n
    if not FEWEST_ROWS <= n <= MOST_ROWS or spectrum.p > MOST_COLUMNS_TO_A_ROW * n:
        return False
    if _in_tiny_groups(spectrum):
        return False
    squares = spectrum.scores(k=LEADING) ** 2
    return n <= FEW_ROWS or bool(np.max(squares / squares.sum(axis=0)) > LARGE_SHARE)


def _in_tiny_groups(spectrum: Spectrum) -> bool:
    """Has every row a twin, along components that end in a cliff?

    Replicates in twos or threes each need another to confirm them, which is no luck.
    """
    n, values = spectrum.n, spectrum.eigenvalues
    for k in range(max(n // 3 - 1, 2), min(n // 2 + 1, len(values))):
        if values[k - 1] > CLIFF * values[k]:
            whitened = spectrum.scores(k=k) / np.sqrt(values[:k])
            squares = np.sum((whitened[:, None] - whitened) ** 2, axis=2)
            if np.sort(squares, axis=1)[:, 1].max() < TWINS * squares.mean():
                return True
    return False
