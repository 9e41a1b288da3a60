"""Photos in any form that a caller has them, decoded and framed on all cores."""

import io
import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from os import PathLike
from pathlib import Path, PurePath

import numpy as np
from PIL import Image, ImageOps

from eigendash.errors import EigendashError
from eigendash.faces.decode import Photo, decode
from eigendash.faces.entries import Entry, Upload, entries
from eigendash.faces.faceset import as_grey_levels
from eigendash.faces.framing import LONGEST, Framed, Framer
from eigendash.faces.limits import LOCAL, Limits
from eigendash.progress import Progress, silent
from eigendash.types import Array

OnePhoto = str | PathLike[str] | bytes | Upload | Array | Image.Image
Photos = OnePhoto | Iterable[OnePhoto]

BATCH = 1024  # photos framed before they are handed on; only their small faces are held


@dataclass(frozen=True)
class Probe:
    """The faces of one photo, largest first, or the reason why it could not be read.

    `file` is the photo as the caller named it. `inside` is its name within a folder or archive
    that the caller named, and "" for a photo that was named itself.
    """

    file: str
    faces: tuple[Framed, ...] = ()
    error: str = ""
    inside: str = ""

    @property
    def short_name(self) -> str:
        """A name that says nothing of where the photo lies on this machine."""
        return self.inside or PurePath(self.file).name


_Job = Probe | Callable[[], Probe]


def read_probes(
    photos: Photos, framer: Framer, *, limits: Limits = LOCAL, progress: Progress = silent
) -> Iterator[list[Probe]]:
    """A Probe for every photo, in order and in batches. A bad photo never stops the rest."""
    with ExitStack() as stack:
        reader = _Reader(framer, limits, stack)
        jobs = [job for n, photo in enumerate(_each(photos), 1) for job in reader.jobs(photo, n)]
        pool = ThreadPoolExecutor(os.cpu_count())
        stack.callback(pool.shutdown, cancel_futures=True)
        for start in range(0, len(jobs), BATCH):
            started = [
                job if isinstance(job, Probe) else pool.submit(job)
                for job in jobs[start : start + BATCH]
            ]
            batch = []
            for job in started:
                batch.append(job if isinstance(job, Probe) else job.result())
                progress("Reading photos", start + len(batch), len(jobs))
            yield batch


def _each(photos: Photos) -> Iterator[OnePhoto]:
    if isinstance(photos, np.ndarray):
        is_stack = photos.ndim == 4 or (photos.ndim == 3 and photos.shape[2] > 4)
        yield from photos if is_stack else [photos]
    elif isinstance(photos, str | PathLike | bytes | Upload | Image.Image):
        yield photos
    elif isinstance(photos, Iterable):
        for photo in photos:
            yield from _each(photo)
    else:
        raise EigendashError(
            f"A photo cannot be read from {type(photos).__name__!r}. "
            "Give a path, bytes, an array of pixels or a Pillow image."
        )


@dataclass(frozen=True)
class _Reader:
    framer: Framer
    limits: Limits
    open_sources: ExitStack

    def jobs(self, photo: OnePhoto, number: int) -> list[_Job]:
        file = f"photo {number}"
        if isinstance(photo, np.ndarray | Image.Image):
            return [self._pixels(file, photo)]
        if isinstance(photo, bytes):
            photo = Upload(file, photo)
        if isinstance(photo, Upload):
            return self._source(photo.name, [photo])
        return self._source(os.fspath(photo), photo)

    def _pixels(self, file: str, picture: Array | Image.Image) -> _Job:
        if isinstance(picture, np.ndarray) and picture.shape == self.framer.shape:
            return self._probe(file, "", lambda: [Framed(as_grey_levels(picture))])
        return partial(self._probe, file, "", lambda: self._frame(_as_file(picture)))

    def _source(self, given: str, source: str | PathLike[str] | list[Upload]) -> list[_Job]:
        try:
            found = self.open_sources.enter_context(entries(source, limits=self.limits))
        except EigendashError as error:
            return [Probe(given, error=str(error).removeprefix(f"{given}: "))]
        if not found:
            return [Probe(given, error="It holds no photos.")]
        is_folder = not isinstance(source, list) and Path(source).is_dir()
        if not is_folder and [entry.name for entry in found] in ([given], [PurePath(given).name]):
            return [partial(self._entry, given, "", found[0])]
        return [
            partial(self._entry, os.path.join(given, entry.name), entry.name, entry)  # noqa: PTH118
            for entry in found
        ]

    def _entry(self, file: str, inside: str, entry: Entry) -> Probe:
        return self._probe(file, inside, lambda: self._frame(entry.read()))

    def _frame(self, data: bytes) -> list[Framed]:
        longest = max(LONGEST, *self.framer.shape)
        photo: Photo = decode(data, limits=self.limits, longest=longest)
        return self.framer.frame(photo)

    @staticmethod
    def _probe(file: str, inside: str, faces: Callable[[], list[Framed]]) -> Probe:
        try:
            return Probe(file, tuple(faces()), inside=inside)
        except EigendashError as error:
            return Probe(file, error=str(error), inside=inside)


def _as_file(picture: Array | Image.Image) -> bytes:
    """Pixels as an uncompressed file, so that they pass through the code that any photo does."""
    if isinstance(picture, np.ndarray):
        if picture.ndim not in (2, 3) or picture.shape[2:] > (4,):
            raise EigendashError(
                f"An array of the shape {picture.shape} is no photo. "
                "Give (height, width) or (height, width, 3)."
            )
        pixels = as_grey_levels(picture)
        picture = Image.fromarray(pixels[..., 0] if pixels.shape[2:] == (1,) else pixels)
    file = io.BytesIO()
    ImageOps.exif_transpose(picture).save(file, "TIFF", compression="raw")
    return file.getvalue()
