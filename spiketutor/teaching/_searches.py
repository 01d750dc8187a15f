"""The experiment that sets searches for signs side by side."""

from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import ArrayLike

from spiketutor import recover, simulate
from spiketutor._checks import parameters as checks
from spiketutor._checks.parameters import Array, Seed


def compare_searches(
    searches: Mapping[str, Callable[[Array], ArrayLike]],
    beta: ArrayLike,
    n: int,
    p: int,
    *,
    repeats: int = 20,
    rng: Seed = None,
) -> tuple[dict[str, Array], dict[str, Array]]:
    """Run several searches for signs on the same draws of data with u = e₁.

    Parameters
    ----------
    searches : dict
        Names, and functions that take a stack of patterns and return its signs.
    beta : float or array_like
        Spike strength, at least 0. The patterns are built with the true value.
    n, p : int
        The numbers of observations and of variables.
    repeats, rng : optional
        As in `simulate.sweep`.

    Returns
    -------
    overlaps, ratios : dict of ndarray
        For each name, the overlap and the IPR of the candidate found in each draw.
        The axes are those of `beta`, and then one of length `repeats`.

    Examples
    --------
    >>> from spiketutor.teaching import compare_searches
    >>> searches = {"ascent": st.recover.sign_ascent}
    >>> overlaps, _ = compare_searches(searches, [0, 3], 100, 50, rng=0)
    >>> overlaps["ascent"].mean(axis=-1).round(1)
    array([0. , 0.9])
    """
    beta, u = checks.signal(beta), simulate.sparse_direction(p)
    repeats, rng = checks.count("repeats", repeats), checks.generator(rng)
    checks.fits_in_memory(f"repeats = {repeats:,}", 4 * beta.size * repeats * u.size**2)
    stack = np.array(
        [
            recover.patterns(simulate.sample_data(each, u, n, rng=rng), beta=each)
            for each in np.repeat(beta, repeats)
        ]
    )
    overlaps, ratios = {}, {}
    for name, search in searches.items():
        found = recover.candidate(stack, search(stack)).reshape(
            *beta.shape, repeats, -1
        )
        overlaps[name] = recover.overlap(found, u)
        ratios[name] = recover.inverse_participation_ratio(found)
    return overlaps, ratios
