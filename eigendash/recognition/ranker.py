"""A method fitted only to rank the enrolled people, without the thresholds that verdicts need."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from eigendash.progress import silent
from eigendash.recognition.methods import Method
from eigendash.recognition.projection import SAMPLE
from eigendash.recognition.recogniser import Recogniser, leads_with_templates
from eigendash.recognition.subspace_model import SubspaceModel
from eigendash.types import Array, Grey


@dataclass(frozen=True, eq=False)
class Ranker:
    """A classic method's model, or the recogniser of an embedding, with people in a given order."""

    fitted: SubspaceModel | Recogniser

    @classmethod
    def fit(cls, images: Grey, owners: Array, method: Method) -> Self:
        """Fit a method to faces whose people are numbered from 0."""
        if leads_with_templates(method):
            return cls(Recogniser.fit(images, owners.astype(str), method, calibrate=False))
        return cls(SubspaceModel.fit(images, owners, method, SAMPLE, silent))

    def score(self, images: Grey) -> tuple[Array, Array]:
        """Return the scores of faces for each person and for each photo. Higher is closer."""
        if isinstance(self.fitted, SubspaceModel):
            return self.fitted.score(images)[:2]
        scores = self.fitted.score(images)
        return scores.by_person[:, np.argsort(self.fitted.people.astype(int))], scores.by_photo

    def embed(self, images: Grey) -> Array:
        """Return the vectors by which the method compares faces, whoever they show."""
        if isinstance(self.fitted, SubspaceModel):
            return self.fitted.matcher.embed(self.fitted.locate(images)[0])
        return self.fitted.embed(images)
