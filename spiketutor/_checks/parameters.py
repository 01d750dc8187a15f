"""Checks on numbers, directions and sizes."""

import math
import numbers
import os
import sys
from collections.abc import Collection
from functools import cache
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]
Values = Any  # a float for float inputs, an array for arrays
Seed = Any  # whatever numpy.random.default_rng takes

# Loose enough for components fitted in single precision.
ORTHONORMAL_TOLERANCE = 1e-5


def unwrap(values: ArrayLike) -> Values:
    """Return a plain float for a single number, and an array otherwise."""
    if isinstance(values, float):
        return float(values)
    array = np.asarray(values, dtype=float)
    return float(array) if array.ndim == 0 else array


def require(name: str, values: Array, holds: ArrayLike, should_be: str) -> Array:
    """Return `values`, or name the first one for which `holds` is false."""
    if holds is not np.True_ and not (held := np.asarray(holds)).all():
        culprit = np.broadcast_to(values, held.shape)[~held].flat[0]
        raise ValueError(f"{name} must be {should_be}, got {culprit:.10g}")
    return values


def reals(name: str, value: ArrayLike) -> Array:
    """Finite real numbers, of any shape."""
    if type(value) in (float, int, np.float64) and math.isfinite(cast(float, value)):
        # A NumPy scalar acts as an array of no axes, and its arithmetic is quicker.
        return cast(Array, np.float64(cast(float, value)))
    try:
        array = np.asarray(value)
    except ValueError:
        raise ValueError(f"{name} must have rows of equal length") from None
    is_real = array.dtype.kind in "iuf" or (
        array.dtype == object and all(isinstance(x, numbers.Real) for x in array.flat)
    )
    if not is_real:
        raise TypeError(f"{name} must be real numbers, got {value!r:.60}")
    if np.ma.is_masked(value):
        raise ValueError(f"{name} must have no masked entries")
    array = array.astype(float, copy=False)
    return require(name, array, np.isfinite(array), "finite")


def extended_reals(name: str, value: ArrayLike) -> Array:
    """Real numbers, where NaN and ±inf are welcome, as in SciPy's distributions."""
    if isinstance(value, float):
        return np.asarray(value)
    try:
        array = np.asarray(value)
    except ValueError:
        return reals(name, value)
    if array.dtype.kind != "f" or np.ma.is_masked(value):
        return reals(name, value)
    return array.astype(float, copy=False)


def complex_points(z: ArrayLike) -> NDArray[np.complex128]:
    """Checked points of the complex plane. A real one lies just above the axis."""
    try:
        parts: Any = (np.real(z), np.imag(z)) if np.iscomplexobj(z) else (z, 0)
    except ValueError:  # ragged, which the check below reports
        parts = z, 0
    points = reals("z", parts[0]) + 1j * reals("z", parts[1])
    require("z", points.real, points != 0, "nonzero")
    return np.asarray(points + 0j)  # the sum turns an imaginary −0 into +0


def positive(name: str, value: ArrayLike) -> Array:
    array = reals(name, value)
    return require(name, array, array > 0, "positive")


def at_least(name: str, value: ArrayLike, least: float) -> Array:
    array = reals(name, value)
    return require(name, array, array >= least, f"at least {least:g}")


def share(name: str, value: ArrayLike) -> Array:
    array = reals(name, value)
    return require(name, array, (array >= 0) & (array <= 1), "between 0 and 1")


def aspect_ratio(gamma: ArrayLike) -> Array:
    array = reals("gamma", gamma)
    return require("gamma", array, array > 0, "positive (it is p/n)")


def spike(beta: ArrayLike) -> Array:
    """A spike of either sign."""
    array = reals("beta", beta)
    return require("beta", array, array > -1, "above -1 (1 + beta is a variance)")


def signal(beta: ArrayLike) -> Array:
    """A spike that adds variance."""
    return at_least("beta", beta, 0)


