"""The rank without each row in turn, which shows whether a component was lucky."""

import numpy as np
from numpy.typing import NDArray

from spiketutor.diagnosis._levelled import find_rank
from spiketutor.diagnosis._spectrum import Spectrum

# Past these limits the luck is small, and `Bar` accounts for it without new tests.
MOST_ROWS, MOST_COMPONENTS, LEAST_SHARE = 64, 4, 0.25


def recount(
    spectrum: Spectrum, rank: int, rng: np.random.Generator
) -> NDArray[np.intp] | None:
    """The rank with each row left out, or None if no one row could matter much."""
    if spectrum.n > MOST_ROWS or not 0 < rank <= MOST_COMPONENTS:
        return None
    squares = spectrum.scores(k=rank) ** 2
    if np.max(squares / squares.sum(axis=0)) <= LEAST_SHARE:
        return None
    ranks = np.zeros(spectrum.n, dtype=np.intp)
    for row in range(spectrum.n):
        if (others := spectrum.without(np.arange(spectrum.n) == row)) is not None:
            ranks[row] = len(find_rank(others, rng).p_values)
    return ranks
