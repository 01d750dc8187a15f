"""Measure the package, and rewrite the tables of book/speed.md."""

import argparse
import os
import shutil
import time
from collections.abc import Iterator
from pathlib import Path

# NumPy reads these as it loads, here and in every process started from here.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", TQDM_DISABLE="1")

from benchmarks import (
    build,
    calibration,
    goals,
    growth,
    interfaces,
    machine,
    main_names,
    page,
    panel,
    public_tables,
    remaining,
)


def speed(peers: str) -> Iterator[tuple[str, str]]:
    remaining.require_a_row_for_each()
    yield "machine", machine.description()
    yield from goals.sections(peers)
    for module in main_names, remaining, growth:
        yield from module.sections()


def main() -> None:
    slow = {
        "interfaces": interfaces,
        "build": build,
        "panel": panel,
        "calibration": calibration,
        "public": public_tables,
    }
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("part", nargs="?", choices=["speed", *slow], default="speed")
    parser.add_argument(
        "--peers",
        default=str(page.BOOK.parent / ".venv-peers/bin/python"),
        help="a Python that has the packages of benchmarks/peers.txt",
    )
    options, start = parser.parse_args(), time.perf_counter()
    if options.part != "speed":
        sections = slow[options.part].sections()
    elif peers := shutil.which(options.peers):
        sections = speed(str(Path(peers).absolute()))
    else:
        parser.error(f"there is no Python at {options.peers}: `make bench` installs it")

    measured = {}
    for name, text in sections:
        measured[name] = text
        print(
            f"{name}, after {time.perf_counter() - start:.0f} s\n\n{text}\n", flush=True
        )
    # Only a finished run is written, so that the page never mixes two.
    for name, text in measured.items():
        page.rewrite(name, text)


if __name__ == "__main__":
    main()
