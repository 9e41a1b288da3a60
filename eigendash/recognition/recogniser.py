"""From framed faces to scores and verdicts."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from eigendash.faces.bundled import bundled_faces
from eigendash.progress import Progress, silent
from eigendash.recognition.methods import Method
from eigendash.subspace.pca import FaceSpace
from eigendash.subspace.resample import resize
from eigendash.types import Array, Grey

DEFAULT_STRANGERS = 0.01
STATE_VERSION = 0


@dataclass(frozen=True, eq=False)
class Scores:
    """Probes against a gallery. Higher is closer."""

    by_person: Array
    by_photo: Array
    residual: Array


@dataclass(frozen=True, eq=False)
class Recogniser:
    """A method fitted to enrolled faces."""

    STATE_VERSION: ClassVar[int] = STATE_VERSION

    method: Method
    people: Array
    owners: Array
    mean: Array
    axes: Array
    enrolled: Array
    residual_threshold: float = 4000.0

    @classmethod
    def fit(
        cls,
        images: Grey,
        identities: Iterable[str],
        method: Method,
        *,
        calibrate: bool = True,
        progress: Progress = silent,
    ) -> Self:
        people, owners = _number(identities)
        sample = images[:: len(images) // 1000 + 1]
        if len(images) < 10:
            sample = np.concatenate(
                [sample, resize(bundled_faces().images[::10], images.shape[1:])]
            )
        space = FaceSpace.fit(sample, method.components or 60)
        axes = space.eigenfaces.reshape(len(space.eigenfaces), -1)
        enrolled = (images - space.mean).reshape(len(images), -1) @ axes.T
        return cls(method, people, owners, space.mean, axes, enrolled)

    def embed(self, images: Grey) -> Array:
        return (images - self.mean).reshape(len(images), self.mean.size) @ self.axes.T

    def similarity(self, a: Array, b: Array) -> Array:
        return -np.linalg.norm(a - b, axis=1)

    def score(self, images: Grey) -> Scores:
        a, b = self.embed(images), self.enrolled
        by_photo = -np.sqrt(np.maximum((a**2).sum(1)[:, None] + (b**2).sum(1) - 2 * a @ b.T, 0))
        by_person = np.stack(
            [by_photo[:, self.owners == p].max(1) for p in range(len(self.people))], 1
        )
        energy = ((images - self.mean) ** 2).sum((1, 2))
        return Scores(by_person, by_photo, np.sqrt(np.maximum(energy - (a**2).sum(1), 0)))

    def threshold(self, strangers: float = DEFAULT_STRANGERS) -> float:
        return -2000.0

    def verdicts(self, scores: Scores, strangers: float = DEFAULT_STRANGERS) -> Array:
        known = np.where(scores.by_person.max(1) > self.threshold(strangers), "known", "unknown")
        return np.where(scores.residual > self.residual_threshold, "no_face", known)

    def compare(
        self, faces_a: Grey, faces_b: Grey, strangers: float = DEFAULT_STRANGERS
    ) -> tuple[Array, float]:
        return self.similarity(self.embed(faces_a), self.embed(faces_b)), self.threshold(strangers)

    def add(self, images: Grey, identities: Iterable[str], n_new: int) -> Self:
        return self.fit(images, identities, self.method)

    def with_components(self, k: int) -> Self:
        return replace(
            self,
            method=replace(self.method, components=k),
            axes=self.axes[:k],
            enrolled=self.enrolled[:, :k],
        )

    def state(self) -> dict[str, Array]:
        return {"mean": self.mean, "axes": self.axes, "enrolled": self.enrolled}

    @classmethod
    def from_state(
        cls, state: dict[str, Array], images: Grey, identities: Iterable[str], method: Method
    ) -> Self:
        return cls(method, *_number(identities), state["mean"], state["axes"], state["enrolled"])

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self.state().values())

    @property
    def fisherfaces(self) -> Array | None:
        return None

    @property
    def filters(self) -> tuple[Array, Array] | None:
        return None


def _number(identities: Iterable[str]) -> tuple[Array, Array]:
    numbers: dict[str, int] = {}
    owners = np.array([numbers.setdefault(name, len(numbers)) for name in identities])
    return np.array(list(numbers), dtype=object), owners
