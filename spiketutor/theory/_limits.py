"""Where the extreme eigenvalue and its overlap settle when p/n → γ."""

import numpy as np
from numpy.typing import ArrayLike

from spiketutor._checks import parameters as checks
from spiketutor._checks.parameters import Array, Values, unwrap


def bbp_threshold(gamma: ArrayLike) -> Values:
    r"""The strength :math:`\sqrt\gamma` that a spike must exceed for PCA to see it.

    Parameters
    ----------
    gamma : float or array_like
        Variables per observation, p/n. Positive.

    Returns
    -------
    float or ndarray

    References
    ----------
    Baik, Ben Arous and Péché, Ann. Probab. 33, 1643 (2005).

    Examples
    --------
    >>> st.bbp_threshold(0.25)
    0.5
    """
    return unwrap(np.sqrt(checks.aspect_ratio(gamma)))


def bulk_edges(gamma: ArrayLike) -> tuple[Values, Values]:
    r"""The ends :math:`\lambda_\pm = (1 \pm \sqrt\gamma)^2` of the noise eigenvalues.

    Parameters
    ----------
    gamma : float or array_like
        Variables per observation, p/n. Positive.

    Returns
    -------
    lower, upper : float or ndarray

    Examples
    --------
    >>> st.theory.bulk_edges(0.25)
    (0.25, 2.25)
    """
    root = bbp_threshold(gamma)
    return (1 - root) ** 2, (1 + root) ** 2


def _regime(beta: ArrayLike, gamma: ArrayLike) -> tuple[Array, Array, Array]:
    """Checked β and γ, and where the spike escapes from the bulk."""
    beta, gamma = checks.spike(beta), checks.aspect_ratio(gamma)
    checks.compatible(beta=beta, gamma=gamma)
    return beta, gamma, abs(beta) > bbp_threshold(gamma)


@np.errstate(all="ignore")
def outlier_eigenvalue(beta: Values, gamma: Values) -> Values:
    """The formula for an outlier's eigenvalue. It means nothing if there is none."""
    return (1 + beta) * (1 + np.divide(gamma, beta))


@np.errstate(all="ignore")
def outlier_overlap(beta: Values, gamma: Values) -> Values:
    """The formula for an outlier's overlap. It means nothing if there is none."""
    return (1 - gamma / np.square(beta)) / (1 + np.divide(gamma, beta))


def limit_overlap(beta: ArrayLike, gamma: ArrayLike) -> Values:
    r"""The squared cosine between the first sample component and the truth.

    .. math:: c = \frac{1 - \gamma/\beta^2}{1 + \gamma/\beta}
              \quad\text{if } |\beta| > \sqrt\gamma, \qquad c = 0 \text{ otherwise.}

    Parameters
    ----------
    beta : float or array_like
        Spike strength, above −1. For a negative spike the result describes the
        eigenvector of the smallest eigenvalue.
    gamma : float or array_like
        Variables per observation, p/n. Positive.

    Returns
    -------
    float or ndarray
        The limit in probability as p and n grow.

    References
    ----------
    Paul, Statistica Sinica 17, 1617 (2007).

    Examples
    --------
    >>> st.limit_overlap(2, 0.5)
    0.7
    >>> st.limit_overlap([0.5, 1, 3], 1).round(3)
    array([0.   , 0.   , 0.667])
    """
    beta, gamma, escapes = _regime(beta, gamma)
    return unwrap(np.where(escapes, outlier_overlap(beta, gamma), 0.0))


def limit_missed(beta: ArrayLike, gamma: ArrayLike) -> Values:
    """1 − c, in a form that keeps its digits when c is nearly 1."""
    beta, gamma, escapes = _regime(beta, gamma)
    with np.errstate(all="ignore"):  # only where the spike does not escape
        missed = gamma / beta * (1 + beta) / (beta + gamma)
    return unwrap(np.where(escapes, np.minimum(missed, 1.0), 1.0))


def limit_eigenvalue(beta: ArrayLike, gamma: ArrayLike) -> Values:
    r"""The largest sample eigenvalue.

    .. math:: \lambda = (1 + \beta)(1 + \gamma/\beta)
              \quad\text{if } |\beta| > \sqrt\gamma,

    and otherwise the edge of the bulk, :math:`(1 + \sqrt\gamma)^2`.

    Parameters
    ----------
    beta : float or array_like
        Spike strength, above −1. For a negative spike the result is the smallest
        nonzero eigenvalue, and the edge is :math:`(1 - \sqrt\gamma)^2`.
    gamma : float or array_like
        Variables per observation, p/n. Positive.

    Returns
    -------
    float or ndarray
        The limit in probability as p and n grow.

    References
    ----------
    Paul, Statistica Sinica 17, 1617 (2007).

    Examples
    --------
    >>> st.limit_eigenvalue(2, 0.5)
    3.75
    >>> st.limit_eigenvalue(0.5, 1)
    4.0
    """
    beta, gamma, escapes = _regime(beta, gamma)
    lower, upper = bulk_edges(gamma)
    outlier = outlier_eigenvalue(beta, gamma)
    return unwrap(np.where(escapes, outlier, np.where(beta < 0, lower, upper)))
