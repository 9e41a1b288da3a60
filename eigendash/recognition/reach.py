"""How far from a class a picture may lie and still get its name, if the pictures are not faces.

The learned face space says nothing of digits or the like, so the distance to the class's nearest
picture decides, as in Turk and Pentland 1991. It is taken before any discriminant, which pushes the
enrolled classes apart and so makes them a poor guide to a new one.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eigendash.faces.summary import spaced_indices
from eigendash.recognition.calibration import DEFAULT_STRANGERS
from eigendash.recognition.matcher import euclidean
from eigendash.recognition.projection import STEP
from eigendash.types import Array

SAMPLED = 1000  # At most this many enrolled pictures stand in for probes.
OWN_SHARE = 0.9  # By default a class reaches no further than this share of its pictures need.


@dataclass(frozen=True, eq=False)
class Reach:
    """The enrolled pictures' `weights` and `residuals` in face space, and their `owners`."""

    weights: Array
    residuals: Array
    owners: Array

    def distances(self, weights: Array, residuals: Array, claimed: Array) -> Array:
        """Return each probe's distance to the nearest picture of its claimed class, as rebuilt."""
        return np.hypot(self._nearest(weights, claimed)[0], residuals)

    def limit(self, strangers: float) -> float:
        """Return the distance within which this share of enrolled pictures meet another class.

        A few classes may lie far apart, while a new one lies close to one of them. So the limit
        shrinks if the pictures of a class need less than that to meet each other.
        """
        own, other = self._sampled
        limit, usual = np.quantile(other, [strangers, DEFAULT_STRANGERS])
        needed = np.quantile(own, OWN_SHARE) if len(own) else usual
        return float(limit * needed / usual if needed < usual else limit)

    @cached_property
    def _sampled(self) -> tuple[Array, Array]:
        """The distances of enrolled pictures to their own class, if not alone, and to another."""
        some = spaced_indices(len(self.owners), SAMPLED)
        nearest = self._nearest(self.weights[some], self.owners[some], itself=some)
        own, other = np.hypot(nearest, self.residuals[some])
        return own[np.isfinite(own)], other

    def _nearest(self, weights: Array, claimed: Array, itself: Array | None = None) -> Array:
        """Return the distances in face space to the claimed class and to any other: `(2, n)`."""
        nearest = np.full((2, len(weights)), np.inf, np.float32)
        for start in range(0, len(self.owners), STEP):
            enrolled = np.arange(start, min(start + STEP, len(self.owners)))
            distances = euclidean(weights, self.weights[enrolled])
            if itself is not None:
                distances[itself[:, None] == enrolled] = np.inf
            is_own = claimed[:, None] == self.owners[enrolled]
            nearest = np.minimum(
                nearest, np.where([is_own, ~is_own], distances, np.inf).min(axis=2)
            )
        return nearest
