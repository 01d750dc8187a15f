"""How many components are real, whether or not the rows are of one size."""

import numpy as np
from numpy.typing import NDArray

from spiketutor._checks.parameters import Array
from spiketutor.diagnosis._held_out import without_each_row
from spiketutor.diagnosis._rank import (
    LEVEL,
    MOST_PASSED_OVER,
    Bar,
    RankTest,
    count_components,
    testable,
)
from spiketutor.diagnosis._sizes import levels
from spiketutor.diagnosis._spectrum import Spectrum


def find_rank(spectrum: Spectrum, rng: np.random.Generator) -> RankTest:
    """Count the components that beat shuffled data.

    Where a few large rows carry the variance, they drown the evidence of the others,
    and only a lucky sample passes. The count is then made in a levelled table, and
    handed to the components whose scores best follow those found there.
    """
    if (found := levels(spectrum)) is None:
        return count_components(spectrum, rng)
    levelled = spectrum.levelled(*found)
    counted, ceiling, bar = count_components(levelled, rng)
    rank, real = len(counted), counted <= LEVEL
    # The ceiling stays as far above the first eigenvalue refused.
    ceiling /= np.append(levelled.eigenvalues, np.nan)[rank]
    scores = levelled.scores(k=rank)[:, real]
    needed = without_each_row(levelled, rank, bar)[1] if rank else False
    del levelled  # to free its memory
    places = _followers(spectrum, found[0], scores, rank + MOST_PASSED_OVER)
    p_values = np.ones(places.max(initial=-1) + 1)
    p_values[places] = counted[real][: len(places)]
    ceiling *= np.append(spectrum.eigenvalues, np.nan)[len(p_values)]
    return RankTest(p_values, ceiling, Bar(0, 0, needed))


def _followers(
    spectrum: Spectrum, weights: Array, real: Array, reach: int
) -> NDArray[np.intp]:
    """The first components to follow these levelled scores. A wild row does not."""
    scores = spectrum.scores(k=len(testable(spectrum)[:reach]))
    if (count := min(real.shape[1], scores.shape[1])) == 0:
        return np.empty(0, dtype=np.intp)
    scores = (scores - weights @ scores / weights.sum()) * np.sqrt(weights)[:, None]
    cosines = (scores / np.linalg.norm(scores, axis=0)).T @ real
    follows = cosines**2 @ (1 / np.sum(real**2, axis=0))
    return np.flatnonzero(follows >= np.sort(follows)[-count] / 2)[:count]
