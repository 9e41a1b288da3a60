"""Putting an outside embedding's cosines on the scale for which the thresholds are set."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from eigendash.recognition.projection import background
from eigendash.types import Array, Grey

# The scores that the bundled faces are given: the median of strangers, the median of true pairs,
# and the most for the closest 1 in 1,000 strangers. The first is lower than in the learned face
# space, because a network finds look-alikes among other people that the bundled ones lack.
STRANGERS, TRUE_PAIRS, LOOK_ALIKES = 0.0, 0.6, 0.3
_PHOTOS_EACH = 3  # of the ten that each bundled person has


@dataclass(frozen=True)
class CosineScale:
    """The map between an embedding's cosines and the scores of the learned face space.

    Cosines may lie anywhere: one network gives strangers 0 and another 0.85. The logarithm of the
    cosine distance differs between them mostly by a shift and a factor, which the bundled faces
    reveal.
    """

    shift: float
    factor: float

    @classmethod
    def of(cls, embed: Callable[[Grey], Array], shape: tuple[int, int]) -> Self:
        """Measure a function that gives rows of unit length for faces of this shape."""
        rows = embed(np.concatenate([background(shape, photo) for photo in range(_PHOTOS_EACH)]))
        a, b = np.triu_indices(len(rows), 1)
        scores, same = _closeness(rows @ rows.T)[a, b], (b - a) % (len(rows) // _PHOTOS_EACH) == 0
        strangers, look_alikes = np.quantile(scores[~same], [0.5, 0.999]).tolist()
        # A weak embedding's true pairs lie among its look-alikes, so those must set its scale.
        factor = max(
            (float(np.median(scores[same])) - strangers) / (TRUE_PAIRS - STRANGERS),
            (look_alikes - strangers) / (LOOK_ALIKES - STRANGERS),
            1e-6,
        )
        return cls(strangers - STRANGERS * factor, factor)

    def to_learned(self, cosines: Array) -> Array:
        """Return the scores that these cosines stand for."""
        return np.minimum((_closeness(cosines) - self.shift) / self.factor, 1)

    def from_learned(self, scores: Array) -> Array:
        """Return the cosines that stand for these scores."""
        return 1 - np.exp(-(self.shift + self.factor * scores))


def _closeness(cosines: Array) -> Array:
    return -np.log(np.maximum(1 - cosines, 1e-7))
