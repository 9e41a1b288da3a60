"""From framed faces to scores and verdicts: features, face space, a matcher and thresholds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from eigendash.cores import in_parts
from eigendash.faces.summary import evenly
from eigendash.progress import Progress, silent
from eigendash.recognition.calibration import Tail, leave_people_out
from eigendash.recognition.faceness import DOUBTFUL, NO_FACE, Faceness
from eigendash.recognition.features import Features
from eigendash.recognition.fitting import SAMPLE, Placed, background, located, widened
from eigendash.recognition.likeness import FEW, PAIRED, Likeness, lone_people, pair_tail, thumbnails
from eigendash.recognition.matcher import Matcher
from eigendash.recognition.methods import BASELINE, Method
from eigendash.subspace.discriminant import most_telling
from eigendash.subspace.pca import FaceSpace
from eigendash.types import Array, Grey

DEFAULT_STRANGERS = 0.01
COMPONENTS = {"fisherfaces": 150, "pcanet": 800, BASELINE: 800}  # unless the method says
WIDE = 300  # components that stand in for the faces while people are left out
MARGIN = 1.25  # a face may lie so much further from face space than held-out faces do
OTHER_CAMERA = 0.3  # deviations by which strangers may be more alike than the bundled people
BLANK = 2  # a picture within so many grey levels shows nothing
REFIT_BELOW = 1000  # faces; a larger gallery keeps its face space while a few are added
UNREACHABLE = Tail(np.inf, 0)


@dataclass(frozen=True, eq=False)
class Scores:
    """Probes against a gallery, a row each. Higher is closer."""

    by_person: Array
    by_photo: Array
    residual: Array
    faceness: Array  # as `Faceness` measures it; 0 for a blank, and 1 where it is not measured


@dataclass(frozen=True, eq=False)
class Recogniser:
    """A method fitted to enrolled faces. Uncalibrated, it only ranks and names nobody."""

    people: Array
    features: Features
    space: FaceSpace
    matcher: Matcher
    residuals: Array  # of the enrolled photos
    learned_from: tuple[int, int]  # how many photos and people there were at the fit
    tail: Tail = UNREACHABLE  # of a stranger's score for one person
    likeness: Likeness | None = None
    faceness: Faceness | None = None
    residual_threshold: float = np.inf

    @classmethod
    def fit(
        cls,
        images: Grey,
        identities: Iterable[str],
        method: Method,
        *,
        named: Array | None = None,
        calibrate: bool = True,
        sample: int = SAMPLE,
        progress: Progress = silent,
    ) -> Self:
        """`named` marks the photos that have a name. The others may show anybody, even twice."""
        people, owners = numbered(identities)
        named = np.ones(len(images), bool) if named is None else named
        n, k = len(images), method.components or COMPONENTS[method.name]
        features = Features.learn(images, method)
        wide = max(k, WIDE) if calibrate else k
        placed = Placed.fit(features, images, owners, wide, sample, progress)
        space, weights = placed.space.truncate(k), placed.weights[:, :k].copy()
        space = replace(space, eigenfaces=space.eigenfaces.copy()) if k < WIDE else space
        matcher = Matcher.learn(method, weights, owners[placed.sources], n, space.eigenvalues)
        residuals = np.hypot(placed.residuals, np.linalg.norm(placed.weights[:, k:], axis=1))[:n]
        fitted = cls(people, features, space, matcher, residuals, (n, len(people)))
        return fitted._calibrated(images, placed, named) if calibrate else fitted

    @property
    def method(self) -> Method:
        return self.features.method

    @property
    def owners(self) -> Array:
        """For each enrolled photo, its person's position in `people`."""
        return self.matcher.owners[: self.matcher.photos]

    def embed(self, images: Grey) -> Array:
        """Where the method puts faces, whoever they show."""
        return self.matcher.embed(located(self.space, self.features, images)[0])

    def similarity(self, a: Array, b: Array) -> Array:
        return self.matcher.similarity(a, b)

    def score(self, images: Grey | Sequence[Grey]) -> Scores:
        most = 512 if self.features.are_pixels and not self.faceness else 128  # features are large
        parts = in_parts(lambda part: self._score(np.asarray(images[part])), len(images), most)
        return Scores(*(np.concatenate(column) for column in zip(*parts, strict=True)))

    def nearest_photos(self, by_photo: Array, people: ArrayLike) -> Array:
        """For each row of scores, the best enrolled photo of the person with that number."""
        return np.where(self.owners == np.reshape(people, (-1, 1)), by_photo, -np.inf).argmax(
            axis=1
        )

    def threshold(self, strangers: float = DEFAULT_STRANGERS) -> float:
        """The score that this share of strangers pass for somebody."""
        return self.tail.best_of(len(self.people)).threshold(strangers)

    def verdicts(self, scores: Scores, strangers: float = DEFAULT_STRANGERS) -> Array:
        known = scores.by_person.max(axis=1) > self.threshold(strangers)
        return np.where(
            self.are_faces(scores, known), np.where(known, "known", "unknown"), "no_face"
        )

    def are_faces(self, scores: Scores, matched: Array | bool) -> Array:
        """More is asked of a picture that would be matched."""
        least = np.where(matched, DOUBTFUL, NO_FACE)
        return (scores.faceness >= least) & (scores.residual <= self.residual_threshold)

    def plain(self, images: Grey) -> Array:
        """Rows whose dot products are the plain likeness of faces, which needs no enrolment."""
        return self.features.plain(self.features(images))

    def pair_threshold(self, strangers: float = DEFAULT_STRANGERS) -> float:
        """The plain likeness that this share of pairs of different people pass."""
        return self.likeness.tail.threshold(strangers) if self.likeness else np.inf

    def add(self, images: Grey, identities: Iterable[str], named: Array, n_new: int) -> Self:
        """With the last `n_new` of these faces enrolled too."""
        identities = list(identities)
        people, owners = numbered(identities)
        (photos, persons), old, n = self.learned_from, self.matcher, len(images)
        small = photos < REFIT_BELOW or len(old.weights) > old.photos
        grown = n > 1.2 * photos or len(people) > persons + FEW
        if small or grown or not self.likeness or self.likeness.decides:
            return self.fit(images, identities, self.method, named=named)
        rows, space = self.features(images[-n_new:]), self.space
        newcomers = rows[owners[-n_new:] >= persons]
        if self.method.name == "pcanet" and self.method.components is None and len(newcomers):
            space = widened(space, newcomers)
        new, residuals = space.locate(rows)
        # The earlier faces' features are gone, and they are taken to have nothing on new axes.
        wider = np.pad(old.weights, ((0, 0), (0, space.n_components - self.space.n_components)))
        matcher = Matcher.learn(self.method, np.vstack([wider, new]), owners, n, space.eigenvalues)
        residuals = np.concatenate([self.residuals, residuals])
        added = replace(self, people=people, space=space, matcher=matcher, residuals=residuals)
        return added._guarded(images, self.likeness.tail)

    def closest_by_components(self, images: Grey, counts: Sequence[int]) -> Array:
        """A row for each count: the people that a fit of so many components would find closest."""
        weights, residuals = located(self.space, self.features, images)
        closest = []
        for k in counts:
            beyond = np.hypot(residuals, np.linalg.norm(weights[:, k:], axis=1))
            closest.append(self._matcher_of(k).score(weights[:, :k], beyond)[0].argmax(axis=1))
        return self.people[np.array(closest)]

    def fisherfaces(self, shape: tuple[int, ...]) -> Array:
        """For the method of that name: the pictures that tell its people apart best."""
        matcher = self.matcher
        directions = most_telling(matcher.embed(matcher.weights), matcher.owners)
        return (directions @ np.asarray(matcher.matrix).T @ self.space.axes).reshape(-1, *shape)

    def _matcher_of(self, k: int) -> Matcher:
        """For the leading k components alone."""
        whole = self.matcher
        if k >= self.space.n_components:
            return whole
        method, variances = replace(self.method, components=k), self.space.eigenvalues[:k]
        return Matcher.learn(method, whole.weights[:, :k], whole.owners, whole.photos, variances)

    def _score(self, images: Grey) -> tuple[Array, ...]:
        rows = self.features(images)
        weights, residual = self.space.locate(rows)
        by_person, by_photo = self.matcher.score(weights, residual)
        if self.likeness and len(self.likeness.rows):
            tail = self.tail.best_of(len(self.people))
            changes = self.likeness.changes(self.features, rows, by_person, self.owners, tail)
            by_person += changes
            by_photo += changes[:, self.owners]
        blank = np.ptp(images[:, images.shape[1] // 2], axis=1) <= BLANK  # one row clears most
        blank[blank] = np.ptp(images[blank], axis=(1, 2)) <= BLANK
        faceness = self.faceness(images, self.features, rows) if self.faceness else 1.0
        return by_person, by_photo, residual, np.where(blank, 0, faceness)

    def _calibrated(self, images: Grey, placed: Placed, named: Array) -> Self:
        faces, owners = background(images.shape[1:], PAIRED // 40)
        rows = self.features(faces)
        pairs = pair_tail(self.features.plain(rows), owners).raised(OTHER_CAMERA)
        weights, residuals = self.space.locate(rows)
        fitted = replace(self, faceness=Faceness.of(self.features, images, faces[::7]))
        # Only people who are known to differ can stand in for strangers.
        sure = np.flatnonzero(named)
        firsts = sure[np.unique(self.owners[sure], return_index=True)[1]]
        if len({face.tobytes() for face in images[firsts[: 10 * FEW]]}) < FEW:
            # Likeness alone decides here. This tail just gives scores the method's own units.
            embedded = self.matcher.embed(weights)
            tail = Tail.of(self.similarity(embedded, np.roll(embedded, PAIRED // 2, axis=0)))
            likeness = Likeness.of_everybody(self.features, images, self.owners, pairs, named)
            fitted = replace(fitted, likeness=likeness)
        else:
            tail, held_out = leave_people_out(self.matcher, placed.weights, placed.residuals, named)
            residuals = max(residuals, held_out, key=lambda each: np.quantile(each, 0.99))
            some = sure[evenly(len(sure), PAIRED)]
            if len(set(self.owners[some])) >= FEW:
                own = pair_tail(self.plain(images[some]), self.owners[some])
                pairs = max(pairs, own, key=lambda tail: tail.threshold(DEFAULT_STRANGERS))
            fitted = fitted._guarded(images, pairs)
        limit = MARGIN * float(np.quantile(residuals, 0.99))
        return replace(fitted, tail=tail, residual_threshold=limit)

    def _guarded(self, images: Grey, pairs: Tail) -> Self:
        rows, residuals = self.matcher.weights[: len(images)], self.residuals
        if not self.features.filters:
            # Between pixels, distance mostly measures brightness, so likeness is taken afresh.
            rows, residuals = thumbnails(images), np.zeros(len(images))
        # The thresholds know nothing of people who came after the fit, so they count as lone too.
        later = range(self.learned_from[1], len(self.people))
        lone = list(dict.fromkeys([*later, *lone_people(rows, residuals, self.owners)]))
        return replace(
            self, likeness=Likeness.of_lone(self.features, images, self.owners, lone, pairs)
        )


def numbered(identities: Iterable[str]) -> tuple[Array, Array]:
    """The people in order of first appearance, and each photo's person by that order."""
    numbers: dict[str, int] = {}
    owners = np.array([numbers.setdefault(name, len(numbers)) for name in identities])
    return np.array(list(numbers), dtype=object), owners
