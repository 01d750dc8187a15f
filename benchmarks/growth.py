"""Time and memory at the usual size, and at ten times as many rows and columns."""

import subprocess
import sys
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

import spiketutor as st
from benchmarks.inputs import BETA, spiked_table, three_spikes
from benchmarks.page import Row, duration, factor, memory, table
from benchmarks.timing import Call, best_time

SIZES = 200, 2000
MOST_BYTES_FOR_TOP_PAIR = 100e6
TABLE_SHAPES = (500, 20_000), (100_000, 200), (1000, 1000)
TABLE_TYPES = "float64", "float32", "uint8"
STATUS = Path("/proc/self/status")


def spectra(p: int, *, k: int | None = None) -> Call:
    return partial(st.sample_spectra, BETA, 2 * p, p, k=k, rng=0)


# How the operations that the job needs grow, and the call at a given p.
JOBS: dict[str, tuple[str, Callable[[int], Call]]] = {
    "Top pair": ("∛p", partial(spectra, k=1)),
    "All overlaps": ("p²", spectra),
    "`sample_data`": ("p²", lambda p: partial(spiked_table, p)),
    "`pca`": ("p³", lambda p: partial(st.recover.pca, spiked_table(p))),
    "`ipr`": ("p³", lambda p: partial(st.recover.ipr, spiked_table(p, beta=0.6))),
    "`adaptive`": (
        "p³",
        lambda p: partial(st.recover.adaptive, spiked_table(p, entries=20), rng=0),
    ),
    "`diagnose`": ("p³", lambda p: partial(st.diagnose, three_spikes(p))),
}


def peak_bytes(call: Call) -> int:
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def rows() -> Iterator[Row]:
    for name, (need, job) in JOBS.items():
        calls = [job(p) for p in SIZES]
        yield f"{name} ({need})", "time", *(duration(best_time(c)) for c in calls)
        yield "", "memory", *(memory(peak_bytes(call)) for call in calls)


def diagnosis_rows() -> Iterator[Row]:
    """The peak memory of `diagnose`, over the size of its input."""
    for n, p in TABLE_SHAPES:
        beta = 4 * st.bbp_threshold(p / n)
        data = np.clip(128 + 16 * st.sample_data(beta, np.ones(p), n, rng=0), 0, 255)
        typed = (data.astype(kind) for kind in TABLE_TYPES)
        ratios = (peak_bytes(partial(st.diagnose, one)) / one.nbytes for one in typed)
        yield f"{n:,} × {p:,}", *map(factor, ratios)


def process_peak(p: int) -> str:
    """The most memory that a new Python holds, to import the package and draw once."""
    if not STATUS.exists():
        return "measured on Linux only"
    # Unlike getrusage, this file does not count the memory of the parent.
    code = (
        f"import spiketutor as st; st.sample_spectra({BETA}, {2 * p}, {p}, k=1); "
        f"print(open('{STATUS}').read())"
    )
    status = subprocess.check_output([sys.executable, "-c", code], text=True)
    size = 1024 * int(status.partition("VmHWM:")[2].split()[0])
    return memory(size) + (" **missed**" if size >= MOST_BYTES_FOR_TOP_PAIR else "")


def sections() -> Iterator[tuple[str, str]]:
    yield "growth", table(("Work", "Cost", *(f"p = {p}" for p in SIZES)), rows())
    yield "table memory", table(("n × p", *TABLE_TYPES), diagnosis_rows())
    draw = spectra(10**6, k=1)
    costs = duration(best_time(draw)), memory(peak_bytes(draw)), process_peak(10**6)
    yield "million", table(("Time", "Memory", "Whole process"), [costs])
