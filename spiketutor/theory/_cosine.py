"""How well one direction aligns with another."""

import numpy as np
from numpy.typing import ArrayLike

from spiketutor._checks import parameters as checks
from spiketutor._checks.parameters import Values, unwrap


def overlap(a: ArrayLike, b: ArrayLike) -> Values:
    r"""The squared cosine of the angle between two directions.

    .. math:: q = \frac{(a \cdot b)^2}{\|a\|^2 \, \|b\|^2}

    Parameters
    ----------
    a, b : array_like, shape (..., p)
        Vectors of any length and sign, one to a row. The other axes broadcast, so
        many rows can meet one vector, or be paired with as many others.

    Returns
    -------
    float or ndarray
        From 0 (at right angles) to 1 (parallel). A vector of zeros scores 0.

    Examples
    --------
    >>> st.recover.overlap([[-2, 0], [1, 1], [0, 3]], [1, 0])
    array([1. , 0.5, 0. ])
    """
    a, b = checks.paired_rows(a=a, b=b)
    lengths = np.vecdot(a, a) * np.vecdot(b, b)
    return unwrap(np.minimum(np.vecdot(a, b) ** 2 / np.maximum(lengths, 1), 1))
