"""Monasson and Villamaina's estimator, and the baseline that they set beside it."""

import numpy as np
from numpy.typing import ArrayLike

from spiketutor._checks import parameters as checks
from spiketutor._checks.parameters import Array, Seed
from spiketutor.recover._annealing import anneal, inverse_temperatures
from spiketutor.recover._ascent import PROGRESS, sign_ascent
from spiketutor.recover._copies import centred_originals
from spiketutor.recover._landscape import ground_state, require_small
from spiketutor.recover._patterns import Expansion, expand, fourth_powers
from spiketutor.recover._pca import decompose, fix_signs
from spiketutor.theory._limits import limit_overlap

MOST_NULL_STEPS = 100


def ipr(
    data: ArrayLike,
    *,
    beta: float | None = None,
    search: str = "ascent",
    schedule: str | ArrayLike = "scaled",
    rng: Seed = None,
) -> Array:
    r"""Estimate a direction with a few large entries from all the sample eigenvectors.

    .. math:: \hat u = \sum_j \sigma_j a_j \hat v_j,
              \quad\text{with the signs } \sigma_j = \pm1
              \text{ that maximise } \sum_i \hat u_i^4.

    It can find such a direction below the threshold, where PCA finds nothing. It
    returns a concentrated vector whether or not there is one to find, and is worse
    than `pca` when the truth is spread out.

    Parameters
    ----------
    data : array_like, shape (n, p)
        One observation to a row. The columns are centred for you, and their common
        unit does not matter. The noise must be equally large in all of them: a
        noisier column is taken for signal, and standardising hides a large entry.
        Copies of a row count once.
    beta : float, optional
        Spike strength in units of the noise variance, at least 0. By default it is
        estimated from the largest outlier. With no outlier the spectrum says only
        that it is at most about the threshold √γ. Two values are then tried, √γ and
        √γ plus the `threshold_window`, and the result with the larger IPR is kept.
        In a small table a spike just above the threshold can go unseen, so give
        `beta` if you know it.
    search : {"ascent", "anneal", "exhaustive"}, optional
        How the signs are found: by `sign_ascent`, by `anneal` (the paper's way, and
        much slower), or by `ground_state` (trying them all, for p up to 24).
    schedule : {"scaled", "paper"} or array_like, optional
        The inverse temperatures for annealing.
    rng : optional
        A seed, or anything else that `numpy.random.default_rng` takes. Only
        annealing is random.

    Returns
    -------
    ndarray, shape (p,)
        A unit vector whose largest entry is positive.

    Notes
    -----
    When p ≥ n, part of u lies in the null space of the data, which has no preferred
    basis and so no signs. The signs of the other eigenvectors are found first. Then
    the null space adds the vector of its proper length that raises the IPR most.

    References
    ----------
    Monasson and Villamaina, EPL 112, 50001 (2015).

    Examples
    --------
    >>> u = st.simulate.sparse_direction(600)
    >>> data = st.sample_data(0.6, u, 1200, rng=0)
    >>> print(f"{st.recover.pca(data)[0] ** 2:.1f} {st.recover.ipr(data)[0] ** 2:.1f}")
    0.0 0.6
    """
    table = centred_originals(data)[0]
    search = checks.choice("search", search, ("ascent", "anneal", "exhaustive"))
    coldness = inverse_temperatures(schedule, table.shape[1])
    if search != "anneal" and not (isinstance(schedule, str) and schedule == "scaled"):
        raise ValueError(f"schedule needs search='anneal', got search={search!r}")
    if search == "exhaustive":
        require_small(table.shape[1])
    generator = checks.generator(rng)

    completed = []
    for expansion in expand(table, beta):
        # Without the null space a candidate is short, and a schedule is for length 1.
        length = np.linalg.norm(expansion.amplitudes)
        A = expansion.components.T * (expansion.amplitudes / length)
        if search == "anneal":
            found = [anneal(A, schedule=coldness, rng=generator)]
        elif search == "ascent":
            found = [sign_ascent(A)]
        else:  # the null space can lift a runner-up above the ground state
            found = [ground_state(A), sign_ascent(A)]
        completed += [
            _add_null_space(length * (A @ signs), expansion) for signs in found
        ]
    estimate = max(completed, key=lambda xi: float(fourth_powers(xi)))
    return fix_signs(estimate / np.linalg.norm(estimate))


def _add_null_space(fixed: Array, expansion: Expansion) -> Array:
    """Climb the IPR over a sphere in the null space, using only the projection on it.

    Choosing this part together with the signs would be worse: it can enlarge any
    entry, and enlarges the true one least.
    """
    rows, radius, estimate = expansion.components, expansion.null_amplitude, fixed
    for _ in range(MOST_NULL_STEPS if radius else 0):
        gradient = estimate * estimate * estimate
        free = gradient - (rows @ gradient) @ rows
        length = np.linalg.norm(free)
        if length <= 1e-8 * np.linalg.norm(gradient):  # nothing there but rounding
            break
        last, estimate = estimate, fixed + radius / length * free
        if fourth_powers(estimate) <= fourth_powers(last) * (1 + PROGRESS):
            break
    return estimate


def random_search(
    data: ArrayLike, beta: float, *, tries: int = 1, rng: Seed = None
) -> Array:
    r"""The paper's baseline: the first component, completed at random.

    .. math:: \hat u = \sqrt c\,\hat v_1 + \sqrt{1 - c}\,\xi_\perp,

    where c is the limiting overlap, and :math:`\xi_\perp` is a random unit vector
    orthogonal to :math:`\hat v_1`.

    Parameters
    ----------
    data : array_like, shape (n, p)
        One observation to a row. The columns are centred for you.
    beta : float
        Spike strength, at least 0.
    tries : int, optional
        Draw this many, and keep the one with the largest IPR.
    rng : optional
        A seed, or anything else that `numpy.random.default_rng` takes.

    Returns
    -------
    ndarray, shape (p,)
        A unit vector whose largest entry is positive.

    References
    ----------
    Monasson and Villamaina, EPL 112, 50001 (2015).

    Examples
    --------
    >>> data = st.sample_data(2, st.simulate.sparse_direction(50), 101, rng=0)
    >>> guess = st.recover.random_search(data, 2, rng=0)
    >>> print(f"{st.recover.overlap(guess, st.recover.pca(data)):.2f}")
    0.70
    """
    table = centred_originals(data)[0]
    n, p = table.shape
    c = limit_overlap(checks.single("beta", checks.signal(beta)), p / (n - 1))
    tries, generator = checks.count("tries", tries), checks.generator(rng)
    checks.fits_in_memory(f"tries × p = {tries:,} × {p:,}", 4 * tries * p)
    first = decompose(table, k=1).components[0]
    if p == 1:
        return first
    noise = generator.standard_normal((tries, p))
    noise -= np.outer(noise @ first, first)
    noise /= np.linalg.norm(noise, axis=1, keepdims=True)
    candidates = np.sqrt(c) * first + np.sqrt(1 - c) * noise
    return fix_signs(candidates[np.argmax(fourth_powers(candidates))])
