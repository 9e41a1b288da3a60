"""From framed faces to scores and verdicts.

The method ranks the people, and the score of the closest one in a fixed embedding decides the
verdict. For "learned" and for an embedding from outside, those two are the same score. A classic
method cannot tell a person from a stranger who shares their camera, so it only ranks. For pictures
that are not faces, `Reach` decides.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from eigendash.cores import blas_beside_parts
from eigendash.detection.framing import Framer
from eigendash.detection.pose import Pose
from eigendash.faces.summary import are_blank, spaced_indices
from eigendash.progress import Progress, silent
from eigendash.recognition.calibration import DEFAULT_STRANGERS
from eigendash.recognition.embedding import Embedder, are_faces, holds_faces
from eigendash.recognition.embedding_cache import EmbeddingCache
from eigendash.recognition.impostors import impostor_scores
from eigendash.recognition.matcher import best_of_each
from eigendash.recognition.methods import LEARNED, Method
from eigendash.recognition.projection import SAMPLE, background
from eigendash.recognition.reach import Reach
from eigendash.recognition.scores import Scores
from eigendash.recognition.subspace_model import SubspaceModel
from eigendash.recognition.templates import Templates
from eigendash.types import Array, Faces, Grey

CLEAR_LEAD = 0.15  # If the closest person leads by this much, there is no tie to break.
MANY_PEOPLE = 300  # Among more people than this, pcanet adds nothing to the learned face space.
FEW_NAMED = 0.25  # A gallery warns if it would name a smaller share of its own photos.
RESIDUAL_MARGIN = 1.25  # A face may lie this much further from face space than unseen faces do.


@dataclass(frozen=True, eq=False)
class Recogniser(ABC):
    """A method fitted to enrolled faces. Make one with `Recogniser.fit`.

    Attributes
    ----------
    method : Method
        The method and its options.
    images : uint8 array of shape (n, height, width)
        The enrolled faces.
    people : array of str
        The names, in order of first appearance.
    owners : int array of shape (n,)
        For each enrolled photo, its person's position in `people`.
    templates : Templates or None
        The enrolled faces in the embedding that decides verdicts. None if they are not faces.
    """

    method: Method
    images: Grey
    people: Array
    owners: Array
    templates: Templates | None

    @staticmethod
    def fit(
        images: Grey,
        identities: Iterable[str],
        method: Method,
        *,
        named: Array | None = None,
        framer: Framer | None = None,
        placement: Pose | None = None,
        sample: int = SAMPLE,
        cache: EmbeddingCache | None = None,
        progress: Progress = silent,
    ) -> "Recogniser":
        """Fit a method to faces, each of which shows one of the `identities`.

        `named` says which of those are real names. By default the `framer` is worked out from the
        faces, and gives their `placement`. A face space is learned from at most `sample` faces.
        """
        people, owners = numbered(identities)
        named = np.ones(len(images), bool) if named is None else named
        framer = framer or Framer((images.shape[1], images.shape[2]), images)
        embedder = Embedder.of(method, framer, placement)
        is_cropped, templates = framer.kind == "keep", None
        if method.is_outside or holds_faces(framer, len(people), embedder.placement):
            templates = Templates(embedder, embedder(images, cache, progress), owners, named)
        if templates and (method.name == LEARNED or method.is_outside):
            return EmbeddingRecogniser(
                method, images, people, owners, templates, is_cropped, sample
            )
        model = SubspaceModel.fit(images, owners, method, sample, progress)
        return ClassicRecogniser(method, images, people, owners, templates, model)

    @abstractmethod
    def score(self, images: Faces, cache: EmbeddingCache | None = None) -> Scores:
        """Score framed faces against every enrolled person and photo."""

    @abstractmethod
    def thresholds(self, scores: Scores, strangers: float = DEFAULT_STRANGERS) -> Array:
        """Return what each probe's deciding score must pass, if this share of strangers may."""

    @abstractmethod
    def embed(self, images: Grey) -> Array:
        """Return the vectors by which the method compares faces, whoever they show."""

    @abstractmethod
    def similarity(self, a: Array, b: Array) -> Array:
        """Return the score of each vector of `a`, from `embed`, with the same row of `b`."""

    @property
    def remark(self) -> str:
        """A sentence on how this fit differs from the method's usual one, or "" if it does not."""
        return ""

    @property
    def outlook(self) -> str:
        """A warning if this gallery is likely to name few new photos, or else ""."""
        if not self.templates or not self.templates.named.any():
            return ""
        if np.median(np.unique(self.owners[self.templates.named], return_counts=True)[1]) == 1:
            return (
                "Most people have one photo, so a name needs a very close match. With three photos "
                "of each person, far more new ones get a name."
            )
        if (share := self.templates.share_named) >= FEW_NAMED:
            return ""
        return (
            f"Each person's other photos would name {share:.0%} of these photos, so expect many "
            "unknown verdicts. More photos that are recent and face the camera would help."
        )

    def verdicts(self, scores: Scores, strangers: float = DEFAULT_STRANGERS) -> Array:
        """Return "known", "unknown" or "no_face" for each probe."""
        known = scores.deciding > self.thresholds(scores, strangers)
        return np.where(scores.is_face, np.where(known, "known", "unknown"), "no_face")

    def nearest_photos(self, by_photo: Array, people: ArrayLike) -> Array:
        """For each row of scores, return the best enrolled photo of the person with that number."""
        theirs = self.owners == np.reshape(people, (-1, 1))
        return np.where(theirs, by_photo, -np.inf).argmax(axis=1)


