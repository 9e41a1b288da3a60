"""Framed faces and their names: what every source becomes."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from eigendash.errors import EigendashError
from eigendash.types import Array, Grey, read_only

OVERSHOOT = 1.02  # of white: resampling and rounding leave values a little outside their range


@dataclass(frozen=True)
class Skipped:
    """A file that gave no face, and why."""

    file: str
    reason: str


@dataclass(frozen=True, eq=False, repr=False)
class FaceSet:
    """Grey faces of one size, with a name and a file for each.

    `images` is uint8 `(n, height, width)`. `labels` and `files` are arrays of `str`; a face that
    nobody has named has the label "". `frame` says whether the faces came cropped ("keep") or were
    found and aligned ("detect"). `surrounds` holds each detected face with a margin, and None for
    the others. `notes` says in words what was decided while loading.
    """

    images: Grey
    labels: Array
    files: Array
    frame: Literal["keep", "detect"] = "keep"
    surrounds: tuple[Grey | None, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "images", read_only(np.ascontiguousarray(self.images)))
        object.__setattr__(self, "labels", _texts(self.labels))
        object.__setattr__(self, "files", _texts(self.files))
        object.__setattr__(self, "surrounds", self.surrounds or (None,) * len(self))
        for name in ("labels", "files", "surrounds"):
            if (count := len(getattr(self, name))) != len(self):
                raise EigendashError(
                    f"There are {len(self):,} faces but {count:,} {name}. Give one for each face."
                )

    @classmethod
    def from_arrays(cls, images: ArrayLike, labels: Iterable[object] | None = None) -> Self:
        """Take a copy of `(n, height, width)` images, as 0-255 grey levels or 0-1 floats."""
        faces = as_grey_levels(images)
        if faces.ndim != 3:
            raise EigendashError(
                f"Images must have the shape (n, height, width), not {faces.shape}."
            )
        names = [""] * len(faces) if labels is None else labels
        return cls(faces, _texts(names), _texts(f"face {i + 1}" for i in range(len(faces))))

    def __len__(self) -> int:
        return len(self.images)

    def __repr__(self) -> str:
        height, width = self.shape
        return f"FaceSet({len(self)} faces of {len(self.people)} people, {width}x{height})"

    @property
    def shape(self) -> tuple[int, int]:
        """A face's (height, width)."""
        return self.images.shape[1], self.images.shape[2]

    @cached_property
    def people(self) -> dict[str, int]:
        """Each named person's number of faces, in order of first appearance."""
        return dict(Counter(label for label in self.labels if label))

    @cached_property
    def identities(self) -> Array:
        """What a match calls each face: its person, or else its file."""
        return read_only(np.where(self.labels == "", self.files, self.labels))

    @cached_property
    def named(self) -> Array:
        """Which faces have a name."""
        return read_only(self.labels != "")

    @cached_property
    def digest(self) -> str:
        """A hash of the content, for caches to key on."""
        described = [self.images.shape, self.frame, self.labels.tolist(), self.files.tolist()]
        digest = hashlib.sha256(json.dumps(described).encode())
        digest.update(self.images.ravel().data)
        return digest.hexdigest()

    def take(self, which: ArrayLike) -> Self:
        """The faces at these positions, or under this mask."""
        index = np.arange(len(self))[np.asarray(which)] if np.size(which) else np.arange(0)
        return replace(
            self,
            images=self.images[index],
            labels=self.labels[index],
            files=self.files[index],
            surrounds=tuple(self.surrounds[i] for i in index),
        )

    def extend(self, other: "FaceSet") -> Self:
        """These faces followed by others that are framed alike."""
        return replace(
            self,
            images=np.concatenate([self.images, other.images]),
            labels=np.concatenate([self.labels, other.labels]),
            files=np.concatenate([self.files, other.files]),
            surrounds=self.surrounds + other.surrounds,
        )


def as_grey_levels(values: ArrayLike) -> Grey:
    """A uint8 copy of pixel values that run over 0-1 or 0-255."""
    try:
        array = np.atleast_1d(values)
    except ValueError as error:
        raise EigendashError("The images differ in size. Give them all one size.") from error
    if array.size == 0 or array.dtype.kind not in "buif":
        raise EigendashError("Images must be an array of numbers, with at least one face.")
    if array.dtype == np.uint8:
        return array.copy()
    low, high = float(array.min()), float(array.max())
    white = 1 if high <= OVERSHOOT else 255
    if not white * (1 - OVERSHOOT) <= low <= high <= white * OVERSHOOT:
        raise EigendashError(
            f"Pixel values run from {low:g} to {high:g}. They must lie in 0-1 or in 0-255."
        )
    levels = array * np.float32(255 / white)
    return np.rint(levels, out=levels).clip(0, 255, out=levels).astype(np.uint8)


def _texts(values: Iterable[object]) -> Array:
    return read_only(np.array(["" if v is None else str(v) for v in values], dtype=object))
