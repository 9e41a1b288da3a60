"""The portraits or the surrounds of a set of faces, held as pixels or as in a gallery file."""

import io
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from eigendash.cores import in_parts
from eigendash.errors import EigendashError
from eigendash.types import Array, Colour, read_only

QUALITY = 80  # of the JPEG, which is then about a twentieth of the pixels' size


@dataclass(frozen=True, eq=False)
class Compressed:
    """A colour picture as a JPEG file, or a grey one as a PNG file.

    `shape` is what it must decode to. `checksum` is that of the pixels that it was made from.
    """

    data: bytes
    shape: tuple[int, ...]
    checksum: int = 0

    @property
    def pixels(self) -> Array:
        """The decoded picture. Nothing is decoded unless the file has the stated shape."""
        from PIL.JpegImagePlugin import JpegImageFile
        from PIL.PngImagePlugin import PngImageFile

        reader, mode = (JpegImageFile, "RGB") if len(self.shape) == 3 else (PngImageFile, "L")
        try:
            image = reader(io.BytesIO(self.data))
            if (image.height, image.width, image.mode) != (*self.shape[:2], mode):
                raise OSError("It is not of the stated shape.")
            return read_only(np.asarray(image))
        except (OSError, SyntaxError, ValueError) as error:
            raise EigendashError(
                "A picture in the gallery file is damaged. Fit the photos again."
            ) from error

    def compress(self) -> "Compressed":
        """Return this picture as it is, since a JPEG would lose more detail each time."""
        return self


class _Raw:
    """A picture as pixels. The sets that share it also share the work of compressing it."""

    def __init__(self, pixels: Array) -> None:
        self.pixels, self.shape = pixels, pixels.shape
        self._compressed: Compressed | None = None

    @cached_property
    def checksum(self) -> int:
        return zlib.crc32(self.pixels.tobytes())

    def compress(self) -> Compressed:
        self._compressed = self._compressed or Compressed(self._file(), self.shape, self.checksum)
        return self._compressed

    def _file(self) -> bytes:
        import cv2  # Unlike Pillow, it lets other threads run meanwhile.

        if self.pixels.ndim == 2:
            return cv2.imencode(".png", self.pixels)[1].tobytes()
        options = [cv2.IMWRITE_JPEG_QUALITY, QUALITY, cv2.IMWRITE_JPEG_OPTIMIZE, 1]
        bgr = cv2.cvtColor(self.pixels, cv2.COLOR_RGB2BGR)
        return cv2.imencode(".jpg", bgr, options)[1].tobytes()


class Pictures(Sequence[Array | None]):
    """A picture for each face, or None.

    Each is compressed at most once, and decoded only when it is asked for. So a gallery opens and
    is saved again without that work, and loses no detail however often that happens.
    """

    def __init__(self, pictures: Iterable[Array | Compressed | _Raw | None] = ()) -> None:
        given = pictures._held if isinstance(pictures, Pictures) else pictures
        self._held: tuple[Compressed | _Raw | None, ...] = tuple(
            _Raw(picture) if isinstance(picture, np.ndarray) else picture for picture in given
        )

    def __len__(self) -> int:
        return len(self._held)

    def __getitem__(self, which: Any) -> Any:
        held = self._held[which]
        return Pictures(held) if isinstance(which, slice) else held and held.pixels

    def __add__(self, other: Iterable[Array | None]) -> "Pictures":
        return Pictures(self._held + Pictures(other)._held)

    def take(self, positions: Iterable[int]) -> "Pictures":
        """Return the pictures at these positions."""
        return Pictures(self._held[i] for i in positions)

    @property
    def present(self) -> list[int]:
        """The positions of the faces that have a picture."""
        return [i for i, picture in enumerate(self._held) if picture]

    @property
    def largest(self) -> tuple[int, int] | None:
        """The (height, width) of the largest picture, if there is any."""
        return max(((p.shape[0], p.shape[1]) for p in self._held if p), default=None)

    def find(self, pixels: Array) -> int | None:
        """Return the position of the first picture with these very pixels, or None."""
        alike = self._by_checksum.get(_Raw(pixels).checksum, ())
        return next((i for i in alike if np.array_equal(self[i], pixels)), None)

    def compressed(self) -> list[Compressed | None]:
        """Return every picture in its compressed form."""

        def compress(part: slice) -> list[Compressed | None]:
            return [picture.compress() if picture else None for picture in self._held[part]]

        return [picture for part in in_parts(compress, len(self)) for picture in part]

    @cached_property
    def _by_checksum(self) -> dict[int, list[int]]:
        positions: dict[int, list[int]] = {}
        for i, picture in enumerate(self._held):
            if picture:
                positions.setdefault(picture.checksum, []).append(i)
        return positions


def in_color(picture: Array, shape: tuple[int, ...]) -> Colour:
    """Return a grey or colour picture in RGB, at this height and width."""
    from PIL import Image

    if picture.shape == (*shape[:2], 3):
        return picture
    return np.asarray(Image.fromarray(picture).convert("RGB").resize((shape[1], shape[0])))
