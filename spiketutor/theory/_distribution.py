"""What the spectral laws share: the interface of a frozen scipy.stats distribution."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from spiketutor._checks import parameters as checks
from spiketutor._checks.parameters import Array, Seed, Values, unwrap
from spiketutor.theory._blocks import in_blocks

POINTS_PER_BLOCK = 2**13  # few enough to stay in the processor's cache


class Distribution(ABC):
    """A law on the real line, with the methods of a frozen SciPy distribution."""

    _shape: tuple[int, ...] = ()  # of the parameters

    @abstractmethod
    def support(self) -> tuple[Values, Values]:
        """The ends of the smallest interval that holds all the probability."""

    @abstractmethod
    def mean(self) -> Values:
        """The mean."""

    @abstractmethod
    def var(self) -> Values:
        """The variance."""

    @abstractmethod
    def _density(self, x: Array) -> Array: ...

    @abstractmethod
    def _tail(self, x: Array, *, upper: bool) -> Array: ...

    @abstractmethod
    def _quantile(self, below: Array, above: Array) -> Array:
        """The point with these two tails. Both come, since 1 − q loses a small q."""

    def pdf(self, x: ArrayLike) -> Values:
        """The density at x."""
        return self._apply(self._density, "x", x)

    def cdf(self, x: ArrayLike) -> Values:
        """The probability of a value of at most x."""
        return self._apply(partial(self._tail, upper=False), "x", x)

    def sf(self, x: ArrayLike) -> Values:
        """The probability of a value above x: 1 − `cdf`, without losing digits."""
        return self._apply(partial(self._tail, upper=True), "x", x)

    def ppf(self, q: ArrayLike) -> Values:
        """The smallest x whose `cdf` reaches q, or NaN if q is not in [0, 1]."""
        return self._apply(lambda q: self._inverse(q, 1 - q), "q", q)

    def isf(self, q: ArrayLike) -> Values:
        """The smallest x whose `sf` falls to q, or NaN if q is not in [0, 1]."""
        return self._apply(lambda q: self._inverse(1 - q, q), "q", q)

    def std(self) -> Values:
        """The standard deviation."""
        return unwrap(np.sqrt(self.var()))

    def median(self) -> Values:
        """The median."""
        return self.ppf(0.5)

    def interval(self, confidence: ArrayLike) -> tuple[Values, Values]:
        """The interval that holds this probability and leaves out equal tails."""
        tail = (1 - checks.share("confidence", confidence)) / 2
        return self.ppf(tail), self.isf(tail)

    def rvs(
        self, size: Any = None, *, rng: Seed = None, random_state: Seed = None
    ) -> Values:
        """Independent draws of shape `size`. SciPy calls `rng` `random_state`."""
        if rng is not None and random_state is not None:
            raise TypeError("give rng or random_state, not both")
        lengths = self._shape if size is None else size if np.iterable(size) else [size]
        shape = tuple(checks.count("size", length, least=0) for length in lengths)
        if self._shape and shape[-len(self._shape) :] != self._shape:
            raise ValueError(f"size must end in the shape {self._shape}, got {shape}")
        checks.fits_in_memory(f"size = {shape}", 2 * math.prod(shape))
        generator = checks.generator(random_state if rng is None else rng)
        return self.ppf(generator.random(shape))

    def _apply(
        self, function: Callable[[Array], Array], name: str, value: ArrayLike
    ) -> Values:
        points = checks.extended_reals(name, value)
        if self._shape:
            checks.compatible(**{name: points, "the parameters": np.empty(self._shape)})
        if self._shape or points.size <= POINTS_PER_BLOCK:
            return unwrap(function(points))
        return in_blocks(function, [points], POINTS_PER_BLOCK)

    def _inverse(self, below: Array, above: Array) -> Array:
        inside = (below > 0) & (above > 0)
        if inside.all():
            return self._quantile(below, above)
        x = self._quantile(np.where(inside, below, 0.5), np.where(inside, above, 0.5))
        lowest, highest = self.support()
        ends = np.where(below == 0, lowest, np.where(above == 0, highest, np.nan))
        return np.where(inside, x, ends)
