"""Rows that repeat others. A copy vouches for its original in every test."""

import numpy as np
from numpy.typing import NDArray

from spiketutor.diagnosis._spectrum import Spectrum
from spiketutor.recover._copies import originals

COMMON = 8  # times as many repeats as a typical row has: more than a resample gives


def count_repeats(spectrum: Spectrum) -> int:
    """How many rows tie with another along the first component."""
    first = spectrum.scores(k=1)[:, 0] / np.sqrt(spectrum.eigenvalues[0])
    return int(np.sum(np.diff(np.sort(first)) < 1e-11))


def original_rows(spectrum: Spectrum) -> NDArray[np.intp]:
    """The places of the rows that are not copies. Repeats by chance are kept.

    So are blank rows, such as empty documents or black patches of an image. They are
    known, whatever the columns' means, by being the least in each, or very common.
    """
    places = np.arange(spectrum.n)
    if not count_repeats(spectrum):
        return places
    values = spectrum.values[:, spectrum.varying]
    first = originals(values)
    counts = np.bincount(first)
    common = counts[first] >= COMMON * np.median(counts[counts > 0])
    least = np.all(values == values.min(axis=0), axis=1)
    return places[(first == places) | common | least]
