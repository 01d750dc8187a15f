"""What one data set says about a direction that was drawn uniformly from the sphere."""

import numpy as np
from numpy.typing import ArrayLike

from spiketutor._checks import parameters as checks
from spiketutor._checks.parameters import Array, Seed, Values, unwrap
from spiketutor._checks.tables import observations
from spiketutor.simulate._runs import Workers
from spiketutor.simulate._spectra import sample_spectra


def sample_information(
    beta: ArrayLike,
    n: int,
    p: int,
    *,
    repeats: int = 1,
    rng: Seed = None,
    workers: Workers = 1,
) -> Array:
    r"""Draw the information that a data set holds on u, in nats per variable.

    Each draw is the logarithm of posterior over prior at the true direction,

    .. math:: \frac1p \left[\psi\, u^\top S u
              - \log \mathbb{E}_v\, e^{\psi\, v^\top S v}\right],
              \qquad \psi = \frac{n\beta}{2(1 + \beta)},

    with :math:`v` uniform on the sphere. Its mean is the mutual information at this
    n and p, which tends to `total_information`. The average over the sphere is a
    saddle-point approximation, which moves a draw by about 0.2/p at most.

    Parameters
    ----------
    beta : float or array_like
        Spike strength, at least 0. Its values share their noise, draw by draw.
    n, p : int
        The numbers of observations and of variables.
    repeats, rng, workers : optional
        As in `sample_spectra`.

    Returns
    -------
    ndarray
        The axes of `beta`, and then one of length `repeats`.

    References
    ----------
    Kume and Wood, Biometrika 92, 465 (2005).

    Examples
    --------
    >>> draws = st.simulate.sample_information(2, 200, 100, repeats=50, rng=0)
    >>> print(f"{draws.mean():.1f} {st.total_information(2, 0.5):.1f}")
    0.6 0.6
    """
    beta = checks.signal(beta)
    drawn = sample_spectra(beta, n, p, repeats=repeats, rng=rng, workers=workers)
    psi = drawn.n * beta / (2 * (1 + beta))
    scores = psi[..., np.newaxis, np.newaxis] * drawn.eigenvalues
    at_truth = (scores * drawn.overlaps).sum(axis=-1)
    return (at_truth - _log_sphere_average(scores, drawn.p)) / drawn.p


def _log_sphere_average(scores: Array, p: int) -> Array:
    """log E exp(Σ aⱼvⱼ²) over unit vectors v. The aⱼ are `scores`, and then zeros.

    It is Γ(p/2) times the inverse Laplace transform of Π(z − aⱼ)^(−½) at 1, taken at
    the saddle point, where Σ 1/(z − aⱼ) = 2.
    """
    top = scores.max(axis=-1, keepdims=True)
    gaps = np.concatenate([top - scores, top], axis=-1)
    halves = np.append(np.ones(scores.shape[-1]), p - scores.shape[-1]) / 2
    height = np.full(top.shape, 0.5)  # z − top, which Newton's method climbs to
    while True:
        first, second = ((gaps + height) ** -power @ halves for power in (1, 2))
        if np.all(first < 1 + 1e-9):
            break
        height += (first * (first - 1) / second)[..., np.newaxis]
    exponent = (top + height)[..., 0] - np.log(gaps + height) @ halves
    # Stirling's formula in place of Γ(p/2) makes the result exact for equal scores.
    return exponent + (p / 2) * (np.log(p / 2) - 1) - np.log(second * p / 2) / 2


def variance_explained(data: ArrayLike, direction: ArrayLike) -> Values:
    r"""The variance :math:`v^\top S v` that a direction explains in the data.

    Parameters
    ----------
    data : array_like, shape (n, p)
        One observation to a row. As in the model, the mean is taken to be 0.
    direction : array_like, shape (..., p)
        One direction :math:`v`, or one to a row. Length does not matter.

    Returns
    -------
    float or ndarray
        One variance for each direction.

    Examples
    --------
    >>> st.simulate.variance_explained([[2, 1], [-2, 1]], [[1, 0], [0, 5]])
    array([4., 1.])
    """
    table, direction = observations(data, least=1), checks.reals("direction", direction)
    n, p = table.shape
    if direction.shape[-1:] != (p,):
        raise ValueError(
            f"direction must have {p} entries to match data, "
            f"got shape {direction.shape}"
        )
    rows = direction.reshape(-1, p)
    checks.fits_in_memory(f"directions × n = {len(rows):,} × {n:,}", len(rows) * n)
    # One at a time, since these directions need not be orthogonal.
    scores = np.reshape([checks.directions(row) for row in rows], rows.shape) @ table.T
    unit = checks.unit_of(scores)
    scores /= unit
    variances = np.vecdot(scores, scores).reshape(direction.shape[:-1]) / n
    return unwrap(checks.in_squared_units("data", variances, unit))


def sample_twins(
    data: ArrayLike, direction: ArrayLike, *, repeats: int = 1, rng: Seed = None
) -> Array:
    r"""Draw unit vectors that fit the data exactly as well as `direction` does.

    A twin is :math:`\sum_j \pm (u^\top \hat v_j)\, \hat v_j` with random signs. Any
    part of :math:`u` in the null space of :math:`S` is turned at random within it.

    Parameters
    ----------
    data : array_like, shape (n, p)
        One observation to a row. As in the model, the mean is taken to be 0.
    direction : array_like, shape (p,)
        The direction :math:`u`. Length does not matter.
    repeats : int, optional
        The number of twins.
    rng : optional
        A seed, or anything else that `numpy.random.default_rng` takes.

    Returns
    -------
    ndarray, shape (repeats, p)

    Examples
    --------
    >>> data = st.sample_data(1, [1, 0, 0], 10, rng=0)
    >>> (twin,) = st.simulate.sample_twins(data, [1, 0, 0], rng=0)
    >>> np.allclose(np.linalg.norm(data @ twin), np.linalg.norm(data[:, 0]))
    True
    """
    table = observations(data, least=1)
    p, repeats = table.shape[1], checks.count("repeats", repeats)
    direction = checks.one_direction(direction, p)
    checks.fits_in_memory(f"repeats × p = {repeats:,} × {p:,}", 4 * repeats * p)
    generator = checks.generator(rng)
    axes = np.linalg.svd(table, full_matrices=False).Vh
    along = axes @ direction
    twins = (along * generator.choice([-1, 1], (repeats, len(axes)))) @ axes
    if len(axes) < p:
        turned = generator.standard_normal((repeats, p))
        turned -= turned @ axes.T @ axes
        turned /= np.linalg.norm(turned, axis=1, keepdims=True)
        twins += np.linalg.norm(direction - along @ axes) * turned
    return twins
