"""The variance that each component captures on rows that it was not fitted to."""

import numpy as np
from numpy.typing import NDArray

from spiketutor._checks.parameters import Array
from spiketutor.diagnosis._rank import NO_BAR, Bar
from spiketutor.diagnosis._spectrum import Spectrum, blocks

TOLERANCE, MOST_STEPS = 1e-3, 30  # for a last step; the error left is far smaller
SMALL_DROP = 0.05  # of the gap to the nearest eigenvalue
CLOSE = 1.5  # over √n: about the relative error of an eigenvalue
# Standardising lets a row change the scale of each column, which `leave_one_out` cannot
# undo. That matters when rows are few, and then refitting is cheap.
MOST_ROWS_TO_REFIT, FOLDS = 500, 10


def held_out_variance(
    spectrum: Spectrum,
    passed: NDArray[np.bool_],
    bar: Bar,
    recounts: NDArray[np.intp] | None,
    rng: np.random.Generator,
) -> Array:
    """Estimate vᵀΣv for each of the first components, given which passed the test.

    Two close components swap places whenever the row left out favours the first, which
    then scores below the second. So components share their variances, the more evenly
    the closer their eigenvalues are. One that did not pass may be a wild entry, which
    really captures less than those below it.

    The last component is here because it cleared the `bar`, perhaps by luck. A row that
    it needed for that is not independent of it, so only the other rows score it. The
    `recounts`, if any, are the rank without each row, and tell that for each component.
    """
    if (rank := len(passed)) == 0:
        return np.empty(0)
    refit = spectrum.standardize and spectrum.n <= MOST_ROWS_TO_REFIT
    squares, needed = (
        cross_validate(spectrum, rank, rng, bar)
        if refit
        else without_each_row(spectrum, rank, bar)
    )
    ranks = rank - needed if recounts is None else recounts
    spared = ranks > np.arange(rank)[:, None]
    spared[~spared.any(axis=1)] = True
    variances = np.mean(squares, axis=1, where=spared)
    logs = np.log(spectrum.eigenvalues[:rank][passed]) * np.sqrt(spectrum.n) / CLOSE
    closeness = np.exp(-(np.subtract.outer(logs, logs) ** 2) / 2)
    crowds = closeness.sum(axis=1)
    shared = closeness / np.maximum.outer(crowds, crowds)
    variances[passed] += shared @ variances[passed] - shared.sum(1) * variances[passed]
    return variances


def cross_validate(
    spectrum: Spectrum, k: int, rng: np.random.Generator, bar: Bar = NO_BAR
) -> tuple[Array, NDArray[np.bool_]]:
    """As `without_each_row`, but by standardising and fitting without each fold."""
    count = spectrum.n if spectrum.n <= 3 * FOLDS else FOLDS
    folds = rng.permutation(spectrum.n) % count
    squares, needed = np.zeros((k, spectrum.n)), np.zeros(spectrum.n, dtype=bool)
    for fold in np.unique(folds):
        left_out = folds == fold
        if (fit := spectrum.without(left_out, k=k)) is not None:
            scores = fit.project(spectrum.values[left_out]).T
            squares[: len(scores), left_out] = scores**2 / _excess(fit.n, spectrum.n)
            needed[left_out] = fit.eigenvalues[-1] < bar.height
    return squares, needed | bar.needed


def _excess(fitted: int, n: int) -> float:
    """How much a square grows from errors that a fit to all n rows does not share."""
    from_mean = 1 + 1 / fitted
    if fitted <= 3:
        return from_mean
    # Dividing by a Gaussian sample's variance multiplies by (n − 1)/(n − 3) on average.
    return from_mean * (fitted - 1) / (fitted - 3) * (n - 3) / (n - 1)


def leave_one_out(spectrum: Spectrum, k: int) -> Array:
    """The mean square of each row along the first k components of the other rows."""
    return without_each_row(spectrum, k, NO_BAR)[0].mean(axis=1)


def without_each_row(
    spectrum: Spectrum, k: int, bar: Bar
) -> tuple[Array, NDArray[np.bool_]]:
    """Those squares, and the rows without which the k-th would fall below the bar.

    No PCA is refitted. In the basis of the components, taking out a row y turns the
    scatter matrix into diag(Λ) − yyᵀ. Its eigenvector for an eigenvalue μ has the
    entries yᵢ/(Λᵢ − μ), so y's square along it is 1/Σ yᵢ²/(Λᵢ − μ)².
    """
    n = spectrum.n
    along, drops = np.empty((k, n)), np.empty(n)
    poles = (n - 1) * spectrum.eigenvalues
    poles *= 1 - 1e-9 * np.arange(len(poles))  # so that no two are tied
    for rows in blocks(n, len(poles)):
        # A row lies further from the mean of the others than from the mean of all.
        squares = np.maximum(spectrum.scores(rows) ** 2 * (n / (n - 1)), 1e-18 * poles)
        along[:, rows], drops[rows] = _squares_along(squares, poles, k)
    without = (poles[k - 1] - drops) / (n - 1)
    if bar.height == 0 or without.min() > bar.height:
        return along, bar.needed | np.zeros(n, dtype=bool)
    return along, without < bar.height * (1 - _shares(spectrum, bar))


