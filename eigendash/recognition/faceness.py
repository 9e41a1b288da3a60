"""Whether a picture is laid out like a face.

Distance from face space is not enough where scores are angles: noise and soft blobs lie near it.
But each pattern of the learned filters has its usual place in a face, and not in other pictures.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from eigendash.faces.summary import evenly
from eigendash.recognition.features import FILTER_FACES, Features, unit
from eigendash.recognition.methods import Method
from eigendash.types import Array, Grey

# Faces measure about 0.25, and other pictures about 0.
NO_FACE, DOUBTFUL = 0.03, 0.1
BACKGROUND = 5  # the bundled faces count as so many enrolled ones


@dataclass(frozen=True, eq=False)
class Faceness:
    """`layout` is how much commoner each pattern is in each block of a face than in the others."""

    features: Features
    layout: Array

    @classmethod
    def of(cls, features: Features, images: Grey, background: Grey) -> Self | None:
        """None for plain eigenfaces: what is near both face space and a photo is a face."""
        method = features.method
        if (method.distance, method.match, method.window) == ("euclidean", "photo", False):
            return None
        own = features if features.filters else Features.learn(images, Method())
        assert own.filters
        sample = own(images[evenly(len(images), FILTER_FACES)])
        usual = sample.sum(axis=0) + BACKGROUND * own(background).mean(axis=0)
        blocks = usual.reshape(-1, len(own.filters.bins))
        return cls(own, unit((blocks - blocks.mean(axis=0)).reshape(1, -1))[0])

    def __call__(self, images: Grey, features: Features, rows: Array) -> Array:
        """For these faces, of which a method's `features` have already made these rows."""
        return np.vecdot(rows if features.filters else self.features(images), self.layout)
