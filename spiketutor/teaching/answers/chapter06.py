"""Mutual information."""

import numpy as np
from scipy.special import chdtr, chdtri

from spiketutor.teaching._misconceptions import SHIFTED_SPIKE
from spiketutor.teaching._questions import Function, Number
from spiketutor.theory._information import (
    bulk_information,
    replica_information,
    total_information,
)
from spiketutor.theory._limits import bbp_threshold, limit_overlap

NO_HALF = "That is twice too large: look for a missing factor of ½."
IN_BITS = "That is in bits. For nats, use the natural logarithm."


def information_budget() -> Number:
    def budget(beta: float) -> np.ndarray:
        bulk = bulk_information(beta, 1, 1)
        return np.array([bulk, total_information(beta, 1) - bulk])

    bulk, top = right = budget(3)
    return Number(
        right,
        {
            "That is the ceiling, with β′ = β. Above the threshold, β′ = γ/β.": [
                (3 - np.log(4)) / 2,
                top,
            ],
            "That uses log c. What is left to learn is 1 − c.": [
                bulk,
                -np.log(limit_overlap(3, 1)) / 2,
            ],
            "Those are in the wrong order: the bulk comes first.": [top, bulk],
            NO_HALF: 2 * right,
            IN_BITS: right / np.log(2),
            SHIFTED_SPIKE: budget(4),
        },
    )


def spurious_information() -> Function:
    def spurious(fraction: float) -> float:
        return replica_information(0, 1, fraction)

    return Function(
        spurious,
        [(0.5,), (0.1,), (0.75,), (0.99,)],
        {
            "That is the true information. The replica formula gives more.": (
                lambda fraction: bulk_information(0, 1, fraction)
            ),
            "That takes κ = Ω. Solve the equation for κ: its root is smaller.": (
                lambda f: -(np.log(1 - f) + f * np.log(1 + 1 / (1 - f))) / 2
            ),
            "The sign is wrong: the formula starts with −½.": lambda f: -spurious(f),
            NO_HALF: lambda f: 2 * spurious(f),
        },
    )


def half_a_repair() -> Number:
    f = 0.5
    independent, repaired = replica_information(0, 1, f), bulk_information(0, 1, f)
    halfway = -(f * np.log(2 - f) + (1 - f) * np.log(1 - f)) / 2
    return Number(
        [independent, halfway, repaired],
        {
            "In the second, g₀ still adds 1 − f along every axis, kept ones too.": [
                independent,
                repaired,
                repaired,
            ],
            "In the third, each axis that was left out gets the variance 1.": [
                independent,
                halfway,
                -(1 - f) * np.log(1 - f) / 2,
            ],
            NO_HALF: [2 * independent, 2 * halfway, repaired],
        },
        tolerance=0.005,
    )


def overlap_worth_the_information() -> Number:
    information = total_information(bbp_threshold(0.5), 0.5)
    return Number(
        1 - np.exp(-2 * information),
        {
            "That is what PCA gets. The question is what the information is worth.": 0,
            "That is the information. Now find the overlap that is worth as much.": (
                information
            ),
            "That drops the ½ from −½ log(1 − q).": 1 - np.exp(-information),
            "That is 1 − q, the share that would be missed.": np.exp(-2 * information),
        },
    )


def finding_the_axis() -> Number:
    n, p, repeats = 200, 100, 400
    # The right column's sum of squares is (1 + β)χ²ₙ, and must beat p − 1 plain ones.
    quantiles = chdtri(n, (np.arange(2000) + 0.5) / 2000)
    rates = np.mean(chdtr(n, np.outer([1.25, 1.5], quantiles)) ** (p - 1), axis=1)
    return Number(
        rates,
        {
            "That is no better than a guess. Compare the columns' mean squares.": [
                1 / p
            ]
            * 2,
            "Those are the shares of misses.": 1 - rates,
        },
        tolerance=5 * np.sqrt(rates * (1 - rates) / repeats),
    )
