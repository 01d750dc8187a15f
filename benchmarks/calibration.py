"""How often `diagnose` is right."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
from numpy.random import Generator
from sklearn import datasets
from sklearn.feature_extraction.image import extract_patches_2d

import spiketutor as st
from benchmarks.page import Row, table
from spiketutor._checks.parameters import Array

Noise = Callable[[Generator, int, int], Array]
Sample = tuple[Array, Array]  # data, and the covariance that it is judged against

SEED = 2029
TABLES, TRIALS = 1000, 100
SHAPES = ((200, 100), (100, 200))
PBMC = st.load_pbmc().expression.astype(float)
DIGITS = datasets.load_digits().data
DIABETES = datasets.load_diabetes(scaled=False).data


def white(rng: Generator, n: int, p: int) -> Array:
    return rng.standard_normal((n, p))


def shuffled(data: Array, rng: Generator, n: int, p: int) -> Array:
    columns = rng.choice(data.shape[1], p, replace=p > data.shape[1])
    return rng.permuted(data[:, columns], axis=0)[:n]


NOISES: dict[str, Noise] = {
    "white": white,
    "unequal columns": lambda g, n, p: white(g, n, p) * g.lognormal(0, 0.5, p),
    "Student t, 3 degrees": lambda g, n, p: g.standard_t(3, (n, p)),
    "log-normal": lambda g, n, p: g.lognormal(0, 1, (n, p)),
    "pbmc, shuffled": partial(shuffled, PBMC),
    "digits, shuffled": partial(shuffled, DIGITS),
    "multivariate t, 5 degrees": lambda g, n, p: (
        white(g, n, p) / np.sqrt(g.chisquare(5, (n, 1)))
    ),
    "unequal rows and columns": lambda g, n, p: (
        white(g, n, p) * g.lognormal(0, 0.5, p) * g.lognormal(0, 0.5, (n, 1))
    ),
}
STRENGTHS = ((8, 4, 2), (1e6, 4), (1e6,), (8, 8))  # in units of the threshold


def spiked(rng: Generator, n: int, p: int, strengths: Sequence[float]) -> Sample:
    betas = np.array(strengths) * st.bbp_threshold(p / n)
    directions = np.linalg.qr(white(rng, p, len(betas)))[0].T
    data = st.sample_data(betas, directions, n, rng=rng)
    return data, np.eye(p) + directions.T * betas @ directions


def split(
    rng: Generator, data: Array, most_columns: int = 200, rows: int | None = None
) -> Sample:
    """Training rows, by default as many as columns, and the others' covariance."""
    data = rng.permutation(data[:, rng.permutation(data.shape[1])[:most_columns]])
    training, held_out = np.split(data, [rows or data.shape[1]])
    return training, np.cov(held_out.T)


def patches(name: str) -> Array:
    """Grey 6 × 6 patches, each less its mean. A few with edges carry the variance."""
    image = datasets.load_sample_image(f"{name}.jpg").mean(axis=2)
    found = extract_patches_2d(image, (6, 6), max_patches=3000, random_state=SEED)
    return found.reshape(-1, 36) - found.mean(axis=(1, 2))[:, None]


def rate(hits: Sequence[bool]) -> str:
    estimate = st.simulate.average(100 * np.array(hits))
    return f"{estimate.mean:.1f} ± {estimate.error:.1f}%"


def false_alarms(rng: Generator, repeats: int) -> Iterator[Row]:
    for name, noise in NOISES.items():
        alarms = [
            [st.diagnose(noise(rng, *shape)).rank > 0 for _ in range(repeats)]
            for shape in SHAPES
        ]
        yield name, *map(rate, alarms)


def right_ranks(rng: Generator, repeats: int) -> Iterator[Row]:
    for strengths in STRENGTHS:
        tries = repeats if strengths == STRENGTHS[0] else repeats // 5
        ranks = [
            np.array(
                [st.diagnose(spiked(rng, *s, strengths)[0]).rank for _ in range(tries)]
            )
            for s in SHAPES
        ]
        name = ", ".join(f"{strength:.0f}" for strength in strengths)
        yield name, tries, *(rate(list(found == len(strengths))) for found in ranks)


