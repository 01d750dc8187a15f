"""Rows that are copies of others, as in a resample or a file appended twice.

A copy shares its noise with the original. An estimator that counted it as a new
observation would expect too narrow a bulk, and take the top of the true one for spikes.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from spiketutor._checks.parameters import Array
from spiketutor._checks.tables import centred

# Half of the columns must tell apart this share of the rows that all of them do.
TOLD_APART = 0.95
ENTRIES_AT_ONCE = 2**16


def centred_originals(data: ArrayLike) -> tuple[Array, float]:
    """As `centred`, but a row and its copies count once."""
    table, unit = centred(data)
    if np.diff(np.sort(table[:, 0])).all():  # one column nearly always settles it
        return table, unit
    is_original = originals(table[:, table.any(axis=0)]) == np.arange(len(table))
    if is_original.all():
        return table, unit
    kept = table[is_original]
    return kept - kept.mean(axis=0), unit


def originals(values: NDArray[Any]) -> NDArray[np.intp]:
    """For each row, the place of the row that it copies, or else its own."""
    n, p = values.shape
    # The rule compares only rows and half rows, so checksums spare a large copy.
    mixture = np.random.default_rng(0).integers(2**64, size=p, dtype=np.uint64)
    checksums = []
    for rows in np.array_split(values, min(n, 1 + n * p // ENTRIES_AT_ONCE)):
        bits = np.add(rows, 0, dtype=float).view(np.uint64)  # the sum turns −0 into 0
        terms = np.array_split((bits ^ bits >> 32) * mixture, 2, axis=1)
        checksums.append([half.sum(axis=1) for half in terms])
    halves = np.hstack(checksums)
    _, first, which = np.unique(halves.sum(0), return_index=True, return_inverse=True)
    # Counts and ratings repeat by chance, and those repeats are evidence. But chance
    # also makes rows that agree in only half of their columns, and copying does not.
    by_chance = min(len(np.unique(half)) for half in halves) < TOLD_APART * len(first)
    return np.arange(n) if by_chance else first[which]
