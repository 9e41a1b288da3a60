"""One uploaded photo, and the faces that were found on it or marked by hand."""

import io
import secrets
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from itertools import count
from typing import Self

import numpy as np
from PIL import Image

from eigendash.detection.framing import Framed, Framer
from eigendash.detection.pose import Box
from eigendash.errors import EigendashError
from eigendash.faces.limits import Limits
from eigendash.faces.photo import Photo
from eigendash.figures import tiles
from eigendash.sources.entries import Upload
from eigendash.sources.photos.reading import read_photos

PREVIEW = 900  # pixels on the longer side
SAME_FACE = 0.5  # boxes that share more than this of their joint area mark one face


@dataclass(eq=False)
class UploadedPhoto:
    """A reduced copy of a photo, with its faces.

    Attributes
    ----------
    file : str
        The name that it was uploaded under.
    pixels, colour_jpeg : Photo, bytes
        Its pixels. A large photo's colour is compressed, so that a class's photos fit in a server.
    preview : str
        A small picture of it, as a data URL.
    found : tuple of Framed
        The faces that the finder found, largest first.
    framing : hashable
        How the data set for which they were cut frames its faces.
    faces : dict
        The faces as the visitor has corrected them. Each keeps its number, which counts from 1.
    chosen : int or None
        The number of the face that the pages work with, or None if there is no face.
    id : str
        A random name, for the keys of widgets.
    """

    file: str
    pixels: Photo
    colour_jpeg: bytes
    preview: str
    found: tuple[Framed, ...]
    framing: Hashable = None
    faces: dict[int, Framed] = field(init=False)
    chosen: int | None = field(init=False)
    id: str = field(default_factory=lambda: secrets.token_hex(4))

    def __post_init__(self) -> None:
        self.reset()

    @classmethod
    def read(cls, upload: Upload, framer: Framer, limits: Limits) -> Self:
        """Decode an upload within these limits, and find its faces."""
        (read,) = read_photos(
            [upload.entry], framer.frame, colour=True, keep_pixels=True, limits=limits
        )
        if not (photo := read.pixels):
            raise EigendashError(read.error, code=read.code)
        preview = tiles.shrunk(photo.picture, PREVIEW)
        url = tiles.data_url(preview, exact=False)
        colour = io.BytesIO()
        if photo.colour is not None and max(photo.grey.shape) > PREVIEW:
            Image.fromarray(photo.colour).save(colour, "JPEG", quality=90)
            photo = replace(photo, colour=None)
        return cls(upload.name, photo, colour.getvalue(), url, read.faces)

    @property
    def decoded(self) -> Photo:
        """The photo with its colour, from which a face is cut by hand."""
        if not self.colour_jpeg:
            return self.pixels
        return replace(self.pixels, colour=np.asarray(Image.open(io.BytesIO(self.colour_jpeg))))

    @property
    def face(self) -> Framed | None:
        """The chosen face."""
        return self.faces[self.chosen] if self.chosen else None

    @property
    def is_corrected(self) -> bool:
        """Whether the visitor has added, moved or dropped a face."""
        return tuple(self.faces.values()) != self.found

    def choose(self, number: int) -> None:
        """Choose the face with this number, if it is still there."""
        if number in self.faces:
            self.chosen = number

    def place(self, face: Framed, number: int | None = None) -> None:
        """Put a face in place of the one with this number, or else add it, and choose it.

        It also replaces any other marking of the same face, so that no face is counted twice.
        """
        same = [n for n, other in self.faces.items() if _overlap(face.box, other.box) > SAME_FACE]
        number = (
            number or next(iter(same), None) or next(n for n in count(1) if n not in self.faces)
        )
        others = {n: other for n, other in self.faces.items() if n not in same}
        self.faces, self.chosen = dict(sorted((others | {number: face}).items())), number

    def drop(self, number: int) -> None:
        """Drop the face with this number."""
        self.faces.pop(number, None)
        if self.chosen == number:
            self.chosen = next(iter(self.faces), None)

    def frame_again(self, framer: Framer) -> None:
        """Find the faces afresh, for a data set whose faces are cut differently."""
        self.found = tuple(framer.frame(self.decoded))
        self.reset()

    def reset(self) -> None:
        """Return to the faces that the finder found."""
        self.faces = dict(enumerate(self.found, 1))
        self.chosen = next(iter(self.faces), None)


def _overlap(a: Box | None, b: Box | None) -> float:
    """Return the intersection over union of two boxes. No box stands for the whole photo."""
    if a is None or b is None:
        return 1
    width, height = (
        max(min(a[i] + a[i + 2], b[i] + b[i + 2]) - max(a[i], b[i]), 0) for i in (0, 1)
    )
    return width * height / max(a[2] * a[3] + b[2] * b[3] - width * height, 1)
