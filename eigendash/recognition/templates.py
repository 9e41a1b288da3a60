"""The enrolled faces in a fixed embedding, and what they say about a probe's right to a name."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from eigendash.faces.summary import spaced_indices
from eigendash.recognition.calibration import CALIBRATION, DEFAULT_STRANGERS
from eigendash.recognition.embedding import Embedder
from eigendash.recognition.learned.space import Embedded
from eigendash.subspace.discriminant import group_means
from eigendash.types import Array

SAMPLED_PHOTOS = 200  # This many enrolled photos show how many would be named.


class Cues(NamedTuple):
    """What the calibration is told of each probe. `Calibration.allowance` explains them."""

    conditions: Array
    likeness: Array
    photos: Array
    witness: Array


@dataclass(frozen=True, eq=False)
class Templates:
    """The embeddings of the enrolled photos, and a template for each person.

    Attributes
    ----------
    embedder : Embedder
        What made them.
    photos : Embedded
        The enrolled photos.
    owners : int array of shape (photos,)
        Each photo's person.
    named : bool array of shape (photos,)
        Which photos have a real name. The others may show anybody, even an enrolled person.
    """

    embedder: Embedder
    photos: Embedded
    owners: Array
    named: Array

    @cached_property
    def people(self) -> Array:
        """A row for each person, which stands for all their photos."""
        return self.embedder.templates(self.photos.rows, self.owners)

    @cached_property
    def own_likeness(self) -> Array:
        """The mean score between two photos of each person, or NaN if they have only one."""
        score, rows, counts = self.embedder.paired_likeness, self.photos.rows, self._counts
        means = group_means(rows, self.owners)
        with_itself = np.bincount(self.owners, score(rows, rows)) / counts
        between = (counts * score(means, means) - with_itself) / np.maximum(counts - 1, 1)
        return np.where(counts > 1, self.embedder.to_learned_scale(between), np.nan)

    def score(self, probes: Array) -> Array:
        """Return the scores of embedded probes for each person."""
        return self.embedder.likeness(probes, self.people)

    def cues(self, probes: Array, scores: Array, claimed: Array) -> Cues:
        """Gather the cues for each probe, given all its scores and the person it is claimed to be.

        A witness is another named person. Whatever both the probe and the claimed person share
        with a third cannot be a sign of who the probe is.
        """
        people, places = np.unique(claimed, return_inverse=True)
        between = self.score(self.people[people]) - self._lift[people, None]
        shared = np.minimum(scores, between[places]) - self._lift
        shared[:, self.owners[~self.named]] = shared[range(len(shared)), claimed] = -1
        return Cues(
            self.embedder.conditions(probes, self.people[claimed]),
            self.own_likeness[claimed],
            self._counts[claimed],
            self.embedder.to_learned_scale(shared.max(axis=1)),
        )

    def judge(self, probes: Array, scores: Array, claimed: Array) -> tuple[Array, Array]:
        """Return each probe's score for the claimed person, and the allowance that goes with it."""
        allowance = CALIBRATION.allowance(*self.cues(probes, scores, claimed))
        return scores[range(len(scores)), claimed], allowance

    def threshold(self, allowance: Array, claimed: Array, strangers: float) -> Array:
        """Return the score that each probe needs for the claimed person's name."""
        needed = CALIBRATION.threshold(allowance, strangers, len(self.people))
        return self.embedder.from_learned_scale(needed) + self._lift[claimed]

    def without_itself(self, photos: Array) -> Array:
        """Return, for each of some photos, the template of its person's other photos."""
        rows, owners = self.photos.rows[photos], self.owners[photos]
        others = self._counts[owners, None] * group_means(self.photos.rows, self.owners)[owners]
        others -= rows
        lengths = np.linalg.norm(rows, axis=1) / (np.linalg.norm(others, axis=1) + 1e-9)
        return (others * lengths[:, None]).astype(np.float32)

    @cached_property
    def share_named(self) -> float:
        """The share of photos that their person's others would name. Somebody must have two."""
        able = np.flatnonzero(self._counts[self.owners] > 1)
        photos = able[spaced_indices(len(able), SAMPLED_PHOTOS)]
        rows, others = self.photos.rows[photos], self.without_itself(photos)
        cues = self.cues(rows, self.score(rows), self.owners[photos])
        cues = cues._replace(conditions=self.embedder.conditions(rows, others))
        needed = self.threshold(
            CALIBRATION.allowance(*cues), self.owners[photos], DEFAULT_STRANGERS
        )
        return float(np.mean(self.embedder.paired_likeness(rows, others) > needed))

    @cached_property
    def _lift(self) -> Array:
        return self.embedder.template_lift(self.photos.rows, self.owners)

    @cached_property
    def _counts(self) -> Array:
        return np.bincount(self.owners)
