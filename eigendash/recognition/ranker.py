"""A method fitted to rank people in the sorted order of their names, as scikit-learn has them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from eigendash.detection.framing import Framer
from eigendash.progress import Progress, silent
from eigendash.recognition.embedding_cache import EmbeddingCache
from eigendash.recognition.methods import BASELINES, CLASSIC, Method
from eigendash.recognition.projection import SAMPLE
from eigendash.recognition.recogniser import EmbeddingRecogniser, Recogniser
from eigendash.recognition.subspace_model import SubspaceModel
from eigendash.types import Array, Grey


@dataclass(frozen=True, eq=False)
class Ranker:
    """What `FaceClassifier` and an evaluation fit.

    A classic method needs only its own model to rank. Embeddings and verdicts take a recogniser.
    """

    people: Array
    fitted: SubspaceModel | Recogniser
    cache: EmbeddingCache | None = None

    @classmethod
    def fit(
        cls,
        images: Grey,
        labels: Array,
        method: Method,
        *,
        calibrate: bool = False,
        framer: Framer | None = None,
        cache: EmbeddingCache | None = None,
        progress: Progress = silent,
    ) -> Self:
        """Fit a method to named faces. `calibrate` asks for verdicts as well as ranks."""
        people, owners = np.unique(labels, return_inverse=True)
        if method.name in (*CLASSIC, *BASELINES) and not calibrate:
            return cls(people, SubspaceModel.fit(images, owners, method, SAMPLE, progress))
        recogniser = Recogniser.fit(
            images, owners.astype(str), method, framer=framer, cache=cache, progress=progress
        )
        return cls(people, recogniser, cache)

    @property
    def is_fixed(self) -> bool:
        """Whether it compares faces in an embedding that the enrolled ones do not shape."""
        return isinstance(self.fitted, EmbeddingRecogniser)

    def embed(self, images: Grey) -> Array:
        """Return the vectors by which the method compares faces, whoever they show."""
        if isinstance(self.fitted, EmbeddingRecogniser):
            return self.fitted.templates.embedder(images, self.cache).rows
        return self.fitted.embed(images)

    def score(self, images: Grey, strangers: float | None = None) -> tuple[Array, Array, Array]:
        """Return the scores for each person and for each photo, and which probes get a name.

        Names are given only by a calibrated fit, at the share of `strangers` that may get one.
        """
        named = np.zeros(len(images), bool)
        if isinstance(self.fitted, SubspaceModel):
            return *self.fitted.score(images)[:2], named
        if strangers is None and isinstance(self.fitted, EmbeddingRecogniser):
            by_person, by_photo = self.fitted.rank(images, self.cache)
        else:
            scores = self.fitted.score(images, self.cache)
            by_person, by_photo = scores.by_person, scores.by_photo
            if strangers is not None:
                named = self.fitted.verdicts(scores, strangers) == "known"
        in_order = np.argsort(self.fitted.people.astype(int))
        return by_person[:, in_order], by_photo, named
