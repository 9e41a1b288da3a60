"""The user's data folder, where a local dashboard keeps galleries. A hosted one has no folder."""

import hashlib
from contextlib import suppress
from pathlib import Path

from eigendash.errors import EigendashError
from eigendash.ui.hosting import host
from eigendash.words import natural_key

SUFFIX = ".eigendash"
OWN = "own-"  # how the key of a visitor's own gallery begins

_LAST_USED = "last-used"
_DISMISSED = "dismissed"


def files() -> dict[str, Path]:
    """Return the gallery files by the key of their data set, in the order of their names."""
    folder = host.current().folder
    paths = folder.glob(f"*{SUFFIX}") if folder else ()
    return {key_of(path): path for path in sorted(paths, key=lambda p: natural_key(p.name))}


def key_of(path: Path) -> str:
    """Return the key of a file's data set. It is a hash, so that no link shows the file's name."""
    return OWN + hashlib.sha256(bytes(path)).hexdigest()[:8]


def make(folder: Path) -> None:
    """Create the folder, readable by its user alone, unless it exists."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise EigendashError(f"{folder} cannot be made ({error.strerror}).") from error


def read_last_used() -> str | None:
    """Return the key that `write_last_used` saved, if any."""
    if folder := host.current().folder:
        with suppress(OSError):
            return (folder / _LAST_USED).read_text("ascii", errors="replace")
    return None


def read_dismissed() -> set[str]:
    """Return the digests that `write_dismissed` saved."""
    if folder := host.current().folder:
        with suppress(OSError):
            return set((folder / _DISMISSED).read_text("ascii", errors="ignore").split())
    return set()


def write_dismissed(digests: set[str]) -> None:
    """Save the digests of the suspicions about names that the user has dismissed."""
    if folder := host.current().folder:
        with suppress(OSError):
            (folder / _DISMISSED).write_text("\n".join(sorted(digests)), "ascii")


def write_last_used(key: str) -> None:
    """Save the key of the data set in use. Until the first gallery there is no folder for it."""
    if folder := host.current().folder:
        with suppress(OSError):
            (folder / _LAST_USED).write_text(key, "ascii")