@dataclass(frozen=True, eq=False)
class EmbeddingRecogniser(Recogniser):
    """The learned face space or an embedding from outside, which both ranks and decides."""

    templates: Templates
    is_cropped: bool
    sample: int = SAMPLE

    def score(self, images: Faces, cache: EmbeddingCache | None = None) -> Scores:
        probes, faceness, residual = self.templates.embedder(images, cache)
        with blas_beside_parts(len(images)):
            by_template = self.templates.score(probes)
            by_person, by_photo = self._ranked(images, probes, by_template)
            judged = self.templates.judge(probes, by_template, by_person.argmax(axis=1))
        return Scores(by_person, by_photo, residual, are_faces(images, faceness), *judged)

    def rank(self, images: Faces, cache: EmbeddingCache | None = None) -> tuple[Array, Array]:
        """Return the scores for each person and for each photo, without what verdicts need."""
        probes = self.templates.embedder(images, cache).rows
        return self._ranked(images, probes, self.templates.score(probes))

    def thresholds(self, scores: Scores, strangers: float = DEFAULT_STRANGERS) -> Array:
        return self.templates.threshold(scores.allowance, scores.closest, strangers)

    def embed(self, images: Grey) -> Array:
        return self.templates.embedder(images).rows

    def similarity(self, a: Array, b: Array) -> Array:
        return self.templates.embedder.paired_likeness(a, b)

    @property
    def breaks_ties(self) -> bool:
        """Whether pcanet helps to choose between people who score nearly alike.

        Cropped sets are often aligned exactly. Harsh light misleads the learned warp, which then
        spoils that alignment, while pcanet takes the faces as they lie.
        """
        return self.is_cropped and not self.method.is_outside and len(self.people) <= MANY_PEOPLE

    @cached_property
    def tie_breaker(self) -> SubspaceModel:
        """That pcanet, which is fitted when the first tie needs it."""
        return SubspaceModel.fit(self.images, self.owners, self.method, self.sample, silent)

    def _ranked(self, images: Faces, probes: Array, by_template: Array) -> tuple[Array, Array]:
        by_photo = self.templates.embedder.likeness(probes, self.templates.photos.rows)
        by_person = by_template
        if self.method.match == "photo":
            by_person = best_of_each(by_photo, self.owners)
        if not self.breaks_ties:
            return by_person, by_photo
        votes = self._votes(images, by_person)
        return by_person + votes, by_photo + votes[:, self.owners]

    def _votes(self, images: Faces, own: Array) -> Array:
        """Return what pcanet adds to each person's `own` score. It is 0 for the one who wins."""
        votes, rivals = np.zeros_like(own), own > own.max(axis=1, keepdims=True) - CLEAR_LEAD
        if close := np.flatnonzero(rivals.sum(axis=1) > 1).tolist():
            votes[close] = self.tie_breaker.score([images[i] for i in close])[0]
            if not self.tie_breaker.matcher.by_angle:  # Distances are put on the scale of cosines.
                votes[close] /= np.abs(votes[close]).mean(axis=1, keepdims=True) + 1e-12
        closest = (own + votes).argmax(axis=1, keepdims=True)
        return votes - np.take_along_axis(votes, closest, axis=1)


