"""From faces to the vectors that a method puts in face space."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from eigendash.faces.summary import evenly
from eigendash.recognition.methods import Method
from eigendash.subspace.filters import Filters, working_shape
from eigendash.subspace.lighting import equalise, gaussian_window, tan_triggs
from eigendash.subspace.resample import posed, resize
from eigendash.types import Array, Grey

FILTER_FACES = 40  # their patches settle the filters
BATCH = 256

Move = tuple[float, float, float]  # yaw, pitch and zoom


@dataclass(frozen=True, eq=False)
class Features:
    """Lighting, then learned filters if the method has them, then the window."""

    method: Method
    filters: Filters | None = None

    @classmethod
    def learn(cls, images: Grey, method: Method) -> Self:
        if method.name != "pcanet":
            return cls(method)
        sample = images[evenly(len(images), FILTER_FACES)]
        return cls(method, Filters.learn(cls(method).pictures(sample)))

    def __call__(self, images: Grey, move: Move | None = None) -> Array:
        """A row for each face, with the head moved first if asked."""
        pictures = self.pictures(images)
        if self.filters:
            pictures = posed(pictures, *move) if move else pictures
            return self.filters.histograms(pictures, window=self.method.window)
        if self.method.window:
            pictures = pictures * gaussian_window(pictures.shape[1:])
        return pictures.reshape(len(images), images.shape[1] * images.shape[2])

    def plain(self, rows: Array) -> Array:
        """Rows of unit length, whose dot products need nothing that was learned about people."""
        return rows if self.filters else standardised(rows)

    def pictures(self, images: Grey) -> Array:
        """The faces as the filters, or else face space, get them."""
        lighting = self.method.lighting
        pictures = equalise(images) if lighting == "histogram" else images
        if self.method.name == "pcanet":
            pictures = resize(pictures, working_shape(images.shape[1:]))
            # In logarithms light is added, not multiplied, and the filters take most of it away.
            return tan_triggs(pictures) if lighting == "tantriggs" else np.log1p(pictures)
        return tan_triggs(pictures) if lighting == "tantriggs" else pictures


def unit(rows: Array) -> Array:
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-12)


def standardised(rows: Array) -> Array:
    return unit(rows - rows.mean(axis=1, keepdims=True, dtype=np.float32))


def batches(count: int) -> Iterator[slice]:
    """Features are several times the size of faces, so only some are held at a time."""
    return (slice(start, start + BATCH) for start in range(0, max(count, 1), BATCH))
