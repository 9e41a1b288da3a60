"""The atomic writer, through which every file is written whole or not at all.

New content goes to a hidden draft beside its file, is synced to the disk, and is then renamed over
the file. A reader finds the old content or the new, and a full disk loses nothing.
"""

import errno
import os
import re
import stat
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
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

    Parameters
    ----------
    path : str or path-like
        The file. A symbolic link stays a link, and the file behind it is written.
    chunks : iterable of bytes
        The content, in order.
    private : bool, default=False
        Whether a new file is readable by its owner alone. An existing file keeps its permissions.
    """
    with explain_write_errors(path):
        write_files({real_path(path): chunks}, private=private)


def write_files(files: Mapping[Path, Chunks | None], *, private: bool = False) -> None:
    """Change several files together, or change none and raise an `OSError`.

    No file is touched until all the drafts are on the disk. If a rename then fails, the earlier
    renames are undone.

    Parameters
    ----------
    files : mapping of Path to an iterable of bytes, or to None
        Each file's new content, or None to remove the file. Missing folders are made.
    private : bool, default=False
        Whether new files are readable by their owner alone.
    """
    drafts = {path: _draft_path(path) for path, chunks in files.items() if chunks is not None}
    backups = []
    with ExitStack() as undo:
        for path, draft in drafts.items():
            _make_folder(path.parent, undo)
            undo.callback(_discard, draft)
            mode = 0o600 if private or path.exists() else 0o666
            with open(draft, "xb", opener=partial(os.open, mode=mode)) as stream:
                stream.writelines(files[path] or ())
        _sync_files(list(drafts.values()))

        for position, path in enumerate(files, 1):
            if path in drafts and path.exists():
                _copy_permissions(path, drafts[path])
            # The last rename is never undone, so it needs no backup and is a single step.
            if os.path.lexists(path) and (position < len(files) or path not in drafts):
                backups.append(_draft_path(path))
                _rename(path, backups[-1])
                undo.callback(_rename, backups[-1], path)
            if path in drafts:
                _rename(drafts[path], path)
                if position < len(files):
                    undo.callback(_discard, path)
        undo.pop_all()
    for backup in backups:
        _discard(backup)
    for folder in {path.parent for path in files}:
        _sync_folder(folder)


def remove_drafts(paths: Iterable[Path]) -> None:
    """Remove the drafts of these files that a killed writer left behind."""
    targets = set(paths)
    for folder in {path.parent for path in targets}:
        for found in folder.glob(".*.draft"):
            if (draft := _DRAFT.fullmatch(found.name)) and folder / draft["name"] in targets:
                found.unlink(missing_ok=True)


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


def _draft_path(path: Path) -> Path:
    """A name of its own for each draft keeps two writers out of each other's content."""
    return path.with_name(f".{path.name}.{os.urandom(6).hex()}.draft")


def _make_folder(folder: Path, undo: ExitStack) -> None:
    if not folder.exists():
        _make_folder(folder.parent, undo)
        folder.mkdir(exist_ok=True)
        undo.callback(_discard, folder)


def _rename(source: Path, target: Path) -> None:
    retry_while_in_use(partial(source.replace, target))


def _discard(path: Path) -> None:
    """Remove a file or an empty folder. A failure here must not hide the error being handled."""
    with suppress(OSError):
        path.rmdir() if path.is_dir() and not path.is_symlink() else path.unlink()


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
