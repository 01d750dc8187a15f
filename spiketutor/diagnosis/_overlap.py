"""How well each component aligns with the truth, from the spectrum around it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from spiketutor._checks.parameters import Array
from spiketutor.diagnosis._rare_rows import doubt_about_gap
from spiketutor.diagnosis._spectrum import Spectrum, blocks

Places = NDArray[np.intp]

# For equal population eigenvalues, a squared gap over its variance is χ² with 2 degrees
# of freedom, and passes these values with a chance of 5%, 1% and 0.1%.
LIKELY_GAP, CLEAR_GAP, SURE_GAP = 6, 9.2, 13.8
ROWS_TO_SEE_WHITE, EIGENVALUES_TO_SEE_WHITE = 50, 10
FEWEST_ROWS = 5
LARGEST_MISFIT = 0.25
LEAST_MARGIN = 0.7  # a spike at 1.8 times the threshold
LARGEST_DOUBT = 0.05  # measured: an overlap with this doubt has an error near 0.07

UNSURE = "the table is too small to measure so weak a direction"
NEAR_NOISE = "there is no clear gap to the eigenvalues below"
FEW_ROWS = "too few observations carry the variance"
MISFIT = "the model mispredicts the held-out variance"


class Overlaps(NamedTuple):
    """For each component: its group, the group's overlap, and why there is none."""

    groups: Places
    overlap: Array
    reasons: tuple[str, ...]


def estimate_overlaps(spectrum: Spectrum, held_out: Array) -> Overlaps:
    """Group the components that mix, and give each group's overlap where it is safe."""
    rank = len(held_out)
    if rank == 0:
        return Overlaps(np.empty(0, dtype=np.intp), np.empty(0), ())
    moments = _fourth_moments(spectrum, rank + 1)
    white = rest_is_white(spectrum, rank)
    gaps = np.array([_gap(spectrum, moments, j, white=white) for j in range(rank)])
    clear = gaps > (SURE_GAP if white else CLEAR_GAP)
    groups: Places = np.cumsum(clear) - clear
    # White noise hides no rival to the last group, and one doubtful member does less
    # harm to a larger group. Other noise may hide many.
    last_size = np.count_nonzero(groups == groups[-1])
    clear[-1] = gaps[-1] > (LIKELY_GAP / last_size**2 if white else SURE_GAP)

    verdicts, above = [], ""
    for group in range(groups[-1] + 1):
        members = np.flatnonzero(groups == group)
        if not clear[members[-1]]:
            below = NEAR_NOISE
        else:
            below = "" if white else doubt_about_gap(spectrum, members, moments)
        doubt, above = below or above, below
        verdict = (
            (np.nan, doubt)
            if doubt
            else _group_overlap(spectrum, members, moments, held_out)
        )
        verdicts += [verdict] * len(members)
    overlap, reasons = zip(*verdicts, strict=True)
    return Overlaps(groups, np.array(overlap), reasons)


def noise_variance(spectrum: Spectrum, rank: int) -> float:
    """The mean population variance of the directions outside the first components."""
    values = spectrum.eigenvalues
    inflation = _inflation(spectrum, np.arange(rank))[0]
    # The components have borrowed some variance from the noise: give it back.
    borrowed = np.sum(values[:rank] * (1 - 1 / inflation))
    return float(values[rank:].sum() + borrowed) / (spectrum.p - rank)


def rest_is_white(spectrum: Spectrum, rank: int) -> bool:
    """Are the other eigenvalues no more spread than white noise's? (John's test.)"""
    rest, n, p = spectrum.eigenvalues[rank:], spectrum.n - 1 - rank, spectrum.p - rank
    if spectrum.n < ROWS_TO_SEE_WHITE or len(rest) < EIGENVALUES_TO_SEE_WHITE:
        return False
    spread = p * np.sum((rest / rest.sum()) ** 2) - 1
    return bool(n * spread - p < 1 + 4 * 2)  # it has mean 1 and standard deviation 2


def _group_overlap(
    spectrum: Spectrum, members: Places, moments: Array, held_out: Array
) -> tuple[float, str]:
    """The mean c, where 1/c = 1 + (ℓ/n) Σ λᵢ/(λ − λᵢ)² over the other eigenvalues."""
    values, size = spectrum.eigenvalues, len(members)
    if spectrum.n * size**2 < FEWEST_ROWS * moments[np.ix_(members, members)].sum():
        return np.nan, FEW_ROWS
    inflation, inverse = _inflation(spectrum, members)
    predicted, measured = (
        np.sum(values[members] / inflation**2),
        held_out[members].sum(),
    )
    if inflation.min() <= 0 or abs(predicted - measured) > LARGEST_MISFIT * measured:
        return np.nan, MISFIT
    # Heavy tails couple the components more strongly than Gaussian data would.
    coupling = np.maximum(moments[members], 1) * np.outer(values[members], values)
    leak = np.sum(coupling * inverse**2, axis=1) / (spectrum.n - size) / inflation
    overlaps = 1 / (1 + leak)
    margin = min(overlaps * inflation)  # for a spike, cλ/ℓ is 1 − (threshold/β)²
    # The missing overlap is a sum of p random shares, least sure near the threshold.
    if 1 - overlaps.min() > LARGEST_DOUBT * margin * np.sqrt(spectrum.p):
        return np.nan, UNSURE
    # Standardising makes any noise look white, so a group's weakest member may have
    # rivals in the bulk.
    if spectrum.standardize and size > 1 and margin < LEAST_MARGIN:
        return np.nan, NEAR_NOISE
    return float(overlaps.mean()), ""


def _inflation(spectrum: Spectrum, members: Places) -> tuple[Array, Array]:
    """λ/ℓ for each member, where ℓ is its population eigenvalue; and 1/(λ − λᵢ).

    The second is 0 for each λᵢ in the group.
    """
    values = spectrum.eigenvalues
    gaps = values[members, None] - values
    gaps[:, members] = np.inf
    inverse = 1 / np.where(gaps == 0, 1e-15 * values, gaps)
    return 1 + inverse @ values / (spectrum.n - 1), inverse


def _fourth_moments(spectrum: Spectrum, k: int) -> Array:
    """The mean of yⱼ²yᵢ²/(λⱼλᵢ) over the scores y: 1 for Gaussian data if i ≠ j."""
    values = spectrum.eigenvalues
    total = np.zeros((len(values[:k]), len(values)))
    for rows in blocks(spectrum.n, len(values)):
        squares = spectrum.scores(rows) ** 2 / values
        total += squares[:, :k].T @ squares
    return total * spectrum.n / (spectrum.n - 1) ** 2


def _gap(spectrum: Spectrum, moments: Array, j: int, *, white: bool) -> float:
    """The squared gap below component j, over its variance if the two were equal."""
    values, pair, n = spectrum.eigenvalues, np.array([j, j + 1]), spectrum.n - 1
    if j + 1 == len(values):
        return np.inf
    tails = max(1, moments[np.ix_(pair, pair)].sum() / 8)
    variance = 4 / n * tails * values[pair].prod()
    if white:  # its bulk hems each eigenvalue in, and narrows its scatter
        ratios = 1 + _inflation(spectrum, pair)[1] * values
        variance /= np.sqrt(np.prod((np.sum(ratios**2, axis=1) + n - len(values)) / n))
    return float((values[j] - values[j + 1]) ** 2 / variance)
