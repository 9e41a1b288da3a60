"""`read_photos`, through which every photo is decoded and framed, on all cores."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from eigendash import cores
from eigendash.detection.framing import LONGEST, SHAPE, Framed
from eigendash.errors import EigendashError, LimitError
from eigendash.faces.limits import LOCAL, MB, Limits
from eigendash.faces.photo import Photo
from eigendash.progress import Progress, silent
from eigendash.sources.archives import Entry
from eigendash.sources.photos.decode import decode

if TYPE_CHECKING:
    from concurrent.futures import Future

T = TypeVar("T")
_CHUNK = 16  # small files go to a thread together, since a task costs more than one of them
_PROGRESS_STEPS = 200
_PORTRAIT_BYTES = 3 * (2 * SHAPE[0]) * (2 * SHAPE[1])


class Decoded(NamedTuple):
    """A photo whose pixels are in memory already. It stands in for the Entry of a file."""

    name: str
    read: Callable[[], Photo]
    size: int = 0
    position: int = 0


@dataclass(frozen=True)
class FramedPhoto:
    """The faces in one photo, or the reason why it could not be used.

    `file` is the photo as the caller named it, and `inside` its path within a folder or archive
    that was named instead. The largest face comes first. `code` is the kind of `error`, as in
    `Skipped`. `size` is the full width and height, and `pixels` are kept only on request.
    """

    file: str
    faces: tuple[Framed, ...] = ()
    error: str = ""
    inside: str = ""
    code: str = ""
    size: tuple[int, int] | None = None
    pixels: Photo | None = field(default=None, repr=False)

    @property
    def short_name(self) -> str:
        """The photo's name, without the folders that lead to it on this machine."""
        return self.inside or PurePath(self.file).name


Searched = dict[int, FramedPhoto]  # the records of files, by a hash of their content


def read_photos(
    files: Sequence[Entry | Decoded],
    frame: Callable[[Photo], Sequence[Framed]],
    *,
    colour: bool = False,
    keep_pixels: bool = False,
    searched: Searched | None = None,
    limits: Limits = LOCAL,
    progress: Progress = silent,
) -> Iterator[FramedPhoto]:
    """Yield a record for each file, in order. A bad photo never stops the rest.

    `frame` cuts the faces out of a photo, as `Framer.frame` does. It may refuse the photo with an
    EigendashError. A file that is in `searched` is not read again, and any other is added to it.
    """

    def read(name: str, content: bytes | Photo) -> FramedPhoto:
        photo = content if isinstance(content, Photo) else decode_to_frame(content, limits, colour)
        pixels = photo if keep_pixels else None
        return FramedPhoto(name, tuple(frame(photo)), size=photo.size, pixels=pixels)

    def read_once(name: str, content: bytes | Photo) -> FramedPhoto:
        if searched is None or isinstance(content, Photo):
            return read(name, content)
        if (key := hash(content)) not in searched:
            searched[key] = read(name, content)
        return replace(searched[key], file=name)

    waiting: dict[int, FramedPhoto] = {}  # a tar's files are read in its own order
    turn = face_bytes = portrait_bytes = 0
    for done, (i, photo) in enumerate(process_files(files, read_once, limits), 1):
        if isinstance(photo, EigendashError):
            photo = FramedPhoto(files[i].name, error=str(photo), code=photo.code)
        for face in photo.faces:
            face_bytes += face.image.size + (0 if face.surround is None else face.surround.size)
            portrait_bytes += 0 if face.portrait is None else face.portrait.size
        limits.check_faces(face_bytes)
        if portrait_bytes > (limits.portrait_bytes if colour else 0):
            photo = replace(photo, faces=tuple(replace(f, portrait=None) for f in photo.faces))
        waiting[i] = photo
        while turn in waiting:
            yield waiting.pop(turn)
            turn += 1
        if done % max(1, len(files) // _PROGRESS_STEPS) == 0 or done == len(files):
            progress("Reading photos", done, len(files))


def has_room_for_colour(photos: int, limits: Limits) -> bool:
    """Return whether a portrait from each of so many photos would stay within the limit."""
    return photos * _PORTRAIT_BYTES <= limits.portrait_bytes


def decode_to_frame(data: bytes, limits: Limits, colour: bool) -> Photo:
    """Decode a photo at the detail that framing needs, in grey if colour takes too much memory."""
    if colour:
        with suppress(LimitError):  # The header shows this, before any pixel is decoded.
            return decode(data, limits=limits, longest=LONGEST, colour=True)
    return decode(data, limits=limits, longest=LONGEST)


def process_files(
    files: Sequence[Entry | Decoded], work: Callable[[str, Any], T], limits: Limits
) -> Iterator[tuple[int, T | EigendashError]]:
    """Yield each file's position with `work(its name, its content)`, or with the error raised."""

    def run(reads: dict[int, Callable[[], object]]) -> list[tuple[int, T | EigendashError]]:
        done: list[tuple[int, T | EigendashError]] = []
        for i, read in reads.items():
            try:
                limits.check_photo_bytes(files[i].size)
                done.append((i, work(files[i].name, read())))
            except EigendashError as error:  # A bare copy, since a traceback holds the pixels.
                done.append((i, EigendashError(str(error), code=error.code)))
        return done

    if len(files) == 1:  # a pool would cost more than a small photo does
        yield from run({0: files[0].read})
        return
    pending: deque[tuple[Future[list[tuple[int, T | EigendashError]]], int]] = deque()
    with cores.pool() as pool:
        for chunk, size in _chunks(files):
            while pending and (
                len(pending) > 2 * cores.COUNT
                or size + sum(s for _, s in pending) > limits.photo_bytes
            ):
                yield from pending.popleft()[0].result()
            reads = {i: _read_in_order(files[i], limits) for i in chunk}
            pending.append((pool.submit(run, reads), size))
        while pending:
            yield from pending.popleft()[0].result()


def _chunks(files: Sequence[Entry | Decoded]) -> Iterator[tuple[list[int], int]]:
    """Yield the positions of a few files at a time, and their size in bytes."""
    most = min(_CHUNK, 1 + len(files) // (4 * cores.COUNT))
    chunk, size = [], 0
    for i in sorted(range(len(files)), key=lambda i: files[i].position):
        chunk.append(i)
        size += files[i].size
        if len(chunk) == most or size > MB / 2:
            yield chunk, size
            chunk, size = [], 0
    if chunk:
        yield chunk, size


def _read_in_order(file: Entry | Decoded, limits: Limits) -> Callable[[], object]:
    """Read a tar's member on this thread, since a backward seek restarts its decompression."""
    if isinstance(file, Entry) and file.position and file.size <= limits.photo_bytes:
        with suppress(EigendashError):  # the worker meets the same error, and reports it
            return partial(bytes, file.read())
    return file.read
