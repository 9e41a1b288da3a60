"""Reading a photo's header for its format, and for the memory that decoding it would need."""

import io
import re
import struct
import warnings
from functools import cache
from importlib import import_module
from typing import Any

from PIL import Image, ImageFile

from eigendash.errors import EigendashError, LimitError
from eigendash.faces.limits import MB, Limits
from eigendash.sources.archives import HEAD, is_archive

# Pillow's warnings quote a photo's metadata, which must never reach a log.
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
_JPEG = ("JPEG", "MPO")
_IN_PYTHON = ("ppm", "ppm_plain", "bmp_rle")  # decoders so slow that a pixel is charged as ten
_PNG_HEADER = re.compile(rb"\x00\x00\x00.IHDR", re.S)
_MOST_SCANS = 256
_TIFF_TILE = (322, 323)


def _accepts(name: str, head: bytes) -> bool:
    if name in ("AVIF", "HEIF") and head[4:8] != b"ftyp":  # avoids importing two large libraries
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


def open_image(data: bytes, limits: Limits) -> ImageFile.ImageFile:
    """Read the header alone. `Image.open` would refuse a 200 MP JPEG that we can decode reduced."""
    if not data:
        raise EigendashError("The file is empty.", code="not_an_image")
    name = next((name for name in _FORMATS if _accepts(name, data[:16])), None)
    if name is None and is_archive(data[:HEAD]):
        raise EigendashError(
            "An archive is not opened where a photo is expected. Unpack it.", code="not_an_image"
        )
    if name is None:
        raise EigendashError(
            "This is not a JPEG, PNG, HEIC, AVIF, WebP, GIF, BMP, TIFF or PGM image.",
            code="not_an_image",
        )
    if name == "PNG":  # an animated one fills a canvas as it opens
        stated = [struct.unpack_from(">II", data, at.end()) for at in _PNG_HEADER.finditer(data)]
        for width, height in stated:
            _check((width, height), width * height, width * height, limits)
    try:
        return Image.OPEN[name][0](io.BytesIO(data), "")
    except SyntaxError:
        if name != "AVIF":
            raise
        _register("HEIF")  # the two share a container, and some files name only that
        return Image.OPEN["HEIF"][0](io.BytesIO(data), "")


def prepare(
    image: ImageFile.ImageFile, data: bytes, limits: Limits, factor: int, colour: bool
) -> int:
    """Return the bytes of memory that decoding needs, or raise a LimitError if that is too much.

    A JPEG is set to decode up to `factor` times smaller, and further if that lets it pass.
    """
    width, height = stated = image.size
    if image.format not in _JPEG:
        each = _FORMATS[image.format or ""][1] * (2 if is_deep(image) else 1)
        each *= 10 if any(tile.codec_name in _IN_PYTHON for tile in image.tile) else 1
        tags: Any = getattr(image, "tag_v2", {})
        tile = int(tags.get(_TIFF_TILE[0], 0)) * int(tags.get(_TIFF_TILE[1], 0))
        pixels = max(width * height, tile)
        converted = colour and image.mode != "RGB"  # RGB pixels are reduced without a full copy
        return _check(stated, pixels, pixels * (each + 4 * converted), limits)

    coefficients = _coefficients(image, data)
    if width * height <= 4 * limits.photo_pixels:
        factor = max(factor, 1 + (width * height > limits.photo_pixels))
        # A JPEG holds its grey levels as a channel, so they are the same with or without colour.
        mode = "YCbCr" if colour else "L"
        coded_as_rgb = image.info.get("adobe_transform") == 0
        image.draft(None if coded_as_rgb else mode, (width // factor or 1, height // factor or 1))
    pixels = image.width * image.height
    each = 4 if image.mode == "L" and not colour else 8 + 8 * colour
    return _check(stated, pixels, coefficients + pixels * each, limits)


def is_deep(image: ImageFile.ImageFile) -> bool:
    """Return whether an image, which is not yet loaded, has more than 8 bits a channel."""
    packed = str([tile.args for tile in image.tile[:1]])
    sixteen = image.format != "BMP" and re.search(r";16|65535", packed) is not None
    return image.mode[0] in "IF" or sixteen or image.info.get("bit_depth", 8) > 8


def _coefficients(image: Any, data: bytes) -> int:
    """Return the memory for a multi-scan JPEG's coefficients, which no reduction lessens."""
    first_scan = image.fp.tell() - 8 - 2 * image.layers  # where it starts if it has every channel
    if not image.info.get("progressive") and data.startswith(b"\xff\xda", first_scan):
        return 0
    if data.count(b"\xff\xda") > _MOST_SCANS + len(data) // 20_000:  # appended video has some
        raise LimitError(f"It has more than the limit of {_MOST_SCANS} scans. Save it again.")
    samples = [across * down for _, across, down, _ in image.layer]
    return 2 * image.width * image.height * sum(samples) // max(samples)


def _check(size: tuple[int, int], pixels: int, cost: int, limits: Limits) -> int:
    at = f"At {size[0]:,}x{size[1]:,} the photo"
    if pixels > limits.photo_pixels:
        most = limits.photo_pixels / 1e6
        raise LimitError(f"{at} is past the limit of {most:g} megapixels. Save it smaller.")
    if limits.decode_bytes is not None and cost > limits.decode_bytes:
        raise LimitError(
            f"{at} needs more than the limit of {limits.decode_bytes / MB:g} MB to decode. "
            "Save it smaller, or as a plain JPEG."
        )
    return cost
