"""The rank of a table, as all its rows but one see it."""

import numpy as np

from spiketutor.diagnosis._levelled import find_rank
from spiketutor.diagnosis._rank import LEVEL, RankTest, testable
from spiketutor.diagnosis._spectrum import Spectrum

MOST_GIANTS, SAME_DIRECTION = 2, 0.8
ROWS_TO_TRY = range(8, 200)  # fewer cannot spare a row, and more outweigh it
NOTHING = RankTest(np.empty(0), np.nan)


def rank_despite_giants(
    spectrum: Spectrum, rng: np.random.Generator, giants: int = MOST_GIANTS
) -> RankTest:
    """Count the components, even if one row has most of the first.

    Such a row could make a component by itself, so the test sees no evidence in it. But
    the other rows may show the same direction, as small countries do beside a huge one.
    """
    test = find_rank(spectrum, rng)
    if test.p_values.size or not giants or spectrum.n not in ROWS_TO_TRY:
        return test
    row = int(np.abs(spectrum.scores(k=1)).argmax())
    if not _made_by(row, spectrum, 1) or (others := _others(spectrum, row)) is None:
        return test
    if _borne_out(spectrum, 0, others, 1) < SAME_DIRECTION:
        return test
    second = rank_despite_giants(others, rng, giants - 1)
    return (
        _for_all_rows(second, spectrum, others, row) if second.p_values.size else test
    )


def rank_without(
    spectrum: Spectrum, row: int, rng: np.random.Generator
) -> tuple[int, RankTest]:
    """The rank of the other rows, and their test in terms of the whole table.

    Only the first is independent of the row.
    """
    if (others := _others(spectrum, row)) is None:
        return 0, NOTHING
    test = rank_despite_giants(others, rng)
    return len(test.p_values), _for_all_rows(test, spectrum, others, row)


def _others(spectrum: Spectrum, row: int) -> Spectrum | None:
    return spectrum.without(np.arange(spectrum.n) == row)


def _for_all_rows(
    test: RankTest, spectrum: Spectrum, others: Spectrum, row: int
) -> RankTest:
    """Make room for a component that is the missing row's alone, as noise."""
    p_values, rank = test.p_values, len(test.p_values)
    for place in _made_by(row, spectrum, rank):
        if _borne_out(spectrum, place, others, rank) < 1 / 2:
            p_values = np.insert(p_values, place, 1)
            break
    # Rounding beside a huge row can hide components that the others show.
    real = np.flatnonzero(p_values[: len(testable(spectrum))] <= LEVEL)
    p_values = p_values[: real.max(initial=-1) + 1]
    # The ceiling keeps its ratio to the first eigenvalue that was refused.
    before = np.append(others.eigenvalues, np.nan)[rank]
    after = np.append(spectrum.eigenvalues, np.nan)[len(p_values)]
    return RankTest(p_values, test.noise_ceiling * after / before)


def _made_by(row: int, spectrum: Spectrum, k: int) -> list[int]:
    """Those of the first k components of which this row has more than half."""
    squares = spectrum.scores(k=k) ** 2
    return list(map(int, np.flatnonzero(squares[row] > squares.sum(axis=0) / 2)))


def _borne_out(spectrum: Spectrum, place: int, others: Spectrum, k: int) -> float:
    """The overlap of one component with the span of the other rows' first k."""
    shared = np.isin(spectrum.varying, others.varying)
    cosines = others.components(k) @ spectrum.components(place + 1)[place, shared]
    return float(cosines @ cosines)
