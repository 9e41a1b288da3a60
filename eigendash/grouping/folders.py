"""Writing a folder of copies for each group, in the layout that `load` takes names from."""

import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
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
from eigendash.progress import Progress
from eigendash.sources.entries import Entry, Source
from eigendash.sources.files import open_files
from eigendash.sources.options import LoadOptions
from eigendash.sources.photos.decode import decode
from eigendash.sources.photos.found import PhotoFaces
from eigendash.words import unused_name
from eigendash.writing import explain_write_errors, safe_name, write_folder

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
    groups: Sequence[Sequence[int]],
    folder: str | PathLike[str],
    progress: Progress,
) -> None:
    """Write the folders `person 1`, `person 2` and so on, all of them or none."""
    check_empty(folder)
    files: list[Entry] = []
    read = lru_cache(1)(lambda photo: files[photo].read())
    in_colour = lru_cache(1)(lambda photo: decode(read(photo), longest=LONGEST, colour=True))
    faces_in_photo = np.bincount(found.photos)

    def copy_of(face: int) -> tuple[str, Callable[[], bytes]]:
        name, photo = PurePosixPath(found.faces.files[face]), int(found.photos[face])
        if source is None:
            picture = Image.fromarray(found.faces.picture(face))
            return f"{name.stem}.png", partial(_encoded, picture, "PNG")
        if faces_in_photo[photo] == 1:
            return name.name, partial(read, photo)
        return f"{name.stem}.jpg", lambda: _portrait(in_colour(photo), found, face)

    copies: dict[int, tuple[Path, Callable[[], bytes]]] = {}
    repeats = {face for same in found.copies for face in same[1:]}
    for number, group in enumerate(groups, 1):
        person = Path(folder, f"person {number:0{len(str(len(groups)))}}")
        taken: set[str] = set()
        for face in (face for face in group if face not in repeats):
            name, content = copy_of(face)
            copies[face] = person / unused_name(safe_name(name), taken), content

    def chunks(done: int, content: Callable[[], bytes]) -> Iterator[bytes]:
        yield content()
        progress("Writing copies", done, len(copies))

    with ExitStack() as stack:
        if source is not None:
            files += stack.enter_context(open_files(source, options, LOCAL))
        order = _reading_order(found, files, list(copies))
        planned = {copies[face][0]: chunks(i, copies[face][1]) for i, face in enumerate(order, 1)}
        write_folder(folder, {str(path.relative_to(folder)): planned[path] for path in planned})


def _reading_order(found: PhotoFaces, files: Sequence[Entry], faces: list[int]) -> list[int]:
    """Sort faces so that each photo is read once, and an archive from its start to its end."""
    if not files:
        return faces
    listed = {(photo, file.name) for photo, file in enumerate(files)}
    if not listed.issuperset(zip(found.photos, found.faces.files, strict=True)):
        raise EigendashError("Its files have changed since they were grouped. Group them again.")
    return sorted(faces, key=lambda face: (files[int(found.photos[face])].position, face))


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
