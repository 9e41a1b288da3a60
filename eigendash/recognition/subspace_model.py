"""The classic pipeline, which is learned from the gallery alone: features, face space, matcher."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from eigendash.cores import in_parts
from eigendash.progress import Progress
from eigendash.recognition.features import Features
from eigendash.recognition.matcher import Matcher
from eigendash.recognition.methods import LEARNED, Method
from eigendash.recognition.projection import SAMPLE, STEP, Projection, is_augmented, locate
from eigendash.subspace.pca import FaceSpace
from eigendash.types import Array, Faces, Grey

COMPONENTS = {"fisherfaces": 150, LEARNED: 150}  # unless the method's own option says otherwise
MOST_COMPONENTS = 800


@dataclass(frozen=True, eq=False)
class SubspaceModel:
    """Eigenfaces, Fisherfaces, pcanet or a baseline, fitted to the enrolled faces.

    Attributes
    ----------
    features : Features
        What turns a face into a vector.
    space : FaceSpace
        The principal components of those vectors.
    matcher : Matcher
        What compares a probe's weights with the enrolled ones.
    residuals : array of shape (photos,)
        Each enrolled photo's distance from face space.
    """

    features: Features
    space: FaceSpace
    matcher: Matcher
    residuals: Array

    @classmethod
    def fit(
        cls,
        images: Grey,
        owners: Array,
        method: Method,
        sample: int,
        progress: Progress,
        widen: bool = True,
    ) -> Self:
        """Fit the method to these faces. Face space is learned from at most `sample` of them."""
        features = Features.learn(images, method)
        k = most_components(method)
        fitted = Projection.fit(features, images, owners, k, sample, progress, widen)
        space = fitted.space
        matcher = Matcher.learn(method, fitted.weights, fitted.photos, owners, space.eigenvalues)
        return cls(features, space, matcher, fitted.residuals[: len(images)])

    def narrowed(self, method: Method) -> Self:
        """Return the fit of a method that has the same features and no more components."""
        old, k = self.matcher, most_components(method)
        if isinstance(k, float):
            k = self.space.components_for(k) or self.space.n_components
        space = self.space.truncate(k)
        weights, beyond = np.split(old.weights, [space.n_components], axis=1)
        residuals = np.hypot(self.residuals, np.linalg.norm(beyond[: len(old.owners)], axis=1))
        matcher = Matcher.learn(method, weights, old.photos, old.owners, space.eigenvalues)
        return type(self)(replace(self.features, method=method), space, matcher, residuals)

    @property
    def remark(self) -> str:
        """A sentence on how this fit differs from the method's usual one, or "" if it does not."""
        method = self.matcher.method
        if method.name != "fisherfaces" or not is_augmented(method, self.matcher.owners):
            return ""
        return (
            "Nobody has two photos enrolled, so Fisherfaces learns how a person varies from "
            "copies of each photo with the head turned a little."
        )

    def embed(self, images: Faces) -> Array:
        """Return the vectors by which the method compares faces, whoever they show."""
        return self.matcher.embed(self.locate(images)[0])

    def similarity(self, a: Array, b: Array) -> Array:
        """Return the score of each vector of `a`, from `embed`, with the same row of `b`."""
        return self.matcher.similarity(a, b)

    def locate(self, images: Faces) -> tuple[Array, Array]:
        """Return the weights and the residuals of faces."""
        return locate(self.space, self.features, images)

    def score(self, images: Faces) -> tuple[Array, Array, Array]:
        """Return the scores of faces for each person and for each photo, and their residuals."""

        def scored(part: slice) -> tuple[Array, Array, Array]:
            weights, residuals = self.locate(images[part])
            return *self.matcher.score(weights, residuals), residuals

        parts = zip(*in_parts(scored, len(images), STEP), strict=True)
        by_person, by_photo, residuals = map(np.concatenate, parts)
        return by_person, by_photo, residuals


def most_components(method: Method) -> int | float:
    """Return the count of components, or the share of the variance, that a face space needs."""
    if method.match == "subspace":
        return SAMPLE  # Each person's own space lies within one that spans all the photos.
    return method.components or COMPONENTS.get(method.name, MOST_COMPONENTS)
