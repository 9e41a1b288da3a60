"""Timing side by side, and the table that every benchmark prints.

A benchmark module has a `run()` that yields rows. `python -m benchmarks` runs them all.
"""

import compileall
import os
import statistics
import subprocess
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

DATA = Path(os.environ.get("EIGENDASH_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))


@dataclass(frozen=True)
class Row:
    """One measured job: our figure, what it stands beside, and how they compare."""

    job: str
    ours: str
    beside: str
    result: str
    target: str


def seconds(job: Callable[[], object], repeats: int = 5) -> float:
    """The median time. Slow jobs repeat less, and only quick ones get a warm-up."""
    time.sleep(0.2)  # lets the previous job's BLAS threads stop spinning
    times = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
        if sum(times) > 6:
            return statistics.median(times)
    return statistics.median(times[1:])


def medians(*sides: Callable[[], float], rounds: int) -> list[float]:
    """Each side measures itself in turn, so that all meet the same state of the machine."""
    taken = [[side() for side in sides] for _ in range(rounds)]
    return [statistics.median(each) for each in zip(*taken, strict=True)]


def race(
    job: str,
    ours: Callable[[], object],
    peers: Mapping[str, Callable[[], object]],
    target: str,
    repeats: int = 5,
) -> Row:
    """Time us beside the fastest peer."""
    name = next(iter(peers))
    if len(peers) > 1:
        name = min(peers, key=lambda name: seconds(peers[name], repeats))
    mine, best = medians(*(partial(seconds, f, repeats) for f in (ours, peers[name])), rounds=3)
    return Row(job, duration(mine), f"{name}: {duration(best)}", f"{best / mine:.1f}x", target)


def compile_package() -> None:
    """Write the package's bytecode, which an installed package has and a checkout may not."""
    compileall.compile_dir(Path(__file__).parents[1] / "eigendash", quiet=1)


def process(command: Sequence[object]) -> Callable[[], object]:
    """A job that runs a whole process."""
    compile_package()
    return lambda: subprocess.run([str(part) for part in command], check=True, capture_output=True)


def duration(time_taken: float) -> str:
    return f"{time_taken:.2f} s" if time_taken >= 1 else f"{time_taken * 1000:.3g} ms"


def show(rows: Iterable[Row]) -> None:
    """Print rows as a Markdown table, each as soon as it is measured."""
    print("| Job | eigendash | Beside | Result | Target |\n|---|---|---|---|---|")
    for row in rows:
        print(
            f"| {row.job} | {row.ours} | {row.beside} | {row.result} | {row.target} |", flush=True
        )
