"""Copies of identified photos, in a folder for each person."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from os import PathLike
from pathlib import Path, PurePosixPath

from eigendash.errors import EigendashError
from eigendash.gallery.match import Match
from eigendash.progress import Progress, silent
from eigendash.sources.entries import Entry, about, entries, file_entry
from eigendash.words import unused_name
from eigendash.writing import safe_name, write_folder


def sort_photos(
    matches: Iterable[Match],
    folder: str | PathLike[str],
    *,
    encoding: str | None = None,
    progress: Progress = silent,
) -> dict[str, list[Path]]:
    """Copy each whole photo, with its dates, to a folder for each known person in it.

    No file is ever changed or replaced. A photo that is there already is not copied again, and
    another photo of the same name gets a number. Either all the copies are written, or none.

    Parameters
    ----------
    matches : iterable of Match
        What `Gallery.identify` returned for some paths.
    folder : str or path
        Where the people's folders are, or are to be made.
    encoding : str, optional
        The encoding of an old archive's file names.
    progress : callable, optional
        A function of `(task, done, total)`.

    Returns
    -------
    dict of str to list of Path
        The files that hold each person's photos.
    """
    people: dict[str, dict[str, None]] = {}
    for match in matches:
        if match.person:
            people.setdefault(match.file, {})[match.person] = None
    taken: set[str] = set()
    names = sorted(set().union(*people.values()))
    homes = {name: Path(folder, unused_name(safe_name(name), taken)) for name in names}
    copies: dict[str, list[Path]] = {name: [] for name in names}
    new: dict[str, tuple[Path, Entry]] = {}
    with reopened(people, encoding) as photos:
        for file, photo in photos.items():
            for person in people[file]:
                with about(file):
                    copies[person].append(_place(photo, homes[person], new))
        planned = {str(path.relative_to(folder)): photo for path, photo in new.values()}
        write_copies(folder, planned, progress)
    return copies


def write_copies(
    folder: str | PathLike[str], files: Mapping[str, Entry], progress: Progress
) -> None:
    """Write all these files or none, by their paths within a folder, and give them their dates."""

    def content(done: int, file: Entry) -> Iterator[bytes]:
        with about(file.name):
            data = file.read()
        yield data
        progress("Writing copies", done, len(files))

    if files:
        write_folder(folder, {name: content(i, files[name]) for i, name in enumerate(files, 1)})
    for name, file in files.items():
        if file.modified is not None:
            with suppress(OverflowError, OSError):  # An archive may state any time.
                os.utime(Path(folder, name), (file.modified, file.modified))


@contextmanager
def reopened(files: Collection[str], encoding: str | None) -> Iterator[dict[str, Entry]]:
    """Yield the entry of each file that matches name, in the order that an archive holds them."""
    found = {file: file_entry(Path(file)) for file in files if os.path.isfile(file)}  # noqa: PTH113
    holders = dict.fromkeys(_nearest_on_disk(file) for file in files if file not in found)
    with ExitStack() as archives:
        for holder in filter(None, holders):
            inside = archives.enter_context(entries(holder, encoding=encoding))
            for entry in sorted(inside, key=lambda entry: entry.position):
                found.setdefault(os.path.join(holder, entry.name), entry)  # noqa: PTH118
        if missing := [file for file in files if file not in found]:
            raise EigendashError(f"{missing[0]} is not a file, or no longer, so it has no copy.")
        yield {file: entry for file, entry in found.items() if file in files}


def _nearest_on_disk(file: str) -> str:
    """Return the archive or folder that holds a file, as its path spells it."""
    while file and not os.path.exists(file):  # noqa: PTH110
        file, inner = os.path.split(file)
        file = file if inner else ""
    return file


def _place(photo: Entry, home: Path, new: dict[str, tuple[Path, Entry]]) -> Path:
    """Return a photo's path in a person's folder, and add it to `new` unless it is there."""
    name = PurePosixPath(safe_name(PurePosixPath(photo.name).name))
    for number in count(1):
        path = home / (name if number == 1 else f"{name.stem} ({number}){name.suffix}")
        key = str(path).casefold()  # Windows and macOS ignore case.
        if os.path.lexists(path):
            there = file_entry(path)
        else:
            path, there = new.setdefault(key, (path, photo))
        if there is photo or (there.size == photo.size and there.read() == photo.read()):
            break
    return path
