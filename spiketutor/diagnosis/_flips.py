"""A second test for narrow tables, whose few entries say little of a row's size."""

import numpy as np

from spiketutor._checks.parameters import Array
from spiketutor.diagnosis._rank import LEVEL
from spiketutor.diagnosis._spectrum import Spectrum, blocks

FLIPS = 99
WILD_ROWS = 2  # so many of the largest rows are cut down to the size of the next


def beats_flipped_signs(spectrum: Spectrum, rng: np.random.Generator) -> bool:
    """Is the first component stronger than with each entry's sign drawn at random?

    Unlike a shuffle, that keeps the size of every row as well as of every column.
    """
    table = spectrum.block()
    table -= np.median(table, axis=0)
    for _ in range(2):  # a wild row distorts the columns' scales until it is cut down
        sizes = np.linalg.norm(table, axis=1, keepdims=True)
        if most := np.sort(sizes, axis=0)[-1 - min(WILD_ROWS, spectrum.n // 4), 0]:
            table *= most / np.maximum(sizes, most)
        table /= np.linalg.norm(table, axis=0) + 1e-150  # its squares may vanish
    observed, as_high = _top_share(table) * (1 - 1e-9), np.intp(0)
    for part in blocks(FLIPS, table.size):
        flipped = rng.integers(
            2, size=(len(range(FLIPS)[part]), *table.shape), dtype=bool
        )
        as_high += np.count_nonzero(
            _top_share(np.where(flipped, -table, table)) >= observed
        )
    return bool(1 + as_high <= LEVEL * (1 + FLIPS))


def _top_share(tables: Array) -> Array:
    """The share of each table's variance that its first component explains."""
    tables = tables - tables.mean(axis=-2, keepdims=True)
    tall = tables if tables.shape[-2] > tables.shape[-1] else tables.mT
    eigenvalues = np.linalg.eigvalsh(tall.mT @ tall)
    return eigenvalues[..., -1] / (eigenvalues.sum(axis=-1) + 1e-300)