@dataclass(frozen=True, eq=False)
class ClassicRecogniser(Recogniser):
    """A `model` that is learned from the gallery alone. It ranks the people."""

    model: SubspaceModel

    def score(self, images: Faces, cache: EmbeddingCache | None = None) -> Scores:
        with blas_beside_parts(len(images)):
            if templates := self.templates:
                by_person, by_photo, residual = self.model.score(images)
                probes, faceness, _ = templates.embedder(images, cache)
                is_face = are_faces(images, faceness)
                judged = templates.judge(probes, templates.score(probes), by_person.argmax(axis=1))
            else:
                weights, residual = self.model.locate(images)
                by_person, by_photo = self.model.matcher.score(weights, residual)
                is_face = (residual <= self.residual_threshold) & ~are_blank(images)
                distances = self._reach.distances(weights, residual, by_person.argmax(axis=1))
                judged = -distances, np.zeros_like(residual)
        return Scores(by_person, by_photo, residual, is_face, *judged)

    def thresholds(self, scores: Scores, strangers: float = DEFAULT_STRANGERS) -> Array:
        if self.templates:
            return self.templates.threshold(scores.allowance, scores.closest, strangers)
        return np.full(len(scores.deciding), -self._reach.limit(strangers))

    def embed(self, images: Grey) -> Array:
        return self.model.embed(images)

    def similarity(self, a: Array, b: Array) -> Array:
        return self.model.similarity(a, b)

    @property
    def remark(self) -> str:
        if self.templates:
            return self.model.remark
        return f"These pictures do not look like portraits, so {self.name} alone names them."

    @property
    def name(self) -> str:
        """What ranks the people. Where the learned face space is of no use, that is pcanet."""
        return "pcanet" if self.method.name == LEARNED else self.method.name

    def own_threshold(self, strangers: float = DEFAULT_STRANGERS) -> float:
        """Return Turk and Pentland's threshold, on the method's own score.

        This share of the enrolled photos pass it when their own person is left out. It takes
        several fits, and no verdict uses it.
        """
        return float(np.quantile(self._impostor_scores, 1 - strangers))

    @cached_property
    def residual_threshold(self) -> float:
        """Turk and Pentland's distance from face space beyond which a picture is no face."""
        # Mirrored faces are new to face space, as a probe is, and come from the gallery's camera.
        mirrored = self.images[spaced_indices(len(self.images), 40), :, ::-1]
        unseen = np.concatenate([mirrored, background(self.images.shape[1:])])
        return RESIDUAL_MARGIN * float(self.model.locate(unseen)[1].max())

    @cached_property
    def _reach(self) -> Reach:
        return Reach(
            self.model.matcher.weights[: len(self.owners)], self.model.residuals, self.owners
        )

    @cached_property
    def _impostor_scores(self) -> Array:
        return impostor_scores(self.model, self.images)


def numbered(identities: Iterable[str]) -> tuple[Array, Array]:
    """Return the people in order of first appearance, and each photo's person by that order."""
    numbers: dict[str, int] = {}
    owners = np.array([numbers.setdefault(name, len(numbers)) for name in identities])
    return np.array(list(numbers), dtype=object), owners
