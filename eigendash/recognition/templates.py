"""The enrolled faces in a fixed embedding, and a probe's scores against them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from eigendash.progress import Progress
from eigendash.recognition.embedding import Embedder, OutsideEmbedder
from eigendash.recognition.matcher import best_of_each
from eigendash.recognition.projection import STEP
from eigendash.types import Array, Grey

PAIRS = 1000  # This many pairs are enough to show how alike one person's photos are.
TASK = "Describing the faces"


@dataclass(frozen=True, eq=False)
class Templates:
    """The embeddings of the enrolled photos.

    Attributes
    ----------
    embedder : Embedder
        What made them.
    embeddings : array of shape (photos, d)
        A row for each enrolled photo.
    owners : int array of shape (photos,)
        Each photo's person.
    match : {"mean", "photo"}
        Whether a person's score is that of their template, or that of their nearest photo.
    """

    embedder: Embedder
    embeddings: Array
    owners: Array
    match: str | None = "mean"

    @classmethod
    def fit(
        cls,
        start: "Embedder | Templates",
        images: Grey,
        owners: Array,
        match: str | None,
        progress: Progress,
    ) -> Self | None:
        """Embed some faces, or return None if the learned face space finds that they are not faces.

        `start` is the embedder, or else the templates of the first faces, which are then reused.
        """
        if isinstance(start, Templates):
            embedder, parts = start.embedder, [start.embeddings]
        elif isinstance(start, OutsideEmbedder) or start.sees_faces(images):
            embedder, parts = start, []
        else:
            return None
        for first in range(sum(map(len, parts)), len(images), STEP):
            progress(TASK, first, len(images))
            parts.append(embedder(images[first : first + STEP]).rows)
        progress(TASK, len(images), len(images))
        return cls(embedder, np.concatenate(parts), owners, match)

    @cached_property
    def by_person(self) -> Array:
        """A row for each person, which stands for all their photos."""
        return self.embedder.templates(self.embeddings, self.owners)

    def score(self, embeddings: Array) -> tuple[Array, Array]:
        """Return the probes' scores for each person and for each photo. Higher is closer."""
        by_photo = self.embedder.likeness(embeddings, self.embeddings)
        if self.match == "photo":
            return best_of_each(by_photo, self.owners), by_photo
        return self.embedder.likeness(embeddings, self.by_person), by_photo

    def person_scores(self, embeddings: Array) -> Array:
        """Return the probes' scores for each person alone, which is quicker."""
        if self.match == "photo":
            return self.score(embeddings)[0]
        return self.embedder.likeness(embeddings, self.by_person)

    def score_enrolled(self, positions: Array) -> Array:
        """Return some enrolled photos' scores for each person."""
        return self.person_scores(self.embeddings[positions])

    def own_scores(self) -> Array:
        """Return the scores of photos with the next photo of the same person."""
        order = np.argsort(self.owners, kind="stable")
        first, second = order[:-1], order[1:]
        pairs = np.flatnonzero(self.owners[first] == self.owners[second])[:PAIRS]
        return self.embedder.paired_likeness(
            self.embeddings[first[pairs]], self.embeddings[second[pairs]]
        )
