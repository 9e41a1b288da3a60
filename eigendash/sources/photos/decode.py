"""Decoding a photo into upright grey pixels, as a viewer would show it."""

import math
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from typing import Any

import numpy as np
from PIL import Image, ImageFile

from eigendash.errors import EigendashError, LimitError
from eigendash.faces.faceset import as_grey_levels
from eigendash.faces.limits import LOCAL, MB, Limits
from eigendash.faces.photo import Photo
from eigendash.faces.scale import OVERSHOOT
from eigendash.sources.photos.headers import is_deep, open_image, prepare
from eigendash.sources.photos.repair import decode_repaired
from eigendash.types import Array, Grey, read_only

_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
LUMA = (0.299, 0.587, 0.114)
_YCBCR_TO_RGB = np.array(  # as JPEG defines it. The last column is added.
    [[1, 0, 1.402, -179.456], [1, -0.344136, -0.714136, 135.459], [1, 1.772, 0, -226.816]]
)
_OTHER_ORDER = {f"{m};16{a}": f"{m};16{b}" for m in ("RGB", "RGBA") for a, b in ("BL", "LB", "NB")}
_PLAIN_PGM = re.compile(rb"P5\s+([1-9]\d{0,2})\s+([1-9]\d{0,2})\s+255\s")
_ORIENTATION = 0x0112
_PHOTOMETRIC, _WHITE_IS_ZERO = 262, 0  # a TIFF tag, and its value for inverted grey
_LARGE = 20 * MB  # under a memory limit, photos that need more are decoded one at a time
_one_at_a_time = threading.Lock()


def decode(
    data: bytes, *, limits: Limits = LOCAL, longest: int | None = None, colour: bool = False
) -> Photo:
    """Decode a photo, judging its format by its content. An error leaves its name to the caller.

    A large photo is reduced by a whole factor, leaving its longer side at least `longest` pixels.
    """
    limits.check_photo_bytes(len(data))
    if photo := _plain_pgm(data, longest):
        return photo
    attempt = partial(_decode, limits=limits, longest=longest, colour=colour)
    try:
        return attempt(data)
    except EigendashError as error:
        if error.code == "damaged" and (photo := decode_repaired(data, attempt)):
            return photo
        raise


def stated_size(data: bytes, limits: Limits) -> tuple[int, int]:
    """Return the width and height in a photo's header, before any turn that its EXIF asks for."""
    with _explain_errors(), open_image(data, limits) as image:
        return image.size


def from_pixels(picture: Array | Image.Image, longest: int, colour: bool = False) -> Photo:
    """Return an array or a Pillow image as `decode` would return a file of it."""
    if isinstance(picture, np.ndarray):
        if picture.ndim not in (2, 3) or picture.shape[2:] > (4,):
            raise EigendashError(
                f"An array of the shape {picture.shape} is no photo. "
                "Give (height, width) or (height, width, 3)."
            )
        pixels = as_grey_levels(picture)
        picture = Image.fromarray(pixels[..., 0] if pixels.shape[2:] == (1,) else pixels)
    with _explain_errors():
        return _photo(picture, b"", picture.size, longest, colour)


def _decode(data: bytes, limits: Limits, longest: int | None, colour: bool) -> Photo:
    with _explain_errors(), open_image(data, limits) as image:
        stated = image.size
        cost = prepare(image, data, limits, _factor(stated, longest), colour)
        queued = limits.decode_bytes is not None and cost > _LARGE
        with _one_at_a_time if queued else nullcontext():
            return _photo(image, data, stated, longest, colour)


@contextmanager
def _explain_errors() -> Iterator[None]:
    try:
        yield
    except EigendashError:
        raise
    except (Image.DecompressionBombError, MemoryError) as error:
        raise LimitError(
            "Its stated size is past the limit for a photo. Save it smaller."
        ) from error
    except Exception as error:  # a damaged file can make a decoder raise anything
        raise EigendashError(
            "The image is damaged or cut short. Save or copy it again.", code="damaged"
        ) from error


