"""The Tracy–Widom law: how the largest noise eigenvalue scatters about the edge.

Everything comes from one smooth, falling function of s, h = log(−log F), which holds
the digits of both tails. It is found on first use, and kept as a cubic spline.
"""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial
from numpy.polynomial.polynomial import polyder
from numpy.typing import ArrayLike
from scipy.special import airy

from spiketutor._checks import parameters as checks
from spiketutor._checks.parameters import Array, Values, unwrap
from spiketutor.theory._distribution import Distribution

FIRST, LAST = -28, 110  # beyond these, the tails are below the smallest float
LEFT, RIGHT = -8, 12  # beyond these, their series are more exact than the determinant
KNOTS_PER_UNIT = 64
ZETA_SLOPE = -0.16542114370045094  # the derivative of Riemann's ζ at −1


def _by_determinant(s: Array) -> Array:
    """h from F = det(I − K), where K(x, y) = Ai((x + y)/2)/2 on (s, ∞)."""
    nodes, weights = np.polynomial.legendre.leggauss(44)
    # Stop where K(x, s) has fallen by exp(−16): an error in F is the square of that.
    half = ((np.maximum(s, 0) ** 1.5 + 24) ** (2 / 3) - s)[:, np.newaxis]
    x, roots = s[:, np.newaxis] + half * (1 + nodes), np.sqrt(half * weights)
    i, j = np.tril_indices(len(nodes))
    kernel = np.zeros((len(s), len(nodes), len(nodes)))
    kernel[:, i, j] = roots[:, i] * airy((x[:, i] + x[:, j]) / 2)[0] / 2 * roots[:, j]
    return np.log(-np.log1p(-np.linalg.eigvalsh(kernel)).sum(axis=-1))


def _left_series(s: Array) -> Array:
    """h far to the left (Baik, Buckingham and DiFranco, 2008).

    With x = −s and q the Hastings–McLeod solution of Painlevé II, −2 log F is q
    integrated once plus q² integrated twice, and q is √(x/2) times a series in 1/x³.
    """
    x = -s
    q = Polynomial([1, -1 / 8, -73 / 128, -10657 / 1024, -13912277 / 32768])
    total = np.log(x) / 8 + 11 / 24 * np.log(2) - ZETA_SLOPE
    for k, (single, squared) in enumerate(zip(q, q**2, strict=False)):
        power = 1.5 - 3 * k
        total += single / np.sqrt(2) * x**power / power
        if k != 1:  # that term is the logarithm above
            total += squared / 2 * x ** (3 - 3 * k) / ((3 - 3 * k) * (2 - 3 * k))
    return np.log(total / 2)


def _right_series(s: Array) -> Array:
    """h far to the right, where −log F is the trace of K: half the integral of Ai."""
    zeta = 2 / 3 * s**1.5
    of_airy, of_integral = 1.0, [1.0]
    for k in range(1, 25):
        of_airy *= (6 * k - 5) * (6 * k - 1) / (72 * k)
        of_integral.append(of_airy + (k - 0.5) * of_integral[-1])
    series = Polynomial(of_integral)(-1 / zeta)
    return np.log(series / (4 * np.sqrt(np.pi) * s**0.75)) - zeta


class Spline(NamedTuple):
    """After each knot, h and h′ as polynomials in the share of the way to the next."""

    knots: Array
    heights: Array
    slopes: Array


@cache
def _spline() -> Spline:
    s = (
        np.arange(FIRST * KNOTS_PER_UNIT - 2, LAST * KNOTS_PER_UNIT + 4)
        / KNOTS_PER_UNIT
    )
    middle = Chebyshev.interpolate(_by_determinant, 64, domain=(LEFT, RIGHT))
    h = np.piecewise(s, [s < LEFT, s > RIGHT], [_left_series, _right_series, middle])
    slopes = (8 * (h[3:-1] - h[1:-3]) - (h[4:] - h[:-4])) / 12
    rise, start, end = np.diff(h[2:-2]), slopes[:-1], slopes[1:]
    cubics = [h[2:-3], start, 3 * rise - 2 * start - end, start + end - 2 * rise]
    quadratics = polyder(cubics, scl=KNOTS_PER_UNIT).astype(float)
    return Spline(s[2:-3], np.array(cubics), quadratics)


