"""Questions about the limits, with the slips that students make in all of them."""

import numpy as np

from spiketutor.teaching._questions import Number
from spiketutor.theory._limits import (
    bbp_threshold,
    limit_eigenvalue,
    limit_overlap,
    outlier_eigenvalue,
    outlier_overlap,
)
from spiketutor.theory._risk import risk_identity

SAMPLE_EIGENVALUE = (
    "That is the sample eigenvalue: the variance along the component in the very "
    "data that chose it."
)
POPULATION_EIGENVALUE = (
    "That is 1 + β, the variance along the true direction, which PCA does not know."
)
UNSQUARED = "That uses the cosine itself. An overlap is the squared cosine."
UPSIDE_DOWN = "That uses n/p for γ. It is p/n: variables per observation."
SHIFTED_SPIKE = (
    "That uses 1 + β for β. The population eigenvalue is 1 + β, and β is the part "
    "above the noise."
)
BELOW_THRESHOLD = (
    "That is the supercritical formula, but this spike is below the threshold √γ, "
    "where the formula does not hold."
)
OTHER_QUANTITY = {
    "eigenvalue": SAMPLE_EIGENVALUE,
    "captured": "That is the variance captured on new data.",
    "overlap": "That is the overlap.",
    "excess": "That is the excess loss.",
}


def quantities(
    beta: float, eigenvalue: float, overlap: float, *, k: int = 1
) -> dict[str, float]:
    """What an exercise may ask for, given a component's eigenvalue and overlap."""
    risk = risk_identity(k, np.array([beta]), overlap, np.array([1 - overlap]))
    return {
        "eigenvalue": eigenvalue,
        "captured": risk.captured,
        "overlap": overlap,
        "excess": risk.excess,
    }


def limit_question(
    asked: str, beta: float, gamma: float, *, k: int = 1, tolerance: float = 0
) -> Number:
    """Ask for the limits named in `asked`, such as "overlap captured"."""

    def limits(beta: float, gamma: float) -> dict[str, float]:
        overlap = limit_overlap(beta, gamma)
        return quantities(beta, limit_eigenvalue(beta, gamma), overlap, k=k)

    names, right = asked.split(), limits(beta, gamma)
    slips = {
        UPSIDE_DOWN: limits(beta, 1 / gamma),
        SHIFTED_SPIKE: limits(1 + beta, gamma),
        UNSQUARED: quantities(beta, right["eigenvalue"], right["overlap"] ** 0.5, k=k),
        POPULATION_EIGENVALUE: right
        | dict.fromkeys(["eigenvalue", "captured"], 1 + beta),
    }
    if 0 < beta < bbp_threshold(gamma):
        outlier = outlier_eigenvalue(beta, gamma), outlier_overlap(beta, gamma)
        formulas = quantities(beta, *outlier, k=k)
        slips = {BELOW_THRESHOLD: formulas} | slips
    for name, diagnosis in OTHER_QUANTITY.items():
        slips[diagnosis] = dict.fromkeys(names, right[name])

    expected = [right[name] for name in names]
    mistakes: dict[str, list[float]] = {}
    for diagnosis, values in slips.items():
        answer = [values[name] for name in names]
        known = [expected, *mistakes.values()]
        if not any(np.allclose(answer, other, atol=2 * tolerance) for other in known):
            mistakes[diagnosis] = answer
    return Number(expected, mistakes, tolerance)
