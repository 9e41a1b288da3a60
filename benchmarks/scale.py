"""How time and memory grow, up to 200,000 faces."""

import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from benchmarks import sets
from benchmarks.harness import Row, duration, show
from eigendash import FaceSet, FaceSpace, Gallery
from eigendash.types import Grey


def multiplied(faces: Grey, count: int) -> Grey:
    """The faces, then shifted and mirrored copies of them."""
    copies = (np.roll(faces, divmod(i // 2, 3), (1, 2))[..., :: 1 - 2 * (i % 2)] for i in range(16))
    return np.concatenate(list(copies))[:count]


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
    images = multiplied(sets.small_lfw(), 200_000)
    fits = (partial(FaceSpace.fit, images[:count], 150) for count in (20_000, 200_000))
    yield growth("Face space of 200,000 faces at 64x64", *fits, "at most 10x and 1 GB")
    labels = np.resize(sets.lfw().labels, 100_000)
    sizes = (FaceSet.from_arrays(images[:count], labels[:count]) for count in (10_000, 100_000))
    fits = (partial(Gallery.fit, faces) for faces in sizes)
    yield growth("The default method on 100,000 faces at 64x64", *fits, "at most 10x")


if __name__ == "__main__":
    show(run())
