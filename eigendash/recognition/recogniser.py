"""From framed faces to scores and verdicts.

A recogniser has up to two parts. Its `model` is learned from the gallery alone, and its
`templates` lie in a fixed embedding. Either part can lead, and the other then helps it:

- "learned" and embeddings from outside lead with the templates. For "learned", the model helps to
  choose between people who score nearly alike.
- The classic methods lead with the model. They cannot tell a person from a stranger who shares
  that person's camera, so the templates must confirm a name.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from eigendash.cores import in_parts, single_blas_thread
from eigendash.detection.framing import Framer
from eigendash.faces.summary import are_blank
from eigendash.progress import Progress, silent
from eigendash.recognition.calibration import DEFAULT_STRANGERS
from eigendash.recognition.embedding import LEAST_FACENESS, Embedder
from eigendash.recognition.embedding_cache import EmbeddingCache
from eigendash.recognition.methods import LEARNED, Method
from eigendash.recognition.projection import SAMPLE, is_augmented
from eigendash.recognition.scores import Scores
from eigendash.recognition.subspace_model import SubspaceModel
from eigendash.recognition.templates import Templates
from eigendash.recognition.thresholds import Thresholds
from eigendash.types import Array, Faces, Grey

LIKELY_STRANGERS = 0.1  # A near miss is a score that fewer strangers than this would reach.
CLEAR_LEAD = 0.15  # If the closest person leads by this much, the model is not asked.
PART = 512  # probes that one thread scores at a time
MANY_PEOPLE = 300  # Among more people than this, the model adds nothing to the learned face space.
MOST_GROWTH = 1.2  # A model keeps its face space until the gallery has grown by this factor.
REFIT_BELOW = 1000  # But a classic method with fewer photos than this is always fitted again.


@dataclass(frozen=True, eq=False)
class Recogniser:
    """A method fitted to enrolled faces. Make one with `Recogniser.fit`.

    Attributes
    ----------
    method : Method
        The method and its options.
    people : array of str
        The names, in order of first appearance.
    owners : int array
        For each enrolled photo, its person's position in `people`.
    model : SubspaceModel or None
        What was learned from the gallery, if the method uses that.
    templates : Templates or None
        The enrolled faces in a fixed embedding, if the method or its verdicts use that.
    fitted_on : int
        How many photos there were at the last whole fit.
    thresholds : Thresholds or None
        The calibration. Without it the recogniser ranks people, and names nobody.
    """

    method: Method
    people: Array
    owners: Array
    model: SubspaceModel | None
    templates: Templates | None
    fitted_on: int
    thresholds: Thresholds | None = None

    @classmethod
    def fit(
        cls,
        images: Grey,
        identities: Iterable[str],
        method: Method,
        *,
        named: Array | None = None,
        framer: Framer | None = None,
        calibrate: bool = True,
        sample: int = SAMPLE,
        cache: EmbeddingCache | None = None,
        progress: Progress = silent,
        earlier: "Recogniser | None" = None,
        embedded: Templates | None = None,
        wider: SubspaceModel | None = None,
    ) -> Self:
        """Fit a method to enrolled faces.

        Parameters
        ----------
        images : uint8 array of shape (n, height, width)
            The faces.
        identities : iterable of str
            Whom each face shows.
        method : Method
            The method and its options.
        named : bool array of shape (n,), optional
            Which faces have a real name. The others may show anybody, even the same person twice.
        framer : Framer, optional
            How the faces are framed. By default that is worked out from the faces.
        calibrate : bool, default=True
            Whether to set thresholds, without which there are no verdicts.
        sample : int, default=3000
            The most faces to learn a face space from.
        cache : EmbeddingCache, optional
            Where to remember embeddings, if many fits share faces.
        progress : callable, optional
            A function of `(task, done, total)`.
        earlier : Recogniser, optional
            A fit of this method to the first of these faces, whose face space may be kept.
        embedded : Templates, optional
            The first of these faces in the method's fixed embedding, under any names.
        wider : SubspaceModel, optional
            A fit of the same features to these faces, whose leading components will do.

        Returns
        -------
        Recogniser
        """
        people, owners = numbered(identities)
        framer = framer or Framer((images.shape[1], images.shape[2]), images)

        def fit_templates() -> Templates | None:
            start = embedded or Embedder.of(method, framer, cache)
            return Templates.fit(start, images, owners, template_match(method), progress)

        templates = fit_templates() if leads_with_templates(method) else None
        model, fitted_on = None, len(images)
        needs_model = not templates or not (method.is_outside or len(people) > MANY_PEOPLE)
        if needs_model and earlier and earlier.model and earlier._can_grow_to(owners):
            model = earlier.model.extended(images[len(earlier.owners) :], owners)
            fitted_on = earlier.fitted_on
        elif needs_model and wider:
            model = wider.narrowed(method)
        elif needs_model:
            model = SubspaceModel.fit(images, owners, method, sample, progress)
        fitted = cls(method, people, owners, model, templates, fitted_on)
        if not calibrate:
            return fitted
        named = np.ones(len(images), bool) if named is None else named
        if templates:
            return replace(fitted, thresholds=Thresholds.for_templates(templates, named))
        assert model
        thresholds = Thresholds.for_model(model, images, named)
        if thresholds.unsure.any() and not leads_with_templates(method):
            templates = fit_templates()
        if templates:
            thresholds = thresholds.confirmed_by(templates, named)
        return replace(fitted, templates=templates, thresholds=thresholds)

    @property
    def templates_lead(self) -> bool:
        """Whether the scores are those of the fixed embedding, and not those of the model."""
        return self.templates is not None and leads_with_templates(self.method)

    @property
    def residual_threshold(self) -> float:
        """The distance from face space beyond which a picture is no face."""
        return self.thresholds.residual if self.thresholds else np.inf

    @property
    def remark(self) -> str:
        """A sentence on how this fit differs from the method's usual one, or "" if it does not."""
        if self.method.name == LEARNED and self.templates is None:
            return "These pictures do not look like faces, so only pcanet is used to match them."
        if self.method.name == "fisherfaces" and is_augmented(self.method, self.owners):
            return (
                "Nobody has two photos enrolled, so Fisherfaces learns how a person varies from "
                "copies of each photo with the head turned a little."
            )
        return ""

    def score(self, images: Faces, strangers: float = DEFAULT_STRANGERS) -> Scores:
        """Score framed faces against every enrolled person and photo.

        Parameters
        ----------
        images : uint8 array of shape (n, height, width), or a sequence of such faces
        strangers : float, default=0.01
            The share of strangers who may be given a name. If the learned face space does not
            confirm a classic method's name at this share, the probe's scores are lowered together.

        Returns
        -------
        Scores
        """
        if self.method.is_outside:  # Its function may want whole batches, and threads of its own.
            return self._score(images, strangers)
        with single_blas_thread():
            parts = in_parts(lambda part: self._score(images[part], strangers), len(images), PART)
        return Scores.joined(parts)

    def threshold(self, strangers: float = DEFAULT_STRANGERS) -> float:
        """Return the score that this share of strangers pass, for one person or another."""
        if self.thresholds is None:
            return np.inf
        return self.thresholds.impostors.naming_threshold(len(self.people), strangers)

    def verdicts(self, scores: Scores, strangers: float = DEFAULT_STRANGERS) -> Array:
        """Judge each probe.

        Parameters
        ----------
        scores : Scores
            The probes' scores.
        strangers : float, default=0.01
            The share of strangers who may be given a name.

        Returns
        -------
        array of str
            "known", "unknown" or "no_face" for each probe.
        """
        best = np.minimum(scores.by_person.max(axis=1), scores.confirmed)
        known = best > self.threshold(strangers)
        is_face = np.where(
            np.isposinf(scores.faceness),
            scores.residual <= self.residual_threshold,
            scores.faceness >= LEAST_FACENESS,
        )
        return np.where(is_face, np.where(known, "known", "unknown"), "no_face")

    def nearest_photos(self, by_photo: Array, people: ArrayLike) -> Array:
        """For each row of scores, return the best enrolled photo of the person with that number."""
        theirs = self.owners == np.reshape(people, (-1, 1))
        return np.where(theirs, by_photo, -np.inf).argmax(axis=1)

    def embed(self, images: Grey) -> Array:
        """Return the vectors by which the leading part compares faces, whoever they show."""
        if self.templates and self.templates_lead:
            return self.templates.embedder(images).rows
        assert self.model
        return self.model.matcher.embed(self.model.locate(images)[0])

    def similarity(self, a: Array, b: Array) -> Array:
        """Return the score of each vector of `a`, from `embed`, with the same row of `b`."""
        if self.templates and self.templates_lead:
            return self.templates.embedder.paired_likeness(a, b)
        assert self.model
        return self.model.matcher.similarity(a, b)

    def closest_by_components(self, images: Grey, counts: Sequence[int]) -> Array:
        """Return a classic method's closest people, with a row for each count of components."""
        assert self.model
        weights, residuals = self.model.locate(images)
        scores = [self.model.score_leading(weights, residuals, k) for k in counts]
        return self.people[np.argmax(scores, axis=2)]

    def _score(self, images: Faces, strangers: float) -> Scores:
        if self.templates_lead:
            scores = self._score_by_templates(images)
        else:
            scores = self._confirmed(images, self._score_by_model(images), strangers)
        return replace(scores, faceness=np.where(are_blank(images), -np.inf, scores.faceness))

    def _score_by_templates(self, images: Faces) -> Scores:
        assert self.templates
        embeddings, faceness, residual = self.templates.embedder(images)
        by_person, by_photo = self.templates.score(embeddings)
        if self.model:
            votes = self._votes(images, by_person)
            by_person, by_photo = by_person + votes, by_photo + votes[:, self.owners]
        return Scores.unconfirmed(by_person, by_photo, residual, faceness)

    def _score_by_model(self, images: Faces) -> Scores:
        assert self.model
        return Scores.unconfirmed(*self.model.score(images), np.full(len(images), np.inf, "f4"))

    def _confirmed(self, images: Faces, scores: Scores, strangers: float) -> Scores:
        """Ask the learned face space about each name that the model cannot give on its own."""
        if not (self.templates and self.thresholds):
            return scores
        closest = scores.by_person.argmax(axis=1)
        if not (unsure := np.flatnonzero(self.thresholds.unsure[closest]).tolist()):
            return scores
        faceness, confirmed = scores.faceness.copy(), scores.confirmed.copy()
        embeddings, faceness[unsure], _ = self.templates.embedder([images[i] for i in unsure])
        second = self.templates.person_scores(embeddings)[range(len(unsure)), closest[unsure]]
        confirmed[unsure] = self.thresholds.ceiling(second)
        excess = np.maximum(scores.by_person.max(axis=1) - confirmed, 0)
        lowered = np.where(confirmed > self.threshold(strangers), 0, excess)
        by_person, by_photo = (
            each - lowered[:, None] for each in (scores.by_person, scores.by_photo)
        )
        return Scores(by_person, by_photo, scores.residual, faceness, lowered, confirmed)

    def _can_grow_to(self, owners: Array) -> bool:
        """Return whether the model's face space will do for a larger gallery, without a new fit."""
        if len(owners) > MOST_GROWTH * self.fitted_on:
            return False
        # Each person spans axes of their own in pcanet's space, so a newcomer would score low.
        lacks_a_person = self.method.has_filters and owners.max() >= len(self.people)
        return self.templates_lead or (self.fitted_on >= REFIT_BELOW and not lacks_a_person)

    def _votes(self, images: Faces, own: Array) -> Array:
        """Return what the model adds to the templates' `own` scores for each person.

        The sum of the two chooses the closest person, whose score stays that of the templates,
        since the thresholds are made for those. Where one person leads clearly the model would
        agree, so the templates vote in its place, which saves a third of the time.
        """
        assert self.model
        votes, rivals = own.copy(), own > own.max(axis=1, keepdims=True) - CLEAR_LEAD
        if close := np.flatnonzero(rivals.sum(axis=1) > 1).tolist():
            votes[close] = self.model.score([images[i] for i in close])[0]
            if not self.model.matcher.by_angle:  # Distances are put on about the scale of cosines.
                votes[close] /= np.abs(votes[close]).mean(axis=1, keepdims=True) + 1e-12
        closest = (own + votes).argmax(axis=1, keepdims=True)
        return votes - np.take_along_axis(votes, closest, axis=1)


def leads_with_templates(method: Method) -> bool:
    """Return whether the method scores faces in a fixed embedding."""
    return method.name == LEARNED or method.is_outside


def template_match(method: Method) -> str | None:
    """Return how the templates match. A classic method's own option is not meant for them."""
    return method.match if leads_with_templates(method) else "mean"


def numbered(identities: Iterable[str]) -> tuple[Array, Array]:
    """Return the people in order of first appearance, and each photo's person by that order."""
    numbers: dict[str, int] = {}
    owners = np.array([numbers.setdefault(name, len(numbers)) for name in identities])
    return np.array(list(numbers), dtype=object), owners
