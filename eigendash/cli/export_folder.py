"""Writing an export in place of an earlier one, and never over the user's own files."""

import time
from collections.abc import Mapping
from pathlib import Path

from eigendash.cli.terminal import print_notes
from eigendash.errors import EigendashError
from eigendash.writing import explain_write_errors, write_folder

_FILES = {
    *("mean.png", "eigenfaces.png", "people.csv", "spectrum.csv", "weights.csv", "space.npz"),
    *("report.html", "fisherfaces.png", "fisherfaces.csv", "fisherfaces.npz"),
}
_FOLDERS = {"eigenfaces", "people"}
_SECOND = 10**9  # nanoseconds
# An export dates its files at this fraction of a second. Any edit gives a file another date.
_MARK = 123_456_700


def earlier_export(folder: Path) -> list[Path]:
    """Return the files of any earlier export, and refuse any other file that is in the way."""
    with explain_write_errors(folder):
        inside = folder.iterdir() if folder.exists() else ()
        # Windows and macOS take `Mean.png` and `mean.png` for one file.
        found = [path for path in inside if path.name.casefold() in _FILES | _FOLDERS]
        files = [inner for outer in found for inner in _files_at(outer)]
        for path in files:
            if path.lstat().st_mtime_ns % _SECOND != _MARK:
                raise EigendashError(
                    f"{path} is in the way, and is not as an earlier export left it. "
                    "Move it, or export to another folder."
                )
        return files


def replace_export(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write these files, by their names within the folder, in place of any earlier export."""
    earlier = earlier_export(folder)
    modified = time.time_ns() // _SECOND * _SECOND + _MARK
    write_folder(folder, {name: [data] for name, data in files.items()}, modified=modified)
    with explain_write_errors(folder):
        written = {(folder / name).stat().st_ino for name in files}
        for path in earlier:  # Names would not do: on some disks, two spellings are one file.
            if path.stat().st_ino not in written:
                path.unlink()
        others = {path.name for path in folder.glob("[!.]*")} - _FILES - _FOLDERS
    if others:
        print_notes(f"{folder} holds other files too. They were left as they are.")


def _files_at(path: Path) -> list[Path]:
    if path.name in _FOLDERS and path.is_dir() and not path.is_symlink():
        return list(path.glob("[!.]*"))
    return [path]
