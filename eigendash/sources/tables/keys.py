"""Finding the columns of a table that refer to faces, and the face that each cell means."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from eigendash.sources.tables.table import under_header

if TYPE_CHECKING:
    import pandas as pd

_EXTENSION = re.compile(r"\.[^\W\d_]\w{1,3}$")
_WHOLE_NUMBER = re.compile(r"0*(\d+)(?:[.,]0+)?")


def has_extension(text: str) -> bool:
    """Return whether this text ends as a file's name does."""
    return bool(_EXTENSION.search(text))


class KeyIndex:
    """An index of paths or other keys, which forgives the ways in which tables spell them.

    A cell may give a whole path, its end or a longer path, in any case and with either slash. It
    may leave out the extension, and the leading zeros that spreadsheets drop.
    """

    def __init__(self, keys: Sequence[str]) -> None:
        self._exact: dict[str, list[int]] = {}
        self._whole: dict[str, list[int]] = {}
        self._ends: dict[str, list[int]] = {}
        self._numbers: dict[str, list[int]] = {}
        for position, key in enumerate(keys):
            ends = _ends(key)
            stems = [_EXTENSION.sub("", end) for end in ends]
            self._exact.setdefault(key, []).append(position)
            self._whole.setdefault(ends[0], []).append(position)
            for end in {*ends, *stems}:
                self._ends.setdefault(end, []).append(position)
            if number := _WHOLE_NUMBER.fullmatch(stems[-1]):
                self._numbers.setdefault(number[1], []).append(position)

    def find(self, text: str) -> list[int]:
        """Return the positions of the keys that a cell may mean: none, one or several."""
        for spelling in (text, text.removeprefix("'")):  # exports put ' before a formula's sign
            ends = _ends(spelling)
            found = (
                self._exact.get(spelling)
                or self._whole.get(ends[0])
                or self._ends.get(ends[0])
                or next((self._whole[end] for end in ends if end in self._whole), None)
            )
            if found:
                return found
        number = _WHOLE_NUMBER.fullmatch(text)
        return self._numbers.get(number[1], []) if number else []


def find_keys(
    cells: "pd.DataFrame", find: Callable[[str], list[int]], count: int = 1
) -> "tuple[pd.DataFrame, list[str]] | None":
    """Find the `count` columns that refer to the most faces, or return None if there are fewer.

    Returns the table's rows under their headings, and the headings of those columns.
    """
    values = cells.to_numpy()
    hits = [{text: faces for text in set(c) if text and (faces := find(text))} for c in values.T]

    def merit(column: int) -> tuple[bool, int, int]:
        # A label or a fold may equal the stem of a file, but a key has more values, and longer.
        sure = [text for text, faces in hits[column].items() if len(faces) == 1]
        return any(map(has_extension, hits[column])), len(sure), sum(map(len, hits[column]))

    keys = sorted(sorted(range(len(hits)), key=merit, reverse=True)[:count])
    if len(keys) < count or not all(hits[key] for key in keys):
        return None
    start = next(i for i, row in enumerate(values) if any(row[key] in hits[key] for key in keys))
    # The first rows may be of faces that the source lacks.
    while start and all(_is_like_a_key(values[start - 1], key) for key in keys):
        start -= 1
    rows = under_header(cells, start)
    return rows, [rows.columns[key] for key in keys]


def _is_like_a_key(row: Sequence[str], key: int) -> bool:
    return sum(map(bool, row)) > 1 and (has_extension(row[key]) or row[key].isdecimal())


def _ends(path: str) -> list[str]:
    """Return a path, and then that path less one folder after another."""
    text = unicodedata.normalize("NFC", path[-1024:]).casefold()
    parts = [part for part in re.split(r"[/\\]", text) if part not in ("", ".")]
    return ["/".join(parts[i:]) for i in range(len(parts))] or [""]
