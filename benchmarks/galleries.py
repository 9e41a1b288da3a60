"""Seeded galleries with their probes, and the table of all those on which verdicts are measured."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from benchmarks import sets
from eigendash import FaceSet, Gallery, Method
from eigendash.detection.framing import Framer
from eigendash.faces.summary import positions_by
from eigendash.recognition.embedding_cache import EmbeddingCache
from eigendash.recognition.recogniser import Recogniser
from eigendash.types import Array

PROBES = 200  # the most probes of each kind for one gallery
EMBEDDINGS = EmbeddingCache()
framer_of = cache(Framer.of)
photos_of = cache(lambda faces: list(positions_by(faces.labels).values()))


@dataclass(frozen=True)
class Draw:
    """A gallery, the other photos of its people, and strangers, as positions in a set.

    `others` are enrolled too, but are from another camera and are not probed.
    """

    faces: FaceSet
    enrolled: Array
    known: Array
    strangers: Array
    others: FaceSet | None = None

    @classmethod
    def of(cls, faces: FaceSet, people: int, photos: int, seed: int) -> "Draw":
        random = np.random.default_rng(seed)
        able = [own for own in photos_of(faces) if len(own) > photos] or photos_of(faces)
        chosen = [random.permutation(able[i]) for i in random.permutation(len(able))[:people]]
        known = random.permutation(np.concatenate([own[photos:] for own in chosen]))
        strangers = random.permutation(np.setdiff1d(range(len(faces)), np.concatenate(chosen)))
        enrolled = np.concatenate([own[:photos] for own in chosen])
        return cls(faces, enrolled, known[:PROBES], strangers[:PROBES])

    def fit(self, method: str, labels: Array | None = None) -> Recogniser:
        images = self.faces.images[self.enrolled]
        labels = self.faces.labels[self.enrolled] if labels is None else labels
        if others := self.others:
            images = np.concatenate([others.images, images])
            labels = [*(f"other {name}" for name in others.labels), *labels]
        framer = framer_of(sets.att() if others and others.frame == "keep" else self.faces)
        return Recogniser.fit(images, labels, Method(method), framer=framer, cache=EMBEDDINGS)

    def names(self, fitted: Recogniser, probes: Array) -> Array:
        scores = fitted.score(self.faces.images[probes], EMBEDDINGS)
        closest = fitted.people[scores.by_person.argmax(axis=1)]
        return np.where(fitted.verdicts(scores) == "known", closest, "")

    def rates(self, fitted: Recogniser) -> tuple[float, float]:
        """Return the % of known probes that are named rightly, and of strangers that are named."""
        right = self.names(fitted, self.known) == self.faces.labels[self.known]
        wrong = self.names(fitted, self.strangers) != ""
        return 100 * right.sum() / max(len(right), 1), 100 * wrong.mean()


@dataclass(frozen=True)
class Cell:
    """Galleries of `people` x `photos` from one set, with the % that should be named."""

    name: str
    faces: Callable[[], FaceSet]
    people: int
    photos: int
    target: int = 0
    among: Callable[[int], FaceSet] | None = None

    def draws(self, count: int = 60, first: int = 0) -> Iterator[Draw]:
        for seed in range(first, first + count):
            draw = Draw.of(self.faces(), self.people, self.photos, seed)
            yield replace(draw, others=self.among(seed)) if self.among else draw


def everyday_people(count: int) -> Callable[[int], FaceSet]:
    lfw = sets.held_out_lfw
    return lambda seed: lfw().take(Draw.of(lfw(), count, 3, seed).enrolled)


def bundled_people(_: int) -> FaceSet:
    return sets.att().take(range(0, 400, 2))


@cache
def framed_as_bundled(faces: Callable[[], FaceSet]) -> FaceSet:
    probes = zip(Gallery(sets.att()).read(faces()), faces().labels, strict=True)
    found = [(probe.faces[0].image, label) for probe, label in probes if probe.faces]
    return FaceSet.from_arrays(*zip(*found, strict=True))


@cache
def bespectacled() -> FaceSet:
    """Georgia Tech with one same thick frame, unlike those of the training, on every face."""
    images, frame = sets.georgia_tech().images.copy(), np.zeros((112, 92), bool)
    for left in (20, 48):
        frame[43:63, left : left + 24] = True
        frame[46:60, left + 3 : left + 21] = False
    frame[48:51, 44:48] = True
    images[:, frame] = 10
    return replace(sets.georgia_tech(), images=images)


def people() -> Iterator[Cell]:
    for name, faces, targets in (
        ("JAFFE", sets.jaffe, (90, 94, 88)),
        ("Children", sets.children, (35, 50, 42)),
        ("VGGFace2, women", sets.women, (18, 22, 22)),
        ("VGGFace2, men", sets.men, (24, 28, 32)),
        ("LFW", sets.held_out_lfw, (55, 78, 82)),
        ("Georgia Tech", sets.georgia_tech, (94, 98, 97)),
    ):
        for size, target in zip((1, 3, 8), targets, strict=True):
            yield Cell(name, faces, size, 3, target)
        yield from (Cell(name, faces, size, 1) for size in (1, 8))
    yield from (Cell("London", sets.london, size, 1) for size in (1, 3, 8, 30))
    yield Cell("Children", sets.children, 20, 3)
    yield Cell("LFW", sets.held_out_lfw, 30, 3)
    yield Cell("LFW", sets.held_out_lfw, 100, 3)
    yield Cell("Georgia Tech", sets.georgia_tech, 3, 1)
    yield Cell("Georgia Tech", sets.georgia_tech, 25, 5)


def studios() -> Iterator[Cell]:
    for name, faces in (
        ("JAFFE, cropped", sets.cropped_jaffe),
        ("Yale A", sets.yale_a),
        ("Yale B", sets.yale_b),
        ("AT&T", sets.att),
    ):
        yield from (Cell(name, faces, size, 3) for size in (1, 3, 8))
    yield Cell("AT&T", sets.att, 20, 5)
    yield Cell("Olivetti", sets.olivetti, 3, 1)
    yield Cell("Olivetti", sets.olivetti, 20, 5)


def photo_counts() -> Iterator[Cell]:
    """The hardest sets, with fewer and with more than three photos of each person."""
    for name, faces, counts in (
        ("JAFFE", sets.jaffe, (2, 5, 10)),
        ("Children", sets.children, (2, 5, 7)),
        ("VGGFace2, women", sets.women, (2, 5, 8)),
        ("Yale B", sets.yale_b, (2, 5, 10)),
    ):
        yield from (Cell(name, faces, size, photos) for photos in counts for size in (1, 8))


def mixed() -> Iterator[Cell]:
    """A few people join others from elsewhere, and the strangers come from the few's camera."""
    for name, faces, photos in (
        ("JAFFE", sets.jaffe, 3),
        ("Children", sets.children, 3),
        ("London", sets.london, 1),
        ("Georgia Tech", sets.georgia_tech, 3),
        ("Georgia Tech, in one thick frame", bespectacled, 3),
    ):
        for size in (1, 2):
            among = everyday_people(8 - size)
            yield Cell(f"{name}, among {8 - size} of LFW", faces, size, photos, among=among)
    for name, faces in (("Georgia Tech", sets.georgia_tech), ("Yale A", sets.yale_a)):
        framed = partial(framed_as_bundled, faces)
        yield Cell(f"{name}, among the bundled faces", framed, 1, 3, among=bundled_people)


def groups() -> Iterator[Cell]:
    """FairFace has one photo a person, so it shows only how many strangers are named."""
    for name, faces in sets.fairface_groups().items():
        yield from (Cell(f"FairFace, {name}", lambda f=faces: f, size, 1) for size in (1, 8))
