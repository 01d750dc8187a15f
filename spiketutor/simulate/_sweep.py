"""Several estimators, tried on the same draws."""

import inspect
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from spiketutor._checks import parameters as checks
from spiketutor._checks.parameters import Array, Seed
from spiketutor.simulate._data import sample_data
from spiketutor.simulate._runs import Workers, batches, run_jobs
from spiketutor.theory._cosine import overlap

Estimator = Callable[..., ArrayLike]
Score = Callable[[Array, Array], ArrayLike]

# Small tables travel to a worker together. Work is counted in entries of the data.
ENTRIES_PER_BATCH = 10**6
DRAWS_PER_BATCH = 25


class _Case(NamedTuple):
    beta: float
    direction: Any
    n: int


def sweep(
    estimators: Mapping[str, Estimator],
    cases: Iterable[tuple[float, Any, int]],
    *,
    repeats: int = 20,
    told_beta: Collection[str] = (),
    score: Score | None = None,
    rng: Seed = None,
    workers: Workers = 1,
) -> dict[str, Array]:
    """Run every estimator on the same draws of each case, and measure its overlap.

    The draws do not depend on which estimators take part, so two sweeps with one
    seed and the same cases can be compared draw by draw.

    Parameters
    ----------
    estimators : dict
        Names, and functions that take an n × p table and return a direction (or
        several candidates, one to a row). A function with an `rng` argument is
        given a generator. To set other arguments, use `functools.partial`.
    cases : iterable of (beta, direction, n)
        The arguments of `sample_data`. For a new direction in each draw, give a
        function of `rng` in its place, such as ``partial(random_direction, p)``.
    repeats : int, optional
        The number of draws of each case.
    told_beta : collection of str, optional
        The names of the estimators that are given the true strength, as ``beta=``.
    score : callable, optional
        ``score(estimate, direction)`` is recorded in place of the overlap.
    rng : optional
        A seed, or anything else that `numpy.random.default_rng` takes.
    workers : int or map-like callable, optional
        A number of processes (−1 for one per core), or a function such as the
        ``map`` of an executor or of a Dask client. The result does not depend on
        it. Processes cannot be sent a lambda.

    Returns
    -------
    dict of ndarray, shape (cases, repeats)
        For each name, the squared cosine with the truth in every draw. An estimate
        of all zeros scores 0. Several candidates or scores add an axis in between.

    Examples
    --------
    >>> u = st.simulate.sparse_direction(50)
    >>> cases = [(beta, u, 100) for beta in (0, 2)]
    >>> overlaps = st.simulate.sweep({"PCA": st.recover.pca}, cases, rng=0)
    >>> overlaps["PCA"].mean(axis=-1).round(1)
    array([0. , 0.7])
    """
    if not isinstance(estimators, Mapping) or not all(
        map(callable, estimators.values())
    ):
        raise TypeError("estimators must be a dict of names and functions")
    told = [told_beta] if isinstance(told_beta, str) else told_beta
    told = [checks.choice("told_beta", name, estimators) for name in told]
    repeats = checks.count("repeats", repeats)
    sized = [_checked(case) for case in cases]
    checks.count("the number of cases", len(sized))
    checks.fits_in_memory(
        f"repeats = {repeats:,}", 20 * len(sized) * len(estimators) * repeats
    )

    jobs = [(case, size) for case, most in sized for size in batches(repeats, most)]
    seeded = [name for name, function in estimators.items() if _takes_rng(function)]
    task = partial(_run_batch, dict(estimators), told, seeded, score or overlap)
    done = run_jobs(task, jobs, rng=rng, workers=workers)
    draws = [draw for batch in done for draw in batch]
    return {
        name: np.stack(
            [
                np.stack([draw[name] for draw in draws[start : start + repeats]], -1)
                for start in range(0, len(draws), repeats)
            ]
        )
        for name in estimators
    }


def _checked(case: Any) -> tuple[_Case, int]:
    """The case, and how many of its draws make one job."""
    try:
        beta, direction, n = case
    except (TypeError, ValueError):
        raise TypeError(
            f"each case must be (beta, direction, n), got {case!r:.60}"
        ) from None
    beta, n = checks.single("beta", checks.spike(beta)), checks.count("n", n)
    p = len(_truth(direction, np.random.default_rng(0)))
    most = int(np.clip(ENTRIES_PER_BATCH // (n * p), 1, DRAWS_PER_BATCH))
    return _Case(beta, direction, n), most


def _truth(direction: Any, rng: np.random.Generator) -> Array:
    u = checks.directions(direction(rng=rng) if callable(direction) else direction)
    if u.ndim != 1:
        raise ValueError(f"direction must be one vector, got shape {u.shape}")
    return u


def _takes_rng(function: Estimator) -> bool:
    return "rng" in inspect.signature(function).parameters


def _run_batch(
    estimators: Mapping[str, Estimator],
    told: Collection[str],
    seeded: Collection[str],
    score: Score,
    job: tuple[_Case, int],
    rng: np.random.Generator,
) -> list[dict[str, Array]]:
    case, repeats = job
    draws: list[dict[str, Array]] = [{} for _ in range(repeats)]
    for draw in draws:
        u = _truth(case.direction, rng)
        data = sample_data(case.beta, u, case.n, rng=rng)
        data.flags.writeable = False  # the next estimator needs it as it was
        seed = rng.integers(2**63)
        for name, estimator in estimators.items():
            options: dict[str, Any] = {"beta": case.beta} if name in told else {}
            if name in seeded:
                options["rng"] = np.random.default_rng(seed)
            estimate = checks.reals(f"the result of {name}", estimator(data, **options))
            if estimate.shape[-1:] != u.shape:
                raise ValueError(
                    f"the result of {name} must have p = {len(u)} entries, "
                    f"got shape {estimate.shape}"
                )
            draw[name] = np.asarray(score(estimate, u), dtype=float)
    return draws
