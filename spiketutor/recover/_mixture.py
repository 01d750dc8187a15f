"""A family of priors for the loadings b = √β u, from one large entry to all alike."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri

from spiketutor._checks import parameters as checks
from spiketutor._checks.parameters import Array, Values, unwrap

# The three kinds of entry: small, large and positive, large and negative.
SIGNS = np.array([0.0, 1.0, -1.0])
IS_LARGE = np.abs(SIGNS)

# The hyperprior. Its figures were chosen by simulation, on a plateau of accuracy.
STRENGTH_SPREAD = 0.7  # of log β, about the strength that the spectrum suggests
LONE_ENTRY = 0.22  # the chance of expecting one large entry, and nothing else
GAUSSIAN, EXACT_ZEROS, EQUAL_SIZES = 0.12, 0.55, 0.7  # places on the dial of purity


class Shape(NamedTuple):
    """One member of the family."""

    beta: Array  # the expected value of |b|²
    entries: Array  # the expected number of large entries
    share: Array  # the share of the signal that is reserved for them
    evenness: Array  # 0 if they are Gaussian, near 1 if they are all of one size


class Mixture(NamedTuple):
    """A mixture of normal laws. The last axis runs over the three kinds of entry."""

    weights: Array
    means: Array
    variances: Array


def shape_of(dials: Array, strength: float, p: int) -> Shape:
    """The member picked by three dials, each standard normal under the hyperprior.

    They set the strength, the number of large entries (uniform in its logarithm) and
    the purity, which leads from Gaussian entries, through heavy tails and then exact
    zeros, to large entries of equal size. Both ends have a chance of their own.
    """
    count, purity = ndtr(dials[1:])
    purity = np.where(count < LONE_ENTRY, 1, purity)
    return Shape(
        beta=strength * np.exp(STRENGTH_SPREAD * dials[0]),
        entries=(0.9 * p) ** np.interp(count, (LONE_ENTRY, 1), (0, 1)),
        # Both stop short of 1, so that no variance is ever 0.
        share=np.interp(purity, (GAUSSIAN, EXACT_ZEROS), (0, 1 - 1e-6)),
        evenness=np.interp(purity, (EXACT_ZEROS, EQUAL_SIZES), (0, 0.99)),
    )


def count_dial(entries: ArrayLike, p: int) -> Array:
    """The setting of the second dial that expects about this many large entries."""
    height = np.minimum(np.log(entries) / np.log(p), 0.9)
    return ndtri(LONE_ENTRY + (1 - LONE_ENTRY) * height)


def mixture_of(shape: Shape, p: int) -> Mixture:
    """The law of each of the p entries."""
    beta, entries, share, evenness = [part[..., np.newaxis] for part in shape]
    squares = beta * ((1 - share) / p + share / entries * IS_LARGE)
    return Mixture(
        weights=np.where(IS_LARGE, entries / (2 * p), 1 - entries / p),
        means=np.sqrt(evenness * squares) * SIGNS,
        variances=squares * (1 - evenness * IS_LARGE),
    )


def classify(prior: Mixture, seen: Array, noise: Array) -> tuple[Array, Array]:
    """Bayes' rule for the kinds of entries seen through noise of a known variance.

    Returns the odds of each kind (… × 3 × p), and the log of the density of `seen`
    without its factors of 2π.
    """
    precision = 1 / (prior.variances + noise)
    slope = prior.means * precision
    level = np.log(prior.weights * np.sqrt(precision)) - prior.means * slope / 2
    # Each log density is a quadratic in what is seen, so one product gives them all.
    terms = np.concatenate([x[..., None] for x in (level, slope, -precision / 2)], -1)
    logs = terms @ np.array([np.ones(seen.shape), seen, seen * seen]).swapaxes(0, -2)
    largest = logs.max(axis=-2, keepdims=True)
    logs -= largest
    odds = np.exp(logs.clip(-50, 0, out=logs), out=logs)  # underflow is slow
    return odds, (np.log(odds.sum(axis=-2)) + largest[..., 0, :]).sum(axis=-1)


def shrink(prior: Mixture, noise: Array) -> tuple[Array, Array, Array]:
    """Given its kind, an entry seen as y is normal: offset + gain × y, ± spread."""
    gain = prior.variances / (prior.variances + noise)
    return prior.means * (1 - gain), gain, np.sqrt(gain * noise)


def moments(
    prior: Mixture, odds: Array, seen: Array, noise: Array
) -> tuple[Array, Array]:
    """The posterior mean of each entry, and of its square, given `classify`'s odds."""
    chances = odds / odds.sum(axis=-2, keepdims=True)
    offset, gain, spread = [part[..., np.newaxis] for part in shrink(prior, noise)]
    means = offset + gain * seen[..., np.newaxis, :]
    return (chances * means).sum(axis=-2), (chances * (means**2 + spread**2)).sum(-2)


def posterior_mean(
    seen: ArrayLike, noise: float, beta: float, p: int, entries: float, share: float
) -> Values:
    r"""The best guess at a loading b, given y = b + normal noise.

    The prior is normal with variance :math:`\beta(1 - \theta)/p`, to which
    :math:`\beta\theta/L` is added with probability L/p. Under each of the two, y is
    shrunk by the prior's share of its variance, and the results are averaged with
    their posterior probabilities.

    Parameters
    ----------
    seen : float or array_like
        The observation y.
    noise : float
        The variance of the noise in y. Positive.
    beta : float
        Spike strength, at least 0.
    p : int
        The number of variables.
    entries : float
        The expected number L of large entries, between 0 and p.
    share : float
        The share θ of the signal that is reserved for them. 0 gives PCA's prior.

    Returns
    -------
    float or ndarray

    References
    ----------
    Johnstone and Silverman, Ann. Stat. 32, 1594 (2004), on rules of this kind.

    Examples
    --------
    >>> st.recover.posterior_mean([0.1, 0.5], 0.01, 1, 200, 5, 1).round(3)
    array([0.001, 0.476])
    """
    seen, p = checks.reals("seen", seen), checks.count("p", p)
    large = checks.positive("entries", entries)
    given = {
        "noise": checks.positive("noise", noise),
        "beta": checks.signal(beta),
        "entries": checks.require("entries", large, large < p, f"less than p = {p}"),
        "share": checks.share("share", share),
    }
    blur, *shape = [np.array(checks.single(*item)) for item in given.items()]
    prior = mixture_of(Shape._make([*shape, np.array(0.0)]), p)
    odds, _ = classify(prior, seen.ravel(), blur)
    return unwrap(moments(prior, odds, seen.ravel(), blur)[0].reshape(seen.shape))
