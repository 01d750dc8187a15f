"""What to put in place of a sample eigenvalue, and what each choice costs."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import eigvalsh

from spiketutor._checks import parameters as checks
from spiketutor._checks.parameters import Values, unwrap
from spiketutor.theory._estimation import spike_from_eigenvalue
from spiketutor.theory._information import divergence
from spiketutor.theory._limits import (
    bbp_threshold,
    limit_eigenvalue,
    limit_missed,
    limit_overlap,
)

LOSSES = ("operator", "frobenius", "stein")


def shrink_eigenvalue(
    eigenvalue: ArrayLike, gamma: ArrayLike, *, loss: str = "frobenius"
) -> Values:
    r"""The best eigenvalue to pair with a sample eigenvector.

    With :math:`\beta` read off the eigenvalue and :math:`c` its limiting overlap, it is
    :math:`1 + \beta` for operator loss, :math:`1 + \beta c` for Frobenius loss, and
    :math:`(1 + \beta)/(1 + \beta(1 - c))` for Stein loss. All three are 1 for an
    eigenvalue that is not above the bulk.

    Parameters
    ----------
    eigenvalue : float or array_like
        A sample eigenvalue, in units of the noise variance. At least 0.
    gamma : float or array_like
        Variables per observation, p/n. Positive.
    loss : {"frobenius", "operator", "stein"}, optional
        As defined in `covariance_loss`.

    Returns
    -------
    float or ndarray

    References
    ----------
    Donoho, Gavish and Johnstone, Ann. Stat. 46, 1742 (2018).

    Examples
    --------
    >>> for loss in ["operator", "frobenius", "stein"]:
    ...     print(round(st.theory.shrink_eigenvalue(3.75, 0.5, loss=loss), 6))
    3.0
    2.4
    1.875
    """
    loss = checks.choice("loss", loss, LOSSES)
    beta = np.maximum(spike_from_eigenvalue(eigenvalue, gamma), 0)
    if loss == "operator":
        return unwrap(1 + beta)
    if loss == "frobenius":
        return unwrap(1 + beta * limit_overlap(beta, gamma))
    return unwrap((1 + beta) / (1 + beta * limit_missed(beta, gamma)))


def shrinkage_loss(
    eigenvalue: ArrayLike,
    beta: ArrayLike,
    overlap: ArrayLike,
    *,
    loss: str = "frobenius",
) -> Values:
    r"""The exact loss of estimating one spike with the wrong direction.

    It is the `covariance_loss` of :math:`I + (\eta - 1) vv^\top` for
    :math:`I + \beta uu^\top`, in any dimension from 2 up.

    Parameters
    ----------
    eigenvalue : float or array_like
        The estimate's eigenvalue :math:`\eta`, at least 1.
    beta : float or array_like
        The true spike strength, at least 0.
    overlap : float or array_like
        The squared cosine between :math:`v` and :math:`u`.
    loss : {"frobenius", "operator", "stein"}, optional

    Returns
    -------
    float or ndarray

    References
    ----------
    Donoho, Gavish and Johnstone, Ann. Stat. 46, 1742 (2018).

    Examples
    --------
    >>> st.theory.shrinkage_loss([3.75, 3, 2.4], 2, 0.7).round(4)
    array([3.8625, 2.4   , 2.04  ])
    """
    loss = checks.choice("loss", loss, LOSSES)
    eta, beta, overlap = checks.broadcast(
        eigenvalue=checks.at_least("eigenvalue", eigenvalue, 1),
        beta=checks.signal(beta),
        overlap=checks.share("overlap", overlap),
    )
    wrong_size = eta - 1 - beta
    wrong_way = (eta - 1) * beta * (1 - overlap)
    if loss == "operator":
        return unwrap((np.abs(wrong_size) + np.sqrt(wrong_size**2 + 4 * wrong_way)) / 2)
    if loss == "frobenius":
        return unwrap(wrong_size**2 + 2 * wrong_way)
    return unwrap(divergence(np.log(eta / (1 + beta))) + wrong_way / (1 + beta) / 2)


def covariance_loss(
    estimate: ArrayLike, truth: ArrayLike, *, loss: str = "frobenius"
) -> float:
    r"""How far an estimate :math:`\hat\Sigma` is from the covariance :math:`\Sigma`.

    Operator loss is the largest absolute eigenvalue of :math:`\hat\Sigma - \Sigma`,
    and Frobenius loss is the sum of its squared entries. Stein loss is

    .. math:: \tfrac12\big(\operatorname{tr} \Sigma^{-1}\hat\Sigma - p
              - \log\det \Sigma^{-1}\hat\Sigma\big).

    Parameters
    ----------
    estimate, truth : array_like, shape (p, p)
        Symmetric matrices. Stein loss needs a positive definite truth, and is
        infinite for an estimate that is singular to within rounding.
    loss : {"frobenius", "operator", "stein"}, optional

    Returns
    -------
    float

    References
    ----------
    Donoho, Gavish and Johnstone, Ann. Stat. 46, 1742 (2018).

    Examples
    --------
    >>> st.theory.covariance_loss(np.diag([4, 2]), np.eye(2))
    10.0
    >>> st.theory.covariance_loss(np.diag([4, 2]), np.eye(2), loss="operator")
    3.0
    """
    loss = checks.choice("loss", loss, LOSSES)
    estimate = checks.symmetric("estimate", estimate)
    truth = checks.symmetric("truth", truth)
    if estimate.shape != truth.shape:
        raise ValueError(
            f"estimate must have the shape of truth, {truth.shape}, "
            f"got {estimate.shape}"
        )
    if loss == "operator":
        return float(np.abs(eigvalsh(estimate - truth)).max())
    if loss == "frobenius":
        unit = checks.unit_of(error := estimate - truth)
        squares = np.sum((error / unit) ** 2)
        return float(checks.in_squared_units("estimate − truth", squares, unit))
    try:
        ratios = eigvalsh(estimate, truth)
    except np.linalg.LinAlgError:
        raise ValueError("truth must be positive definite for Stein loss") from None
    singular = ratios[0] <= ratios[-1] * len(ratios) * np.finfo(float).eps
    return np.inf if singular else float(divergence(np.log(ratios)).sum())


def denoising_loss(beta: ArrayLike, gamma: ArrayLike) -> Values:
    r"""The error of the first component as an estimate of the signal in the data.

    For :math:`X = X_0 +` noise, it is the limit of
    :math:`\|X\hat v_1\hat v_1^\top - X_0\|_F^2/n`: :math:`1 + \gamma + 3\gamma/\beta`
    above the threshold, and :math:`\beta + (1 + \sqrt\gamma)^2` below it. Estimating
    :math:`X_0` by zero costs :math:`\beta`.

    Parameters
    ----------
    beta : float or array_like
        Spike strength, at least 0.
    gamma : float or array_like
        Variables per observation, p/n. Positive.

    Returns
    -------
    float or ndarray

    References
    ----------
    Gavish and Donoho, IEEE Trans. Inf. Theory 60, 5040 (2014).

    Examples
    --------
    >>> st.theory.denoising_loss(2, 0.5)
    2.25
    """
    beta, gamma = checks.broadcast(
        beta=checks.signal(beta), gamma=checks.aspect_ratio(gamma)
    )
    threshold = bbp_threshold(gamma)
    seen = np.maximum(beta, threshold)
    return unwrap(1 + gamma + 3 * gamma / seen + np.minimum(beta - threshold, 0))


def hard_threshold(gamma: ArrayLike) -> Values:
    r"""The singular value above which keeping a component helps to denoise the data.

    .. math:: \sqrt{2(\gamma + 1)
              + \frac{8\gamma}{\gamma + 1 + \sqrt{\gamma^2 + 14\gamma + 1}}}

    Parameters
    ----------
    gamma : float or array_like
        Variables per observation, p/n. Positive, and it may exceed 1.

    Returns
    -------
    float or ndarray
        In units of :math:`\sigma\sqrt n`. Square it to compare it with an eigenvalue
        of S, in units of the noise variance.

    References
    ----------
    Gavish and Donoho, IEEE Trans. Inf. Theory 60, 5040 (2014).

    Examples
    --------
    >>> st.theory.hard_threshold([0.5, 1]).round(4)
    array([1.9786, 2.3094])
    """
    gamma = checks.aspect_ratio(gamma)
    # The spike at which denoising_loss equals β, the cost of dropping the component.
    break_even = (1 + gamma + np.hypot(1 + gamma, np.sqrt(12 * gamma))) / 2
    return unwrap(np.sqrt(limit_eigenvalue(break_even, gamma)))
