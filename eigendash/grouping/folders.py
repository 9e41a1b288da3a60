"""Writing a folder of copies for each group, in the layout that `load` takes names from."""

import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import lru_cache, partial
from os import PathLike
from pathlib import Path, PurePosixPath

import numpy as np
from PIL import Image

from eigendash.detection.framing import LONGEST
from eigendash.detection.pose import Box
from eigendash.errors import EigendashError
from eigendash.faces.limits import LOCAL
from eigendash.faces.photo import Photo
from eigendash.gallery.copies import write_copies
from eigendash.progress import Progress
from eigendash.sources.entries import Entry, Source
from eigendash.sources.files import open_files
from eigendash.sources.options import LoadOptions
from eigendash.sources.photos.decode import decode
from eigendash.sources.photos.found import PhotoFaces
from eigendash.words import unused_name
from eigendash.writing import explain_write_errors, safe_name

# A portrait is large and loose enough that `load` takes it for a photo, and not for a cropped face.
PORTRAIT_SIDE = 480  # pixels
PORTRAIT_MARGIN = 2.2  # its side, in widths of the face
_GREY = (128, 128, 128)


def check_empty(folder: str | PathLike[str]) -> None:
    """Raise an `EigendashError` unless the folder is new or holds no files."""
    path = Path(folder)
    with explain_write_errors(folder):
        if path.is_file() or any(found.is_file() for found in path.rglob("[!.]*")):
            raise EigendashError(
                f"{folder} holds files already, and is left as it is. Name a new folder.",
                code="exists",
            )


def write_folders(
    found: PhotoFaces,
    source: Source | None,
    options: LoadOptions,
    groups: Mapping[str, Sequence[int]],
    folder: str | PathLike[str],
    progress: Progress,
) -> None:
    """Write each group to the folder that its key names, all of them or none."""
    check_empty(folder)
    repeats = {face for same in found.copies for face in same[1:]}
    homes = {face: home for home, group in groups.items() for face in group if face not in repeats}
    with nullcontext(None) if source is None else open_files(source, options, LOCAL) as files:
        copies = _from_pixels(found, homes) if files is None else _from_files(found, files, homes)
        taken: set[str] = set()
        named = [
            (unused_name(f"{homes[i]}/{safe_name(c.name)}", taken), c) for i, c in sorted(copies)
        ]
        # An archive is read from its start to its end.
        write_copies(folder, dict(sorted(named, key=lambda pair: pair[1].position)), progress)


def _from_pixels(found: PhotoFaces, faces: Iterable[int]) -> Iterator[tuple[int, Entry]]:
    for face in faces:
        picture = Image.fromarray(found.faces.picture(face))
        name = f"{PurePosixPath(found.faces.files[face]).stem}.png"
        yield face, Entry(name, 0, partial(_encoded, picture, "PNG"))


def _from_files(
    found: PhotoFaces, files: Sequence[Entry], faces: Iterable[int]
) -> Iterator[tuple[int, Entry]]:
    """Yield each face's photo, or its portrait if the photo shows others too."""
    listed = {(photo, file.name) for photo, file in enumerate(files)}
    if not listed.issuperset(zip(found.photos, found.faces.files, strict=True)):
        raise EigendashError("Its files have changed since they were grouped. Group them again.")
    in_colour = lru_cache(1)(lambda file: decode(file.read(), longest=LONGEST, colour=True))
    faces_in_photo = np.bincount(found.photos)

    def portrait(file: Entry, face: int) -> bytes:
        return _portrait(in_colour(file), found, face)

    for face in faces:
        file = files[int(found.photos[face])]
        name = PurePosixPath(file.name)
        if faces_in_photo[found.photos[face]] == 1:
            yield face, replace(file, name=name.name)
        else:
            yield face, replace(file, name=f"{name.stem}.jpg", read=partial(portrait, file, face))


def _portrait(photo: Photo, found: PhotoFaces, face: int) -> bytes:
    """Cut one person out of a photo of several, and cover the other faces that reach into it."""
    original = Image.fromarray(photo.picture).convert("RGB")
    scale = original.width / photo.size[0]
    squares = {
        i: partial(_square, box, scale)
        for i in np.flatnonzero(found.photos == found.photos[face]).tolist()
        if (box := found.boxes[i])
    }
    covered = original.copy()
    for square in squares.values():
        covered.paste(_GREY, square(1))
    covered.paste(original.crop(head := squares[face](1.3)), head)
    portrait = covered.crop(squares[face](PORTRAIT_MARGIN))
    return _encoded(portrait.resize((PORTRAIT_SIDE,) * 2, Image.Resampling.LANCZOS), "JPEG")


def _square(box: Box, scale: float, margin: float) -> tuple[int, int, int, int]:
    """Return the left, top, right and bottom of a square that is `margin` times a face's size."""
    x, y, width, height = np.multiply(box, scale)
    side = round(margin * max(width, height))
    left, top = round(x + (width - side) / 2), round(y + (height - side) / 2)
    return left, top, left + side, top + side


def _encoded(picture: Image.Image, kind: str) -> bytes:
    file = io.BytesIO()
    picture.save(file, kind, quality=95)
    return file.getvalue()
