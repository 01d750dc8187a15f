"""A covariance matrix with its eigenvalues cleaned."""

import numpy as np
from numpy.typing import ArrayLike

from spiketutor._checks import parameters as checks
from spiketutor._checks.parameters import Array
from spiketutor.recover._copies import centred_originals
from spiketutor.recover._pca import eigenvalues_first
from spiketutor.theory._estimation import fit_nonzero
from spiketutor.theory._shrinkage import LOSSES, shrink_eigenvalue

# Below 1, as the least eigenvalues of a square table can be lost in rounding.
LEAST_SHARE_OF_RANK = 0.95


def spiked_covariance(data: ArrayLike, *, loss: str = "frobenius") -> Array:
    r"""Estimate a covariance that is a few spikes in white noise.

    .. math:: \hat\Sigma = \hat\sigma^2 \Big(I
              + \sum_{j \le \text{rank}} (\eta_j - 1)\, \hat v_j \hat v_j^\top\Big),

    with the rank and noise level from `estimate_spikes`, and each :math:`\eta_j` from
    `shrink_eigenvalue`. Every variable must have the same noise variance, except
    that a constant one is left with none.

    Parameters
    ----------
    data : array_like, shape (n, p)
        One observation to a row. The columns are centred for you, and copies of a
        row count once.
    loss : {"frobenius", "operator", "stein"}, optional
        The loss to minimise, as defined in `covariance_loss`.

    Returns
    -------
    ndarray, shape (p, p)

    References
    ----------
    Donoho, Gavish and Johnstone, Ann. Stat. 46, 1742 (2018).

    Examples
    --------
    >>> data = st.sample_data(2, np.ones(100), 200, rng=0)
    >>> variances = np.linalg.eigvalsh(st.recover.spiked_covariance(data))
    >>> print(np.sum(variances > 1.1), np.sum(variances < 0.9))
    1 0
    """
    loss = checks.choice("loss", loss, LOSSES)
    table, unit = centred_originals(data)
    checks.fits_in_memory(f"p × p with p = {table.shape[1]:,}", 3 * table.shape[1] ** 2)
    varies = table.any(axis=0)
    n, p = len(table) - 1, int(varies.sum())
    eigenvalues, top_components = eigenvalues_first(table)
    if len(eigenvalues) < LEAST_SHARE_OF_RANK * min(n, p):
        raise ValueError(
            f"data must have noise in every direction, but its rank is "
            f"{len(eigenvalues)} of a possible {min(n, p)}: either rows or columns "
            "are combinations of others, and should be dropped, or the noise is so "
            "small beside the signal that it was lost in rounding"
        )
    fit = fit_nonzero(eigenvalues, n, p)
    outliers = eigenvalues[: fit.rank] / fit.noise_variance
    extra = shrink_eigenvalue(outliers, p / n, loss=loss) - 1
    components = top_components(fit.rank) if fit.rank else table[:0]
    factors = np.sqrt(np.maximum(extra, 0))[:, np.newaxis] * components
    covariance = factors.T @ factors
    covariance[np.diag_indices_from(covariance)] += varies
    covariance *= fit.noise_variance
    return checks.in_squared_units("data", covariance, unit)
