"""Grouping unnamed faces: its accuracy on many kinds of pile, and its cost on two sizes of pile.

Accuracy is counted in pairs of faces, over all the draws of a row. Precision is the share of the
pairs put together that are right, and recall is the share of the true pairs that are put together.
"""

import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.metrics.cluster import pair_confusion_matrix

import eigendash
from benchmarks import sets
from benchmarks.harness import Row, duration
from eigendash import FaceSet
from eigendash.faces.summary import positions_by
from eigendash.words import count

DRAWS = 30
SIZES = (1_000, 10_000)


def run() -> Iterator[Row]:
    held_out, georgia_tech = sets.held_out_lfw(), sets.georgia_tech()
    yield accuracy("Georgia Tech", [georgia_tech], "98 %, 95 %")
    yield accuracy("LFW, 30 people with 2 to 10 photos", draws(held_out, 30, 2, 10), "98 %, 50 %")
    yield accuracy("LFW, 30 people with 10 photos", draws(held_out, 30, 10, 10), "98 %, 50 %")
    yield accuracy("LFW, all held-out people", [held_out])
    yield accuracy("JAFFE", [sets.jaffe()], "95 %")
    yield accuracy("London", [sets.london()], "95 %")
    yield accuracy("Children", [sets.children()], "90 %")
    yield accuracy("Children, 8 of them", draws(sets.children(), 8, 3, 8))
    yield accuracy("VGGFace2, women", [sets.women()])
    yield accuracy("VGGFace2, men", [sets.men()])
    yield accuracy("AT&T", [sets.att()])
    yield accuracy("Yale A", [sets.yale_a()])
    yield accuracy("Yale B, 10 people under every light", draws(sets.yale_b(), 10, 2, 64, 5))
    yield accuracy("LFW, 4 people with 30 to 300 photos", draws(held_out, 4, 30, 300, 10))
    yield accuracy("LFW, one person with 10 to 40 photos", draws(held_out, 1, 10, 40))
    yield accuracy("LFW, one person with 2 photos", draws(held_out, 1, 2, 2, 100))
    yield accuracy("LFW, 100 people with one photo", draws(held_out, 100, 1, 1))
    yield accuracy("LFW, 15 people with 5 bursts of 4", map(bursts, draws(held_out, 15, 5, 5, 10)))
    yield accuracy("Georgia Tech, one person with 3 photos", draws(georgia_tech, 1, 3, 3, 100))
    yield accuracy("Georgia Tech, 50 people with 2 photos", draws(georgia_tech, 50, 2, 2))
    yield accuracy("Georgia Tech, 50 people with one photo", draws(georgia_tech, 50, 1, 1))
    yield accuracy("Georgia Tech, 3 people with one photo", draws(georgia_tech, 3, 1, 1, 100))
    many = bursts(held_out)
    yield from (cost(many.take(range(size))) for size in SIZES)


def draws(
    faces: FaceSet, people: int, fewest: int, most: int, piles: int = DRAWS
) -> Iterator[FaceSet]:
    """Yield seeded piles of people who have at least `fewest` photos, with up to `most` of each."""
    rng = np.random.default_rng(16)
    eligible = [own for own in positions_by(faces.labels).values() if len(own) >= fewest]
    for _ in range(piles):
        chosen = rng.choice(len(eligible), people, replace=False)
        yield faces.take(np.concatenate([rng.permutation(eligible[i])[:most] for i in chosen]))


def bursts(faces: FaceSet) -> FaceSet:
    """Return four copies of each face, each moved by up to a pixel and with its own noise."""
    rng, faces = np.random.default_rng(0), faces.take(np.arange(len(faces)).repeat(4))
    moved = [np.roll(face, rng.integers(-1, 2, 2), (0, 1)) for face in faces.images]
    return replace(faces, images=rng.normal(moved, 2).clip(0, 255).astype(np.uint8))


def accuracy(job: str, piles: Iterable[FaceSet], target: str = "") -> Row:
    """Group each pile, and count its pairs."""
    counts = []
    for faces in piles:
        numbers = [number or -i for i, number in enumerate(eigendash.group(faces).numbers)]
        counts.append(pair_confusion_matrix(faces.labels, numbers) / 2)
    (_, wrong), (missed, right) = np.mean(counts, axis=0)
    result = f"{wrong:.2f} wrong pairs a pile"
    if right:
        result = f"precision {right / (right + wrong):.1%}, recall {right / (right + missed):.1%}"
    return Row(job, result, count(len(counts), "pile"), "", target)


def cost(faces: FaceSet) -> Row:
    """Time the grouping of framed faces in a fresh process, whose peak includes the faces."""
    with TemporaryDirectory() as folder, ProcessPoolExecutor(1, get_context("spawn")) as process:
        np.savez(file := Path(folder, "faces.npz"), faces.images, np.stack(faces.surrounds))
        seconds, peak = process.submit(_timed, file).result()
    return Row(f"{len(faces):,} faces", f"{duration(seconds)}, {peak} MB", "", "", "60 s, 1,000 MB")


def _timed(file: Path) -> tuple[float, int]:
    images, surrounds = np.load(file).values()
    blank = np.full(len(images), "")
    start = time.perf_counter()
    eigendash.group(FaceSet(images, blank, blank, "detect", tuple(surrounds)))
    # This is Linux's own figure. The peak that getrusage reports would include the parent's.
    peak = Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]
    return time.perf_counter() - start, int(peak) * 1024 // 10**6
