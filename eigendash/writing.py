"""The atomic writer, through which every file is written whole or not at all.

A new file or folder is written as a hidden draft beside its place, is synced to the disk, and is
then renamed. A reader finds the old content or the new, and a full disk loses nothing.
"""

import errno
import os
import re
import shutil
import stat
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TypeVar

from eigendash.errors import EigendashError

T = TypeVar("T")
Chunks = Iterable[bytes | memoryview]

# Windows cannot rename a file that is open, and readers and virus scanners open files briefly.
IN_USE_SECONDS = 5.0 if sys.platform == "win32" else 0.0
_DRAFT = re.compile(r"\.(?P<name>.+?)(\.[0-9a-f]{12})?\.draft", re.DOTALL)
_UNSAFE = re.compile(r'[\x00-\x1f<>:"/\\|?*]|^\.+|[. ]+$')
_WINDOWS_DEVICE = re.compile(r"(CON|PRN|AUX|NUL|(COM|LPT)[0-9¹²³]) *(\.|$)", re.IGNORECASE)
_STEM_BYTES, _SUFFIX_BYTES = 180, 12  # of the 255 that disks allow; numbers and drafts add more


def safe_name(name: str) -> str:
    """Return a file name that every system accepts, and that is neither hidden nor a path."""
    stem, suffix = os.path.splitext(name.encode(errors="ignore"))  # noqa: PTH122
    short = (stem[:_STEM_BYTES] + suffix[:_SUFFIX_BYTES]).decode(errors="ignore")
    safe = _UNSAFE.sub("_", short)
    return f"_{safe}" if not safe or _WINDOWS_DEVICE.match(safe) else safe


def real_path(path: str | PathLike[str]) -> Path:
    """Return the absolute path of the file behind any symbolic links."""
    return Path(os.path.realpath(path))


def check_writable(path: str | PathLike[str]) -> None:
    """Raise an `EigendashError` if no file can be put at this path. Call it before long work."""
    target = real_path(path)
    # The tests in os.path are used because those of Path raise on a name that is too long.
    if not os.path.isdir(target.parent):
        problem = "its folder does not exist. Name a file in a folder that exists"
    elif os.path.exists(path) and not os.path.isfile(path):
        problem = "it is not a file. Name a file"
    elif not os.access(target.parent, os.W_OK):
        problem = "its folder is read-only. Allow writing, or choose another place"
    elif os.path.exists(target) and not os.access(target, os.W_OK):
        problem = "it is read-only. Allow writing, or choose another place"
    else:
        return
    raise EigendashError(f"{path} cannot be written: {problem}.")


def write_file(path: str | PathLike[str], chunks: Chunks, *, private: bool = False) -> None:
    """Write one file whole, or leave it as it was and raise an `EigendashError`.

    A symbolic link stays a link, and an existing file keeps its permissions. A new file that is
    `private` is readable by its owner alone.
    """
    target = real_path(path)
    with explain_write_errors(path), _draft_of(target) as draft:
        _write(draft, chunks, 0o600 if private or target.exists() else 0o666)
        if target.exists():
            _copy_permissions(target, draft)
        _sync_files([draft])
        _rename(draft, target)
    _sync_folder(target.parent)


def write_folder(
    path: str | PathLike[str], files: Mapping[str, Chunks], *, modified: int | None = None
) -> None:
    """Write files, by their paths within a folder, as a new folder that is then renamed.

    If the folder exists, the files move into it once all are on the disk, and its other files stay.
    `modified` is the time of change to give them, in nanoseconds.
    """
    folder = real_path(path)
    nearest = next(place for place in (folder, *folder.parents) if os.path.exists(place))
    # The draft must lie on the folder's own disk, and leave no empty folders behind if it fails.
    place = nearest / safe_name("-".join(folder.relative_to(nearest).parts))
    with explain_write_errors(path), _draft_of(place) as draft:
        remove_drafts([place])
        draft.mkdir()
        for name, chunks in files.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            _write(draft / name, chunks, 0o666)
            if modified:
                os.utime(draft / name, ns=(modified, modified))
        _sync_files([draft / name for name in files])
        for name in files:  # A file that Windows holds open must stop this before any is replaced.
            if os.path.isfile(folder / name):
                retry_while_in_use(partial((folder / name).open, "r+b")).close()
        folder.parent.mkdir(parents=True, exist_ok=True)
        _move(draft, folder)


def remove_drafts(paths: Iterable[Path]) -> None:
    """Remove the drafts of these files or folders that a killed writer left behind."""
    for path in paths:
        for found in path.parent.glob(".*.draft"):
            if (draft := _DRAFT.fullmatch(found.name)) and draft["name"] == path.name:
                _remove(found)


def retry_while_in_use(action: Callable[[], T]) -> T:
    """Return the result of a file operation, waiting a little if Windows says the file is busy."""
    deadline = time.monotonic() + IN_USE_SECONDS
    while time.monotonic() < deadline:
        with suppress(PermissionError):
            return action()
        time.sleep(0.02)
    return action()


@contextmanager
def explain_write_errors(name: str | PathLike[str]) -> Iterator[None]:
    """Turn an `OSError` into an `EigendashError` that gives the name, the cause and the remedy."""
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            remedy = "Free some space or choose another place"
        elif isinstance(error, PermissionError):
            remedy = "Close any program that has it open, or allow writing"
        else:
            remedy = "Choose another place"
        raise EigendashError(
            f"{name} could not be written ({error.strerror}), and is as it was. "
            f"{remedy}, then try again."
        ) from error


@contextmanager
def _draft_of(path: Path) -> Iterator[Path]:
    """Yield a path beside this one, which no other writer uses, and then remove what is left."""
    draft = path.with_name(f".{path.name}.{os.urandom(6).hex()}.draft")
    try:
        yield draft
    finally:
        with suppress(OSError):  # A failure here must not hide the error being handled.
            _remove(draft)


def _write(path: Path, chunks: Chunks, mode: int) -> None:
    with open(path, "xb", opener=partial(os.open, mode=mode)) as stream:
        stream.writelines(chunks)


def _rename(source: Path, target: Path) -> None:
    retry_while_in_use(partial(source.replace, target))


def _move(source: Path, target: Path) -> None:
    """Rename a file or a folder. If that folder exists, move the content into it."""
    if source.is_dir() and target.is_dir():
        for child in source.iterdir():
            _move(child, target / child.name)
    else:
        _rename(source, target)
    if target.is_dir():
        _sync_folder(target)
        _sync_folder(target.parent)


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def _copy_permissions(source: Path, target: Path) -> None:
    """Copy the mode and the owner, as far as this user and this disk allow."""
    status = source.stat()
    with suppress(OSError):
        target.chmod(stat.S_IMODE(status.st_mode))
        if sys.platform != "win32":
            os.chown(target, -1, status.st_gid)
            os.chown(target, status.st_uid, -1)


def _sync_files(paths: list[Path]) -> None:
    for path in paths:
        with retry_while_in_use(partial(path.open, "r+b")) as stream:  # Windows needs write access
            os.fsync(stream.fileno())
            if sys.platform == "darwin" and path == paths[-1]:
                import fcntl

                # On macOS, fsync stops at the drive's cache. This flushes that cache for all files.
                with suppress(OSError):  # some network disks do not support it
                    fcntl.fcntl(stream.fileno(), fcntl.F_FULLFSYNC)


def _sync_folder(folder: Path) -> None:
    """Make the renames outlast a power cut. Windows cannot open a folder, and is left out."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
