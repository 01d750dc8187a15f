"""How much the data and their eigenvectors say about u, in nats per variable."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from spiketutor._checks import parameters as checks
from spiketutor._checks.parameters import Array, Values, unwrap
from spiketutor.theory._blocks import in_blocks
from spiketutor.theory._bulk import scaled_overlap
from spiketutor.theory._limits import bbp_threshold, limit_missed, limit_overlap
from spiketutor.theory._marchenko_pastur import marchenko_pastur
from spiketutor.theory._quadrature import RULES_PER_BLOCK, BulkRule, bulk_rule

MOST_NEWTON_STEPS = 30
# The replica formula is within about √(1 − Ω) of its limit at Ω = 1.
NEGLIGIBLE_LEFTOVER = 1e-30


def replica_information(
    beta: ArrayLike, gamma: ArrayLike, fraction: ArrayLike
) -> Values:
    r"""Monasson and Villamaina's formula for the information in the bulk.

    .. math:: I = -\tfrac12 \Big[\log(1 - \kappa) + s(\kappa - \Omega)
              + \int_\Lambda \rho \log(1 + sW^2)\Big], \qquad
              s = \frac1{1 - \kappa}, \quad
              \kappa = \int_\Lambda \frac{\rho\, sW^4}{1 + sW^2}.

    It treats the eigenvectors as independent vectors, and so is positive even at
    β = 0. For the information in real eigenvectors, use `bulk_information`.

    Parameters
    ----------
    beta : float or array_like
        Spike strength, at least 0.
    gamma : float or array_like
        Variables per observation, p/n. Positive.
    fraction : float or array_like
        The share f of the p eigenvectors to keep, from the top of the bulk. Past 1/γ
        it takes in part of the null space. At f = 1 and β ≤ √γ the equation for κ has
        no root, and the result is the limit as f → 1: `total_information` plus ½.

    Returns
    -------
    float or ndarray
        Nats per variable.

    References
    ----------
    Monasson and Villamaina, EPL 112, 50001 (2015), Eq. 8, where κ is called q.

    Examples
    --------
    >>> st.replica_information([0, 0.5, 2], 0.5, 0.5).round(4)
    array([0.0994, 0.2471, 0.0157])
    """
    return in_blocks(_replica, checked_part(beta, gamma, fraction), RULES_PER_BLOCK)


def bulk_information(beta: ArrayLike, gamma: ArrayLike, fraction: ArrayLike) -> Values:
    r"""The information that orthonormal bulk eigenvectors add to the top one.

    .. math:: I = -\tfrac12 \Big[\int_\Lambda \rho \log\frac{W^2}{1 - c}
              + (1 - f) \log\frac{1 - c - \Omega}{(1 - c)(1 - f)}\Big]

    It is 0 at β = 0, peaks at the threshold, and is the same at β and at γ/β. It
    rests on a Gaussian approximation to the posterior of a uniformly drawn direction.

    Parameters
    ----------
    beta : float or array_like
        Spike strength, at least 0.
    gamma : float or array_like
        Variables per observation, p/n. Positive.
    fraction : float or array_like
        The share f of the p eigenvectors to keep, from the top of the bulk. Past 1/γ
        it takes in part of the null space, which adds nothing.

    Returns
    -------
    float or ndarray
        Nats per variable.

    References
    ----------
    Monasson and Villamaina, EPL 112, 50001 (2015), for :math:`W^2` and :math:`\Omega`.

    Examples
    --------
    >>> st.bulk_information([0, 0.25, 0.5, 2], 0.5, 0.5).round(4)
    array([0.    , 0.0263, 0.0937, 0.0263])
    """
    return in_blocks(_orthonormal, checked_part(beta, gamma, fraction), RULES_PER_BLOCK)


def total_information(beta: ArrayLike, gamma: ArrayLike) -> Values:
    r"""All the information in the data, on a direction drawn uniformly at random.

    .. math:: I = \frac{\beta' - \log(1 + \beta')}{2\gamma} - \tfrac12 \log(1 - c),
              \qquad \beta' = \min(\beta,\ \gamma/\beta).

    The first term is the whole bulk's, and the second is the top eigenvector's.

    Parameters
    ----------
    beta : float or array_like
        Spike strength, at least 0.
    gamma : float or array_like
        Variables per observation, p/n. Positive.

    Returns
    -------
    float or ndarray
        Nats per variable.

    References
    ----------
    Onatski, Moreira and Hallin, Ann. Statist. 41, 1204 (2013), below the threshold.

    Examples
    --------
    >>> st.total_information([0, 0.5, 2], 0.5).round(4)
    array([0.    , 0.0945, 0.6288])
    """
    beta, gamma = checks.signal(beta), checks.aspect_ratio(gamma)
    in_top = -np.log(limit_missed(beta, gamma)) / 2
    return unwrap(divergence(np.log1p(_mirror(beta, gamma))) / gamma + in_top)


def divergence(log_ratio: Array) -> Array:
    """½(x − 1 − log x) at x = exp(log_ratio): from N(0, 1) to N(0, x), in nats."""
    series = log_ratio**2 * (1 / 2 + log_ratio * (1 / 6 + log_ratio / 24))
    direct = np.expm1(log_ratio) - log_ratio
    return np.where(np.abs(log_ratio) < 1e-4, series, direct) / 2


def _mirror(beta: Array, gamma: Array) -> Array:
    """min(β, γ/β): the spike below the threshold whose W² is this one's W²/(1 − c)."""
    return np.minimum(beta, gamma / np.maximum(beta, bbp_threshold(gamma)))