def _factor(size: tuple[int, int], longest: int | None) -> int:
    return max(1, max(size) // longest) if longest else 1


def _plain_pgm(data: bytes, longest: int | None) -> Photo | None:
    """Read an 8-bit PGM directly, since its bytes are the pixels. Return None for other files."""
    if header := _PLAIN_PGM.match(data):
        width, height = size = int(header[1]), int(header[2])
        if len(data) - header.end() >= width * height and _factor(size, longest) == 1:
            grey = np.frombuffer(data, np.uint8, width * height, header.end())
            return Photo(grey.reshape(height, width), size)
    return None


def _photo(
    image: Image.Image, data: bytes, stated: tuple[int, int], longest: int | None, colour: bool
) -> Photo:
    flat = _eight_bit_image(image, data)
    orientation = _orientation(image)

    def pixels(mode: str) -> Grey:
        shown = _on_white(flat, mode)
        if (factor := _factor(shown.size, longest)) > 1:
            shown = shown.reduce(factor)
        turned = shown.transpose(_TURNS[orientation]) if orientation > 1 else shown
        return read_only(np.asarray(turned))

    width, height = stated if image.format in ("JPEG", "MPO") else image.size
    size = (height, width) if orientation >= 5 else (width, height)
    if not colour or flat.mode in ("1", "L", "LA"):
        return Photo(pixels("L"), size)
    return Photo(
        pixels("L"), size, _rgb(pixels("YCbCr")) if flat.mode == "YCbCr" else pixels("RGB")
    )


def _rgb(ycbcr: Array) -> Array:
    import cv2  # It converts ten times as fast as Pillow.

    return read_only(cv2.transform(ycbcr, _YCBCR_TO_RGB))


def _eight_bit_image(image: Image.Image, data: bytes) -> Image.Image:
    """Load the image. Pillow's own conversion would clip deep grey, and blacken dim deep colour."""
    deep = bool(data) and isinstance(image, ImageFile.ImageFile) and is_deep(image)
    image.load()
    if image.mode[0] in "IF":
        values = np.asarray(image)
        grey = _eight_bit(values)
        if getattr(image, "tag_v2", {}).get(_PHOTOMETRIC) == _WHITE_IS_ZERO:
            grey = 255 - grey  # Pillow inverts only up to 8 bits
        if "transparency" in image.info:
            grey[values == image.info["transparency"]] = 255
        return Image.fromarray(grey)
    if deep and image.mode in ("RGB", "RGBA") and np.max(image.getextrema()[:3]) < 64:
        grey16 = sum(
            np.float32(weight) * (np.asarray(high, np.float32) * 256 + np.asarray(low))
            for weight, high, low in zip(LUMA, image.split(), _low_bytes(data), strict=False)
        )
        stretched = Image.fromarray(_eight_bit(np.asarray(grey16).astype(np.uint16)))
        if image.mode == "RGBA":
            stretched.putalpha(image.getchannel("A"))
        return stretched
    return image.convert("RGB") if image.mode == "LAB" else image


def _low_bytes(data: bytes) -> tuple[Image.Image, ...]:
    """Return the low bytes of 16-bit channels, by telling Pillow the opposite byte order."""

    def swapped(args: Any) -> Any:
        if isinstance(args, tuple):
            return swapped(args[0]), *args[1:]
        return _OTHER_ORDER.get(args, args)

    image = open_image(data, LOCAL)
    image.tile = [tile._replace(args=swapped(tile.args)) for tile in image.tile]
    return image.split()


def _orientation(image: Image.Image) -> int:
    try:
        value = image.getexif().get(_ORIENTATION)
    except Exception:  # viewers show a photo whose metadata is damaged
        return 1
    return int(value) if value in _TURNS else 1


def _on_white(image: Image.Image, mode: str) -> Image.Image:
    """Convert to `mode`, without exposing the pixels that lie under transparency."""
    if not image.has_transparency_data:
        return image if image.mode == mode else image.convert(mode)
    layer = image if image.mode == "RGBA" else image.convert("RGBA")
    page = Image.new(mode, image.size, "white")
    page.paste(layer.convert(mode), mask=layer)
    return page


def _eight_bit(values: Array) -> Grey:
    """Scale deep values to 0-255, stretching them if they use under a quarter of the range."""
    levels = np.nan_to_num(values.astype(np.float32), copy=False, posinf=0, neginf=0)
    low, high = float(levels.min()), float(levels.max())
    ranges = (1, 255, 65535) if values.dtype.kind == "f" else (65535,)
    full = next((top for top in ranges if high <= top * (1 + OVERSHOOT)), math.inf)
    if low >= -OVERSHOOT * full and (high - low >= full / 4 or high == low):
        low, high = 0, full
    levels -= low
    levels *= 255 / ((high - low) or 1)
    return np.rint(levels, out=levels).clip(0, 255, out=levels).astype(np.uint8)
