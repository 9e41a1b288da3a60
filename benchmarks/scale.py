"""How time and memory grow, up to 200,000 faces."""

import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial

from benchmarks import sets
from benchmarks.harness import Row, duration, show
from eigendash import FaceSpace, Gallery


def cost(job: Callable[[], object]) -> tuple[float, float]:
    """Seconds, and the most megabytes that Python and NumPy allocated on the way."""
    tracemalloc.start()
    start = time.perf_counter()
    job()
    taken, peak = time.perf_counter() - start, tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return taken, peak / 1e6


def growth(job: str, small: Callable[[], object], large: Callable[[], object], target: str) -> Row:
    (before, _), (after, peak) = cost(small), cost(large)
    ours = f"{duration(after)}, {peak:,.0f} MB beyond the images"
    return Row(job, ours, f"a tenth of them: {duration(before)}", f"{after / before:.1f}x", target)


def run() -> Iterator[Row]:
    faces = sets.multiplied(sets.small_lfw(), 200_000)
    fits = (partial(FaceSpace.fit, faces.images[:count], 150) for count in (20_000, 200_000))
    yield growth("Face space of 200,000 faces at 64x64", *fits, "at most 10x and 1 GB")
    fits = (partial(Gallery.fit, faces.take(range(count))) for count in (10_000, 100_000))
    yield growth("The default method on 100,000 faces at 64x64", *fits, "at most 10x")


if __name__ == "__main__":
    show(run())
