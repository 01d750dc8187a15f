"""Repeating a random task, with the same result wherever it runs."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from typing import Any, TypeVar

import numpy as np
from tqdm import tqdm

from spiketutor._checks import parameters as checks
from spiketutor._checks.parameters import Seed

Workers = int | Callable[..., Iterable[Any]]
Job = TypeVar("Job")
Result = TypeVar("Result")

SECONDS_BEFORE_PROGRESS = 2


def run_jobs(
    task: Callable[[Job, np.random.Generator], Result],
    jobs: Sequence[Job],
    *,
    rng: Seed,
    workers: Workers,
) -> list[Result]:
    """Call ``task(job, generator)`` for each job, in order.

    A job's generator depends only on `rng` and its place in the list, so the results
    do not depend on `workers`.
    """
    entropy = checks.generator(rng).bit_generator.random_raw(2).tolist()
    work = partial(_run_one, task, entropy), list(enumerate(jobs))
    if callable(workers):
        return _gather(workers(*work), len(jobs))
    processes = None if workers == -1 else checks.count("workers", workers)
    if processes == 1:
        return _gather(map(*work), len(jobs))
    pool = ProcessPoolExecutor(processes)
    try:
        return _gather(pool.map(*work), len(jobs))
    finally:
        pool.shutdown(cancel_futures=True)  # so that an interrupt stops the run


def batches(repeats: int, size: int) -> list[int]:
    """Split a number of repeats into batches of at most `size`."""
    return [min(size, repeats - start) for start in range(0, repeats, size)]


def _run_one(
    task: Callable[[Job, np.random.Generator], Result],
    entropy: list[int],
    numbered_job: tuple[int, Job],
) -> Result:
    place, job = numbered_job
    return task(job, np.random.default_rng([*entropy, place]))


def _gather(results: Iterable[Any], total: int) -> list[Any]:
    if total > 1:
        results = tqdm(results, total=total, delay=SECONDS_BEFORE_PROGRESS, leave=False)
    # Dask's Client.map hands back futures.
    return [r.result() if hasattr(r, "result") else r for r in results]