def single(name: str, values: Array) -> float:
    """One number, where an array has no meaning."""
    if values.ndim:
        raise ValueError(f"{name} must be a single number, got shape {values.shape}")
    return float(values)


def broadcast(**arrays: Array) -> tuple[Array, ...]:
    compatible(**arrays)
    return tuple(np.broadcast_arrays(*arrays.values()))


def compatible(**arrays: Array) -> None:
    """Refuse shapes that do not broadcast, and leave the broadcasting to a formula."""
    try:
        np.broadcast(*arrays.values())
    except ValueError:
        raise ValueError(
            f"the shapes of {_shapes(arrays)} must broadcast together"
        ) from None


def _shapes(arrays: dict[str, Array]) -> str:
    return " and ".join(f"{name} {array.shape}" for name, array in arrays.items())


def count(
    name: str, value: Any, *, least: int = 1, most: tuple[str, int] | None = None
) -> int:
    """A whole number (1e5 is one). `most` is the upper bound's name and value."""
    whole = value if type(value) is int else _whole(name, value)
    if whole < least:
        raise ValueError(f"{name} must be at least {least}, got {whole}")
    if most is not None and whole > most[1]:
        raise ValueError(f"{name} must be at most {most[0]} = {most[1]}, got {whole}")
    return whole


def _whole(name: str, value: Any) -> int:
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a whole number, got {value!r:.60}")
    if not math.isfinite(value) or value != math.floor(value):
        raise ValueError(f"{name} must be a whole number, got {value}")
    return int(cast(float, value))


def sizes(n: ArrayLike, p: ArrayLike) -> tuple[Array, ...]:
    """Checked and broadcast numbers of observations and of variables."""
    n, p = positive("n", n), positive("p", p)
    return broadcast(
        n=require("n", n, n % 1 == 0, "a whole number"),
        p=require("p", p, p % 1 == 0, "a whole number"),
    )


def choice(name: str, value: Any, options: Collection[str]) -> str:
    if not isinstance(value, str) or value not in options:
        listed = ", ".join(map(repr, options))
        raise ValueError(f"{name} must be one of {listed}, got {value!r:.60}")
    return value


def generator(rng: Seed) -> np.random.Generator:
    try:
        return np.random.default_rng(rng)
    except (TypeError, ValueError) as error:
        raise type(error)(
            f"rng must be None, a seed of 0 or more, or a Generator, got {rng!r:.60}"
        ) from None


def _vectors(name: str, value: ArrayLike) -> Array:
    array = reals(name, value)
    if array.ndim not in (1, 2) or array.size == 0:
        raise ValueError(
            f"{name} must be one vector, or several with one to a row, "
            f"got shape {array.shape}"
        )
    if len(np.atleast_2d(array)) > array.shape[-1]:
        raise ValueError(
            f"{name} must have one vector to a row, so no more rows than columns, "
            f"got shape {array.shape}; is it transposed?"
        )
    return array


def _gram_error(rows: Array) -> float:
    rows = np.atleast_2d(rows)
    with np.errstate(over="ignore", invalid="ignore"):
        return float(np.abs(rows @ rows.T - np.eye(len(rows))).max())


def directions(value: ArrayLike, name: str = "direction") -> Array:
    """One direction, or several orthogonal ones in rows, scaled to unit length."""
    array = _vectors(name, value)
    largest = np.abs(array).max(axis=-1, keepdims=True)
    if not largest.all():
        raise ValueError(f"{name} must be a nonzero vector, got all zeros")
    array = array / largest  # so that the norm can neither overflow nor underflow
    array /= np.linalg.norm(array, axis=-1, keepdims=True)
    if not _gram_error(array) <= ORTHONORMAL_TOLERANCE:
        raise ValueError(f"the rows of {name} must be orthogonal to each other")
    return array