def judge(sample: Sample, *, standardize: bool) -> tuple[Array, list[float]]:
    """Three variances, summed over the top components, and each overlap's error."""
    data, covariance = sample
    found = st.diagnose(data, standardize=standardize)
    population = covariance
    if standardize:  # new rows get the training scales, and the truth has its own
        covariance = rescaled(covariance, data.std(axis=0, ddof=1))
        population = rescaled(population, np.sqrt(np.diag(population)))
    top = found.components[:3]
    variances = [
        found.eigenvalues[:3].sum(),
        found.held_out_variance[:3].sum(),
        np.trace(top @ covariance @ top.T),
    ]
    truth, errors = np.linalg.eigh(population)[1][:, ::-1], []
    for group in np.unique(found.groups[np.isfinite(found.overlap)]):
        members = np.flatnonzero(found.groups == group)
        overlap = np.sum((found.components[members] @ truth[:, members]) ** 2)
        errors.append(found.overlap[members[0]] - overlap / len(members))
    return np.array(variances), errors


def rescaled(covariance: Array, scales: Array) -> Array:
    scales = np.where(scales > 0, scales, np.inf)
    return covariance / np.outer(scales, scales)


def forecasts(rng: Generator, repeats: int) -> Iterator[Row]:
    cases: list[tuple[str, Callable[[], Sample], bool, int]] = [
        (f"spikes {betas}", partial(spiked, rng, n, p, betas), False, repeats * more)
        for betas, n, p, more in (
            ((8, 4, 2), 200, 100, 1),
            ((8, 8), 200, 100, 1),
            ((3,), 200, 100, 1),
            ((2.5,), 50, 50, 10),
        )
    ]
    for name, data in {
        "pbmc": PBMC,
        "digits": DIGITS,
        "breast cancer": datasets.load_breast_cancer().data,
        "wine": datasets.load_wine().data,
        "diabetes": DIABETES,
        "china patches": patches("china"),
        "flower patches": patches("flower"),
    }.items():
        splits = repeats * (20 if data.shape[1] < 50 else 3)  # a small table is noisy
        for standardize in (False, True):
            label = f"{name}, standardised" if standardize else name
            cases.append((label, partial(split, rng, data), standardize, splits))

    for name, draw, standardize, tries in cases:
        results = [judge(draw(), standardize=standardize) for _ in range(tries)]
        explained, predicted, observed = np.array([r[0] for r in results]).T
        errors = np.concatenate([r[1] for r in results])
        ratio = predicted.sum() / observed.sum()
        error = np.std(predicted - ratio * observed) / observed.mean() / np.sqrt(tries)
        each = st.simulate.average(predicted[observed > 0] / observed[observed > 0])
        yield (
            name,
            " × ".join(map(str, draw()[0].shape)),
            tries,
            f"{explained.sum() / observed.sum():.2f}",
            f"{ratio:.3f} ± {error:.3f}",
            f"{each.mean:.2f} ± {each.error:.2f}",
            len(errors),
            f"{np.sqrt(np.mean(errors**2)):.2f}" if errors.size else "–",
            np.sum(np.abs(errors) > 0.2),
        )


def layout(
    alarms: list[Row], ranks: list[Row], forecast: list[Row]
) -> Iterator[tuple[str, str]]:
    shapes = [f"{n} × {p}" for n, p in SHAPES]
    yield "false alarms", table(("Noise", *shapes), alarms)
    yield "ranks", table(("Spikes ÷ threshold", "Tables", *shapes), ranks)
    yield (
        "variances",
        table(
            ("Data; n × p", "Trials", "Eigenvalues", "Forecast", "Mean ratio"),
            [(f"{row[0]}; {row[1]}", *row[2:6]) for row in forecast],
        ),
    )
    yield (
        "forecast overlaps",
        table(
            ("Data", "Given", "RMS error", "Off by over 0.2"),
            [(row[0], *row[6:]) for row in forecast],
        ),
    )


def sections() -> Iterator[tuple[str, str]]:
    rng = np.random.default_rng(SEED)
    return layout(
        list(false_alarms(rng, TABLES)),
        list(right_ranks(rng, TABLES)),
        list(forecasts(rng, TRIALS)),
    )
