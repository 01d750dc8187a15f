"""How two spikes of nearly equal strength share their sample components."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import i0e, i1e

from spiketutor._checks import parameters as checks
from spiketutor._checks.parameters import Values, unwrap
from spiketutor.theory._limits import bbp_threshold, limit_overlap


def pair_overlaps(
    beta: ArrayLike, gap: ArrayLike, n: int, p: int
) -> tuple[Values, Values]:
    r"""How the top two components divide between two spikes, β ± gap/2.

    Within their plane they are turned by an angle :math:`\varphi`, where
    :math:`2\varphi` is the angle of :math:`(d + g_1, g_2)` for standard normal
    :math:`g_1, g_2`, and

    .. math:: d = \frac{\text{gap}\,\sqrt{n(1 - \gamma/\beta^2)}}{2(1 + \beta)}.

    This is the leading order for large n, with both spikes clear of the threshold.

    Parameters
    ----------
    beta : float or array_like
        The mean of the two strengths.
    gap : float or array_like
        Their difference, at least 0. The weaker spike must be above the threshold.
    n, p : int
        The numbers of observations and of variables.

    Returns
    -------
    own, other : float or ndarray
        A component's mean overlap with the direction of the same rank, and with the
        other one, averaged over the two components.

    References
    ----------
    Bai and Yao, Ann. Inst. H. Poincaré Probab. Statist. 44, 447 (2008).

    Examples
    --------
    >>> own, other = st.theory.pair_overlaps(2, [0, 0.5], 1000, 500)
    >>> print(own.round(2), other.round(2))
    [0.35 0.66] [0.35 0.03]
    """
    n, p = checks.count("n", n), checks.count("p", p, least=2)
    beta, gap = checks.broadcast(
        beta=checks.signal(beta), gap=checks.at_least("gap", gap, 0)
    )
    gamma, weaker = p / n, beta - gap / 2
    checks.require(
        "beta − gap/2", weaker, weaker > bbp_threshold(gamma), "above the threshold"
    )
    in_plane = (limit_overlap(weaker, gamma) + limit_overlap(weaker + gap, gamma)) / 2
    d = gap / (2 * (1 + beta)) * np.sqrt(n * np.maximum(1 - gamma / beta**2, 0))
    mean_cosine = np.sqrt(np.pi / 8) * d * (i0e(d**2 / 4) + i1e(d**2 / 4))
    other = in_plane * np.maximum(1 - mean_cosine, 0) / 2
    return unwrap(in_plane - other), unwrap(other)
