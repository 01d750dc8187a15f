"""Better priors."""

import numpy as np
from scipy.stats import chi2

from spiketutor.recover._adaptive import adaptive
from spiketutor.recover._mixture import posterior_mean
from spiketutor.recover._nonnegative import nonnegative_pca
from spiketutor.recover._pca import pca
from spiketutor.simulate._data import sample_data
from spiketutor.simulate._directions import sparse_direction
from spiketutor.simulate._sweep import sweep
from spiketutor.teaching._misconceptions import SHIFTED_SPIKE, UNSQUARED
from spiketutor.teaching._questions import Function, Number
from spiketutor.theory._cosine import overlap
from spiketutor.theory._limits import bbp_threshold
from spiketutor.theory._signs import second_transition


def shrink_one_loading() -> Number:
    def rule(noise: float, beta: float) -> float:
        return posterior_mean(0.15, noise, beta, 200, 1, 0)

    return Number(
        rule(1 / 400, 1),
        {
            "That is the part taken away. The gain is the prior's share.": (
                0.15 - rule(1 / 400, 1)
            ),
            "That ignores the prior, which pulls every loading toward 0.": 0.15,
            "The variance of the noise is 1/|z|², not 1/|z|.": rule(1 / 20, 1),
            SHIFTED_SPIKE: rule(1 / 400, 2),
        },
    )


def rule_with_exact_zeros() -> Function:
    def rule(y: float, noise: float, beta: float, p: int, L: int) -> float:
        return posterior_mean(y, noise, beta, p, L, 1)

    return Function(
        rule,
        [(0.3, 0.01, 1.0, 200, 5), (-0.5, 0.04, 2.0, 50, 4), (0.9, 0.02, 0.5, 30, 1)],
        {
            "That is the mean if the entry is large. Multiply by the chance of that.": (
                lambda y, noise, beta, p, L: y * beta / (beta + L * noise)
            ),
            "That gives both kinds the same prior chance. Large ones have L/p.": (
                lambda y, noise, beta, p, L: rule(y, noise, beta, 2 * L, L)
            ),
            "A large entry is shrunk too, by the prior's share of the variance.": (
                lambda y, noise, beta, p, L: (
                    rule(y, noise, beta, p, L) * (1 + L * noise / beta)
                )
            ),
        },
    )


def observations_saved() -> Number:
    def needed(p: int, beta: float) -> float:
        return (bbp_threshold(p) / beta) ** 2

    plain, constrained = needed(1000, 0.5), needed(500, 0.5)
    return Number(
        [plain, constrained],
        {
            "The constraint halves γ, not the threshold √γ.": [plain, plain / 4],
            "The threshold is the square root of γ, so n goes as 1/β².": [
                plain / 2,
                constrained / 2,
            ],
            SHIFTED_SPIKE: [needed(1000, 1.5), needed(500, 1.5)],
        },
    )


def wrong_signs() -> Number:
    u = sparse_direction(100, entries=10) * (-1) ** np.arange(100)
    estimators = {"PCA": pca, "non-negative": nonnegative_pca}
    found = sweep(estimators, [(4, u, 400)], repeats=40, rng=0)
    overlap = found["non-negative"].mean()
    return Number(
        overlap,
        {
            UNSQUARED: np.sqrt(overlap),
            "That is the value with unlimited data. Measure it at n = 400.": 0.5,
            "That is what you get if no sign is wrong, or with plain PCA.": (
                found["PCA"].mean()
            ),
        },
        tolerance=0.02,
    )


def luckiest_column() -> Number:
    n, p = 400, 200
    luckiest = chi2.ppf(0.5 ** (1 / (p - 1)), n - 1)
    beta = luckiest / chi2.median(n - 1) - 1
    return Number(
        beta,
        {
            "That is the column's variance, 1 + β.": 1 + beta,
            "That is the rough estimate, which the χ² law should sharpen.": (
                2 * np.sqrt(np.log(p) / n)
            ),
            "That is the BBP threshold, which binds only PCA.": bbp_threshold(p / n),
            "That is where IPR recovery begins, with signs for coefficients.": (
                second_transition(p, p / n)
            ),
        },
        tolerance=0.005,
    )


def one_noisy_column() -> Number:
    u = sparse_direction(100, entries=5)
    data = sample_data(3, u, 200, rng=0)
    data[:, -1] *= 4

    tables = data, data / data.std(axis=0)
    raw, standardised = overlap([adaptive(table, rng=0) for table in tables], u)
    return Number(
        [raw, standardised],
        {
            "That is the overlap before the last column is stretched.": [standardised]
            * 2,
            "Divide each column, not each row, by its standard deviation.": [raw] * 2,
        },
        tolerance=0.15,
    )
