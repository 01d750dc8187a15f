"""The oracle and the BBP transition."""

from dataclasses import replace

import numpy as np
from scipy.optimize import brentq

from spiketutor.teaching._misconceptions import (
    BELOW_THRESHOLD,
    SHIFTED_SPIKE,
    UNSQUARED,
    UPSIDE_DOWN,
    limit_question,
)
from spiketutor.teaching._questions import Function, Number
from spiketutor.theory._limits import limit_overlap, outlier_overlap


def wide_table() -> Number:
    return limit_question("eigenvalue overlap", 3, 600 / 150)


def wide_table_weak_spike() -> Number:
    return limit_question("captured", 1.5, 600 / 150)


def overlap_function() -> Function:
    return Function(
        limit_overlap,
        [(2.0, 0.5), (3.0, 4.0), (0.5, 0.5), (0.6, 0.25), (3.0, 5.0), (1.0, 1.0)],
        {
            BELOW_THRESHOLD: outlier_overlap,
            UNSQUARED: lambda beta, gamma: np.sqrt(limit_overlap(beta, gamma)),
            UPSIDE_DOWN: lambda beta, gamma: limit_overlap(beta, 1 / gamma),
            SHIFTED_SPIKE: lambda beta, gamma: limit_overlap(1 + beta, gamma),
            "The threshold is √γ, not γ.": (
                lambda beta, gamma: outlier_overlap(beta, gamma) * (beta > gamma)
            ),
        },
    )


def observations_needed() -> Number:
    p = 1000

    def needed(beta: float, overlap: float) -> float:
        return brentq(lambda n: limit_overlap(beta, p / n) - overlap, 1, 1e7)

    return Number(
        needed(1, 0.9),
        {
            "That only reaches the threshold, where the overlap is still 0.": p,
            "That is γ. Now find n from γ = p/n.": p / needed(1, 0.9),
            "That sets 1 − γ/β² to 0.9, and leaves out the denominator.": p / (1 - 0.9),
            UPSIDE_DOWN: p**2 / needed(1, 0.9),
            UNSQUARED: needed(1, 0.9**2),
            SHIFTED_SPIKE: needed(2, 0.9),
        },
    )


def simulated_excess() -> Number:
    question = limit_question("excess", 1.5, 0.25, tolerance=0.02)
    slip = {"That is the missed share. Multiply it by β.": 1 - limit_overlap(1.5, 0.25)}
    return replace(question, mistakes={**question.mistakes, **slip})
