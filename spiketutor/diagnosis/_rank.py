"""A sequential test of the components against shuffled data."""

import copy
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from spiketutor._checks.parameters import Array
from spiketutor.diagnosis._shuffles import shuffled_tops
from spiketutor.diagnosis._spectrum import Spectrum

LEVEL = 0.05
SHUFFLES, SHUFFLES_IF_CLOSE = 49, 99
SHUFFLES_TO_SCOUT, SHUFFLES_TO_JUDGE = 3, 10
FAR_OUT = 1 / (1 + SHUFFLES)  # the p-value of an eigenvalue that is out of reach
SETTLED = 1 / 30  # a p-value that more shuffles would seldom raise past the level
STRIDE, MARGIN_TO_SKIP = 48, 1.05
LEAST_SKIP = 1 / 40  # of the components passed so far
CHEAP_TABLE = 40_000  # entries
MOST_PASSED_OVER, MARGIN_PAST_THEM = 10, 1.25


class Bar(NamedTuple):
    """The eigenvalue that a round asked for, with k components set aside."""

    height: float
    k: int
    needed: NDArray[np.bool_] | bool = False  # the rows that it took, if known already


NO_BAR = Bar(0, 0)


class RankTest(NamedTuple):
    """Each component's p-value (1 if passed over), and the last shuffles' top."""

    p_values: Array
    noise_ceiling: float
    bar: Bar = NO_BAR  # that the last component cleared


def count_components(spectrum: Spectrum, rng: np.random.Generator) -> RankTest:
    """Count the components that beat shuffled data, looking past noisy columns.

    A noisy column, or one wild entry, makes a component that survives shuffling. It
    stops the count, though real ones may lie below. Looking there is a second chance
    for noise, so the next component must clear every shuffle by a margin.
    """
    found = _count_from(spectrum, 0, rng)
    rng = copy.deepcopy(rng)  # a look that finds nothing leaves no trace
    while lone := _lone_columns(spectrum, len(found.p_values)):
        k = len(found.p_values) + len(lone)
        passed, highest, _ = _round(spectrum, k, rng, scout=False, muted=lone)
        if not passed.size or spectrum.eigenvalues[k] < MARGIN_PAST_THEM * highest:
            break
        below = _count_from(spectrum, k + 1, rng)
        passed_over = np.ones(len(lone))  # no shuffle removes a column's variance
        p_values = np.r_[found.p_values, passed_over, passed[0], below.p_values]
        bar = below.bar if below.p_values.size else Bar(MARGIN_PAST_THEM * highest, k)
        found = RankTest(p_values, below.noise_ceiling, bar)
    return found


def _lone_columns(spectrum: Spectrum, first: int) -> list[int]:
    """The columns that each make a component, from `first` to one that is shared."""
    lone: list[int] = []
    for j in range(first, len(testable(spectrum)))[: MOST_PASSED_OVER + 1]:
        if (column := spectrum.lone_column(spectrum.components(j + 1)[j])) is None:
            return lone
        lone.append(column)
    return []


def _count_from(spectrum: Spectrum, first: int, rng: np.random.Generator) -> RankTest:
    """Accept each eigenvalue that beats shuffled data, set those aside, and repeat.

    Shuffling spreads a strong component's variance over every direction, where it
    would hide a weaker one. Hence the rounds, each on what the last has left. To save
    time, the way down is scouted with a few shuffles a round, or none, and only the
    last component reached gets the full test: if it is real, there are at least that
    many.
    """
    p_values, ceiling, cleared = np.empty(0), np.nan, NO_BAR
    while (k := first + len(p_values)) < len(testable(spectrum)):
        passed, highest, bar = _round(spectrum, k, rng, scout=True)
        if not passed.size:
            ceiling = highest
            break
        skipped = max(
            _likely_to_pass(spectrum, k, highest) - len(passed), int(LEAST_SKIP * k)
        )
        p_values, cleared = np.r_[p_values, passed, np.full(skipped, np.nan)], bar
    p_values = p_values[: max(len(testable(spectrum)) - first, 0)]
    while p_values.size and np.isnan(p_values[-1]):
        last = first + len(p_values) - 1
        passed, highest, bar = _round(spectrum, last, rng, scout=False)
        if passed.size:
            p_values[-1], cleared = passed[0], bar
        else:
            p_values, ceiling = p_values[:-1], highest
    # What is evidence for k components is evidence for fewer.
    return RankTest(np.fmin.accumulate(p_values[::-1])[::-1], ceiling, cleared)


