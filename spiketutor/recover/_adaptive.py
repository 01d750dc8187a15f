"""An estimator that learns its prior from the data."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from spiketutor._checks import parameters as checks
from spiketutor._checks.parameters import Array, Seed
from spiketutor.recover._chains import Chains
from spiketutor.recover._copies import centred_originals
from spiketutor.recover._mixture import shape_of
from spiketutor.recover._pca import decompose, top_direction
from spiketutor.recover._starts import choose_starts
from spiketutor.theory._estimation import fit_nonzero
from spiketutor.theory._limits import bbp_threshold

CHAINS, RECORDS, WARM_UP = 12, 50, 6
# A guess whose expected overlap is below this leans toward PCA's answer.
VAGUE = 0.1


@dataclass(frozen=True, eq=False)
class Posterior:
    """The records of the chains behind `adaptive`.

    Attributes
    ----------
    estimate : ndarray, shape (p,)
        What `adaptive` returns.
    steps : ndarray, shape (records,)
        How many steps had been taken at each record.
    warm_up : int
        How many of the first records the estimate leaves out.
    from_pca : ndarray of bool, shape (chains,)
        Whether each chain started at PCA's answer, or else at a few columns.
    directions : ndarray, shape (chains, records, p)
        The mean of u given the chain's scores. It is shorter the less sure it is.
    beta, entries, share : ndarray, shape (chains, records)
        The prior in force: its strength, its expected number of large entries, and
        the share of the signal reserved for them.
    """

    estimate: Array
    steps: NDArray[np.int_]
    warm_up: int
    from_pca: NDArray[np.bool_]
    directions: Array
    beta: Array
    entries: Array
    share: Array

    def overlaps(self, direction: ArrayLike) -> Array:
        """The squared product of each record with a direction: chains × records."""
        unit = checks.one_direction(direction, len(self.estimate))
        return (self.directions @ unit) ** 2


def adaptive(data: ArrayLike, *, rng: Seed = None) -> Array:
    r"""Estimate the spike's direction, with a prior that is learned from the data.

    The model is :math:`X = zb^\top + \text{noise}`, where the entries of b come from
    a mixture of small and large ones. The strength, the number of large entries and
    their sizes are sampled along with b, and the result is the top eigenvector of
    :math:`\mathbb{E}[uu^\top \mid X]`, the guess of greatest expected overlap.
    Where even that guess is expected to be poor, it leans toward PCA's.

    With several spikes it returns the one with the most evidence, which can be a
    sparse one in place of a somewhat stronger dense one. Besides copies of the data,
    it stores about 1,200 vectors of length p, and never a p × p matrix for large p.

    Parameters
    ----------
    data : array_like, shape (n, p)
        One observation to a row, in any units. The columns are centred for you,
        constant ones get weight 0, and copies of a row count once. The noise must be
        equally strong in every column: as for PCA, a noisier column is a spike.
    rng : optional
        A seed, or anything else that `numpy.random.default_rng` takes.

    Returns
    -------
    ndarray, shape (p,)
        A unit vector whose largest entry is positive.

    See Also
    --------
    sample_posterior : The chains themselves, and longer runs.

    Examples
    --------
    >>> u = st.simulate.sparse_direction(200, entries=5)
    >>> data = st.sample_data(1, u, 400, rng=0)
    >>> print(round(st.recover.overlap(st.recover.pca(data), u), 1))
    0.1
    >>> print(round(st.recover.overlap(st.recover.adaptive(data, rng=0), u), 1))
    0.9
    """
    return sample_posterior(data, rng=rng).estimate


def sample_posterior(
    data: ArrayLike, *, spacing: int = 3, rng: Seed = None
) -> Posterior:
    """Run the twelve Markov chains behind `adaptive`, and keep 50 records of each.

    Parameters
    ----------
    data : array_like, shape (n, p)
        As for `adaptive`.
    spacing : int, optional
        The number of steps between records. The default is enough for the estimate.
        To quote the posterior itself, raise it until `r_hat` is near 1.
    rng : optional
        A seed, or anything else that `numpy.random.default_rng` takes.

    Returns
    -------
    Posterior

    Examples
    --------
    >>> u = st.simulate.sparse_direction(50, entries=5)
    >>> posterior = st.recover.sample_posterior(st.sample_data(2, u, 500, rng=0), rng=0)
    >>> print(posterior.beta.shape, np.median(posterior.share).round(2))
    (12, 50) 1.0
    """
    spacing, generator = checks.count("spacing", spacing), checks.generator(rng)
    table, _ = centred_originals(data)
    varies, n = np.ptp(table, axis=0) > 0, len(table) - 1
    checks.fits_in_memory(f"p = {len(varies):,}", 2 * CHAINS * RECORDS * len(varies))
    table = table[:, varies]
    eigenvalues, table = decompose(table)
    p, first = table.shape[1], np.zeros(len(varies))
    first[varies] = table[0]

    directions = np.zeros((CHAINS, RECORDS, len(varies)))
    dials = np.zeros((3, CHAINS, RECORDS))
    from_pca = np.ones(CHAINS, dtype=bool)
    if len(eigenvalues) == 1:  # the data lies on a line, so there is no noise to beat
        directions[:], strength = first, np.inf
    else:
        fit = fit_nonzero(eigenvalues, n, p)
        strength = max([bbp_threshold(p / n), *fit.betas])
        # These rows have the Gram matrix of the data, and there may be fewer of them.
        table *= np.sqrt(n * eigenvalues / fit.noise_variance)[:, np.newaxis]
        loadings, settings, from_pca = choose_starts(table, n, strength, CHAINS)
        chains = Chains(table, n, strength, loadings, settings, generator)
        for record in range(RECORDS):
            for _ in range(spacing):
                chains.step()
            dials[..., record] = chains.dials
            directions[:, record, varies] = chains.direction()

    kept = directions[:, WARM_UP:].reshape(-1, len(varies))
    return Posterior(
        _best_guess(kept, first),
        spacing * np.arange(1, RECORDS + 1),
        WARM_UP,
        from_pca,
        directions,
        *shape_of(dials, strength, p)[:3],
    )


def _best_guess(records: Array, first: Array) -> Array:
    """The top eigenvector of the mean of uuᵀ, whose eigenvalue is its expected overlap.

    When the posterior is vague, one lucky column can outweigh a faint dense signal.
    Adding the first principal component as a record guards against that, at a small
    cost for faint sparse signals.
    """
    total, guess = top_direction(records)
    if (weight := (len(records) * VAGUE - total) / 2) <= 0:
        return guess
    return top_direction(np.vstack([records, np.sqrt(weight) * first]))[1]
