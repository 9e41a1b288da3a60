"""How often enrolled people get their name and strangers get one, with default settings.

`python -m benchmarks.verdicts people mistakes` runs only those parts.
"""

import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from benchmarks import galleries, sets
from benchmarks.galleries import Cell, Draw
from benchmarks.harness import Row, show
from eigendash import Gallery
from eigendash.recognition.calibration import DEFAULT_STRANGERS
from eigendash.recognition.methods import CLASSIC, LEARNED


def rates(cell: Cell, method: str = LEARNED, count: int = 60) -> str:
    """Return the mean % named and % of strangers named, with the most strangers in one gallery."""
    right, wrong = np.transpose([draw.rates(draw.fit(method)) for draw in cell.draws(count)])
    return f"{right.mean():.1f}, {wrong.mean():.1f} (at most {wrong.max():.1f})"


def table(cells: Callable[[], Iterable[Cell]]) -> Iterator[Row]:
    for cell in cells():
        job = f"{cell.name}, {cell.people} x {cell.photos}"
        yield Row(job, rates(cell), "", "", f"{cell.target or ''}")


def classic() -> Iterator[Row]:
    """The classic methods rank, and the learned face space decides, in 12 galleries each."""
    for cell in (
        Cell("AT&T", sets.att, 20, 5),
        Cell("Georgia Tech", sets.georgia_tech, 8, 3),
        Cell("JAFFE", sets.jaffe, 8, 3),
        Cell("Children", sets.children, 8, 3),
        Cell("LFW", sets.held_out_lfw, 8, 3),
    ):
        found = "; ".join(f"{method} {rates(cell, method, 12)}" for method in CLASSIC)
        yield Row(f"{cell.name}, {cell.people} x {cell.photos}", found, "", "", "")


def mistakes() -> Iterator[Row]:
    """A tenth of the photos are misfiled among half the people, and one person has two names."""
    lfw, georgia = sets.held_out_lfw(), sets.georgia_tech()
    for name, faces in (
        ("LFW's held-out people", lfw),
        ("Georgia Tech", georgia),
        ("AT&T", sets.att()),
    ):
        named, caught, false_alarms = np.zeros(2), np.zeros(2), 0
        for seed in range(20):
            draw = Draw.of(faces, 12, 5, seed)
            labels = faces.labels[draw.enrolled].copy()
            labels[0:30:5] = np.roll(labels[0:30:5], 1)
            labels[30:32] = "a second name"
            others = draw.known[np.isin(faces.labels[draw.known], labels[35:])]
            for i, fitted in enumerate((draw.fit(LEARNED), draw.fit(LEARNED, labels))):
                named[i] += np.mean(draw.names(fitted, others) == faces.labels[others]) * 5
            clean = Gallery(faces.take(draw.enrolled))
            found, unfounded = clean.relabel(labels).suspects(), clean.suspects()
            caught[0] += sum(photo.position in range(0, 30, 5) for photo in found.misfiled) / 1.2
            caught[1] += 5 * bool(found.about("a second name").same_person)
            false_alarms += len(unfounded.misfiled) + len(unfounded.same_person)
        yield Row(
            f"{name}, 12 x 5: the others who are named, with mistakes and without",
            f"{named[1]:.1f} and {named[0]:.1f}",
            f"pointed out: {caught[0]:.0f} % of misfiled photos, {caught[1]:.0f} % of second names",
            f"{false_alarms / 20:.2f} false alarms in a clean gallery",
            "at most 5 % lost",
        )


def pairs() -> Iterator[Row]:
    """All pairs of photos as `compare` judges them."""
    masked = sets.georgia_tech().images.copy()
    masked[:, 64:106, 12:80] = 220
    for name, faces in (
        ("Georgia Tech", sets.georgia_tech()),
        ("Georgia Tech, behind one same mask", replace(sets.georgia_tech(), images=masked)),
        ("JAFFE", sets.jaffe()),
        ("London", sets.london()),
        ("Children", sets.children()),
        ("VGGFace2, women", sets.women()),
        ("VGGFace2, men", sets.men()),
        ("LFW", sets.held_out_lfw()),
        ("AT&T", sets.att()),
        ("Yale A", sets.yale_a()),
        ("Yale B", sets.yale_b()),
    ):
        embedder, (a, b) = Gallery(faces).embedder, np.triu_indices(len(faces), 1)
        rows, same = embedder(faces.images).rows, faces.labels[a] == faces.labels[b]
        needed = embedder.pair_threshold(
            embedder.conditions(rows[:, None], rows), DEFAULT_STRANGERS
        )
        passed = 100 * (embedder.likeness(rows, rows) > needed)[a, b]
        found = f"{passed[same].mean():.1f}, {passed[~same].mean():.2f}"
        yield Row(f"compare, {name}: true and false pairs that pass", found, "", "", "2 % false")


TABLES = (
    galleries.people,
    galleries.studios,
    galleries.photo_counts,
    galleries.mixed,
    galleries.groups,
)
PARTS = {cells.__name__: partial(table, cells) for cells in TABLES}
PARTS |= {part.__name__: part for part in (classic, mistakes, pairs)}


def run() -> Iterator[Row]:
    return (row for part in PARTS.values() for row in part())


if __name__ == "__main__":
    show(row for name in sys.argv[1:] or PARTS for row in PARTS[name]())
