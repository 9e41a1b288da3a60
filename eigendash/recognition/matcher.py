"""From weights to scores: a method's measure of closeness in face space."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from eigendash.faces.summary import evenly
from eigendash.recognition.features import unit
from eigendash.recognition.methods import BASELINE, Method
from eigendash.subspace.discriminant import discriminant, group_means
from eigendash.types import Array


@dataclass(frozen=True, eq=False)
class Matcher:
    """Enrolled `weights`, whose they are, and the map `(weights - centre) @ matrix` to compare in.

    The first `photos` rows are photos. The rest are moved copies of some, which shape the map and
    each person's mean but are never a match themselves.
    """

    method: Method
    weights: Array
    owners: Array
    photos: int
    centre: Array
    matrix: Array | None

    @classmethod
    def learn(
        cls, method: Method, weights: Array, owners: Array, photos: int, variances: Array
    ) -> Self:
        k = weights.shape[1]
        centre, matrix = np.zeros(k, np.float32), None
        if method.name != BASELINE:
            drop = min(method.drop, max(k - 1, 0))
            matrix = np.eye(k, dtype=np.float32)[:, drop:]
            if method.name != "eigenfaces":
                centre = weights.mean(axis=0) if len(weights) > 1 else centre
                matrix[drop:] = discriminant((weights - centre)[:, drop:], owners)
            elif method.distance == "whitened":
                matrix /= np.sqrt(variances[drop:])
        return cls(method, weights, owners, photos, centre, matrix)

    def embed(self, weights: Array) -> Array:
        return weights if self.matrix is None else (weights - self.centre) @ self.matrix

    def similarity(self, a: Array, b: Array) -> Array:
        """The score of each embedded face of `a` with the one in the same row of `b`."""
        if self._by_angle:
            return np.vecdot(unit(a), unit(b))
        return -np.linalg.norm(a - b, 1 if self.method.distance == "cityblock" else 2, axis=1)

    def score(self, weights: Array, residuals: Array) -> tuple[Array, Array]:
        """Scores by person and by photo. Higher is closer."""
        probes, (photos, means) = self.embed(weights), self._targets
        if self._by_angle:
            # What face space leaves out of a probe counts against every match, as one more axis.
            beyond = 0 if self.method.name == "eigenfaces" else residuals**2 * self._stretch
            probes = probes / np.sqrt(np.vecdot(probes, probes) + beyond + 1e-24)[:, None]
        by_photo = self._against(probes, photos)
        if self.method.match == "mean":
            return self._against(probes, means), by_photo
        return best_of_each(by_photo, self.owners[: self.photos]), by_photo

    @property
    def _by_angle(self) -> bool:
        return self.method.distance in ("cosine", "whitened")

    @cached_property
    def _stretch(self) -> float:
        """How much the map lengthens the enrolled faces, in squares."""
        some = self.weights[evenly(len(self.weights), 500)]
        return float(np.square(self.embed(some)).sum() / (np.square(some - self.centre).sum() or 1))

    @cached_property
    def _targets(self) -> tuple[Array, Array]:
        embedded = self.embed(self.weights)
        photos, means = embedded[: self.photos], group_means(embedded, self.owners)
        return (unit(photos), unit(means)) if self._by_angle else (photos, means)

    def _against(self, probes: Array, targets: Array) -> Array:
        if self._by_angle:
            return probes @ targets.T
        if self.method.distance == "cityblock":
            from scipy.spatial.distance import cdist

            return -cdist(probes, targets, "cityblock").astype(np.float32)
        squares = probes @ (-2 * targets.T)
        squares += np.vecdot(targets, targets)
        squares += np.vecdot(probes, probes)[:, None]
        return -np.sqrt(np.maximum(squares, 0, out=squares), out=squares)


def best_of_each(scores: Array, owners: Array) -> Array:
    """From a column a photo to a column a person, who gets their best photo's score."""
    counts = np.bincount(owners)
    ordered = scores[:, np.argsort(owners, kind="stable")]
    return np.maximum.reduceat(ordered, (np.cumsum(counts) - counts)[counts > 0], axis=1)
