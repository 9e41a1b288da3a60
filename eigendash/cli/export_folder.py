"""Replacing an earlier export in a folder, whole or not at all, and none of the user's own files.

An export lists the hashes of its files in a manifest. A later export replaces only the files whose
hashes are listed there.
"""

import hashlib
from collections.abc import Mapping
from pathlib import Path

from eigendash.cli.terminal import print_notes
from eigendash.errors import EigendashError
from eigendash.writing import Chunks, explain_write_errors, remove_drafts, write_files

MANIFEST = ".eigendash-export"
FILES = (
    *("mean.png", "eigenfaces.png", "people.csv", "spectrum.csv", "weights.csv", "space.npz"),
    *("report.html", "fisherfaces.png", "fisherfaces.csv", "fisherfaces.npz"),
)
FOLDERS = ("eigenfaces", "people")


def earlier_export(folder: Path) -> dict[Path, bytes]:
    """Return the files of any earlier export with their hashes, and refuse any other in the way."""
    with explain_write_errors(folder):
        if not folder.exists():
            return {}
        manifest = folder / MANIFEST
        listed = set(manifest.read_bytes().split()) if manifest.exists() else set()
        # Windows and macOS take `Mean.png` and `mean.png` for one file.
        found = [path for path in folder.iterdir() if path.name.casefold() in (*FILES, *FOLDERS)]
        hashes = {}
        for path in (inner for outer in found for inner in _files_at(outer)):
            is_plain = path.is_file() and not path.is_symlink()
            if not is_plain or (digest := _hash(path.read_bytes())) not in listed:
                raise EigendashError(
                    f"{path} is in the way, and is not as an earlier export left it. "
                    "Move it, or export to another folder."
                )
            hashes[path] = digest
        return hashes


def replace_export(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write these files, by their names within the folder, in place of any earlier export."""
    earlier = earlier_export(folder)
    new = {folder / name: [data] for name, data in files.items()}
    # The manifest goes first and lists both exports, so the next one can mend what a kill leaves.
    hashes = sorted({*earlier.values(), *map(_hash, files.values())})
    changes: dict[Path, Chunks | None] = {folder / MANIFEST: [b"\n".join(hashes)]}
    changes |= {path: None for path in earlier if path not in new} | new
    with explain_write_errors(folder):
        remove_drafts(changes)
        write_files(changes)
        others = {path.name for path in folder.glob("[!.]*")} - {*FILES, *FOLDERS}
    if others:
        print_notes(f"{folder} holds other files too. They were left as they are.")


def _files_at(path: Path) -> list[Path]:
    if path.name in FOLDERS and path.is_dir() and not path.is_symlink():
        return list(path.glob("[!.]*"))
    return [path]


def _hash(data: bytes) -> bytes:
    return hashlib.sha256(data).hexdigest().encode()
