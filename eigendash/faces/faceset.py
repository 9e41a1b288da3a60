"""The FaceSet: framed faces and their names, which every source is loaded into."""

import hashlib
import json
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from eigendash.display import Displayable
from eigendash.errors import EigendashError
from eigendash.faces.pictures import Pictures, in_color
from eigendash.faces.report import Note, Skipped
from eigendash.faces.scale import GreyScale
from eigendash.types import Array, Colour, Grey, read_only


@dataclass(frozen=True, eq=False, repr=False)
class FaceSet(Displayable):
    """Grey faces of one size, with a name, a file and perhaps a colour portrait for each.

    A set can be indexed like an array, which gives a set again: `faces[3]`, `faces[:10]`.

    Parameters
    ----------
    images : ndarray of uint8, shape (n, height, width)
        The faces.
    labels : ndarray of str, shape (n,)
        Each face's person, or "" for a face without a name.
    files : ndarray of str, shape (n,)
        The file that each face came from.
    frame : {"keep", "detect"}
        Whether the faces came cropped, or were detected and aligned.
    surrounds : sequence of ndarray or None
        Each detected face with a margin around it, and None for the others.
    skipped : tuple of Skipped
        The files that gave no face.
    notes : tuple of Note
        What was decided while loading, as sentences.
    scaled_from : (int, int), optional
        The height and width that cropped faces had before they were scaled to another size.
    portraits : sequence of ndarray or None
        Each face from a colour photo in RGB, and None for the others. A portrait is framed like
        its image, and may have more pixels.
    """

    images: Grey
    labels: Array
    files: Array
    frame: Literal["keep", "detect"] = "keep"
    surrounds: Pictures = Pictures()  # noqa: RUF009
    skipped: tuple[Skipped, ...] = ()
    notes: tuple[Note, ...] = ()
    scaled_from: tuple[int, int] | None = None
    portraits: Pictures = Pictures()  # noqa: RUF009

    def __post_init__(self) -> None:
        object.__setattr__(self, "images", read_only(np.ascontiguousarray(self.images)))
        object.__setattr__(self, "labels", _texts(self.labels))
        object.__setattr__(self, "files", _texts(self.files))
        object.__setattr__(self, "surrounds", Pictures(self.surrounds or (None,) * len(self)))
        object.__setattr__(self, "portraits", Pictures(self.portraits or (None,) * len(self)))
        object.__setattr__(self, "notes", tuple(map(Note.of, self.notes)))
        for name in ("labels", "files", "surrounds", "portraits"):
            if (count := len(getattr(self, name))) != len(self):
                raise EigendashError(
                    f"There are {len(self):,} faces but {count:,} {name}. Give one for each face."
                )

    @classmethod
    def from_arrays(cls, images: ArrayLike, labels: Iterable[object] | None = None) -> Self:
        """Build a set from images in memory, which are copied.

        Parameters
        ----------
        images : array-like of shape (n, height, width)
            Grey levels from 0 to 255, or floats from 0 to 1. Any other range is stretched.
        labels : iterable, optional
            Each face's person. By default no face has a name.

        Returns
        -------
        FaceSet
        """
        faces = as_grey_levels(images)
        if faces.ndim != 3:
            raise EigendashError(
                f"Images must have the shape (n, height, width), not {faces.shape}."
            )
        names = [""] * len(faces) if labels is None else labels
        return cls(faces, _texts(names), _texts(f"face {i + 1}" for i in range(len(faces))))

    def __len__(self) -> int:
        return len(self.images)

    def __getitem__(self, which: int | slice | ArrayLike) -> Self:
        return self.take(which)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        # Without this, NumPy would index each set of one face again and again.
        return np.array(self.images, dtype, copy=copy)

    def __repr__(self) -> str:
        height, width = self.shape
        return f"FaceSet({len(self)} faces of {len(self.people)} people, {width}x{height})"

    @property
    def shape(self) -> tuple[int, int]:
        """The (height, width) of every face."""
        return self.images.shape[1], self.images.shape[2]

    @property
    def has_color(self) -> bool:
        """Whether at least half of the faces have a colour portrait."""
        return 2 * len(self.portraits.present) >= max(len(self), 1)

    @cached_property
    def color(self) -> Colour | None:
        """The faces in RGB, of shape (n, height, width, 3), or None if most of them are grey.

        They are framed like `images`, at the size of the largest portrait. A grey face among them
        is enlarged and stays grey.
        """
        largest = self.portraits.largest
        return self.color_at(largest) if largest and self.has_color else None

    def color_at(self, shape: tuple[int, ...]) -> Colour:
        """Return the faces in RGB at a given size. A face without a portrait stays grey.

        Parameters
        ----------
        shape : (int, int)
            The height and width.

        Returns
        -------
        ndarray of uint8, shape (n, height, width, 3)
        """
        stack = np.empty((len(self), *shape[:2], 3), np.uint8)
        for position in range(len(self)):
            stack[position] = in_color(self.picture(position), shape)
        return read_only(stack)

    def picture(self, position: int) -> Array:
        """Return the best picture of one face.

        Parameters
        ----------
        position : int

        Returns
        -------
        ndarray of uint8
            Its colour portrait if it has one, and else its grey image.
        """
        portrait = self.portraits[position]
        return self.images[position] if portrait is None else portrait

    @cached_property
    def people(self) -> dict[str, int]:
        """The number of faces of each person, in order of first appearance."""
        return dict(Counter(label for label in self.labels if label))

    @cached_property
    def identities(self) -> Array:
        """The name that a match reports for each face: its person, or else its file."""
        return read_only(np.where(self.labels == "", self.files, self.labels))

    @cached_property
    def named(self) -> Array:
        """A boolean mask of the faces that have a name."""
        return read_only(self.labels != "")

    @cached_property
    def digest(self) -> str:
        """A hash of the faces, names and files, for use as a cache key.

        It covers which faces have a portrait. Their pixels add nothing, since the grey images
        already tell the photos apart.
        """
        framing = [self.images.shape, self.frame, self.scaled_from]
        described = [*framing, self.labels.tolist(), self.files.tolist()]
        if in_colour := self.portraits.present:
            described.append(in_colour)
        digest = hashlib.sha256(json.dumps(described).encode())
        digest.update(self.images.ravel().data)
        return digest.hexdigest()

    def take(self, which: ArrayLike | slice) -> Self:
        """Select some of the faces.

        Parameters
        ----------
        which : slice, or array-like of int or bool
            Positions, or a mask with a value for each face.

        Returns
        -------
        FaceSet
            Those faces. The skipped photos of people who are left out are dropped.
        """
        index = chosen_positions(len(self), which)
        remaining = {"", *self.labels[index]}
        return replace(
            self,
            images=self.images[index],
            labels=self.labels[index],
            files=self.files[index],
            surrounds=self.surrounds.take(index),
            portraits=self.portraits.take(index),
            skipped=tuple(item for item in self.skipped if item.person in remaining),
        )

    def with_labels(self, labels: Iterable[object]) -> Self:
        """Give every face a new name.

        Parameters
        ----------
        labels : iterable
            Each face's person, or "" for a face without a name.

        Returns
        -------
        FaceSet
            The same faces. A skipped photo follows its person if they are renamed.
        """
        renamed = replace(self, labels=_texts(labels))
        successors = defaultdict(set)
        for old, new in zip(self.labels, renamed.labels, strict=True):
            successors[old].add(new)

        def follow(person: str) -> str:
            names = successors.get(person)
            if not person or not names or person in names:
                return person
            return min(names) if len(names) == 1 else ""

        skipped = tuple(replace(item, person=follow(item.person)) for item in self.skipped)
        return replace(renamed, skipped=skipped)

    def extend(self, other: "FaceSet") -> Self:
        """Append another set's faces.

        Parameters
        ----------
        other : FaceSet
            Faces of the same shape, framed in the same way.

        Returns
        -------
        FaceSet
            These faces followed by the others, with this set's notes and skipped files.
        """
        return replace(
            self,
            images=np.concatenate([self.images, other.images]),
            labels=np.concatenate([self.labels, other.labels]),
            files=np.concatenate([self.files, other.files]),
            surrounds=self.surrounds + other.surrounds,
            portraits=self.portraits + other.portraits,
        )


def chosen_positions(count: int, which: ArrayLike | slice) -> Array:
    """Return the positions that a slice, a mask or some positions choose among so many."""
    if isinstance(which, slice):
        return np.arange(count)[which]
    return np.arange(count)[np.atleast_1d(which)] if np.size(which) else np.arange(0)


def as_grey_levels(values: ArrayLike) -> Grey:
    """Return a uint8 copy of pixel values. Those of any other type are scaled together."""
    is_ready = isinstance(values, np.ndarray) and values.dtype == np.uint8
    return (GreyScale() if is_ready else GreyScale.of(values)).grey_levels(values)


def _texts(values: Iterable[object]) -> Array:
    return read_only(np.array([_text(value) for value in values], dtype=object))


def _text(value: object) -> str:
    """Return a label as text. None, NaN and pandas' NA stand for a missing one."""
    text = str(value)
    return "" if not isinstance(value, str) and text in ("None", "nan", "<NA>") else text
