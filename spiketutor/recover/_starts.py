"""Where the chains start: at PCA's answer, and at small sets of columns.

A chain crosses between such explanations only rarely, so each gets a share of the
chains that follows a rough estimate of its evidence against pure noise.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logsumexp, softmax

from spiketutor._checks.parameters import Array
from spiketutor.recover._mixture import count_dial
from spiketutor.theory._information import total_information

SHORTLIST = 1000  # the columns of largest variance, among which sets are sought
BEAM, LARGEST_SET = 600, 30  # of the sets of k columns, the best BEAM/k are grown
FEWEST_OF_A_KIND = 2
DENSE_ODDS = 2.5  # the log of the weight given to dense u, over that given to one entry
CAUTION = 1.5  # divides each log evidence, since it is rough
# From PCA's answer, chains expect heavy tails, Gaussian entries and equal ones in turn.
DENSE_DIALS = [(0, 0.5, -0.5), (0, 1, -1.2), (0, 1.3, 0.7)]
SPARSE_PURITY = 0.2
# A chain that expects a lone entry is slow to notice any smaller ones beside it.
FEWEST_ENTRIES = 4


class Starts(NamedTuple):
    """One row of loadings, and one column of dials, for each chain."""

    loadings: Array
    dials: Array
    from_pca: NDArray[np.bool_]


def choose_starts(table: Array, n: int, strength: float, chains: int) -> Starts:
    """`table` is as for `Chains`, and its first row points along PCA's answer."""
    p = table.shape[1]
    squares = np.einsum("ij,ij->j", table, table)
    shortlist = _keys(squares).argsort(kind="stable")[:SHORTLIST]
    columns = table[:, shortlist]
    sets = _grow_sets(columns.T @ columns / n, keep=chains)
    signs, variances = map(np.concatenate, zip(*sets, strict=True))
    sizes, betas = np.count_nonzero(signs, axis=1), np.maximum(variances - 1, 1e-3)

    # Size k has a weight of 1/k, spread over C(p, k) sets with 2ᵏ⁻¹ signings each.
    k = np.arange(1, sizes.max() + 1)
    choices = np.cumsum(np.log(2 * (p + 1 - k) / k)) + np.log(k / 2)
    sparse = _fit(betas, n) - choices[sizes - 1]
    dense = _fit(strength, n) - p * total_information(strength, p / n) + DENSE_ODDS
    wanted = round(chains * expit((logsumexp(sparse) - dense) / CAUTION))
    count = min(max(wanted, FEWEST_OF_A_KIND), chains - FEWEST_OF_A_KIND)
    best = _keys(sparse).argsort(kind="stable")
    shares = softmax(sparse[best] / CAUTION).cumsum()
    picks = best[np.searchsorted(shares, (np.arange(count) + 0.5) / count)]

    from_pca = np.arange(chains) < chains - count
    loadings, dials = np.zeros((chains, p)), np.zeros((chains, 3))
    loadings[from_pca] = np.sqrt(strength) * table[0] / np.linalg.norm(table[0])
    loadings[-count:, shortlist] = signs[picks] * np.sqrt(betas / sizes)[picks, None]
    dials[from_pca] = np.resize(DENSE_DIALS, (chains - count, 3))
    dials[-count:, 2] = SPARSE_PURITY
    dials[-count:, 1] = count_dial(np.maximum(sizes[picks], FEWEST_ENTRIES), p)
    return Starts(loadings, dials.T, from_pca)


def _fit(beta: Array | float, n: int) -> Array:
    """The log likelihood ratio of a direction along which the variance is 1 + β."""
    return n / 2 * (beta - np.log1p(beta))


def _keys(values: Array) -> NDArray[np.float32]:
    """Keys that sort the largest first, and tie values that differ only by rounding."""
    return (-values / (1 + np.abs(values).max())).astype(np.float32)


def _grow_sets(S: Array, *, keep: int) -> Iterator[tuple[Array, Array]]:
    """The best sets of each size, as rows of signs, and the variance along each.

    Each set in turn takes on the column that raises the variance of its sum the most.
    """
    signs, totals = np.eye(len(S))[:BEAM], S.diagonal()[:BEAM]
    covariances = S[:BEAM]  # of each set's sum with each column
    yield signs[:keep], totals[:keep]
    for size in range(2, min(LARGEST_SET, len(S) // 2) + 1):
        gains = np.where(signs, -np.inf, 2 * np.abs(covariances) + S.diagonal())
        totals = totals + gains.max(axis=1)
        # A set that was reached twice has the same total, and is kept once.
        best = np.unique(_keys(totals), return_index=True)[1][: BEAM // size]
        added = gains[best].argmax(axis=1)
        sign = np.copysign(1, covariances[best, added])
        signs, totals = signs[best], totals[best]
        signs[np.arange(len(best)), added] = sign
        covariances = covariances[best] + sign[:, np.newaxis] * S[added]
        yield signs[:keep].copy(), totals[:keep] / size
