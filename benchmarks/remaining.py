"""Every other public function of `theory`, `simulate` and `recover`, timed alone."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

import numpy as np

import spiketutor as st
from benchmarks.inputs import BETA, GAMMA, orthonormal_rows, spiked_table, spread
from benchmarks.main_names import BESIDE_FORMULAS, BESIDE_LIBRARIES
from benchmarks.page import duration, table
from benchmarks.timing import best_time
from spiketutor._checks.parameters import Array

Arguments = dict[str, Callable[[int], tuple[Any, ...]]]

ROOMS = st.theory, st.simulate, st.recover
WITH_GOALS = ["sample_spectra", "ipr", "adaptive", "marchenko_pastur", "tracy_widom"]

data = cache(spiked_table)
axis = st.simulate.sparse_direction


def spectra(p: int) -> Any:
    return st.sample_spectra(BETA, 2 * p, p, repeats=10, rng=0)


def patterns(p: int) -> Array:
    return st.recover.patterns(data(p), beta=BETA)


def noise(*shape: int) -> Array:
    return np.random.default_rng(0).random(shape)


# What the size counts, its small and large values, and each function's arguments.
GROUPS: list[tuple[str, tuple[int, int], Arguments]] = [
    (
        "values",
        (1, 10**4),
        {
            "bulk_edges": lambda m: (spread(m),),
            "bulk_overlap": lambda m: (spread(m), GAMMA),
            "denoising_loss": lambda m: (spread(m), GAMMA),
            "edge_scaling": lambda m: (np.full(m, 400), 200),
            "hard_threshold": lambda m: (spread(m),),
            "limit_resolvent": lambda m: (spread(m) + 0.1j, BETA, GAMMA),
            "outlier_spread": lambda m: (spread(m, 1, 3), 400, 200),
            "pair_overlaps": lambda m: (BETA, spread(m, 0, 1), 400, 200),
            "posterior_mean": lambda m: (spread(m), 0.01, BETA, 200, 5, 0.5),
            "shrink_eigenvalue": lambda m: (spread(m, 1, 9), GAMMA),
            "shrinkage_loss": lambda m: (spread(m, 1, 9), BETA, 0.7),
            "sign_ceiling": lambda m: (spread(m), GAMMA),
            "spike_from_eigenvalue": lambda m: (spread(m, 1, 9), GAMMA),
            "stieltjes": lambda m: (spread(m) + 0.1j, GAMMA),
            "threshold_window": lambda m: (np.full(m, 400), 200),
        },
    ),
    (
        "entries or draws",
        (100, 10**5),
        {
            "average": lambda m: (noise(m),),
            "in_hindsight": lambda m: (noise(2, 5, m),),
            "inverse_participation_ratio": lambda m: (noise(m),),
            "overlap": lambda m: (noise(m), axis(m)),
            "power_law_direction": lambda m: (m, 1),
            "r_hat": lambda m: (noise(4, m),),
            "random_direction": lambda m: (m,),
            "sparse_direction": lambda m: (m,),
        },
    ),
    (
        "p",
        (100, 400),
        {
            "amplitudes": lambda p: (BETA, 2 * p, p),
            "anneal": lambda p: (patterns(p),),
            "beside_limits": lambda p: (spectra(p),),
            "candidate": lambda p: (patterns(p), np.ones(p)),
            "covariance_loss": lambda p: (np.cov(data(p).T), np.eye(p)),
            "covariance_thresholding": lambda p: (data(p), 2),
            "diagonal_thresholding": lambda p: (data(p), 10),
            "estimate_spikes": lambda p: (spectra(p).eigenvalues[0], 2 * p, p),
            "hopfield_recall": lambda p: (0.1, p),
            "nonnegative_pca": lambda p: (data(p),),
            "pattern_strengths": lambda p: (patterns(p),),
            "patterns": lambda p: (data(p),),
            "random_search": lambda p: (data(p), BETA),
            "reconstruction_errors": lambda p: (orthonormal_rows(5, p), data(p)),
            "repeated_spike": lambda p: (BETA, GAMMA, 1 / p),
            "resolvent": lambda p: (spectra(p), -1),
            "sample_information": lambda p: (BETA, 2 * p, p),
            "sample_posterior": lambda p: (data(p),),
            "sample_replica_information": lambda p: (BETA, GAMMA, 0.5, p),
            "sample_twins": lambda p: (data(p), axis(p)),
            "second_transition": lambda p: (p, GAMMA),
            "sign_ascent": lambda p: (patterns(p),),
            "sweep": lambda p: ({"PCA": st.recover.pca}, [(BETA, axis(p), 2 * p)]),
            "variance_explained": lambda p: (data(p), axis(p)),
            "weakest_spike": lambda p: (st.recover.pca, 2 * p, p),
        },
    ),
    (
        "p",
        (10, 20),
        {
            "couplings": lambda p: (patterns(p),),
            "energy_landscape": lambda p: (patterns(p), axis(p)),
            "ground_state": lambda p: (patterns(p),),
        },
    ),
]


def public_functions() -> dict[str, Any]:
    public = {name: getattr(room, name) for room in ROOMS for name in room.__all__}
    return {name: f for name, f in public.items() if not isinstance(f, type)}


def require_a_row_for_each() -> None:
    timed = {*WITH_GOALS, *BESIDE_FORMULAS, *BESIDE_LIBRARIES}
    timed.update(name for _, _, group in GROUPS for name in group)
    if unmatched := sorted(timed ^ set(public_functions())):
        raise LookupError(
            f"each public function needs a row in benchmarks/remaining.py, and each "
            f"row a function: {', '.join(unmatched)}"
        )


def sections() -> Iterator[tuple[str, str]]:
    functions, rows = public_functions(), []
    for unit, sizes, group in GROUPS:
        rows.append([f"**Size: {unit}**", *(f"**{size:,}**" for size in sizes)])
        for name, arguments in group.items():
            calls = (partial(functions[name], *arguments(size)) for size in sizes)
            rows.append([f"`{name}`", *(duration(best_time(call)) for call in calls)])
    yield "remaining", table(("Function", "Small", "Large"), rows)
