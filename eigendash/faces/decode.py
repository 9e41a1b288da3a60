"""A photo's bytes to upright grey pixels, as a viewer would show them."""

import io
import math
import threading
import warnings
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cache
from importlib import import_module

import numpy as np
from PIL import Image, ImageFile

from eigendash.errors import EigendashError, LimitError
from eigendash.faces.limits import LOCAL, MB, Limits
from eigendash.types import Array, Grey, read_only

# Pillow warns of odd metadata by quoting it, and nothing from a photo may reach a log.
warnings.filterwarnings("ignore", category=UserWarning, module=r"PIL\.\w+ImagePlugin")

# Each format's Pillow plugin, and the peak bytes that it needs for a pixel. No other is ever tried.
_FORMATS = {
    "JPEG": ("Jpeg", 4),
    "PPM": ("Ppm", 6),
    "PNG": ("Png", 6),
    "GIF": ("Gif", 6),
    "BMP": ("Bmp", 6),
    "TIFF": ("Tiff", 10),
    "WEBP": ("WebP", 18),
    "AVIF": ("Avif", 14),
    "HEIF": ("", 10),
}
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_ORIENTATION = 0x0112
_LARGE = 20 * MB
_one_at_a_time = threading.Lock()


@dataclass(frozen=True, eq=False)
class Photo:
    """Upright pixels, perhaps reduced. `size` is the (width, height) of the full photo."""

    grey: Grey
    size: tuple[int, int]
    colour: Grey | None = None


def decode(
    data: bytes, *, limits: Limits = LOCAL, longest: int | None = None, colour: bool = False
) -> Photo:
    """Decode a photo, judging its format by its content.

    With `longest`, a large photo is reduced by a whole factor, but never to less than that many
    pixels on its longer side. An error's message is the reason alone: the caller knows the file.
    """
    limits.check_photo_bytes(len(data))
    try:
        with _open(data) as image:
            stated = image.size
            cost = _prepare(image, data, limits, longest, colour)
            queued = limits.decode_bytes is not None and cost > _LARGE
            with _one_at_a_time if queued else nullcontext():
                return _photo(image, stated, longest, colour)
    except EigendashError:
        raise
    except Exception as error:  # decoders meet damage with errors of every class
        raise EigendashError("The image is damaged or cut short. Save or copy it again.") from error


def image_format(data: bytes) -> str | None:
    """The image format that these first bytes announce, if it is one that we read."""
    return next((name for name in _FORMATS if _accepts(name, data[:16])), None)


def _accepts(name: str, head: bytes) -> bool:
    if name in ("AVIF", "HEIF") and head[4:8] != b"ftyp":  # spares loading two large libraries
        return False
    _register(name)
    accept = Image.OPEN[name][1]
    return accept is not None and accept(head) is True


@cache
def _register(name: str) -> None:
    if name == "HEIF":
        import_module("pillow_heif").register_heif_opener()
    else:
        import_module(f"PIL.{_FORMATS[name][0]}ImagePlugin")


def _open(data: bytes) -> ImageFile.ImageFile:
    """Read the header alone. `Image.open` would refuse a 200 MP JPEG that we can decode reduced."""
    if not data:
        raise EigendashError("The file is empty.")
    name = image_format(data)
    if name is None:
        raise EigendashError(
            "This is not a JPEG, PNG, HEIC, AVIF, WebP, GIF, BMP, TIFF or PGM image."
        )
    try:
        return Image.OPEN[name][0](io.BytesIO(data), "")
    except SyntaxError:
        if name != "AVIF":
            raise
        _register("HEIF")  # the two share a container, and some files name only that
        return Image.OPEN["HEIF"][0](io.BytesIO(data), "")


def _prepare(
    image: ImageFile.ImageFile, data: bytes, limits: Limits, longest: int | None, colour: bool
) -> int:
    """Choose the scale to decode at, refuse what is too large, and give the bytes needed."""
    width, height = image.size
    cost = 0
    if image.format in ("JPEG", "MPO") and width * height <= 4 * limits.photo_pixels:
        scale = max(_factor(image.size, longest), 1 + (width * height > limits.photo_pixels))
        # A JPEG holds its grey levels as a channel, so they are the same with or without colour.
        mode = "YCbCr" if colour else "L"
        coded_as_rgb = image.info.get("adobe_transform") == 0
        image.draft(None if coded_as_rgb else mode, (width // scale or 1, height // scale or 1))
        cost = image.width * image.height * (3 if image.mode == "L" else 6)
    else:
        cost = width * height * _FORMATS.get(image.format or "", ("", 6))[1]
    if image.width * image.height > limits.photo_pixels:
        raise LimitError(
            f"At {width:,}x{height:,} the photo is past the limit of "
            f"{limits.photo_pixels / 1e6:g} megapixels. Save it smaller."
        )
    if limits.decode_bytes is not None and cost > limits.decode_bytes:
        raise LimitError(
            f"At {width:,}x{height:,} the photo needs more than the limit of "
            f"{limits.decode_bytes / MB:g} MB to decode. Save it smaller, or as a plain JPEG."
        )
    return cost


def _factor(size: tuple[int, int], longest: int | None) -> int:
    return max(1, max(size) // longest) if longest else 1


def _photo(
    image: ImageFile.ImageFile, stated: tuple[int, int], longest: int | None, colour: bool
) -> Photo:
    image.load()
    turn = _TURNS.get(_orientation(image))
    flat = Image.fromarray(eight_bit(np.asarray(image))) if image.mode[0] in "IF" else image

    def pixels(mode: str) -> Grey:
        shown = _on_white(flat, mode)
        if (factor := _factor(shown.size, longest)) > 1:
            shown = shown.reduce(factor)
        return read_only(np.asarray(shown if turn is None else shown.transpose(turn)))

    size = stated if image.format in ("JPEG", "MPO") else image.size
    if _orientation(image) >= 5:
        size = size[1], size[0]
    return Photo(pixels("L"), size, pixels("RGB") if colour else None)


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


def eight_bit(values: Array) -> Grey:
    """16-bit or float values as grey levels, stretched if they use under a quarter of the range."""
    levels = np.nan_to_num(values.astype(np.float32), copy=False, posinf=0, neginf=0)
    low, high = float(levels.min()), float(levels.max())
    ranges = (1, 255, 65535) if values.dtype.kind == "f" else (65535,)
    # Resampling overshoots a little, and a float image of 0-1 is still one at 1.01.
    full = next((top for top in ranges if high <= top * 1.02), math.inf)
    if low >= -0.02 * full and (high - low >= full / 4 or high == low):
        low, high = 0, full
    levels -= low
    levels *= 255 / ((high - low) or 1)
    return np.rint(levels, out=levels).clip(0, 255, out=levels).astype(np.uint8)