def _evaluate(s: Array, *splines: Array) -> Iterator[Array]:
    """Each spline at s. Even spacing saves a search for the right knot."""
    place = (s.clip(FIRST, LAST) - FIRST) * KNOTS_PER_UNIT
    piece = np.fmax(place, 0).astype(np.intp)  # a NaN stays in `place` alone
    place -= piece
    for pieces in splines:
        total = pieces[-1].take(piece)
        for coefficients in pieces[-2::-1]:
            total *= place
            total += coefficients.take(piece)
        yield total


class TracyWidom(Distribution):
    r"""The limiting law of the largest eigenvalue of real white noise.

    .. math:: F(s) = \det(I - K), \qquad
              K(x, y) = \tfrac12 \mathrm{Ai}\bigl(\tfrac{x + y}{2}\bigr)
              \text{ on } (s, \infty).

    It has ``pdf``, ``cdf``, ``sf``, ``ppf``, ``isf``, ``support``, ``mean``, ``var``,
    ``std``, ``median``, ``interval`` and ``rvs``, as in `scipy.stats`. The density and
    both tails are right to a relative 1e-7 from s = −6 to 20, and follow their
    asymptotic series beyond.

    See Also
    --------
    spiketutor.theory.edge_scaling : Turns an eigenvalue into s.

    References
    ----------
    Tracy and Widom, Commun. Math. Phys. 177, 727 (1996). The determinant is that of
    Ferrari and Spohn, J. Phys. A 38, L557 (2005), evaluated as in Bornemann,
    Math. Comp. 79, 871 (2010).

    Examples
    --------
    >>> round(st.tracy_widom.cdf(0), 6)
    0.831908
    >>> round(st.tracy_widom.isf(0.05), 4)
    0.9793
    """

    def __repr__(self) -> str:
        return "tracy_widom"

    def support(self) -> tuple[float, float]:
        """The whole line."""
        return -np.inf, np.inf

    def mean(self) -> float:
        """The mean, about −1.21."""
        s = _spline().knots
        return float(s @ self._density(s) / KNOTS_PER_UNIT)

    def var(self) -> float:
        """The variance, about 1.61."""
        s = _spline().knots
        return float((s - self.mean()) ** 2 @ self._density(s) / KNOTS_PER_UNIT)

    def _density(self, x: Array) -> Array:
        h, slope = _evaluate(x, _spline().heights, _spline().slopes)
        return -slope * np.exp(h - np.exp(h))

    def _tail(self, x: Array, *, upper: bool) -> Array:
        log_cdf = -np.exp(*_evaluate(x, _spline().heights))
        return -np.expm1(log_cdf) if upper else np.exp(log_cdf)

    def _quantile(self, below: Array, above: Array) -> Array:
        log_cdf = np.where(
            below < 0.5, np.log(below), np.log1p(-np.minimum(above, 0.5))
        )
        target = np.log(-log_cdf)
        knots, heights, slopes = _spline()
        s = np.interp(-target, -heights[0], knots)
        h, slope = _evaluate(s, heights, slopes)
        return s - (h - target) / slope  # one Newton step takes 1e-5 to 1e-11


tracy_widom = TracyWidom()


def edge_scaling(n: ArrayLike, p: ArrayLike) -> tuple[Values, Values]:
    r"""Where the largest eigenvalue of unit white noise lies, and its unit of scatter.

    For :math:`S = X^\top X/n`, (eigenvalue − centre)/scale tends to `tracy_widom`.
    With :math:`a = n - \tfrac12` and :math:`b = p - \tfrac12`,

    .. math:: \text{centre} = \frac{(\sqrt a + \sqrt b)^2}{n}, \qquad \text{scale} =
              \frac{\sqrt a + \sqrt b}{n}
              \Bigl(\frac1{\sqrt a} + \frac1{\sqrt b}\Bigr)^{1/3}.

    Parameters
    ----------
    n, p : int or array_like
        The numbers of observations and of variables. If the columns were centred,
        pass n − 1, and divide the covariance by n − 1.

    Returns
    -------
    centre, scale : float or ndarray

    References
    ----------
    Johnstone, Ann. Stat. 29, 295 (2001), with the halves of Ma, Bernoulli 18, 322
    (2012).

    Examples
    --------
    >>> centre, scale = st.theory.edge_scaling(400, 200)
    >>> print(f"{centre + scale * st.tracy_widom.isf(0.05):.3f}")
    2.950
    """
    n, p = checks.sizes(n, p)
    a, b = np.sqrt(n - 0.5), np.sqrt(p - 0.5)
    return unwrap((a + b) ** 2 / n), unwrap((a + b) * np.cbrt(1 / a + 1 / b) / n)
