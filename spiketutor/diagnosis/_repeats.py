"""Rows that repeat others. A copy vouches for its original in every test."""

import numpy as np
from numpy.typing import NDArray

from spiketutor.diagnosis._spectrum import Spectrum, blocks
from spiketutor.recover._copies import TOLD_APART


def count_repeats(spectrum: Spectrum) -> int:
    """How many rows tie with another along the first component."""
    first = spectrum.scores(k=1)[:, 0] / np.sqrt(spectrum.eigenvalues[0])
    return int(np.sum(np.diff(np.sort(first)) < 1e-11))


def original_rows(spectrum: Spectrum) -> NDArray[np.intp]:
    """The places of the rows that are not copies. Repeats by chance are kept.

    So are blank rows, such as empty documents or black patches of an image.
    """
    everything = np.arange(spectrum.n)
    if not count_repeats(spectrum):
        return everything
    # The rule compares only rows and half rows, so checksums spare a large copy.
    mixture = np.random.default_rng(0).integers(2**64, size=spectrum.p, dtype=np.uint64)
    sums = np.zeros((2, spectrum.n), dtype=np.uint64)
    for rows in blocks(spectrum.n, spectrum.p):
        bits = np.add(spectrum.values[rows], 0, dtype=float).view(np.uint64)
        halves = np.array_split((bits ^ bits >> 32) * mixture, 2, axis=1)
        sums[:, rows] = [half.sum(axis=1) for half in halves]
    blank = np.all(spectrum.values == spectrum.values[:, :1], axis=1)
    kept = np.unique(sums[0] + sums[1], return_index=True)[1]
    if min(len(np.unique(half)) for half in sums) < TOLD_APART * len(kept):
        return everything
    return np.union1d(kept, everything[blank])
