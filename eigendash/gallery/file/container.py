"""Reading and encoding the gallery file: a fixed prelude, a JSON header, then raw arrays.

Nothing is unpacked on reading, so a file cannot claim memory far beyond its length.
docs/gallery-file.md describes the format.
"""

import hashlib
import io
import json
import math
import os
import re
import struct
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from eigendash.errors import EigendashError, LimitError
from eigendash.faces.faceset import FaceSet
from eigendash.faces.limits import LARGEST_SIDE, LOCAL, MB, Limits
from eigendash.faces.pictures import Pictures
from eigendash.gallery.file import pictures
from eigendash.gallery.file.report import report_fields, texts, with_report
from eigendash.types import Array, read_only
from eigendash.writing import retry_while_in_use

MAGIC = b"\x89eigendash\r\n"  # A transfer in text mode would change the first or last bytes.
VERSION = 2
PRELUDE = struct.Struct("<12sIQI")  # The magic, the version, the header's length and its CRC-32.
HEADER_BYTES_PER_PHOTO = 1_000  # Parsed JSON takes many times its length in memory.
LONGEST_NAME = 4_096  # In characters. In a NumPy array, every name is as wide as the longest.
_HOW_TO_MAKE = "`eigendash fit SOURCE -o GALLERY` makes a gallery."

File = str | PathLike[str] | bytes


@dataclass(frozen=True)
class Contents:
    """The contents of a gallery file. This module does not interpret `settings` or `fitted`.

    Attributes
    ----------
    faces : FaceSet
        The enrolled faces and their names.
    settings : mapping
        The method and its options, as values that JSON can hold.
    fitted : mapping of str to ndarray
        The arrays of the stored fit. It is empty if there is none, or if they were not read.
    revision : str
        A digest that differs whenever the content does. It is set on reading.
    """

    faces: FaceSet
    settings: Mapping[str, Any]
    fitted: Mapping[str, Array] = field(default_factory=dict)
    revision: str = ""


def is_gallery(file: File) -> bool:
    """Return whether this path, or these first bytes, belong to a gallery file."""
    if not isinstance(file, bytes):
        if not Path(file).is_file():
            return False
        with _open(file) as stream:
            file = stream.read(len(MAGIC))
    return file.startswith(MAGIC)


def title(file: File) -> str:
    """Return the name that a message uses for the file."""
    return "The gallery file" if isinstance(file, bytes) else str(file)


def read_faces(file: File, *, limits: Limits = LOCAL) -> FaceSet:
    """Read only the faces of a gallery file, and skip its fitted arrays."""
    return read(file, limits=limits, fitted=False).faces


def read(file: File, *, limits: Limits = LOCAL, fitted: bool = True) -> Contents:
    """Read a gallery file, checking its sizes and checksums. Without `fitted`, skip the fit."""
    with _open(file) as stream:
        size = stream.seek(0, io.SEEK_END)
        version, text = _read_header(stream, size, limits)
        header = json.loads(text)
        limits.check_photos(len(header["labels"]))
        face_arrays = _read_arrays(stream, header["arrays"], size)
        faces = _build_faces(version, header, face_arrays, limits)
        arrays = {}
        if fitted:
            try:
                arrays = _read_arrays(stream, header["fitted"], size)
                _require(stream.tell() == size, "it runs on past its end")
            except _DamagedFile as damage:
                raise EigendashError(
                    f"It is damaged ({damage}), and was left untouched. Its faces are whole: "
                    "`eigendash fit` makes a new gallery of them."
                ) from None
        return Contents(faces, dict(header["settings"]), arrays, _revision(text))


def encode(contents: Contents) -> tuple[list[bytes | memoryview], str]:
    """Return a gallery file's content in chunks, without copying the arrays, and its revision."""
    faces = contents.faces
    _check_names([*faces.labels, *faces.files])
    face_arrays: dict[str, Array] = {
        "images": faces.images,
        **pictures.to_arrays("surround", faces.surrounds),
        **pictures.to_arrays("portrait", faces.portraits),
    }
    described, chunks = _describe(face_arrays)
    described_fitted, fitted_chunks = _describe(contents.fitted)
    header = {
        "frame": faces.frame,
        "scaled_from": faces.scaled_from,
        "labels": faces.labels.tolist(),
        "files": faces.files.tolist(),
        **report_fields(faces),
        "settings": contents.settings,
        "arrays": described,
        "fitted": described_fitted,
    }
    text = json.dumps(header, separators=(",", ":")).encode()
    prelude = PRELUDE.pack(MAGIC, VERSION, len(text), zlib.crc32(text))
    return [prelude, text, *chunks, *fitted_chunks], _revision(text)


class _DamagedFile(Exception):
    """The file contradicts itself. The message says how."""


def _require(condition: object, otherwise: str) -> None:
    if not condition:
        raise _DamagedFile(otherwise)


