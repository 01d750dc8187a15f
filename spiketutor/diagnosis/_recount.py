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
LEADING, BANDS = 3, 8


def rank_and_recounts(
    spectrum: Spectrum, rng: np.random.Generator
) -> tuple[RankTest, Counts | None]:
    """The test, and the rank without each row if one row could sway it."""
    if not _one_row_may_sway(spectrum):
        return rank_despite_giants(spectrum, rng), None
    order = rng.permutation(spectrum.n)
    test = rank_without(spectrum, order[0], rng)
    if not test.p_values.size:
        return test, None
    # To save time, the first row of each band in this order stands for the others.
    bands = _bands(spectrum)
    ranks = np.zeros(BANDS, dtype=np.intp)
    for row in order[np.unique(bands[order], return_index=True)[1]]:
        recount = test if row == order[0] else rank_without(spectrum, row, rng)
        ranks[bands[row]] = len(recount.p_values)
    return test, ranks[bands]


def _one_row_may_sway(spectrum: Spectrum) -> bool:
    n = spectrum.n
    if not FEWEST_ROWS <= n <= MOST_ROWS or spectrum.p > MOST_COLUMNS_TO_A_ROW * n:
        return False
    squares = spectrum.scores(k=LEADING) ** 2
    return n <= FEW_ROWS or bool(np.max(squares / squares.sum(axis=0)) > LARGE_SHARE)


def _bands(spectrum: Spectrum) -> Counts:
    """Sort the rows by size into bands, which hold fewer rows where those are large."""
    sizes = np.sum(spectrum.scores(k=LEADING) ** 2, axis=1)
    order = np.argsort(-sizes)
    widths = (sizes[order] / sizes.sum() + 1 / spectrum.n) / 2
    starts = np.cumsum(widths) - widths
    return (BANDS * starts).astype(np.intp)[np.argsort(order)]
