"""Noise like the data's own: what the first components leave, with columns shuffled."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.lib.stride_tricks import as_strided
from numpy.typing import NDArray

from spiketutor._checks.parameters import Array
from spiketutor.diagnosis._lanczos import Singles, largest_eigenvalues
from spiketutor.diagnosis._sizes import measure_rows
from spiketutor.diagnosis._spectrum import Spectrum, blocks

BATCH = 2**19  # entries shuffled at once
ROWS_TO_ROTATE, ROWS_TO_SKIP_SHUFFLE, TALL = 20, 50, 20


def shuffled_tops(
    spectrum: Spectrum,
    k: int,
    rivals: Array,
    muted: Sequence[int],
    rng: np.random.Generator,
) -> Iterator[Array]:
    """In batches, the top eigenvalues of noise like what k components leave behind."""
    n, p = spectrum.n, spectrum.p
    components = spectrum.components(k)
    columns = spectrum.left_over(k, unit=np.sqrt((n - 1) * rivals[0]))
    columns[list(muted)] = 0  # their variance is in the components passed over
    squares = np.einsum("ji,ji->j", columns, columns, dtype=float)

    # The leftovers lack the mean and k directions on each side. So must the shuffles,
    # which therefore start larger, by the variance that they are about to lose.
    across = components.T.astype(np.float32)
    lost = k if n < TALL * p else 0  # a tall table hardly misses k of its rows
    down = _cosines(n, lost + 1)  # any directions will do, as rows are in random order
    wanted = _before_projection(squares, components.T) * (n - 1) / (n - 1 - lost)
    # A row that is large throughout makes an eigenvalue by itself. Shuffling scatters
    # its entries, so each shuffle must be given rows of the same sizes again.
    sizes, differ = measure_rows(columns, squares)
    row_sizes = sizes if differ or spectrum.is_levelled else None
    floor = _noisiest_line(squares, np.sum(components**2, axis=0), n) if k else 0
    if row_sizes is not None:
        row_squares = np.einsum("ji,ji->i", columns, columns, dtype=float)
        floor = max(floor, _noisiest_line(row_squares, spectrum.leverages(k), p))
        columns /= row_sizes
        # A mean left in would return in every shuffle, times the sizes, as a component.
        columns -= columns.mean(axis=1, keepdims=True)
        # A little overstated: where columns differ too, the shuffles else fall short.
        row_sizes **= 1.1
        squares = np.einsum("ji,ji->j", columns, columns, dtype=float)
    columns *= np.sqrt(wanted / np.maximum(squares, 1e-30))[:, None]

    for tables in _shuffles(columns, row_sizes, rng):
        start = rng.standard_normal((len(tables), min(n, p)), dtype=np.float32)
        tops = largest_eigenvalues(tables, across, down, rivals / rivals[0], start)
        yield np.maximum(tops, floor) * rivals[0]


def _shuffles(
    columns: Singles, row_sizes: Singles | None, rng: np.random.Generator
) -> Iterator[Singles]:
    """Stacks of shuffled tables, without end. They overwrite `columns`.

    A long column is quicker to rotate than to shuffle. Random rotations, with all the
    rows shuffled together in between, soon leave no two columns aligned.
    """
    p, n = columns.shape
    if n < ROWS_TO_SKIP_SHUFFLE:
        rng.permuted(columns, axis=1, out=columns)
    else:
        for _ in range(2):
            _mix(columns, rng, order=rng.permutation(n))
    size = max(size for size in (1, 3, 10) if size == 1 or size * n * p <= BATCH)
    stack = columns if size == 1 else np.tile(columns, (size, 1))
    squares = np.vecdot(columns, columns)
    while True:
        _mix(stack, rng)
        tables = stack.reshape(-1, p, n)
        if row_sizes is not None:
            tables *= row_sizes
            # About its new mean, or a dominant column would beat its own shuffles.
            spreads = np.vecdot(tables, tables) - tables.sum(axis=-1) ** 2 / n
            tables *= np.sqrt(squares / np.maximum(spreads, 1e-30))[..., None]
        yield tables
        if row_sizes is not None:
            tables /= row_sizes
        if len(tables) == 10 and 6 * stack.size <= BATCH:  # few calls for a close case
            stack = np.tile(stack, (3, 1))


def _mix(
    lines: Singles, rng: np.random.Generator, *, order: NDArray[np.intp] | None = None
) -> None:
    """Shuffle each short line. Rotate each long one, and then put it in this order."""
    count, n = lines.shape
    if n < ROWS_TO_ROTATE:
        rng.permuted(lines, axis=1, out=lines)
        return
    steps = rng.integers(n, size=(count,))
    for part in blocks(count, n):
        twice = np.concatenate([lines[part]] * 2, axis=1)
        rotations = as_strided(
            twice, (len(twice), n, n), (*twice.strides, twice.itemsize)
        )
        turned = rotations[np.arange(len(twice)), steps[part]]
        lines[part] = turned if order is None else turned.take(order, axis=1)


def _cosines(n: int, count: int) -> Singles:
    """Orthonormal columns, of which the first is constant."""
    angles = np.outer(np.arange(count) * np.pi / n, np.arange(n) + 0.5)
    waves = np.cos(angles, dtype=np.float32)
    return (waves / np.linalg.norm(waves, axis=1, keepdims=True)).T


def _before_projection(squares: Array, basis: Array) -> Array:
    """The variances of independent noise that projecting out `basis` turns to these."""
    inside = np.sum(basis**2, axis=1)
    variances = squares / np.maximum(1 - inside, 1e-6)
    for _ in range(10 if basis.size else 0):
        spilled = np.sum(basis @ (basis.T * variances @ basis) * basis, axis=1)
        after = variances * (1 - 2 * inside) + spilled
        variances *= np.minimum(squares / np.maximum(after, 1e-30), 2)
        if np.all(np.abs(after - squares) <= 0.003 * squares):
            break
    return variances


def _noisiest_line(squares: Array, inside: Array, length: int) -> float:
    """The most variance left in one column (or row), plus two of its standard errors.

    Unequal noise tilts each component a little, so a trace of it stays behind. That
    trace could make a merely noisy column, or a large row, pass for a component.
    """
    outside = np.maximum(1 - inside, 1e-6)
    return float(np.max(squares / outside)) * (1 + 2 * np.sqrt(2 / length))