@contextmanager
def _open(file: File) -> Iterator[BinaryIO]:
    """Open the file, and turn any error in reading it into a message that names the file."""
    name = title(file)
    # Opening a folder raises a different error on each system, so it is tested for first.
    if not isinstance(file, bytes) and os.path.isdir(file):
        raise EigendashError(f"{name} is a folder, not a gallery file. {_HOW_TO_MAKE}")
    try:
        if isinstance(file, bytes):
            yield io.BytesIO(file)
        else:
            with retry_while_in_use(lambda: Path(file).open("rb")) as stream:
                yield stream
    except EigendashError as error:
        raise error.about(f"{name} cannot be opened") from None
    except FileNotFoundError:
        raise EigendashError(f"{name} does not exist. {_HOW_TO_MAKE}") from None
    except OSError as error:
        raise EigendashError(f"{name} cannot be read as a gallery: {error.strerror}.") from None
    except (
        _DamagedFile,
        ValueError,
        TypeError,
        LookupError,
        OverflowError,
        RecursionError,
    ) as error:
        cause = error if isinstance(error, _DamagedFile) else "its header makes no sense"
        raise EigendashError(
            f"{name} is damaged ({cause}), and was left untouched. "
            "Restore it from a copy, or fit the photos again."
        ) from error


def _read_header(stream: BinaryIO, size: int, limits: Limits) -> tuple[int, bytes]:
    limits.check_unpacked(size)
    stream.seek(0)
    prelude = stream.read(PRELUDE.size)
    if not prelude.startswith(MAGIC):
        raise EigendashError(f"It is not a gallery file, or its start is damaged. {_HOW_TO_MAKE}")
    _require(len(prelude) == PRELUDE.size, "it is cut short")
    _, version, length, checksum = PRELUDE.unpack(prelude)
    if version > VERSION:
        raise EigendashError(
            f"It has format {version}, newer than this release's {VERSION}, and was left "
            "untouched. Upgrade eigendash."
        )
    _require(version >= 1, "it states no format")
    _require(length <= size - PRELUDE.size, "it is cut short")
    if length > (most := MB + HEADER_BYTES_PER_PHOTO * limits.photos):
        raise LimitError(f"Its names take more than the limit of {most // MB:,} MB.")
    text = stream.read(length)
    _require(zlib.crc32(text) == checksum, "its header fails its checksum")
    return version, text


def _read_arrays(stream: BinaryIO, described: list[dict[str, Any]], size: int) -> dict[str, Array]:
    arrays = {}
    for item in described:
        _require(re.fullmatch("[<>|][buif][1248]", item["dtype"]), "an array holds no numbers")
        dtype, shape = np.dtype(item["dtype"]), item["shape"]
        plain = len(shape) <= 8 and all(type(n) is int and n >= 0 for n in shape)
        _require(plain, "an array has an impossible shape")
        length = math.prod(shape) * dtype.itemsize
        _require(length <= size - stream.tell(), "it is shorter than it states")
        data = np.empty(length, np.uint8)
        stream.readinto(data)  # type: ignore[attr-defined]
        _require(zlib.crc32(data.data) == item["crc32"], "an array fails its checksum")
        arrays[item["name"]] = read_only(data.view(dtype).reshape(shape))
    return arrays


def _describe(arrays: Mapping[str, Array]) -> tuple[list[dict[str, Any]], list[memoryview]]:
    chunks = [np.ravel(array).view(np.uint8).data for array in arrays.values()]
    described = [
        {"name": name, "dtype": array.dtype.str, "shape": array.shape, "crc32": zlib.crc32(chunk)}
        for (name, array), chunk in zip(arrays.items(), chunks, strict=True)
    ]
    return described, chunks


def _build_faces(
    version: int, header: dict[str, Any], arrays: dict[str, Array], limits: Limits
) -> FaceSet:
    images = arrays["images"]
    count, height, width = images.shape
    _require(images.dtype == np.uint8 and height * width, "it holds no pictures")
    # An empty gallery could state any size, and every probe would be framed to it.
    # Where faces have a budget of memory, as when hosted, they get the limit of any other source.
    most = LARGEST_SIDE if limits.faces_bytes else math.isqrt(limits.photo_pixels)
    if max(height, width) > most:
        raise LimitError(
            f"Its faces of {width:,}x{height:,} are past the limit of {most:,} a side."
        )
    if version == 1:
        surrounds, surround_bytes = pictures.surrounds_of_version_1(arrays, most)
        portraits, portrait_bytes = Pictures((None,) * count), 0
    else:
        surrounds, surround_bytes = pictures.from_arrays("surround", arrays, most)
        portraits, portrait_bytes = pictures.from_arrays("portrait", arrays, most)
    _require(len(surrounds) == len(portraits) == count, "its faces and pictures disagree")
    limits.check_faces(images.nbytes + surround_bytes + len(arrays.get("portrait_files", ())))
    # Without a budget, a gallery may grow past the memory that all its portraits would take.
    if limits.decode_bytes:
        limits.check_decoding(portrait_bytes)
    labels, files = texts(header["labels"]), texts(header["files"])
    _require(len(labels) == len(files) == count, "its faces and names disagree")
    _check_names([*labels, *files])
    _require(header["frame"] in ("keep", "detect"), "it does not say how faces are framed")
    if crop := header.get("scaled_from"):
        _require(len(crop) == 2 and 0 < min(crop) <= max(crop) <= most, "its crops have no size")
    faces = FaceSet(
        images,
        np.array(labels, dtype=object),
        np.array(files, dtype=object),
        header["frame"],
        surrounds,
        scaled_from=(crop[0], crop[1]) if crop else None,
        portraits=portraits,
    )
    return with_report(faces, header)


def _check_names(names: list[str]) -> None:
    if (length := max(map(len, names), default=0)) > LONGEST_NAME:
        raise LimitError(
            f"A name of {length:,} characters is past the limit of {LONGEST_NAME:,}. Shorten it."
        )


def _revision(header: bytes) -> str:
    return hashlib.sha256(header).hexdigest()  # The header holds every array's checksum.
