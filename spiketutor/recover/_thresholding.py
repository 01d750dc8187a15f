"""Estimators for a sparse direction that discard the small entries of S."""

import numpy as np
from numpy.typing import ArrayLike

from spiketutor._checks import parameters as checks
from spiketutor._checks.parameters import Array
from spiketutor._checks.tables import centred
from spiketutor.recover._copies import centred_originals
from spiketutor.recover._eigen import top_eigenpairs
from spiketutor.recover._pca import decompose, fix_signs


def diagonal_thresholding(data: ArrayLike, keep: int) -> Array:
    r"""Run PCA on the columns of largest variance, and give the others weight 0.

    Column i has variance :math:`1 + \beta u_i^2`, so a large entry of u shows on the
    diagonal of the sample covariance.

    Parameters
    ----------
    data : array_like, shape (n, p)
        One observation to a row. The columns are centred for you.
    keep : int
        How many columns to keep. With all p of them this is PCA.

    Returns
    -------
    ndarray, shape (p,)
        A unit vector whose largest entry is positive.

    References
    ----------
    Johnstone and Lu, J. Am. Stat. Assoc. 104, 682 (2009).

    Examples
    --------
    >>> data = st.sample_data(1, [0, 0, 1, 0], 200, rng=0)
    >>> st.recover.diagonal_thresholding(data, 1)
    array([0., 0., 1., 0.])
    """
    table, _ = centred(data)
    p = table.shape[1]
    keep = checks.count("keep", keep, most=("p", p))
    squares = np.einsum("ij,ij->j", table, table)
    kept = np.sort(np.argsort(-squares, kind="stable")[:keep])
    estimate = np.zeros(p)
    estimate[kept] = decompose(table[:, kept], k=1).components[0]
    return estimate


def covariance_thresholding(data: ArrayLike, threshold: float) -> Array:
    r"""Shrink every entry of S − I toward 0, then take the top eigenvector.

    S is measured in units of the noise variance, taken to be the median variance of
    the columns that vary. An entry x of S − I becomes
    :math:`\operatorname{sign}(x) \max(|x| - \tau/\sqrt{n - 1},\ 0)`. If nothing
    survives that could add variance, the column of largest variance is returned.

    Parameters
    ----------
    data : array_like, shape (n, p)
        One observation to a row. The columns are centred for you. A p × p matrix is
        formed, and a request too large for memory is refused.
    threshold : float
        :math:`\tau`, in standard errors of an off-diagonal entry. 0 gives PCA, and
        useful values lie between 1 and 4.

    Returns
    -------
    ndarray, shape (p,)
        A unit vector whose largest entry is positive.

    References
    ----------
    Deshpande and Montanari, J. Mach. Learn. Res. 17, 1 (2016). This is the spectral
    step of their algorithm, without the second one that picks a support.

    Examples
    --------
    >>> u = st.simulate.sparse_direction(200, entries=5)
    >>> data = st.sample_data(1.2, u, 400, rng=0)
    >>> print(st.recover.overlap(st.recover.covariance_thresholding(data, 2), u) > 0.8)
    True
    """
    table, _ = centred_originals(data)
    n, p = table.shape
    tau = checks.single("threshold", checks.at_least("threshold", threshold, 0))
    checks.fits_in_memory(f"the covariance of p = {p:,} variables", 3 * p * p)

    excess = table.T @ table
    squares = excess.diagonal().copy()
    noise = np.median(squares[squares > 0])
    excess[np.diag_indices(p)] -= noise
    cut = noise * tau / np.sqrt(n - 1)
    excess -= np.clip(excess, -cut, cut)
    values, vectors = top_eigenpairs(excess, 1)
    if values[0] <= 1e-12 * squares.max():
        return diagonal_thresholding(table, 1)
    return fix_signs(vectors[:, 0])
