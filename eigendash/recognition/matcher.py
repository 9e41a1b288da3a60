"""From weights to scores: a method's measure of closeness in face space."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from eigendash.errors import EigendashError
from eigendash.faces.summary import spaced_indices
from eigendash.recognition.features import unit
from eigendash.recognition.methods import BASELINES, REGULARIZATION, Method
from eigendash.subspace.discriminant import fisher_directions, group_means, reduce_groups, whitening
from eigendash.subspace.person_spaces import PersonSpaces
from eigendash.types import Array


@dataclass(frozen=True, eq=False)
class Matcher:
    """The enrolled weights, and the linear map under which a probe's are compared with them.

    Attributes
    ----------
    method : Method
        The method and its options.
    weights : array of shape (rows, k)
        The weights of the enrolled photos and of their augmented copies.
    photos : int array of shape (rows,)
        The photo that each row was made from.
    owners : int array of shape (photos,)
        Each photo's person.
    centre : array of shape (k,)
    matrix : array of shape (k, d), or None
        The map is `(weights - centre) @ matrix`. None leaves the weights as they are.
    """

    method: Method
    weights: Array
    photos: Array
    owners: Array
    centre: Array
    matrix: Array | None

    @classmethod
    def learn(
        cls, method: Method, weights: Array, photos: Array, owners: Array, variances: Array
    ) -> Self:
        """Learn the method's map. `variances` are the eigenvalues of face space."""
        k = weights.shape[1]
        centre, matrix = np.zeros(k, np.float32), None
        if method.name not in BASELINES and method.match != "subspace":
            drop = min(method.drop, max(k - 1, 0))
            matrix = np.eye(k, dtype=np.float32)[:, drop:]
            # A single person has nobody to be told apart from, and so gets no discriminant.
            if method.name != "eigenfaces" and owners.max() > 0:
                centre = weights.mean(axis=0)
                kept = _discriminant(method, (weights - centre)[:, drop:], owners[photos])
                matrix = np.pad(kept, ((drop, 0), (0, 0)))
            elif method.distance == "whitened":
                matrix /= np.sqrt(variances[drop:])
        return cls(method, weights, photos, owners, centre, matrix)

    @property
    def by_angle(self) -> bool:
        """Whether a score is a cosine. Otherwise it is minus a distance."""
        return self.method.distance in ("cosine", "whitened")

    def embed(self, weights: Array) -> Array:
        """Apply the map to rows of weights."""
        return weights if self.matrix is None else (weights - self.centre) @ self.matrix

    def similarity(self, a: Array, b: Array) -> Array:
        """Return the score of each embedded face of `a` with the one in the same row of `b`."""
        if self.by_angle:
            return np.vecdot(unit(a), unit(b))
        return -np.linalg.norm(a - b, 1 if self.method.distance == "cityblock" else 2, axis=1)

    def score(self, weights: Array, residuals: Array) -> tuple[Array, Array]:
        """Return the probes' scores for each person and for each photo. Higher is closer."""
        probes, (photos, means) = self.embed(weights), self._targets
        if self.by_angle:
            # What face space leaves out of a probe counts against every match, as one more axis.
            beyond = 0 if self.method.name == "eigenfaces" else residuals**2 * self._stretch
            probes = probes / np.sqrt(np.vecdot(probes, probes) + beyond + 1e-24)[:, None]
        by_photo = self._against(probes, photos)
        if self.method.match == "mean":
            return self._against(probes, means), by_photo
        if self.method.match == "subspace" and self.weights.size:  # Identical photos span nothing.
            return -np.hypot(self._person_spaces.residuals(probes), residuals[:, None]), by_photo
        by_person = best_of_each(by_photo, self.owners)
        if self.method.neighbors > 1:
            by_person = _led_by(self._vote(by_photo), by_person)
        return by_person, by_photo

    def _vote(self, by_photo: Array) -> Array:
        """Return the person with most photos among each probe's nearest, or the first of a tie."""
        k = min(self.method.neighbors, len(self.owners))
        voters = self.owners[np.argpartition(-by_photo, k - 1, axis=1)[:, :k]]
        votes = np.zeros((len(voters), self.owners.max() + 1), int)
        np.add.at(votes, (np.arange(len(voters))[:, None], voters), 1)
        return votes.argmax(axis=1)

    @cached_property
    def _person_spaces(self) -> PersonSpaces:
        method = self.method
        return PersonSpaces.fit(self.weights, self.owners, method.components, center=method.center)

    @cached_property
    def _stretch(self) -> float:
        """The factor by which the map multiplies the squared length of an enrolled face."""
        some = self.weights[spaced_indices(len(self.weights), 500)]
        return float(np.square(self.embed(some)).sum() / (np.square(some - self.centre).sum() or 1))

    @cached_property
    def _targets(self) -> tuple[Array, Array]:
        """A row for each photo, averaged with its copies, and a row for each person."""
        photos = group_means(self.embed(self.weights), self.photos)
        means = group_means(photos, self.owners)
        return (unit(photos), unit(means)) if self.by_angle else (photos, means)

    def _against(self, probes: Array, targets: Array) -> Array:
        if self.by_angle:
            return probes @ targets.T
        if self.method.distance == "cityblock":
            from scipy.spatial.distance import cdist

            return -cdist(probes, targets, "cityblock").astype(np.float32)
        return -euclidean(probes, targets)


def euclidean(a: Array, b: Array) -> Array:
    """Return the distance of each row of `a` from each row of `b`, as `(len(a), len(b))`."""
    squares = a @ (-2 * b.T)
    squares += np.vecdot(b, b)
    squares += np.vecdot(a, a)[:, None]
    return np.sqrt(np.maximum(squares, 0, out=squares), out=squares)


def best_of_each(scores: Array, owners: Array) -> Array:
    """Turn a column for each photo into a column for each person, with their best photo's score."""
    return reduce_groups(np.maximum, scores.T, owners).T


def _discriminant(method: Method, weights: Array, owners: Array) -> Array:
    """Return the map of centred weights that a method's linear discriminant analysis gives."""
    regularization = REGULARIZATION if method.regularization is None else method.regularization
    matrix = whitening(weights, owners, regularization)
    if weights.size and not matrix.size:
        raise EigendashError(
            "Each person's photos are identical, so there is no scatter within people to divide "
            "by. Add other photos, or give a regularization above 0."
        )
    if regularization and method.discriminants is None:
        return matrix
    return matrix @ fisher_directions(weights @ matrix, owners)[1][: method.discriminants].T


def _led_by(winners: Array, by_person: Array) -> Array:
    """Put whoever is nearer than the winner of a vote just behind, and keep the winner's score."""
    rows = np.arange(len(winners))
    own = by_person[rows, winners]
    scores = np.minimum(by_person, np.nextafter(own, -np.inf)[:, None])
    scores[rows, winners] = own
    return scores
