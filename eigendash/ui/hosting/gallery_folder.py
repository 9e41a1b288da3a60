"""The user's data folder, where a local dashboard keeps galleries. A hosted one has no folder."""

import hashlib
from contextlib import suppress
from pathlib import Path

from eigendash.errors import EigendashError
from eigendash.ui.hosting import host
from eigendash.words import natural_key

SUFFIX = ".eigendash"
OWN = "own-"  # how the key of a visitor's own gallery begins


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


def recall(name: str) -> set[str]:
    """Return the keys that `note` saved under this name, if any."""
    if folder := host.current().folder:
        with suppress(OSError):
            return set((folder / name).read_text("ascii", errors="ignore").split())
    return set()


def note(name: str, keys: set[str]) -> None:
    """Save keys for the next start. Until the first gallery there is no folder for them."""
    if folder := host.current().folder:
        with suppress(OSError):
            (folder / name).write_text("\n".join(sorted(keys)), "ascii")
