"""All the faces that were found in some photos, with the place that each came from."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from eigendash.detection.pose import Box
from eigendash.errors import EigendashError
from eigendash.faces.duplicates import first_copies
from eigendash.faces.faceset import FaceSet
from eigendash.faces.pictures import Pictures
from eigendash.faces.report import Skipped
from eigendash.sources.photos.reading import FramedPhoto
from eigendash.types import Array

CONTACT_SHEET = "A contact sheet must be cut into a file for each face."


@dataclass(frozen=True, eq=False)
class PhotoFaces:
    """Faces without names, with the photo and the place that each came from.

    They run photo by photo, the largest first, and `faces.skipped` lists the photos without any.
    `photos` has the position of each face's photo, and `boxes` its box, or None if it came cropped.
    """

    faces: FaceSet
    photos: Array
    boxes: tuple[Box | None, ...]

    @classmethod
    def of(cls, faces: FaceSet) -> Self:
        """Wrap faces that are framed already, taking each for a photo of its own."""
        return cls(faces, np.arange(len(faces)), (None,) * len(faces))

    @classmethod
    def gather(cls, records: Iterable[FramedPhoto], frame: Literal["keep", "detect"]) -> Self:
        """Collect what `read_photos` yields, or raise an error if no photo has a face."""
        pixels = bytearray()  # It grows in place, so that the faces are never held twice.
        found, skipped = [], []
        for number, photo in enumerate(records):
            file = photo.inside or photo.file
            if not photo.faces:
                reason = photo.error or "No face was found in it."
                skipped.append(Skipped(file, reason, photo.code or "no_face"))
            for face in photo.faces:
                pixels += face.image.tobytes()
                shape = face.image.shape
                found.append((number, file, face.box, face.surround, face.portrait))
        if not found:
            raise nothing_usable(skipped)
        photos, files, boxes, surrounds, portraits = zip(*found, strict=True)
        images = np.frombuffer(pixels, np.uint8).reshape(-1, *shape)
        labels = np.full(len(images), "", object)
        faces = FaceSet(
            images,
            labels,
            np.array(files, object),
            frame,
            Pictures(surrounds),
            tuple(skipped),
            portraits=Pictures(portraits),
        )
        return cls(faces, np.array(photos), boxes)

    @property
    def copies(self) -> list[list[int]]:
        """For each distinct face, its position and those of the same face in other photos."""
        found: dict[tuple[int, int], list[int]] = {}
        seen: Counter[tuple[int, int]] = Counter()  # a collage may repeat a face
        originals = first_copies(self.faces.images).tolist()
        for face, (original, photo) in enumerate(zip(originals, self.photos, strict=True)):
            seen[original, photo] += 1
            found.setdefault((original, seen[original, photo]), []).append(face)
        return list(found.values())


def nothing_usable(skipped: Sequence[Skipped]) -> EigendashError:
    """Return the error for a source that gave no face, with its commonest reasons."""
    if not skipped:
        return EigendashError(
            "It holds no photos. Give photos, an archive of them or an array file."
        )
    examples = {item.reason: item.file for item in reversed(skipped)}
    reasons = " ".join(
        f"{examples[reason]}{f' and {count - 1:,} more' if count > 1 else ''}: {reason}"
        for reason, count in Counter(item.reason for item in skipped).most_common(4)
    )
    if len(skipped) == 1:
        fact = f"It gave no face. {reasons}"
    else:
        fact = f"None of its {len(skipped):,} files gave a face. {reasons}"
    codes = {item.code for item in skipped}
    if "several_faces" in codes:
        hint = "`eigendash group` sorts every face by person."
        return EigendashError(f"{fact} {CONTACT_SHEET}", code="several_faces", hint=hint)
    return EigendashError(fact, code="no_face" if "no_face" in codes else "")