def _shares(spectrum: Spectrum, bar: Bar) -> Array:
    """Each row's part in the bar, which the noisiest columns do most to set.

    A column of variance v has a weight of about v/(bar − v)² in the top component of a
    shuffle, as a neighbour has in an overlap.
    """
    squares = spectrum.left_over(bar.k, unit=np.sqrt((spectrum.n - 1) * bar.height))
    squares *= squares
    variances = squares.sum(axis=1)
    weights = np.maximum(1 - variances, 0.02) ** -2
    shares = weights @ squares / (weights @ variances)
    # The rest of the bar is inflation, which a table with fewer rows has more of.
    uninflated = min(weights @ variances**2 / (weights @ variances), 1)
    return (spectrum.n * shares - 1 + uninflated) / (spectrum.n - 1)


def _squares_along(squares: Array, poles: Array, k: int) -> tuple[Array, Array]:
    """1/Σ yᵢ²/(Λᵢ − μ)² for each j < k and row, where μ < Λⱼ solves Σ yᵢ²/(Λᵢ − μ) = 1.

    The second result is the drop Λⱼ − μ, for the last j. Most drops are so small that
    the terms other than the j-th are linear in them, which leaves a quadratic.
    """
    offsets, gaps = poles - poles[:k, None], -np.diff(poles, append=0)[:k]
    inverse = np.divide(1, offsets, out=np.zeros_like(offsets), where=offsets != 0)
    own, rest, slope = squares.T[:k], 1 - inverse @ squares.T, inverse**2 @ squares.T
    drops = 2 * own / np.maximum(rest + np.sqrt(rest**2 + 4 * slope * own), 1e-30)
    along = 1 / (own / drops**2 + slope)
    nearest = np.minimum(gaps, np.r_[np.inf, gaps[:-1]])
    places, rows = np.nonzero(drops > SMALL_DROP * nearest[:, None])
    for part in blocks(len(rows), len(poles)):
        j, i = places[part], rows[part]
        along[j, i], drops[j, i] = _solve(squares[i], offsets[j], gaps[j], drops[j, i])
    return along, drops[-1]


def _solve(
    squares: Array, offsets: Array, gap: Array, guess: Array
) -> tuple[Array, Array]:
    """The square and the drop, for each row of `squares` and its own component.

    Each step stands in for the sums above and below μ by one pole apiece, and solves
    the quadratic that results (Bunch, Nielsen and Sorensen, 1978).
    """
    drop = np.minimum(guess, gap / 2)
    (result, drops), unsettled = np.empty((2, len(squares))), np.arange(len(squares))
    for _ in range(MOST_STEPS):
        inverse = 1 / (offsets + drop[:, None])
        terms = squares * inverse
        excess, room = terms.sum(axis=1) - 1, gap - drop
        above = np.vecdot(terms, np.maximum(inverse, 0))
        below = np.vecdot(terms, np.minimum(inverse, 0, out=inverse))
        upper, lower = above * drop**2, below * room**2
        better = _root(excess - above * drop + below * room, upper, lower, gap)
        result[unsettled] = 1 / (upper / better**2 + lower / (gap - better) ** 2)
        drops[unsettled] = better
        moving = np.abs(better - drop) > TOLERANCE * np.minimum(drop, room)
        if not moving.any():
            break
        squares, offsets, gap = squares[moving], offsets[moving], gap[moving]
        drop, unsettled = better[moving], unsettled[moving]
    return result, drops


def _root(constant: Array, upper: Array, lower: Array, gap: Array) -> Array:
    """The x between 0 and the gap at which constant + upper/x = lower/(gap − x)."""
    half = (upper + lower - constant * gap) / 2
    root = np.sqrt(np.maximum(half**2 + constant * upper * gap, 0))
    with np.errstate(divide="ignore", invalid="ignore"):  # only in the unused branch
        x = np.where(half > 0, upper * gap / (half + root), (root - half) / constant)
    return np.clip(x, 1e-30 * gap, (1 - 1e-12) * gap)
