"""What a projection captures, and loses, on new data."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from spiketutor._checks import parameters as checks
from spiketutor._checks.parameters import Array, Values, unwrap
from spiketutor._checks.tables import observations
from spiketutor.theory._limits import limit_missed, limit_overlap


@dataclass(frozen=True, repr=False, eq=False)
class Risk:
    """How a rank-k projection fares on a new observation.

    Attributes
    ----------
    k : int
        The projection's rank.
    overlap : float or ndarray
        The share q of the true direction that lies in the subspace. With several
        directions, the last axis has one share for each.
    captured : float or ndarray
        Population variance captured, k + βq.
    excess : float or ndarray
        Loss beyond the oracle's. With one spike it is β(1 − q).
    unavoidable : float or ndarray
        The signal that even the oracle loses: 0 unless spikes outnumber k.
    p : int or None
        The number of variables, or None for a limit, which serves any p.
    """

    k: int
    overlap: Values
    captured: Values
    excess: Values
    unavoidable: Values
    p: int | None

    def oracle_loss(self, p: int) -> Values:
        """The least loss of any rank-k projection in p dimensions."""
        p = checks.count("p", p)
        checks.count("k", self.k, most=("p", p))
        if self.p not in (None, p):
            raise ValueError(f"p must be {self.p}, the number of variables, got {p}")
        return p - self.k + self.unavoidable

    def loss(self, p: int) -> Values:
        """The expected squared reconstruction error in p dimensions."""
        return self.oracle_loss(p) + self.excess

    def __repr__(self) -> str:
        oracle_offset = self.unavoidable - self.k
        rows = {
            "overlap": _show(self.overlap),
            "captured": _show(self.captured),
            "loss": _show(oracle_offset + self.excess, after_p=True),
            "oracle loss": _show(oracle_offset, after_p=True),
            "excess": _show(self.excess),
        }
        lines = [f"  {name:<12} {text}" for name, text in rows.items()]
        return "\n".join([f"Risk of a rank-{self.k} projection", *lines])


def _show(values: Values, *, after_p: bool = False) -> str:
    def number(value: Values) -> str:
        digits = np.format_float_positional(abs(value), precision=4, trim="-")
        if not after_p:
            return digits
        return "p" if digits == "0" else f"p {'−' if value < 0 else '+'} {digits}"

    return np.array2string(
        np.asarray(values), separator=", ", threshold=8, formatter={"all": number}
    )


def risk_identity(
    k: int, beta: Array, overlap: Values, missed: Array, *, p: int | None = None
) -> Risk:
    """The risk, given 1 − q as `missed`. The last axis of `beta` runs over spikes."""
    shares = np.asarray(overlap).reshape(missed.shape)
    weakest = (np.sort(beta) if beta.shape[-1] > k else beta)[..., :-k]
    unavoidable = weakest.sum(axis=-1)
    left_outside = (beta * missed).sum(axis=-1)
    return Risk(
        k=k,
        overlap=unwrap(overlap),
        captured=unwrap(k + (beta * shares).sum(axis=-1)),
        excess=unwrap(np.maximum(left_outside - unavoidable, 0)),
        unavoidable=unwrap(unavoidable),
        p=p,
    )


def limit_risk(beta: ArrayLike, gamma: ArrayLike, *, k: int = 1) -> Risk:
    r"""The risk of keeping the first k sample components, as p and n grow.

    With :math:`c` from `limit_overlap`, they capture :math:`k + \beta c` and lose
    :math:`p - k + \beta(1 - c)`.

    Parameters
    ----------
    beta : float or array_like
        Spike strength, at least 0.
    gamma : float or array_like
        Variables per observation, p/n. Positive.
    k : int, optional
        The number of components, which stays fixed as p grows.

    Returns
    -------
    Risk

    Examples
    --------
    >>> risk = st.limit_risk(2, 0.5, k=2)
    >>> risk
    Risk of a rank-2 projection
      overlap      0.7
      captured     3.4
      loss         p − 1.4
      oracle loss  p − 2
      excess       0.6
    >>> risk.loss(1000)
    998.6
    """
    beta = checks.signal(beta)
    return risk_identity(
        checks.count("k", k),
        beta[..., np.newaxis],
        limit_overlap(beta, gamma),
        np.asarray(limit_missed(beta, gamma))[..., np.newaxis],
    )


def projection_risk(
    components: ArrayLike, direction: ArrayLike, beta: ArrayLike
) -> Risk:
    r"""The exact risk of projecting onto given components.

    With :math:`q = u^\top P u`, the projection :math:`P` captures
    :math:`k + \beta q` and loses :math:`p - k + \beta(1 - q)`. With several spikes,
    the terms in :math:`\beta` add up.

    Parameters
    ----------
    components : array_like, shape (k, p) or (p,)
        Orthonormal rows, as in scikit-learn's ``components_``.
    direction : array_like, shape (p,) or (spikes, p)
        The true direction, or several orthogonal ones. Length does not matter.
    beta : float or array_like
        Spike strength, at least 0. With several directions, one for each.

    Returns
    -------
    Risk

    Examples
    --------
    A line at 45° to the truth keeps half of the signal.

    >>> st.projection_risk([1, 0, 0], direction=[1, 1, 0], beta=2)
    Risk of a rank-1 projection
      overlap      0.5
      captured     2
      loss         p
      oracle loss  p − 1
      excess       1
    """
    direction = checks.directions(direction)
    rows = checks.orthonormal_rows(
        components, length=("direction", direction.shape[-1])
    )
    beta = checks.one_per_direction(checks.signal(beta), direction)
    overlap = np.minimum(np.sum((direction @ rows.T) ** 2, axis=-1), 1)
    missed = np.broadcast_to(1 - overlap, beta.shape)
    shape = beta.shape if direction.ndim == 2 else beta.shape[:-1]
    return risk_identity(
        len(rows), beta, np.full(shape, overlap), missed, p=rows.shape[1]
    )


def reconstruction_errors(components: ArrayLike, data: ArrayLike) -> Array:
    r"""The squared error :math:`\|x - Px\|^2` of each observation.

    Parameters
    ----------
    components : array_like, shape (k, p) or (p,)
        Orthonormal rows that span the range of :math:`P`.
    data : array_like, shape (n, p)
        Observations, taken as they are: they are not centred.

    Returns
    -------
    ndarray, shape (n,)

    Examples
    --------
    >>> st.theory.reconstruction_errors([1, 0], [[5, 1], [-2, 3]])
    array([1., 9.])
    """
    table = observations(data, least=1)
    rows = checks.orthonormal_rows(components, length=("data", table.shape[1]))
    residuals = table - table @ rows.T @ rows
    unit = checks.unit_of(residuals)
    residuals /= unit
    return checks.in_squared_units("data", np.vecdot(residuals, residuals), unit)
