"""How many components are real, whether or not the rows are of one size."""

import numpy as np
from numpy.typing import NDArray

from spiketutor._checks.parameters import Array
from spiketutor.diagnosis._flips import beats_flipped_signs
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

NARROW, SHORT, ROWS_TO_SEE_SIZES = 6, 24, 200
# In effective rows: fewer make a wild row, and a larger share survives levelling.
SMALLEST_CLUSTER, LARGEST_CLUSTER = 2.5, 1 / 8


def find_rank(spectrum: Spectrum, rng: np.random.Generator) -> RankTest:
    """Count the components that beat shuffled data.

    Where a few large rows carry the variance, they drown the evidence of the others,
    and only a lucky sample passes. The count is then made in a levelled table, and
    handed to the components whose scores best follow those found there.
    """
    if (found := levels(spectrum)) is None:
        test = count_components(spectrum, rng)
        narrow = spectrum.p <= NARROW < spectrum.n < ROWS_TO_SEE_SIZES
    else:
        test = _with_plain_test(spectrum, _count_levelled(spectrum, *found, rng), rng)
        narrow = spectrum.p <= 2 * NARROW or spectrum.n <= SHORT
    if narrow and test.p_values.size and not beats_flipped_signs(spectrum, rng):
        return RankTest(np.empty(0), np.nan)
    return test


def _count_levelled(
    spectrum: Spectrum, weights: Array, variances: Array, rng: np.random.Generator
) -> RankTest:
    """The shuffles are of another table, so they give this one no ceiling."""
    levelled = spectrum.levelled(weights, variances)
    counted, _, bar = count_components(levelled, rng)
    rank, real = len(counted), counted <= LEVEL
    scores = levelled.scores(k=rank)[:, real]
    needed = without_each_row(levelled, rank, bar)[1] if rank else False
    del levelled  # to free its memory
    places = _followers(spectrum, weights, scores, rank + MOST_PASSED_OVER)
    p_values = np.ones(places.max(initial=-1) + 1)
    p_values[places] = counted[real][: len(places)]
    return RankTest(p_values, np.nan, Bar(0, 0, needed))


def _followers(
    spectrum: Spectrum, weights: Array, real: Array, reach: int
) -> NDArray[np.intp]:
    """The first components to follow these levelled scores. A wild row does not."""
    scores = spectrum.scores(k=len(testable(spectrum)[:reach]))
    if (count := min(real.shape[1], scores.shape[1])) == 0:
        return np.empty(0, dtype=np.intp)
    wild = _effective_rows(scores) < SMALLEST_CLUSTER
    scores = (scores - weights @ scores / weights.sum()) * np.sqrt(weights)[:, None]
    cosines = (scores / np.linalg.norm(scores, axis=0)).T @ real
    follows = cosines**2 @ (1 / np.sum(real**2, axis=0))
    # Any direction follows a strong spike a little, so one row's must be of the best.
    enough = np.sort(follows)[-count] / np.where(wild, 1, 2)
    return np.flatnonzero(follows >= enough)[:count]


def _with_plain_test(
    spectrum: Spectrum, test: RankTest, rng: np.random.Generator
) -> RankTest:
    """Levelling hides a few large rows that are alike, and magnifies rare entries."""
    refused = int(np.argmax(np.append(test.p_values, 1) > LEVEL))
    scores = spectrum.scores(k=refused + 1)[:, -1]
    if _effective_rows(scores) > max(LARGEST_CLUSTER * spectrum.n, 10):
        worth_a_look = test.p_values.size == 0
    else:  # a second chance for noise, so it must be more than two rows could give
        left = spectrum.left_over(refused, unit=float(np.linalg.norm(scores)))
        worth_a_look = SMALLEST_CLUSTER * np.einsum("ji,ji->i", left, left).max() <= 1
        del left
    if not worth_a_look:
        return test
    plain = count_components(spectrum, rng)
    return max(test, plain, key=lambda one: np.sum(one.p_values <= LEVEL))


def _effective_rows(scores: Array) -> Array:
    """How many equal rows would share a component's variance as evenly as these do."""
    squares = scores * scores
    return np.sum(squares, axis=0) ** 2 / np.sum(squares * squares, axis=0)
