"""Make each report and Jupyter view, on the AT&T faces and on ten times as many."""

import time
from collections.abc import Callable, Iterator
from functools import partial

import eigendash
from benchmarks import sets
from benchmarks.harness import Row, duration, medians, show
from eigendash.figures.notebook import as_html
from eigendash.figures.report import evaluation_report, face_space_report


def processor_seconds(job: Callable[[], object]) -> float:
    start = time.process_time()
    job()
    return time.process_time() - start


def run() -> Iterator[Row]:
    for times in (1, 10):
        faces = sets.multiplied(eigendash.load("att"), 400 * times)
        space = eigendash.FaceSpace.fit(faces.images, 40)
        result = eigendash.evaluate(faces, ["eigenfaces", "fisherfaces"], protocol="first")
        jobs = {
            "The report of `export`": partial(face_space_report, faces, space),
            "The report of `evaluate`": partial(evaluation_report, result),
            "The view of a `FaceSet`": partial(as_html, faces),
        }
        for name, job in jobs.items():
            (taken,) = medians(partial(processor_seconds, job), rounds=5)
            size = f"{len(job().encode()) / 1e6:.2f} MB"
            yield Row(f"{name}, {len(faces):,} faces", duration(taken), "", size, "")


if __name__ == "__main__":
    show(run())
