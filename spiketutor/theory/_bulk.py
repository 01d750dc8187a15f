"""How much of the true direction lies in the eigenvectors of the bulk."""

import numpy as np
from numpy.typing import ArrayLike

from spiketutor._checks import parameters as checks
from spiketutor._checks.parameters import Array, Values, unwrap
from spiketutor.theory._limits import bulk_edges

# An eigenvalue this close to the pole, relative to its size, is on it.
ROUNDING = 8 * np.finfo(float).eps


def inverse_overlap(depth: Array, beta: Array, gamma: Array) -> Array:
    """1/W², at a distance `depth` into the bulk from the edge on the spike's side.

    Both terms are positive there, so no digits are lost near the threshold.
    """
    margin = np.abs(beta) - np.sqrt(gamma)
    return (margin * (margin / (1 + beta)) + np.abs(beta) / (1 + beta) * depth) / gamma


def scaled_overlap(eigenvalue: ArrayLike, beta: ArrayLike, gamma: ArrayLike) -> Values:
    r"""p times the mean overlap of the truth with an eigenvector in the bulk.

    .. math:: W^2(\lambda)
              = \frac{\gamma(1 + \beta)}{(1 + \beta)(\beta + \gamma) - \beta\lambda}

    A direction drawn at random scores 1.

    Parameters
    ----------
    eigenvalue : float or array_like
        The eigenvector's sample eigenvalue: in the bulk, or 0 when γ > 1. At finite
        size eigenvalues stray past the edges, so the formula is continued as far as
        its pole, (1 + β)(1 + γ/β), where it is infinite. Beyond that it is refused.
    beta : float or array_like
        Spike strength, above −1.
    gamma : float or array_like
        Variables per observation, p/n. Positive.

    Returns
    -------
    float or ndarray

    See Also
    --------
    limit_overlap : The overlap of the outlier's eigenvector.

    References
    ----------
    Monasson and Villamaina, EPL 112, 50001 (2015).

    Examples
    --------
    >>> st.scaled_overlap([0.5, 1.5, 2.5], 2, 0.5).round(3)
    array([0.231, 0.333, 0.6  ])
    """
    eigenvalue = checks.reals("eigenvalue", eigenvalue)
    beta, gamma = checks.spike(beta), checks.aspect_ratio(gamma)
    checks.compatible(eigenvalue=eigenvalue, beta=beta, gamma=gamma)
    lower, upper = bulk_edges(gamma)
    # A solver returns the zeros of a singular matrix as rounding errors of either sign.
    lowest = -1e-12 * (upper + np.abs(beta))
    checks.require("eigenvalue", eigenvalue, eigenvalue >= lowest, "at least 0")
    depth = np.where(beta < 0, eigenvalue - lower, upper - eigenvalue)
    inverse = np.where(
        eigenvalue <= 0, 1 + beta / gamma, inverse_overlap(depth, beta, gamma)
    )
    slack = ROUNDING * upper * np.abs(beta) / (1 + beta) / gamma
    checks.require(
        "eigenvalue",
        eigenvalue,
        inverse >= -slack,
        "on the bulk's side of (1 + beta)(1 + gamma/beta) "
        "(for the outlier, use limit_overlap)",
    )
    with np.errstate(divide="ignore"):
        return unwrap(1 / np.maximum(inverse, 0))
