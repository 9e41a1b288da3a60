"""Listing the files of a source, whether it is a file, a folder, an archive or some uploads."""

import io
import os
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from typing import IO

from eigendash.errors import EigendashError, LimitError
from eigendash.faces.limits import LOCAL, Limits
from eigendash.sources.archives import HEAD, Entry, is_archive, members, refuse
from eigendash.words import natural_key

PHOTO_EXTENSION = re.compile(
    r"(\.(jpe?g|jpe|jfif|mpo|png|hei[cf]|hif|avif|webp|gif|bmp|tiff?|p[bgpn]m))+$", re.I
)
_JUNK = {"__macosx", "thumbs.db", "ehthumbs.db", "desktop.ini", "@eadir", "$recycle.bin", "icon\r"}
_LONGEST_NAME = 1024


@dataclass(frozen=True)
class Upload:
    """A file that was received as bytes. Its name may include folders, and is never opened."""

    name: str
    data: bytes = field(repr=False)

    @property
    def entry(self) -> Entry:
        """The upload as one file of a source."""
        return Entry(self.name, len(self.data), partial(bytes, self.data))


Source = str | os.PathLike[str] | Sequence[Upload]
_Unpack = Callable[[str, IO[bytes]], list[Entry] | None]  # an archive's files; None for any other


@contextmanager
def entries(
    source: Source,
    *,
    limits: Limits = LOCAL,
    exclude: Sequence[str] = (),
    encoding: str | None = None,
    keep_packed: Callable[[str], bool] = lambda name: False,
) -> Iterator[list[Entry]]:
    """Open a source and yield its files in natural order, without hidden or system files.

    `keep_packed` says whether a file of this name is left unopened, as a workbook must be.
    """

    def unpack(name: str, file: IO[bytes]) -> list[Entry] | None:
        if keep_packed(name) or not is_archive(file.read(HEAD)):
            return None
        return members(file, limits, encoding)

    with ExitStack() as stack:
        with about(title(source)):
            if isinstance(source, str | os.PathLike):
                found = _on_disk(Path(source), limits, unpack, stack)
            else:
                found = _uploaded(source, limits, unpack)
            kept = [entry for entry in found if not is_excluded(entry.name, exclude)]
            limits.check_photos(len(kept))
        yield sorted(kept, key=lambda entry: natural_key(entry.name))


def is_excluded(name: str, exclude: Sequence[str]) -> bool:
    """Return whether a glob matches any consecutive parts of a path, ignoring case."""
    return any(fnmatchcase(f"/{name}/".casefold(), f"*/{_tidy(g)}/*".casefold()) for g in exclude)


def is_hidden(name: str) -> bool:
    """Return whether a path is that of a hidden file, or of an operating system's litter."""
    return any(map(_is_junk, name.split("/")))


def without_suffixes(archive: str) -> str:
    """Return the name of the folder that an archive stands for: `ada` of `ada.tar.gz`."""
    return re.sub(r"(?i)(?<=.)(\.tar)?\.\w+$", "", archive)


def title(source: Source) -> str:
    """Return the name by which messages refer to a source."""
    if isinstance(source, str | os.PathLike):
        return os.fspath(source)
    return source[0].name if len(source) == 1 else f"The {len(source):,} uploaded files"


@contextmanager
def about(name: str) -> Iterator[None]:
    """Put a file's name at the start of any error that is raised in this context."""
    try:
        yield
    except EigendashError as error:
        raise error.about(name) from error.__cause__
    except OSError as error:
        raise EigendashError(_unreadable(error)).about(name) from error
    except MemoryError as error:
        raise LimitError("It is past the limit of free memory. Use less.").about(name) from error


def file_entry(path: Path, name: str | None = None) -> Entry:
    """Return the Entry of one file on disk, without looking inside an archive."""
    name = _tidy(name or path.name)
    try:
        if not path.is_file():  # reading a pipe or a device might never end
            path.stat()
            return Entry(name, 0, partial(refuse, "This is not an ordinary file."))
        status = path.stat()
        return Entry(name, status.st_size, partial(_read, path), modified=status.st_mtime)
    except OSError as error:
        return Entry(name, 0, partial(refuse, _unreadable(error)))


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise EigendashError(_unreadable(error)) from error


def _unreadable(error: OSError) -> str:
    return f"It cannot be read ({error.strerror}). Check its path and permissions."


def _on_disk(path: Path, limits: Limits, unpack: _Unpack, stack: ExitStack) -> list[Entry]:
    if path.is_dir():
        return list(_walk(path, limits))
    if not path.exists():
        raise EigendashError("There is no such file or folder. Check the path.")
    if path.is_file():
        inside = unpack(path.name, stack.enter_context(path.open("rb")))
        if inside is not None:
            return _visible(inside)
    return [file_entry(path)]


def _walk(root: Path, limits: Limits) -> Iterator[Entry]:
    """Follow links, as a file manager does, but not back into a folder that holds them."""
    count = 0
    folders: list[tuple[Path, str, tuple[Path, ...]]] = [(root, "", ())]
    while folders:
        folder, prefix, above = folders.pop()
        if (real := folder.resolve()) in above or (above and real in above[0].parents):
            continue
        try:
            children = [child for child in os.scandir(folder) if not _is_junk(child.name)]
        except OSError as error:
            if not prefix:
                raise
            yield Entry(_tidy(prefix), 0, partial(refuse, _unreadable(error)))
            continue
        limits.check_entries(count := count + len(children))
        for child in children:
            path = folder / child.name
            if os.path.isdir(child):  # noqa: PTH112 - this one never raises
                folders.append((path, f"{prefix}{child.name}/", (*above, real)))
            else:
                yield file_entry(path, prefix + child.name)


def _uploaded(uploads: Sequence[Upload], limits: Limits, unpack: _Unpack) -> list[Entry]:
    limits.check_sent(sum(len(upload.data) for upload in uploads))
    found: list[Entry] = []
    unpacked = 0
    for upload in uploads:
        if len(uploads) == 1:
            inside = unpack(upload.name, io.BytesIO(upload.data))
        else:
            inside = _as_folder(upload, unpack)
        if inside is None:
            inside = [upload.entry]
        found += _visible(inside)
        limits.check_entries(len(found))
        limits.check_unpacked(unpacked := unpacked + sum(entry.size for entry in inside))
    return found


def _as_folder(upload: Upload, unpack: _Unpack) -> list[Entry] | None:
    """Treat an archive among several uploads as a folder: `ada.zip` becomes `ada`."""
    try:
        inside = unpack(upload.name, io.BytesIO(upload.data))
    except EigendashError as error:
        if error.code in ("limit", "encoding"):
            raise
        return [Entry(upload.name, 0, partial(refuse, str(error)))]
    folder = without_suffixes(upload.name)
    return inside and [replace(entry, name=f"{folder}/{entry.name}") for entry in inside]


def _visible(found: Iterable[Entry]) -> list[Entry]:
    tidied = (Entry(_tidy(e.name), e.size, e.read, e.position, e.modified) for e in found)
    return [entry for entry in tidied if not is_hidden(entry.name)]


def _is_junk(part: str) -> bool:
    return (part.startswith(".") and part != "..") or part.casefold() in _JUNK


def _tidy(name: str) -> str:
    """Normalise a path's separators and Unicode, whichever system wrote it."""
    text = unicodedata.normalize("NFC", name[-_LONGEST_NAME:].replace("\\", "/"))
    text = "/".join(part for part in text.split("/") if part not in ("", "."))
    return text.encode(errors="backslashreplace").decode() or "unnamed"
