"""How often strangers get a name and enrolled people their own, with default settings."""

from collections.abc import Iterator
from itertools import product

import numpy as np

from benchmarks import sets
from benchmarks.harness import DATA, Row, show
from eigendash import FaceSet, Gallery, load
from eigendash.faces.summary import positions_by
from eigendash.recognition.methods import METHODS

PROBES = 500  # of each kind, at most, in a split


def trial(
    faces: FaceSet, people: int, photos: int, method: str, seed: int, among: FaceSet | None
) -> tuple[float, float]:
    random = np.random.default_rng(seed)
    able = [own for own in positions_by(faces.labels).values() if len(own) > photos]
    chosen = [random.permutation(able[i]) for i in random.permutation(len(able))[:people]]
    enrolled = faces.take(np.concatenate([own[:photos] for own in chosen]))
    known = random.permutation(np.concatenate([own[photos:] for own in chosen]))[:PROBES]
    strangers = random.permutation(np.setdiff1d(range(len(faces)), np.concatenate(chosen)))[:PROBES]
    gallery = Gallery.fit(among.extend(enrolled) if among else enrolled, method)
    named, found = (
        np.array([match.person for match in gallery.identify(faces.images[probes])])
        for probes in (strangers, known)
    )
    return np.not_equal(named, None).mean(), (found == faces.labels[known]).mean()


def row(
    name: str,
    faces: FaceSet,
    people: list[int],
    photos: int,
    target: str,
    repeats: int = 5,
    among: FaceSet | None = None,
) -> Row:
    rates = {}
    for method in METHODS:
        runs = product(people, range(repeats))
        trials = [trial(faces, count, photos, method, seed, among) for count, seed in runs]
        named, right = 100 * np.mean(trials, axis=0)
        rates[method] = f"{named:.1f} % and {right:.0f} %"
    ours = rates.pop("pcanet")
    classic = "; ".join(f"{method} {figures}" for method, figures in rates.items())
    return Row(f"{name}, {photos} enrolled each", ours, classic, "", target)


def pairs(name: str, faces: FaceSet) -> Row:
    """All pairs of photos, as `compare` judges them without a gallery."""
    gallery = Gallery(load("att"))
    probes = zip(gallery.read(faces), faces.labels, strict=True)
    images, labels = zip(*((p.faces[0].image, name) for p, name in probes if p.faces), strict=True)
    plain, (a, b) = gallery.recogniser.plain(np.array(images)), np.triu_indices(len(images), 1)
    passed = (plain @ plain.T)[a, b] > gallery.recogniser.pair_threshold()
    same = np.take(labels, a) == np.take(labels, b)
    rates = f"{100 * passed[~same].mean():.1f} % and {100 * passed[same].mean():.0f} %"
    return Row(f"compare: pairs of two people and of one that pass, {name}", rates, "", "", "")


def run() -> Iterator[Row]:
    att, olivetti, georgia = sets.att(), sets.olivetti(), sets.georgia_tech()
    yield row("Half of AT&T", att, [20], 5, "2 % and 92 %")
    yield row("Half of Olivetti", olivetti, [20], 5, "2 % and 92 %")
    yield row("Half of Georgia Tech", georgia, [25], 5, "2 % and 85 %")
    yield row("1, 3 or 5 of Georgia Tech", georgia, [1, 3, 5], 3, "4 % and 65 %", 10)
    for name, faces in (("Georgia Tech", georgia), ("Olivetti", olivetti)):
        yield row(f"1, 3 or 5 of {name}", faces, [1, 3, 5], 1, "4 % and 40 %", 10)
    for name, faces in (("Georgia Tech", georgia), ("Yale A", load(DATA / "yale-a.zip"))):
        # As on the dashboard, the newcomer's photos are framed as the bundled faces are.
        probes = zip(Gallery(att).read(faces), faces.labels, strict=True)
        found = [(probe.faces[0].image, f"new {name}") for probe, name in probes if probe.faces]
        framed, labels = zip(*found, strict=True)
        faces = FaceSet.from_arrays(framed, labels)
        yield row(f"One of {name} among the bundled faces", faces, [1], 3, "4 %", 8, att)
    yield row("300 people of LFW", sets.lfw(), [300], 3, "2 %", 3)
    yield pairs("Georgia Tech", georgia)


if __name__ == "__main__":
    show(run())
