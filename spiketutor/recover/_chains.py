"""Markov chains, run in lockstep, for the posterior of X = z bᵀ + noise."""

import numpy as np

from spiketutor._checks.parameters import Array
from spiketutor.recover._mixture import (
    Mixture,
    classify,
    mixture_of,
    moments,
    shape_of,
    shrink,
)

# A new normal draw is put opposite the old one, with these correlations in turn. That
# keeps the posterior, and suppresses the random walk (Adler, Phys. Rev. D 23, 2901,
# 1981). An exact reflection needs no random numbers, which are slow to draw.
OVERRELAXATION = (-0.8, -1)
# At first the old draws are not normal, and the dials would only fit the start.
PLAIN_STEPS = 2
CANDIDATES = 4  # settings of the dials that compete in each step
DIAL_STEPS = np.array([0.35, 0.6, 0.8])[:, np.newaxis, np.newaxis]


class Chains:
    """The state of several chains, one to a row.

    `table` is any matrix whose Gram matrix is XᵀX, in units of the noise, where X has
    n rows. `loadings` and `dials` (3 × chains) are where the chains start.

    The *luck* of a normal draw is its distance from its mean, in standard deviations.
    It is independent of all that the draw was given, so it outlives changes to that.
    """

    def __init__(
        self,
        table: Array,
        n: int,
        strength: float,
        loadings: Array,
        dials: Array,
        rng: np.random.Generator,
    ) -> None:
        self.table, self.n, self.strength, self.rng = table, n, strength, rng
        self.columns = table.T.copy()  # a product is twice as quick in this order
        self.each = np.arange(len(loadings))
        self.loadings, self.dials = loadings, dials
        self.prior = self.prior_at(dials)
        # An entry's kind is stored as its place in a flattened chains × 3 array.
        self.first_kind = 3 * self.each[:, np.newaxis]
        self.kinds = self.first_kind + np.zeros(loadings.shape, dtype=int)
        self.scores = np.zeros((len(loadings), len(table)))
        self.steps = 0

    def step(self) -> None:
        """One sweep: the scores z, the prior, and the loadings b."""
        self.draw_scores()
        mean, spread = self.loading_law()
        luck = (self.loadings - mean) / spread
        self.draw_prior()
        self.draw_kinds()
        mean, spread = self.loading_law()
        self.loadings = mean + spread * self.renew(luck)
        self.steps += 1

    def direction(self) -> Array:
        """The mean of b given z, over its root mean square length.

        An average is less noisy than a draw.
        """
        mean, square = moments(self.prior, self.odds, self.seen, self.noise)
        return mean / np.sqrt(square.sum(axis=1, keepdims=True))

    def prior_at(self, dials: Array) -> Mixture:
        p = len(self.columns)
        return mixture_of(shape_of(dials, self.strength, p), p)

    def renew(self, luck: Array) -> Array:
        """Standard normal numbers to follow the given ones."""
        kept = OVERRELAXATION[self.steps % 2] if self.steps >= PLAIN_STEPS else 0
        if kept == -1:
            return -luck
        return kept * luck + (1 - kept**2) ** 0.5 * self.rng.standard_normal(luck.shape)

    def draw_scores(self) -> None:
        """Draw z given b. Each loading is then seen with a variance of 1/|z|²."""
        variance = 1 / (1 + np.vecdot(self.loadings, self.loadings)[:, np.newaxis])
        mean, spread = self.loadings @ self.columns * variance, np.sqrt(variance)
        self.scores = mean + spread * self.renew((self.scores - mean) / spread)
        # Of the part of z that no column of X reaches, only the length matters.
        unseen = (self.n - len(self.table)) / 2
        rest = 2 * variance * self.rng.standard_gamma(unseen, variance.shape)
        self.noise = 1 / (np.vecdot(self.scores, self.scores)[:, np.newaxis] + rest)
        self.seen = self.scores @ self.table * self.noise

    def draw_prior(self) -> None:
        """Draw the dials given z, with b integrated out."""
        shifts = self.rng.standard_normal((3, CANDIDATES, len(self.each)))
        # No one stride suits every mode.
        stride = np.exp(-self.rng.random(len(self.each))) * (self.steps >= PLAIN_STEPS)
        # The first candidate is the current one, and all are scattered alike about a
        # hidden centre, so each may be picked in proportion to its posterior density.
        shifts = (shifts - shifts[:, :1]) * (DIAL_STEPS * stride)
        dials = self.dials[:, np.newaxis] + shifts
        priors = self.prior_at(dials)
        odds, density = classify(priors, self.seen, self.noise)
        merit = density - (dials * dials).sum(axis=0) / 2
        pick = (merit + self.rng.gumbel(size=merit.shape)).argmax(axis=0), self.each
        self.dials = dials[:, *pick]
        self.prior = Mixture(*[part[pick] for part in priors])
        self.odds = odds[pick]

    def draw_kinds(self) -> None:
        """Draw whether each loading is small or large, given z and the prior."""
        small, positive, negative = self.odds.swapaxes(0, 1)
        first_two = small + positive
        dart = self.rng.random(small.shape) * (first_two + negative)
        self.kinds = self.first_kind + (dart > small) + (dart > first_two)

    def loading_law(self) -> tuple[Array, Array]:
        """The mean and standard deviation of each loading, given z and its kind."""
        offset, gain, spread = shrink(self.prior, self.noise)
        mean = offset.take(self.kinds) + gain.take(self.kinds) * self.seen
        return mean, spread.take(self.kinds)
