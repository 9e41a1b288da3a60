"""Detection of identical pictures."""

import hashlib
from collections.abc import Iterable
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from eigendash.faces.faceset import FaceSet
from eigendash.faces.pictures import Pictures
from eigendash.faces.report import Note, Skipped
from eigendash.types import Array, Grey
from eigendash.words import natural_key

_CONFLICTS_SHOWN = 5
_indexes: "WeakKeyDictionary[FaceSet, PictureIndex]" = WeakKeyDictionary()


class PictureIndex:
    """A lookup from a picture's exact pixels to the position at which it was first added."""

    def __init__(self, surrounds: Pictures | None = None) -> None:
        self._surrounds = surrounds or Pictures()
        # The middle row tells nearly all pictures apart, so only those that share it are hashed.
        self._by_row: dict[bytes, tuple[int, Grey]] = {}
        self._by_digest: dict[bytes, int] = {}

    @classmethod
    def of(cls, faces: FaceSet) -> "PictureIndex":
        """Return the index of a set's faces, which is built once and shared: do not add to it.

        Surrounds are indexed too. How a face is cropped can change as a gallery grows, but a
        photo always gives the same surround.
        """
        if faces not in _indexes:
            index = cls(faces.surrounds)
            for position, image in enumerate(faces.images):
                index.add(image, position)
            _indexes[faces] = index
        return _indexes[faces]

    def add(self, picture: Grey, position: int) -> int:
        """Add a picture at `position` if it is new, and return the position of its first copy."""
        first, known = self._by_row.setdefault(_middle_row(picture), (position, picture))
        if known is picture or np.array_equal(known, picture):
            return first
        return self._by_digest.setdefault(_digest(picture), position)

    def find(self, image: Grey, surround: Grey | None = None) -> int | None:
        """Return the position of the first copy of a face, or else of its surround, or None."""
        if match := self._by_row.get(_middle_row(image)):
            first, known = match
            if np.array_equal(known, image):
                return first
            if (position := self._by_digest.get(_digest(image))) is not None:
                return position
        return None if surround is None else self._surrounds.find(surround)


def first_copies(images: Iterable[Grey]) -> Array:
    """Return, for each image, the position of the first identical one: usually its own."""
    index = PictureIndex()
    return np.array([index.add(image, i) for i, image in enumerate(images)], int)


def without_duplicates(faces: FaceSet) -> FaceSet:
    """Return a set that holds each person's pictures once, and lists the copies as skipped.

    A picture under two names is kept under both and reported, since either name may be right.
    """
    labels, files = faces.labels, faces.files
    originals = first_copies(faces.images).tolist()
    kept_by_picture: dict[int, dict[str, int]] = {}
    distinct, copies, conflicts = [], [], []
    for i in sorted(range(len(faces)), key=lambda i: not labels[i]):  # named copies come first
        kept = kept_by_picture.setdefault(originals[i], {})
        first = kept.get(labels[i], next(iter(kept.values()), i))
        if first != i and labels[i] in ("", labels[first]):
            reason = f"It is the same picture as {files[first]}."
            copies.append(Skipped(files[i], reason, "duplicate", labels[i]))
            continue
        if first != i:
            conflicts.append(f"{files[first]} ({labels[first]}) and {files[i]} ({labels[i]})")
        kept[labels[i]] = i
        distinct.append(i)
    return replace(
        faces.take(sorted(distinct)) if copies else faces,
        skipped=tuple(sorted([*faces.skipped, *copies], key=lambda item: natural_key(item.file))),
        notes=(*faces.notes, *_conflict_notes(conflicts)),
    )


def _conflict_notes(conflicts: list[str]) -> list[Note]:
    facts = [f"The same picture has two names: {pair}. Remove one." for pair in conflicts]
    if (further := len(facts) - _CONFLICTS_SHOWN) > 0:
        facts[_CONFLICTS_SHOWN:] = [f"Further pictures that have two names: {further:,}."]
    return [Note(fact, "duplicate") for fact in facts]


def _middle_row(picture: Grey) -> bytes:
    return picture[len(picture) // 2].tobytes()


def _digest(picture: Grey) -> bytes:
    return hashlib.sha256(picture.tobytes()).digest()
