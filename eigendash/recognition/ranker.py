"""A method fitted to rank people in the sorted order of their names, as scikit-learn has them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from eigendash.detection.framing import Framer
from eigendash.progress import Progress, silent
from eigendash.recognition.embedding_cache import EmbeddingCache
from eigendash.recognition.methods import BASELINES, CLASSIC, Method
from eigendash.recognition.projection import SAMPLE
from eigendash.recognition.recogniser import Recogniser
from eigendash.recognition.subspace_model import SubspaceModel
from eigendash.types import Array, Grey


@dataclass(frozen=True, eq=False)
class Ranker:
    """What `FaceClassifier` and an evaluation fit.

    A classic method needs only its own model to rank. Embeddings and verdicts take a recogniser.
    """

    people: Array
    fitted: SubspaceModel | Recogniser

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
        """Fit a method to named faces. The options are those of `Recogniser.fit`."""
        people, owners = np.unique(labels, return_inverse=True)
        if method.name in (*CLASSIC, *BASELINES) and not calibrate:
            return cls(people, SubspaceModel.fit(images, owners, method, SAMPLE, progress))
        recogniser = Recogniser.fit(
            images,
            owners.astype(str),
            method,
            calibrate=calibrate,
            framer=framer,
            cache=cache,
            progress=progress,
        )
        return cls(people, recogniser)

    @property
    def is_fixed(self) -> bool:
        """Whether it compares faces in an embedding that the enrolled ones do not shape."""
        return isinstance(self.fitted, Recogniser) and self.fitted.templates_lead

    def score(self, images: Grey, strangers: float | None = None) -> tuple[Array, Array, Array]:
        """Return the scores for each person and for each photo, and which probes get a name.

        Names are given only by a calibrated fit, at the share of `strangers` that may get one.
        """
        named = np.zeros(len(images), bool)
        if isinstance(self.fitted, SubspaceModel):
            return *self.fitted.score(images)[:2], named
        scores = self.fitted.score(images)
        if strangers is not None:
            named = self.fitted.verdicts(scores, strangers) == "known"
        in_order = np.argsort(self.fitted.people.astype(int))
        return scores.unlowered[:, in_order], scores.by_photo, named
