"""`identify --annotate`: writing a copy of each photo with its boxes and names.

Each copy ends with a hash of its content. A later run replaces only files that still end with their
own hash, so it never replaces an original or a copy that was edited.
"""

import hashlib
import io
import itertools
import os
import re
from collections import defaultdict
from collections.abc import Generator, Mapping, Sequence
from contextlib import closing
from pathlib import Path

from eigendash import cores
from eigendash.cli.terminal import print_notes, progress_bar
from eigendash.figures.annotation import annotated, label
from eigendash.figures.fonts import font_for
from eigendash.gallery.copies import reopened
from eigendash.gallery.match import Match
from eigendash.progress import Progress
from eigendash.sources.entries import Entry, about
from eigendash.words import count
from eigendash.writing import explain_write_errors, real_path, safe_name, write_folder

BATCH = 16  # photos that are held in memory together
JPEG_QUALITY = 92
_HASH_SIZE = 32


def write_annotated(folder: str, matches: Sequence[Match], encoding: str | None = None) -> None:
    """Write a JPEG copy of each photo that could be read, with its matches drawn on it.

    The copies keep the folders that tell their originals apart.
    """
    by_file = defaultdict(list)
    for match in dict.fromkeys(matches):
        if match.verdict != "error":
            by_file[match.file].append(match)

    with (
        explain_write_errors(folder),
        reopened(by_file, encoding) as photos,
        progress_bar() as progress,
    ):
        paths = _copy_paths(real_path(folder), list(photos))
        names = [str(path.relative_to(real_path(folder))) for path in paths]
        # The writer takes the copies one by one, so all are written or none, in bounded memory.
        copies = _draw_copies(photos, by_file, progress)
        with closing(copies):
            write_folder(folder, {name: itertools.islice(copies, 1) for name in names})

    labels = dict.fromkeys(map(label, matches))
    print_notes(
        *(
            f"No installed font can write {text}, so it is spelled in Latin letters."
            for text in labels
            if not text.isascii() and font_for(text) is None
        ),
        f"Wrote {count(len(paths), 'annotated photo')} to {folder}",
    )


def _draw_copies(
    photos: Mapping[str, Entry], matches: Mapping[str, Sequence[Match]], progress: Progress
) -> Generator[bytes, None, None]:
    """Yield the content of each photo's copy, in order, drawing on all cores."""

    def draw(file: str, photo: bytes) -> bytes:
        with about(file):
            annotated(photo, matches[file]).save(jpeg := io.BytesIO(), "JPEG", quality=JPEG_QUALITY)
        return jpeg.getvalue() + hashlib.sha256(jpeg.getvalue()).digest()

    files = list(photos)
    with cores.pool() as pool:
        for start in range(0, len(files), BATCH):
            progress("Annotating", start, len(files))
            batch = files[start : start + BATCH]
            yield from pool.map(draw, batch, (photos[file].read() for file in batch))


def _copy_paths(folder: Path, files: Sequence[str]) -> list[Path]:
    """Return a path in the folder for each file, which replaces no original and no other copy."""
    places = [Path(os.path.abspath(file)).parts for file in files]  # noqa: PTH100
    shared = len(os.path.commonprefix([place[:-1] for place in places]))  # noqa: RUF071
    # Windows and macOS take names that differ only in case for one file.
    taken = {str(real_path(file)).casefold() for file in files}
    paths = []
    for place in places:
        stem = re.sub(r"(?i)\.jpe?g$", "", "/".join(map(safe_name, place[shared:])))
        for number in itertools.count(1):
            path = folder / (f"{stem}.jpg" if number == 1 else f"{stem}-{number}.jpg")
            if (key := str(real_path(path)).casefold()) not in taken and _is_replaceable(path):
                break
        taken.add(key)
        paths.append(path)
    return paths


def _is_replaceable(path: Path) -> bool:
    """Return whether nothing is at this path, or only a copy that an earlier run left there."""
    if path.is_symlink() or not path.is_file():
        return not os.path.lexists(path)
    data = path.read_bytes()
    return hashlib.sha256(data[:-_HASH_SIZE]).digest() == data[-_HASH_SIZE:]