def one_direction(value: ArrayLike, p: int) -> Array:
    """One direction in p dimensions, scaled to unit length."""
    direction = directions(value)
    if direction.shape != (p,):
        raise ValueError(
            f"direction must be one vector with p = {p} entries, "
            f"got shape {direction.shape}"
        )
    return direction


def paired_rows(**values: ArrayLike) -> list[Array]:
    """Rows that broadcast together, each scaled so that its largest size is 1 or 0."""
    arrays = {name: reals(name, value) for name, value in values.items()}
    lengths = {array.shape[-1] if array.ndim else 0 for array in arrays.values()}
    if len(lengths) > 1 or 0 in lengths:
        raise ValueError(
            f"{_shapes(arrays)} must hold vectors of one dimension, one to a row"
        )
    compatible(**arrays)
    largest = [np.abs(array).max(axis=-1, keepdims=True) for array in arrays.values()]
    return [a / (m + (m == 0)) for a, m in zip(arrays.values(), largest, strict=True)]


def one_per_direction(beta: Array, direction: Array) -> Array:
    """Give `beta` a last axis that runs over the spikes."""
    if direction.ndim == 1:
        return beta[..., np.newaxis]
    if beta.ndim and beta.shape[-1] not in (1, len(direction)):
        raise ValueError(
            f"beta must have one value for each of the {len(direction)} rows of "
            f"direction, got shape {beta.shape}"
        )
    return beta * np.ones(len(direction))


def orthonormal_rows(value: ArrayLike, *, length: tuple[str, int]) -> Array:
    """Components, as k × p. `length` names the argument that fixes p, and gives p."""
    if hasattr(value, "components") or hasattr(value, "components_"):
        raise TypeError("components must be a fit's array of components, not the fit")
    rows = np.atleast_2d(_vectors("components", value))
    if rows.shape[1] != length[1]:
        raise ValueError(
            f"components must have {length[1]} columns to match {length[0]}, "
            f"got shape {rows.shape}"
        )
    if not (error := _gram_error(rows)) <= ORTHONORMAL_TOLERANCE:
        raise ValueError(
            "components must be orthonormal rows (unit length, at right angles), "
            f"but their inner products are off by {error:.2g}"
        )
    return rows


def symmetric(name: str, value: ArrayLike) -> Array:
    matrix = reals(name, value)
    if matrix.ndim != 2 or not 0 < len(matrix) == matrix.shape[1]:
        raise ValueError(f"{name} must be a square matrix, got shape {matrix.shape}")
    if np.abs(matrix - matrix.T).max() > 1e-5 * np.abs(matrix).max():
        raise ValueError(f"{name} must be symmetric")
    return matrix


def unit_of(values: Array) -> float:
    """A power of 2 near the largest size. Dividing by it makes squaring safe."""
    return math.ldexp(0.5, math.frexp(np.abs(values).max(initial=0))[1])


def in_squared_units(name: str, squares: Values, unit: float) -> Values:
    """Squares that were found from `name` ÷ `unit`, put back in its own units."""
    largest, unit = float(np.max(squares, initial=0)), float(unit)
    if largest and not sys.float_info.min <= largest * unit * unit < math.inf:
        power = math.log10(largest) + 2 * math.log10(unit)
        raise ValueError(
            f"{name} must be rescaled: its squares are about 1e{power:.0f}, "
            f"too {'large' if power > 0 else 'small'} for a float"
        )
    return squares * unit * unit


def fits_in_memory(request: str, floats: float) -> None:
    """Refuse a request whose arrays would fill over half of the machine's memory."""
    if 8 * floats > (limit := _memory() / 2):
        raise ValueError(
            f"{request} is too large: it needs {8 * floats / 1e9:,.1f} GB of "
            f"memory, and the limit on this machine is {limit / 1e9:,.1f} GB"
        )


@cache
def _memory() -> float:
    # Windows has no sysconf and needs none: it never promises memory that it lacks.
    if not hasattr(os, "sysconf"):
        return math.inf
    return os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
