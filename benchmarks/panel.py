"""The accuracy of `recover.adaptive` beside rivals that are tuned in hindsight.

Every estimator sees the same draws. A rival's figure is that of its best setting for
the case, which nobody could know in advance.
"""

import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from sklearn.decomposition import SparsePCA

import spiketutor as st
from benchmarks.page import Row, table
from spiketutor._checks.parameters import Array

Estimator = Callable[..., Any]
Methods = dict[str, list[Estimator]]  # each method, at each of its settings
Case = tuple[str, float, int, int]  # the shape of u, β, n and p

SHAPES: dict[str, Callable[..., Array]] = {
    "Gaussian entries": st.simulate.random_direction,
    "one entry": partial(st.simulate.sparse_direction, scatter=True),
    **{
        f"{k} equal entries": partial(
            st.simulate.sparse_direction, entries=k, scatter=True
        )
        for k in (2, 3, 5, 8, 10, 20, 100)
    },
    **{
        f"power law, μ = {name}": partial(
            st.simulate.power_law_direction, exponent=mu, scatter=True
        )
        for name, mu in {"½": 0.5, "¾": 0.75, "1": 1, "2": 2}.items()
    },
}

CASES: dict[str, list[Case]] = {
    "one size": [
        ("one entry", 0.4, 400, 200),
        ("one entry", 0.7, 400, 200),
        ("power law, μ = 1", 0.7, 400, 200),
        ("power law, μ = 1", 1.2, 400, 200),
        ("power law, μ = ½", 1.2, 400, 200),
        ("5 equal entries", 0.7, 400, 200),
        ("20 equal entries", 1.2, 400, 200),
        ("Gaussian entries", 1.2, 400, 200),
    ],
    "other sizes": [
        ("2 equal entries", 1.2, 100, 300),
        ("power law, μ = ¾", 2.5, 100, 300),
        ("Gaussian entries", 4, 100, 300),
        ("8 equal entries", 1.8, 200, 1000),
        ("3 equal entries", 1.5, 40, 20),
        ("power law, μ = 2", 0.15, 2000, 50),
        ("100 equal entries", 1.5, 200, 100),
        ("10 equal entries", 20, 50, 100),
    ],
}
DRAWS = {"one size": 100, "other sizes": 32}
MIXING_DRAWS, LONG_SPACING = 20, 48
SEED = 2029
HEADINGS = "u; β; n × p", "PCA", "Best rival", "`adaptive`", "Its lead"


def sparse_pca(**options: float) -> list[Estimator]:
    """SparsePCA at each of the five values of alpha that tuning it takes."""

    def fit(data: Array, alpha: float) -> Array:
        model = SparsePCA(1, alpha=alpha, random_state=0, **options)
        return model.fit(data).components_[0]

    return [partial(fit, alpha=alpha) for alpha in (0.5, 1, 1.5, 2, 3)]


def largest_variances(data: Array, keep: int) -> Array:
    return st.recover.diagonal_thresholding(data, min(keep, data.shape[1]))


RIVALS: Methods = {
    "PCA": [st.recover.pca],
    "IPR": [st.recover.ipr],
    "diagonal": [
        partial(largest_variances, keep=keep) for keep in (1, 2, 3, 5, 10, 20, 50, 100)
    ],
    "covariance": [
        partial(st.recover.covariance_thresholding, threshold=threshold)
        for threshold in (0.25, 0.5, 1, 1.5, 2, 2.5, 3, 4)
    ],
}


def measure(
    cases: list[Case], rivals: Methods, draws: int, seed: int
) -> tuple[dict[str, Array], dict[str, float]]:
    """Each method's overlaps at its best setting (cases × draws), and time a draw."""
    models = [(beta, partial(SHAPES[shape], p), n) for shape, beta, n, p in cases]
    overlaps, seconds = {}, {}
    for name, settings in (rivals | {"adaptive": [st.recover.adaptive]}).items():
        start = time.perf_counter()
        estimators = {str(place): setting for place, setting in enumerate(settings)}
        found = st.simulate.sweep(estimators, models, repeats=draws, rng=seed)
        seconds[name] = (time.perf_counter() - start) / (len(cases) * draws)
        overlaps[name] = st.simulate.in_hindsight(np.stack([*found.values()], axis=1))
    return overlaps, seconds


def with_error(draws: Array) -> str:
    estimate = st.simulate.average(draws)
    return f"{estimate.mean:z.3f} ± {estimate.error:.3f}".replace("-", "−")


def label(case: Case) -> str:
    return "{}; {:g}; {}\N{NO-BREAK SPACE}×\N{NO-BREAK SPACE}{}".format(*case)


def rows(cases: list[Case], overlaps: dict[str, Array]) -> Iterator[Row]:
    def cells(pca: Array, best: Array, ours: Array, winner: str = "") -> Row:
        rival = f"{best.mean():.3f} {winner}".strip()
        return f"{pca.mean():.3f}", rival, f"{ours.mean():.3f}", with_error(ours - best)

    names = [name for name in overlaps if name != "adaptive"]
    rivals = np.stack([overlaps[name] for name in names], axis=1)
    columns = overlaps["PCA"], st.simulate.in_hindsight(rivals), overlaps["adaptive"]
    winners = rivals.mean(axis=-1).argmax(axis=-1)
    for case, pca, best, ours, winner in zip(cases, *columns, winners, strict=True):
        yield label(case), *cells(pca, best, ours, names[winner])
    pca, best, ours = (column.mean(axis=0) for column in columns)
    yield "**Mean**", *cells(pca, best, ours)


def mixing(cases: list[Case]) -> Iterator[Row]:
    """Default runs beside long ones, on the same data."""
    rng = np.random.default_rng(SEED)
    for case in cases:
        shape, beta, n, p = case
        r_hats, losses = [], []
        for _ in range(MIXING_DRAWS):
            u = SHAPES[shape](p, rng=rng)
            run = partial(
                st.recover.sample_posterior, st.sample_data(beta, u, n, rng=rng)
            )
            runs = run(rng=rng), run(spacing=LONG_SPACING, rng=rng)
            kept = (one.overlaps(u)[:, one.warm_up :] for one in runs)
            r_hats.append([st.simulate.r_hat(records) for records in kept])
            losses.append(np.diff(st.recover.overlap([r.estimate for r in runs], u))[0])
        medians = (f"{r_hat:.2f}" for r_hat in np.median(r_hats, axis=0))
        yield label(case), *medians, with_error(np.array(losses))


def sections() -> Iterator[tuple[str, str]]:
    parts = []
    rivals = RIVALS | {"SparsePCA": sparse_pca()}
    for name, draws in DRAWS.items():
        overlaps, _ = measure(CASES[name], rivals, draws, SEED)
        parts.append(f"**{name.capitalize()}.** {draws} draws, seed {SEED}.")
        parts.append(table(HEADINGS, rows(CASES[name], overlaps)))
    yield "panel", "\n\n".join(parts)
    headings = HEADINGS[0], "R̂, default", "R̂, long", "Overlap gained"
    yield "mixing", table(headings, mixing(CASES["one size"]))
