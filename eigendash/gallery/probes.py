"""Reading the photos that are to be identified, from paths, bytes, arrays or Pillow images."""

import io
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from eigendash.detection.framing import LONGEST, Framed, Framer
from eigendash.errors import EigendashError
from eigendash.faces.faceset import FaceSet, as_grey_levels
from eigendash.faces.limits import LOCAL, Limits
from eigendash.progress import Progress, silent
from eigendash.sources.archives import HEAD, is_archive
from eigendash.sources.entries import (
    Entry,
    Source,
    Upload,
    about,
    entries,
    file_entry,
    is_hidden,
    title,
)
from eigendash.sources.photos.decode import from_pixels
from eigendash.sources.photos.reading import Decoded, FramedPhoto, has_room_for_colour, read_photos
from eigendash.types import Array, read_only

Probe = FramedPhoto  # a photo that is to be identified
OnePhoto = str | os.PathLike[str] | bytes | Upload | Array | Image.Image
Photos = OnePhoto | FaceSet | Iterable[OnePhoto | FaceSet]

BATCH = 1024  # photos that are framed, and then scored, together


_OpenSource = Callable[[Source], list[Entry]]
_Job = tuple[Probe, Entry | Decoded | None]  # a probe, and any photo still to be read into it


def read_probes(
    photos: Photos,
    framer: Framer,
    *,
    encoding: str | None = None,
    colour: bool = True,
    limits: Limits = LOCAL,
    progress: Progress = silent,
) -> Iterator[list[Probe]]:
    """Yield a Probe for every photo, in order and in batches. A bad photo never stops the rest.

    `encoding` is that of an old archive's file names. `colour` asks for portraits, which only
    faces that may be shown or enrolled need.
    """
    if isinstance(photos, np.ndarray) and photos.shape[1:] == framer.shape and photos.dtype == "u1":
        for start in range(0, len(photos), BATCH):
            faces = enumerate(read_only(photos[start : start + BATCH]), start + 1)
            yield [Probe(f"photo {number}", (Framed(face),)) for number, face in faces]
        return

    def report(start: int, task: str, done: int, _: int) -> None:
        progress(task, start + done, len(jobs))

    with ExitStack() as archives:

        def open_source(source: Source) -> list[Entry]:
            return archives.enter_context(entries(source, limits=limits, encoding=encoding))

        jobs = [
            job
            for number, photo in enumerate(_flatten(photos), 1)
            for job in _jobs(photo, f"photo {number}", framer, colour, open_source)
        ]
        colour = colour and has_room_for_colour(len(jobs), limits)
        reader = partial(read_photos, frame=framer.frame, colour=colour, limits=limits)
        for start in range(0, len(jobs), BATCH):
            batch = jobs[start : start + BATCH]
            files = [file for _, file in batch if file]
            records = iter(list(reader(files, progress=partial(report, start))))
            yield [
                replace(next(records), file=probe.file, inside=probe.inside) if file else probe
                for probe, file in batch
            ]


def _flatten(photos: Photos) -> Iterator[OnePhoto | FaceSet]:
    if isinstance(photos, np.ndarray) and photos.dtype.kind not in "OU":
        is_stack = photos.ndim == 4 or (photos.ndim == 3 and photos.shape[2] > 4)
        yield from photos if is_stack else [photos]
    elif isinstance(photos, str | os.PathLike | bytes | Upload | Image.Image | FaceSet):
        yield photos
    elif isinstance(photos, bytearray | memoryview):
        yield bytes(photos)
    elif isinstance(photos, io.BufferedIOBase):
        yield photos.read()
    elif isinstance(photos, Iterable):
        for photo in photos:
            yield from _flatten(photo)
    else:
        raise EigendashError(
            f"A photo cannot be read from {type(photos).__name__!r}. "
            "Give a path, bytes, an array of pixels or a Pillow image."
        )


def _jobs(
    photo: OnePhoto | FaceSet, name: str, framer: Framer, colour: bool, open_source: _OpenSource
) -> list[_Job]:
    if isinstance(photo, FaceSet):
        return list(_jobs_of_faces(photo, framer))
    try:
        if isinstance(photo, np.ndarray) and photo.shape == framer.shape:
            return [(Probe(name, (Framed(as_grey_levels(photo)),)), None)]
        if isinstance(photo, np.ndarray | Image.Image):
            return [(Probe(name), Decoded(name, partial(from_pixels, photo, LONGEST, colour)))]
        if isinstance(photo, bytes):
            photo = Upload(name, photo)
        if isinstance(photo, Upload) and is_hidden(photo.name):
            return []
        source: Source = [photo] if isinstance(photo, Upload) else photo
        if not (name := title(source)):
            raise EigendashError("The path is blank.")
        return _jobs_of_source(source, name, open_source)
    except EigendashError as error:
        return [(Probe(name, error=error.reason, code=error.code), None)]


def _jobs_of_faces(faces: FaceSet, framer: Framer) -> Iterator[_Job]:
    """Take a set's faces as they are if they are framed alike, and otherwise as photos."""
    alike = faces.shape == framer.shape and faces.frame == framer.kind
    each = zip(faces.files, faces.images, faces.surrounds, faces.portraits, strict=True)
    for file, image, surround, portrait in each:
        if alike:
            yield (
                Probe(file, (Framed(image, surround=surround, portrait=portrait),), inside=file),
                None,
            )
        else:
            picture = image if surround is None else surround
            yield Probe(file, inside=file), Decoded(file, partial(from_pixels, picture, LONGEST))


def _jobs_of_source(source: Source, given: str, open_source: _OpenSource) -> list[_Job]:
    if single := _single_file(source):
        return [(Probe(given), single)]
    if not (files := open_source(source)):
        raise EigendashError("It holds no photos.")
    # Joined as text, since a Path would drop the `./` that the caller wrote.
    paths = (os.path.join(given, file.name) for file in files)  # noqa: PTH118
    return [(Probe(path, inside=file.name), file) for path, file in zip(paths, files, strict=True)]


def _single_file(source: Source) -> Entry | None:
    """The source as one file, unless it is a folder or an archive."""
    if not isinstance(source, str | os.PathLike):
        return None if is_archive(source[0].data[:HEAD]) else source[0].entry
    path = Path(source)
    with about(title(source)):
        if not path.is_file():
            return None
        with path.open("rb") as file:
            return None if is_archive(file.read(HEAD)) else file_entry(path)
