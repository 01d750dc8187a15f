"""A diagnosis in plain words."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from spiketutor._checks.parameters import Array
from spiketutor._checks.tables import Table
from spiketutor.diagnosis._overlap import Overlaps
from spiketutor.diagnosis._repeats import count_repeats
from spiketutor.diagnosis._report import significant, span
from spiketutor.diagnosis._spectrum import Spectrum

Flags = NDArray[np.bool_]

ROWS_FOR_A_FORECAST, BORDERLINE, FAR_ABOVE = 12, 1 / 4, 1.5


def verdict(
    table: Table,
    spectrum: Spectrum,
    is_real: Flags,
    held_out: Array,
    overlaps: Overlaps,
    noise: float,
    unit: float,
    copies: int,
    recounts: NDArray[np.intp] | None,
) -> tuple[str, ...]:
    """What was seen, and then one finding to a sentence or two."""
    return (
        _seen(table, spectrum, unit, copies),
        _found(spectrum, is_real, held_out),
        *_about_forecast(spectrum, len(held_out)),
        *_about_recounts(recounts, len(held_out)),
        *_about_overlaps(overlaps, spectrum.n),
        *_about_one_line(table, spectrum, is_real),
        *_about_repeats(spectrum),
        *_about_rounding(spectrum),
        f"The noise variance is {significant(noise)} on average. "
        "Variances divide by n − 1.",
    )


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _seen(table: Table, spectrum: Spectrum, unit: float, copies: int) -> str:
    height, width = spectrum.n + copies, table.values.shape[1]
    text = (
        f"{_count(height, 'observation')} (rows) of {_count(width, 'variable')} "
        f"(columns), {'standardised' if spectrum.standardize else 'centred'}."
    )
    if width > spectrum.p:
        text += (
            f" Set aside as constant or empty: {_count(width - spectrum.p, 'column')}."
        )
    if copies:
        text += f" Set aside as copies of others: {_count(copies, 'row')}."
    if unit != 1:
        text += (
            " No float holds the variances, so those given are of the data divided "
            f"by {unit:.0e}."
        )
    return text


def _found(spectrum: Spectrum, is_real: Flags, held_out: Array) -> str:
    rank, total = len(held_out), spectrum.eigenvalues.sum()
    if rank == 0:
        return "No component stands out from shuffled data: each may be noise."
    explained, captured = (
        spectrum.eigenvalues[:rank].sum() / total,
        held_out.sum() / total,
    )
    real = np.count_nonzero(is_real)
    subject = "It explains" if rank == 1 else "They explain"
    if real < rank:
        noisy = _count(int(rank - real), "noisy one")
        subject = f"Counting {noisy} as well, the first {rank} explain"
    outlook = f"should capture about {min(captured, explained):.0%} in new data."
    if captured > FAR_ABOVE * explained:
        outlook = "the forecast is far above that, because a row is unlike the others."
    return (
        f"{_count(int(real), 'component')} {'stands' if real == 1 else 'stand'} out "
        f"from shuffled data. {subject} {explained:.0%} of the variance here, and "
        f"{outlook}"
    )


def _about_forecast(spectrum: Spectrum, rank: int) -> Iterator[str]:
    scores = spectrum.scores(k=rank)
    carried = np.vecdot(scores, scores)
    if carried.sum() ** 2 < ROWS_FOR_A_FORECAST * np.sum(carried**2):
        yield "That forecast rests on a few rows, so it is rough."


def _about_recounts(recounts: NDArray[np.intp] | None, rank: int) -> Iterator[str]:
    if recounts is None:
        return
    yield "The test of so small a table hides one random row. " + (
        f"Hiding others gave ranks from {recounts.min()} to {recounts.max()}."
        if np.ptp(recounts)
        else "Pass rng=1, 2, … to see whether the rank depends on which."
    )
    if (failures := np.count_nonzero(recounts < rank)) > BORDERLINE * len(recounts):
        yield (
            f"Component {rank} is borderline, and its forecast may be far off: of the "
            f"{len(recounts)} ways to hide a row, it fails in {failures}."
        )


def _about_overlaps(overlaps: Overlaps, n: int) -> Iterator[str]:
    groups = [np.flatnonzero(overlaps.groups == g) for g in np.unique(overlaps.groups)]
    mixed = [span(g) for g in groups if len(g) > 1 and not overlaps.reasons[g[0]]]
    if mixed:
        yield (
            f"Components {', '.join(mixed)} mix: interpret only the subspace that "
            f"{'they span' if len(mixed) == 1 else 'each group spans'}, whose overlap "
            "is the one shown."
        )
    for members in groups:
        if reason := overlaps.reasons[members[0]]:
            named = f"component{'s' * (len(members) > 1)} {span(members)}"
            yield f"No overlap can be given for {named}: {reason}."
    if np.isfinite(overlaps.overlap).any():
        # A kind of row with a chance of 3/n is absent from one sample in twenty.
        yield (
            "Each overlap holds for rows like these. A kind of row rarer than 1 in "
            f"{max(round(n / 3), 2):,} may be missing here, and could lower it."
        )


def _about_one_line(table: Table, spectrum: Spectrum, is_real: Flags) -> Iterator[str]:
    """Warn where one column or row makes a component, up to the first one refused."""
    rank = len(is_real)
    advice = " Check it for wild entries, and try standardize=True."
    for j, component in enumerate(spectrum.components(rank + 1)):
        real = j < rank and is_real[j]
        noise = j < rank and not real
        place = spectrum.lone_column(component, share=0.9 if real else 0.5)
        if place is None or not (advice or noise):
            continue
        effect = (
            "which is noise above a real component"
            if noise
            else "whose large variance may hide other components"
        )
        column = table.column(spectrum.varying[place])
        yield f"Component {j + 1} is mostly {column}, {effect}.{advice}"
        advice = ""  # one warning is enough, but every noisy column is named
    for j, squares in enumerate(map(np.square, spectrum.scores(k=rank + 1).T)):
        # Among very few rows, one has half of a component by chance.
        if squares.max() > max(1 / 2, 1 - spectrum.n / 40) * squares.sum():
            row = table.rows[squares.argmax()]
            yield (
                f"Component {j + 1} is mostly row {row}, which may be a wild row. "
                "If so, drop it and run again, as it can swamp every forecast."
            )
            break


def _about_repeats(spectrum: Spectrum) -> Iterator[str]:
    """Repeats that chance could explain are kept, but they too may be copies."""
    if (repeats := count_repeats(spectrum)) > max(1, spectrum.n / 20):
        yield (
            f"{_count(repeats, 'row')} seem to repeat others. If they are copies and "
            "not separate observations, drop them: they make all of this too hopeful."
        )


def _about_rounding(spectrum: Spectrum) -> Iterator[str]:
    """Beside a huge component, or with none at all, a direction has no eigenvalue."""
    if lost := min(spectrum.n - 1, spectrum.p) - len(spectrum.eigenvalues):
        yield (
            f"Left out: {_count(lost, 'direction')} with no variance, or with so "
            "little beside the first component that rounding hides it."
        )
