"""The model behind the replica formula, simulated with no replicas."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from spiketutor._checks import parameters as checks
from spiketutor._checks.parameters import Array, Seed
from spiketutor.simulate._runs import Workers, run_jobs
from spiketutor.theory._information import checked_part
from spiketutor.theory._quadrature import bulk_overlap


def sample_replica_information(
    beta: ArrayLike,
    gamma: ArrayLike,
    fraction: ArrayLike,
    p: int,
    *,
    repeats: int = 1,
    rng: Seed = None,
    workers: Workers = 1,
) -> Array:
    r"""Draw the log-determinant whose limit is `replica_information`.

    .. math:: -\frac1{2p} \log\det\Big[(1 - \Omega) I
              + \frac1p \sum_{j \le fp} W_j^2\, g_j g_j^\top\Big]

    The :math:`g_j` are independent standard normal vectors, and :math:`W_j^2` is the
    mean of :math:`W^2` over the j-th of p equally likely slices of the spectrum.

    Parameters
    ----------
    beta, gamma, fraction : float or array_like
        As in `replica_information`. They broadcast, and their values share the
        vectors, draw by draw. fp is rounded to a whole number.
    p : int
        The number of variables.
    repeats, rng, workers : optional
        As in `sample_spectra`.

    Returns
    -------
    ndarray
        Nats per variable: the broadcast axes, and then one of length `repeats`.

    References
    ----------
    Monasson and Villamaina, EPL 112, 50001 (2015), Appendix.

    Examples
    --------
    >>> draws = st.simulate.sample_replica_information(0.5, 0.5, 0.5, 400, rng=0)
    >>> print(f"{draws.mean():.2f} {st.replica_information(0.5, 0.5, 0.5):.2f}")
    0.25 0.25
    """
    beta, gamma, fraction = checked_part(beta, gamma, fraction)
    p, repeats = checks.count("p", p), checks.count("repeats", repeats)
    checks.fits_in_memory(f"p = {p:,}", (4 * p + beta.size) * p)
    checks.fits_in_memory(f"repeats = {repeats:,}", (50 + 2 * beta.size) * repeats)
    shares = [
        np.diff(bulk_overlap(b, g, fraction=np.arange(round(f * p) + 1) / p))
        for b, g, f in zip(beta.flat, gamma.flat, fraction.flat, strict=True)
    ]
    task = partial(_log_determinants, shares)
    draws = run_jobs(task, [p] * repeats, rng=rng, workers=workers)
    return np.transpose(draws).reshape(*beta.shape, repeats)


def _log_determinants(shares: list[Array], p: int, rng: np.random.Generator) -> Array:
    """One draw for each list of W²ⱼ/p."""
    vectors = rng.standard_normal((max(map(len, shares), default=0), p))
    information = np.empty(len(shares))
    for place, share in enumerate(shares):
        scaled = np.sqrt(np.maximum(share, 0))[:, np.newaxis] * vectors[: len(share)]
        covariance = scaled.T @ scaled + max(1 - share.sum(), 0) * np.eye(p)
        information[place] = -np.linalg.slogdet(covariance).logabsdet / (2 * p)
    return information