def checked_part(beta: ArrayLike, gamma: ArrayLike, f: ArrayLike) -> Sequence[Array]:
    """The checked and broadcast description of a part of the bulk."""
    return checks.broadcast(
        beta=checks.signal(beta),
        gamma=checks.aspect_ratio(gamma),
        fraction=checks.share("fraction", f),
    )


def _mean_left_out(rule: BulkRule, beta: Array, gamma: Array, fraction: Array) -> Array:
    """The mean of W² over the eigenvectors that are not kept: (1 − c − Ω)/(1 − f).

    As f → 1 the ratio loses its digits, but its bounds close in: W² rises with λ.
    """
    left = limit_missed(beta, gamma) - np.vecdot(rule.weights, rule.overlaps)
    lowest = scaled_overlap(marchenko_pastur(gamma).support()[0], beta, gamma)
    at_cut = rule.overlaps.min(axis=-1, where=rule.weights > 0, initial=np.inf)
    return np.clip(left / np.where(fraction < 1, 1 - fraction, 1), lowest, at_cut)


def _orthonormal(beta: Array, gamma: Array, fraction: Array) -> Array:
    """By the sum rule the formula is a sum of divergences, so nothing cancels."""
    beta = _mirror(beta, gamma)
    rule = bulk_rule(beta, gamma, fraction)
    kept = np.vecdot(rule.weights, divergence(np.log(rule.overlaps)))
    left_out = divergence(np.log(_mean_left_out(rule, beta, gamma, fraction)))
    return np.where((beta > 0) & (fraction > 0), kept + (1 - fraction) * left_out, 0)


def _replica(beta: Array, gamma: Array, fraction: Array) -> Array:
    rule = bulk_rule(beta, gamma, fraction)
    left_out = (1 - fraction) * _mean_left_out(rule, beta, gamma, fraction)
    leftover = np.maximum(limit_overlap(beta, gamma) + left_out, NEGLIGIBLE_LEFTOVER)
    ratios = _precision(rule, leftover, fraction)[:, np.newaxis] * rule.overlaps
    # At the root, s = 1 + sκ and Ω − κ = ∫ρW²/(1 + sW²), which leaves only sW².
    log_s = np.log1p(np.vecdot(rule.weights, ratios * (ratios / (1 + ratios))))
    return log_s / 2 - np.vecdot(rule.weights, divergence(-np.log1p(ratios)))


def _precision(rule: BulkRule, leftover: Array, fraction: Array) -> Array:
    """The root s of (1 − Ω)s = 1 − f + ∫ρ/(1 + sW²), where `leftover` is 1 − Ω.

    This is the equation for κ. It is concave in s, so Newton's method cannot fail.
    """
    s = leftover**-0.5
    for _ in range(MOST_NEWTON_STEPS):
        unknown = 1 / (1 + s[:, np.newaxis] * rule.overlaps)
        weighted = rule.weights * unknown
        slope = leftover + np.vecdot(weighted, rule.overlaps * unknown)
        s, before = (1 - fraction + np.vecdot(weighted, 2 - unknown)) / slope, s
        if (np.abs(s - before) < 1e-8 * s).all():
            break
    return s
