"""The limit of uᵀ(S − z)⁻¹u, which holds the outlier and every overlap."""

import numpy as np
from numpy.typing import ArrayLike

from spiketutor._checks import parameters as checks
from spiketutor._checks.parameters import Array, Values
from spiketutor.theory._limits import bulk_edges


def _unwrap_complex(values: ArrayLike) -> Values:
    """Return a plain complex for a single number, and an array otherwise."""
    array = np.asarray(values)
    return complex(array) if array.ndim == 0 else array


def stieltjes(z: ArrayLike, gamma: ArrayLike) -> Values:
    r"""The mean of 1/(λ − z) over the n eigenvalues of :math:`XX^\top/n`, for noise.

    In the limit it is the root of :math:`z = -1/m + \gamma/(1 + m)` that behaves as
    :math:`-1/z` far from the bulk:

    .. math:: m(z) = \frac{\gamma - 1 - z
              + \sqrt{z - \lambda_+}\sqrt{z - \lambda_-}}{2z}.

    Parameters
    ----------
    z : complex or array_like
        Nonzero. On the bulk, the result is the limit from above the real axis.
    gamma : float or array_like
        Variables per observation, p/n. Positive.

    Returns
    -------
    complex or ndarray

    References
    ----------
    Marchenko and Pastur, Math. USSR Sbornik 1, 457 (1967).

    Examples
    --------
    >>> round(st.theory.stieltjes(3.75, 0.5).real, 4)
    -0.3333
    """
    points, gamma = checks.complex_points(z), checks.aspect_ratio(gamma)
    checks.compatible(z=points.real, gamma=gamma)
    lower, upper = bulk_edges(gamma)
    middle, root = gamma - 1 - points, np.sqrt(points - upper) * np.sqrt(points - lower)
    # The quadratic's two roots multiply to 1/z. Use the one whose terms do not cancel.
    adds = np.abs(middle + root) >= np.abs(middle - root)
    half = (middle + np.where(adds, root, -root)) / 2
    return _unwrap_complex(np.where(adds, half / points, 1 / half))


def stieltjes_inverse(m: Array, gamma: float) -> Array:
    """The z at which `stieltjes`, or else the quadratic's other root, equals m."""
    return -1 / m + gamma / (1 + m)


def limit_resolvent(z: ArrayLike, beta: ArrayLike, gamma: ArrayLike) -> Values:
    r"""The limit of :math:`u^\top(S - z)^{-1}u`.

    .. math:: G(z) = \frac{-1}{z\,(1 + (1 + \beta)\,m(z))}

    Its pole is the outlier, the pole's weight is the overlap c, and its imaginary part
    on the bulk is :math:`\pi\rho W^2`.

    Parameters
    ----------
    z : complex or array_like
        Neither 0 nor the outlier. On the bulk, the result is the limit from above.
    beta : float or array_like
        Spike strength, above −1.
    gamma : float or array_like
        Variables per observation, p/n. Positive.

    Returns
    -------
    complex or ndarray

    See Also
    --------
    stieltjes : The function m.

    References
    ----------
    Ledoit and Péché, Probab. Theory Relat. Fields 151, 233 (2011).

    Examples
    --------
    >>> round(1e-6 * st.theory.limit_resolvent(3.75 + 1e-6j, 2, 0.5).imag, 4)
    0.7
    """
    points, beta = checks.complex_points(z), checks.spike(beta)
    checks.compatible(z=points.real, beta=beta, gamma=checks.aspect_ratio(gamma))
    factor = 1 + (1 + beta) * stieltjes(points, gamma)
    checks.require(
        "z", points.real, np.abs(factor) > 1e-14, "off the pole, the outlier"
    )
    return _unwrap_complex(-1 / (points * factor))
