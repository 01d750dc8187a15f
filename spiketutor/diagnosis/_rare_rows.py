"""Whether rows that a sample has missed could close a gap in its spectrum."""

import numpy as np
from numpy.typing import NDArray

from spiketutor._checks.parameters import Array
from spiketutor.diagnosis._sizes import ROWS_TO_SEE_TAILS
from spiketutor.diagnosis._spectrum import Spectrum

RARE_ROWS = 10
FEW_COLUMNS = 0.3  # one column's share of a component
COLUMNS_GAP = 25
# Both are measured, on samples from public tables.
ROWS_TO_SEE_LARGEST, WILDEST_ENTRY = 220, 200

UNSEEN = "one row carries more variance, so unseen rows may hold a stronger rival"
LONG_TAILS = (
    "it or a neighbour rests on a few columns, whose variances are too unsure to put "
    "in order"
)
MISSED = "with so few rows, a rare kind of row that they missed could change it"


def doubt_about_gap(
    spectrum: Spectrum, members: NDArray[np.intp], moments: Array
) -> str:
    """Why the gap below a group may not be there in the population, if it may not."""
    k, values = members[-1] + 1, np.append(spectrum.eigenvalues, 0)
    if values[k - 1] < _unseen_variance(spectrum, moments):
        return UNSEEN
    rivals = spectrum.scores(k=k + 2)[:, k:]
    largest = np.vecdot(rivals, rivals).max() / (spectrum.n - 1)
    gap = values[k - 1] - values[k]
    shares = np.max(spectrum.components(k + 1)[members[0] :] ** 2, axis=1)
    if shares[: len(members)].max() > FEW_COLUMNS and _columns_may_swap(spectrum, k):
        return LONG_TAILS
    # One entry can move a few columns, and a long tail may reach far past those seen.
    within_reach = shares.max() > FEW_COLUMNS and WILDEST_ENTRY * largest > gap
    if within_reach and _has_long_tails(spectrum, k + 3):
        return LONG_TAILS
    # The smaller a sample is, the more its largest row falls short of the population's.
    return MISSED if largest * (ROWS_TO_SEE_LARGEST / spectrum.n) ** 2 > gap else ""


def _unseen_variance(spectrum: Spectrum, moments: Array) -> float:
    """The variance of a true component that the sample may have missed altogether.

    If a few rare rows carry one component, others as rare may be absent by chance.
    Standardising magnifies such rows even if none shows. The most that one row adds to
    an eigenvalue shows how much they could hold.
    """
    if not spectrum.standardize and spectrum.n > RARE_ROWS * moments.diagonal().max():
        return 0
    return float(np.max(spectrum.scores(k=len(moments)) ** 2)) / (spectrum.n - 1)


def _columns_may_swap(spectrum: Spectrum, k: int) -> bool:
    """Might another column overtake the first k in new data?

    The logarithm of a sample variance has a variance of about the kurtosis over n.
    """
    values, variances = spectrum.eigenvalues, spectrum.variances
    if k == len(values):
        return False
    if spectrum.n < ROWS_TO_SEE_TAILS:
        return True
    kurtosis = max(
        np.mean((spectrum.block(columns=slice(j, j + 1)) ** 2 / variances[j]) ** 2)
        for j in np.argsort(-variances)[: min(k + 2, len(values))]
    )
    return bool(
        spectrum.n * np.log(values[k - 1] / values[k]) ** 2 < COLUMNS_GAP * kurtosis
    )


def _has_long_tails(spectrum: Spectrum, k: int) -> bool:
    """Is an entry, or a score on the first k components, too far out to be Gaussian?"""
    limit = 2 * np.log(spectrum.n * spectrum.p) + 3
    if np.any(spectrum.scores(k=k) ** 2 > limit * spectrum.eigenvalues[:k]):
        return True
    return any(
        np.any(spectrum.block(rows, part) ** 2 > limit * spectrum.variances[part])
        for rows, part in spectrum.tiles()
    )