def testable(spectrum: Spectrum) -> Array:
    """Every eigenvalue that leaves some direction to compare it with."""
    return spectrum.eigenvalues[: min(spectrum.n - 1, spectrum.p) - 1]


def _likely_to_pass(spectrum: Spectrum, first: int, highest: float) -> int:
    """How many components from `first` should pass, if its shuffles reached `highest`.

    Independent columns with variances v keep their eigenvalues below about
    x + (x/n) Σ v/(x − v), for any x above every v. The shuffles fall as that does.
    """
    lead = min(abs(spectrum.eigenvalues[first] / highest - 1), 1)
    # A long stride needs a clear lead, and room for the components.
    stride = min(int((STRIDE + first) * lead), spectrum.n // 8)
    values = testable(spectrum)[: first + 1 + stride]
    components = spectrum.components(len(values))
    left = spectrum.variances - values[:first] @ components[:first] ** 2
    outside = 1 - np.sum(components[:first] ** 2, axis=0)
    for k in range(first, len(values)):
        n, v = spectrum.n - 1 - k, np.abs(left / values[k]) / np.maximum(outside, 1e-6)
        x = v.max() + np.sqrt(abs(outside @ v**2) / n) + 1e-6
        edge = x + x / n * (outside @ (v / (x - v)))  # in units of the eigenvalue
        if k == first:
            excess = max(highest / values[k] / edge, MARGIN_TO_SKIP)
        elif excess * edge > 1:
            return k - first
        left -= values[k] * components[k] ** 2
        outside -= components[k] ** 2
    return len(values) - first


def _round(
    spectrum: Spectrum,
    k: int,
    rng: np.random.Generator,
    *,
    scout: bool,
    muted: Sequence[int] = (),
) -> RankTest:
    """Test the components after the first k, with no more shuffles than it takes.

    The p-values are those of the components that passed. A scout may give NaN.
    """
    rivals, tops = testable(spectrum)[k:], np.empty(0)
    # The first round decides whether pure noise raises an alarm. To keep its level, it
    # gets no second look, and is cut short only for a lead that luck could not give.
    cheap = spectrum.n * spectrum.p <= CHEAP_TABLE
    most = SHUFFLES_IF_CLOSE if k and cheap else SHUFFLES
    fewest = 0 if k and not cheap else SHUFFLES
    for batch in shuffled_tops(spectrum, k, rivals, muted, rng):
        tops = np.append(tops, batch)[:most]
        as_high, highest = np.sum(tops[:, None] >= rivals, axis=0), tops.max()
        p_values = (1 + as_high) / (1 + len(tops))
        hopeless = as_high[0] > 3 + 2 * LEVEL * len(tops)
        if hopeless or (1 + as_high[0]) / (1 + most) > LEVEL:
            return RankTest(np.empty(0), highest)
        if len(tops) == most or (len(tops) >= fewest and p_values[0] <= SETTLED):
            break
        if (clear := _out_of_reach(tops, rivals)) > (k == 0):
            return RankTest(np.full(clear, FAR_OUT), highest, Bar(highest, k))
        promising = p_values[0] <= 1 / 4 if k else clear or rivals[0] > 2 * highest
        if scout and len(tops) >= SHUFFLES_TO_SCOUT and promising:
            ahead = rivals[as_high == as_high[0]]
            return RankTest(np.where(ahead > 2 * highest, FAR_OUT, np.nan), highest)
    height = np.sort(tops)[-int(LEVEL * (1 + len(tops)))]
    return RankTest(p_values[p_values <= LEVEL], highest, Bar(height, k))


def _out_of_reach(tops: Array, rivals: Array) -> int:
    """How many rivals a shuffle would reach less than once in a hundred tries."""
    if len(tops) < SHUFFLES_TO_JUDGE:
        return 0
    reach = tops.mean() + (3 + 15 / len(tops)) * tops.std(ddof=1)
    return int(np.sum(rivals > max(reach, tops.max())))
