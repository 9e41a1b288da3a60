"""The colour portraits of a set of faces, held as pixels or as the JPEG of a gallery file."""

import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from eigendash.cores import in_parts
from eigendash.errors import EigendashError
from eigendash.types import Array, Colour, read_only

QUALITY = 80  # of the JPEG, which is then about a twentieth of the pixels' size


@dataclass(frozen=True, eq=False)
class Jpeg:
    """A compressed portrait, and the (height, width, 3) that it must decode to."""

    data: bytes
    shape: tuple[int, ...]

    @classmethod
    def of(cls, portrait: Colour) -> Self:
        """Compress a portrait."""
        import cv2  # Unlike Pillow, it lets other threads run meanwhile.

        options = [cv2.IMWRITE_JPEG_QUALITY, QUALITY, cv2.IMWRITE_JPEG_OPTIMIZE, 1]
        file = cv2.imencode(".jpg", cv2.cvtColor(portrait, cv2.COLOR_RGB2BGR), options)[1]
        return cls(file.tobytes(), portrait.shape)

    def decode(self) -> Colour:
        """Return the pixels. None is decoded unless the JPEG has the shape that was stated."""
        from PIL.JpegImagePlugin import JpegImageFile

        try:
            image = JpegImageFile(io.BytesIO(self.data))
            if (image.height, image.width, image.mode) != (*self.shape[:2], "RGB"):
                raise OSError("It is not of the stated shape.")
            return read_only(np.asarray(image))
        except (OSError, SyntaxError) as error:
            raise EigendashError(
                "A colour portrait in the gallery file is damaged. Fit the photos again."
            ) from error


@dataclass(frozen=True, eq=False, repr=False)
class Portraits(Sequence[Colour | None]):
    """Each face's portrait in RGB, or None.

    A compressed portrait is decoded only when it is asked for, and is never compressed again. So
    a gallery opens without that work, and loses no detail however often it is saved.
    """

    held: tuple[Colour | Jpeg | None, ...]

    @classmethod
    def of(cls, portraits: Iterable[Colour | Jpeg | None]) -> "Portraits":
        """Return any sequence of portraits as this class, without decoding one."""
        return portraits if isinstance(portraits, Portraits) else cls(tuple(portraits))

    def __len__(self) -> int:
        return len(self.held)

    def __getitem__(self, which: Any) -> Any:
        if isinstance(which, slice):
            return Portraits(self.held[which])
        portrait = self.held[which]
        return portrait.decode() if isinstance(portrait, Jpeg) else portrait

    def __add__(self, other: Iterable[Colour | None]) -> "Portraits":
        return Portraits(self.held + Portraits.of(other).held)

    def take(self, positions: Iterable[int]) -> "Portraits":
        """Return the portraits at these positions."""
        return Portraits(tuple(self.held[i] for i in positions))

    @property
    def present(self) -> list[int]:
        """The positions of the faces that have a portrait."""
        return [i for i, portrait in enumerate(self.held) if portrait is not None]

    @property
    def largest(self) -> tuple[int, int] | None:
        """The (height, width) of the largest portrait, if there is any."""
        return max(((p.shape[0], p.shape[1]) for p in self.held if p is not None), default=None)

    def jpegs(self) -> list[Jpeg | None]:
        """Return every portrait in its compressed form."""

        def compressed(part: slice) -> list[Jpeg | None]:
            return [Jpeg.of(p) if isinstance(p, np.ndarray) else p for p in self.held[part]]

        return [jpeg for part in in_parts(compressed, len(self)) for jpeg in part]


def in_color(picture: Array, shape: tuple[int, ...]) -> Colour:
    """Return a grey or colour picture in RGB, at this height and width."""
    from PIL import Image

    if picture.shape == (*shape[:2], 3):
        return picture
    return np.asarray(Image.fromarray(picture).convert("RGB").resize((shape[1], shape[0])))
