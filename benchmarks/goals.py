"""The work that has a goal for its speed, and the accuracy that goes with it."""

import json
import subprocess
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

import spiketutor as st
from benchmarks import alternatives, calibration, laws, panel, references
from benchmarks.inputs import BETA, spiked_table, three_spikes
from benchmarks.page import BOOK, Row, duration, factor, scientific, table
from benchmarks.timing import best_time, fastest
from spiketutor._checks.parameters import Array

DRAWS_IN_A_RUN = 100
SHAPES = [
    ("5 equal entries", 0.7),
    ("20 equal entries", 1.2),
    ("power law, μ = 1", 1.2),
    ("Gaussian entries", 1.2),
]
SPARSE_PCA = {"default": panel.sparse_pca(), "loose": panel.sparse_pca(tol=1e-5)}
OUR_LAWS = laws.named(
    st.marchenko_pastur(laws.GAMMA), st.tracy_widom, st.tracy_widom.ppf
)


class Race(NamedTuple):
    """Seconds for the package and for its peer, and the speed-up aimed for, if any."""

    work: str
    size: int
    ours: float
    theirs: float
    goal: float | None = None

    def times(self) -> Row:
        ratio = self.theirs / self.ours
        return duration(self.ours), duration(self.theirs), factor(ratio)


def by_size(races: list[Race]) -> str:
    """A table that names each piece of work once, with its sizes beneath."""
    rows = []
    for work in dict.fromkeys(race.work for race in races):
        for place, race in enumerate(race for race in races if race.work == work):
            size = "10⁶" if race.size == 10**6 else race.size
            rows.append(("" if place else work, size, *race.times()))
    return table(("Work", "Size", "Ours", "Peer", "Ratio"), rows)


def samplers() -> Iterator[Race]:
    for p in (100, 1000, 2000):
        draw = partial(st.sample_spectra, BETA, 2 * p, p, rng=0)
        dense = partial(alternatives.top_pair, BETA, 2 * p, p)
        lanczos = fastest(*(partial(dense, form_covariance=b) for b in (True, False)))
        run = best_time(partial(draw, k=1, repeats=DRAWS_IN_A_RUN))
        goal = 500 if p == 1000 else None
        yield Race("Top pair, in a run", p, run / DRAWS_IN_A_RUN, lanczos, goal)
        yield Race("Top pair, alone", p, best_time(partial(draw, k=1)), lanczos, goal)
        eigh = best_time(partial(alternatives.all_overlaps, BETA, 2 * p, p))
        yield Race("All overlaps", p, best_time(draw), eigh, 5 if p == 1000 else None)


def ipr() -> Iterator[Race]:
    for p in (100, 800, 1600):
        data = spiked_table(p, beta=0.6)
        ours = best_time(partial(st.recover.ipr, data))
        theirs = best_time(partial(alternatives.eigenpairs, data))
        yield Race("`ipr`", p, ours, theirs, 1 / 1.5 if p == 800 else None)


def adaptive() -> tuple[list[Race], str]:
    """The times, and a table of the overlaps on the same draws."""
    races = []
    for p, draws in (50, 1), (200, 3), (400, 1):
        cases = [(shape, beta, 2 * p, p) for shape, beta in SHAPES]
        overlaps, seconds = panel.measure(cases, SPARSE_PCA, draws, seed=0)
        for name in SPARSE_PCA:
            work, goal = f"`adaptive`, {name} peer", 5 if p == 200 else None
            races.append(Race(work, p, seconds["adaptive"], seconds[name], goal))
        if p == 200:
            accuracy = _overlap_table(overlaps)
    return races, accuracy


def _overlap_table(overlaps: dict[str, Array]) -> str:
    columns = np.array([overlaps[name] for name in ("adaptive", *SPARSE_PCA)])
    rows: list[Row] = [
        (f"{shape}; {beta}", *(f"{q:.2f}" for q in means))
        for (shape, beta), means in zip(SHAPES, columns.mean(axis=-1).T, strict=True)
    ]
    leads = [panel.with_error((columns[0] - peer).ravel()) for peer in columns[1:]]
    rows.append(("**Lead of** `adaptive`", "", *leads))
    return table(("u; β", "`adaptive`", "Default peer", "Loose peer"), rows)


def diagnose() -> Iterator[Race]:
    for p in (50, 200, 800):
        data = three_spikes(p)
        ours = best_time(partial(st.diagnose, data))
        theirs = best_time(alternatives.permute_and_validate(data, 3))
        yield Race("`diagnose`", p, ours, theirs, 2 if p == 200 else None)
    real = {
        "pbmc": st.load_pbmc().expression,
        "digits": calibration.DIGITS,
        "china patches": calibration.patches("china"),
        "30 rows of diabetes": calibration.DIABETES[:30],
    }
    for name, data in real.items():
        ours, rank = best_time(partial(st.diagnose, data)), st.diagnose(data).rank
        theirs = best_time(alternatives.permute_and_validate(data, rank))
        yield Race(f"`diagnose`, {name} (rank {rank})", data.shape[1], ours, theirs)


def spectral_laws(peers: str) -> tuple[list[Race], str, str]:
    """The times, a table of the errors, and the versions in the peers' environment."""
    exact = references.exact_values()
    points = {name: x.tolist() for name, (x, _) in exact.items()}
    command = [peers, "-m", "benchmarks.laws"]
    theirs = json.loads(
        subprocess.check_output(
            command, input=json.dumps(points), text=True, cwd=BOOK.parent
        )
    )
    races = []
    for name, times in laws.times(OUR_LAWS).items():
        sizes = laws.GRIDS[name][-1]
        has_goal = name.startswith("Marchenko") or name.endswith("cdf")
        for size, ours, peer in zip(sizes, times, theirs["times"][name], strict=True):
            goal = 2 if has_goal and size == sizes[-1] else None
            races.append(Race(name, size, ours, peer, goal))

    def error(name: str, values: dict[str, Any]) -> str:
        errors = np.abs(values[name] - exact[name][1])
        gaps = np.isnan(errors).sum()
        return scientific(np.nanmax(errors)) + (f", and {gaps} NaN" if gaps else "")

    our_values = laws.values(OUR_LAWS, points)
    rows = [(f, error(f, our_values), error(f, theirs["values"])) for f in exact]
    return races, table(("Function", "Ours", "Peer"), rows), theirs["versions"]


def against_goals(races: list[Race]) -> str:
    rows = []
    for race in races:
        if race.goal:
            missed = " **missed**" if race.theirs / race.ours < race.goal else ""
            goal = f"{round(race.goal, 2):g}×"
            rows.append((race.work, *race.times(), goal + missed))
    return table(("Work", "Ours", "Peer", "Ratio", "Goal"), rows)


def sections(peers: str) -> Iterator[tuple[str, str]]:
    law_races, errors, versions = spectral_laws(peers)
    yield "peers", f"The peers' own environment has {versions}."
    yield "laws", by_size(law_races)
    yield "errors", errors
    adaptive_races, overlaps = adaptive()
    yield "overlaps", overlaps
    races = [*samplers(), *ipr(), *adaptive_races, *diagnose()]
    yield "sizes", by_size(races)
    yield "goals", against_goals(races + law_races)
