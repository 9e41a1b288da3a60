"""A table whose rows name photos. Columns are recognised by their content, in any order."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import pandas as pd

from eigendash.errors import EigendashError
from eigendash.evaluation.pool import Pool
from eigendash.faces.limits import Limits
from eigendash.faces.report import Note
from eigendash.sources.entries import Upload, about, file_entry
from eigendash.sources.tables.keys import KeyIndex, find_keys
from eigendash.sources.tables.table import is_headed, read_tables
from eigendash.words import listed

File = str | os.PathLike[str] | Upload
T = TypeVar("T")

_SPLIT_HEADING = re.compile(r"(?i)(split|fold|repeat|run|trial)s?([\W_]*(id|no|number|name))?")


@contextmanager
def open_table(
    file: File, pool: Pool, limits: Limits, encoding: str | None
) -> Iterator["PhotoTable"]:
    """Open a file's table. Any error that is raised while it is open carries the file's name."""
    name = file.name if isinstance(file, Upload) else os.fspath(file)
    with about(name):
        if isinstance(file, Upload):
            limits.check_sent(len(file.data))
        data = file.data if isinstance(file, Upload) else file_entry(Path(file)).read()
        tables = read_tables(name, data, encoding, limits)
        yield PhotoTable({table.sheet: table.cells for table in tables}, pool)


class PhotoTable:
    """The text of a file's sheets, and the photos that their cells name.

    Photos that were skipped while loading are numbered from `len(pool)` on.
    """

    def __init__(self, sheets: dict[str, pd.DataFrame], pool: Pool) -> None:
        self.sheets, self.pool = sheets, pool
        self._skipped: dict[str, None] = {}
        known = set(pool.files)
        self._files = [*pool.files, *(s.file for s in pool.faces.skipped if s.file not in known)]
        self.candidates = KeyIndex(self._files).find

    def rows(self, count: int) -> tuple[pd.DataFrame, list[str]]:
        """Return the rows under their headings, and the `count` columns that name photos."""
        found = {
            sheet: keyed
            for sheet, cells in self.sheets.items()
            if (keyed := find_keys(cells, self.candidates, count))
        }
        if len(found) > 1:
            raise EigendashError(f"Its sheets {listed(found)} all name photos. Hide all but one.")
        if not found:
            what = "a photo" if count == 1 else "two photos"
            raise EigendashError(f"Its rows do not name {what} of the source. {self._advice()}")
        return next(iter(found.values()))

    def photo(self, line: int, *spellings: str) -> int | None:
        """Return the photo that a cell names, or None if it was skipped while loading."""
        found = next(filter(None, map(self.candidates, spellings)), [])
        if len(found) != 1:
            files = listed(self._files[i] for i in found)
            cause = f"could be {files}" if found else "is not among the photos"
            raise EigendashError(f"Line {line:,}: {spellings[0]!r} {cause}. {self._advice()}")
        if found[0] < len(self.pool):
            return found[0]
        self._skipped[self._files[found[0]]] = None
        return None

    def split_column(self, rows: pd.DataFrame) -> str | None:
        """Find the column headed split or fold or, without a header, the one that repeats."""
        if has_header(rows):
            return next(filter(_SPLIT_HEADING.fullmatch, rows), None)
        people = set(self.pool.labels)
        free = [h for h in rows if not rows[h].is_unique and set(rows[h]) - people]
        if len(free) > 1:
            raise EigendashError("Its columns are unclear. Add a line of titles, such as split.")
        return free[0] if free else None

    def notes(self) -> list[Note]:
        """Return a note on the listed photos that were skipped while loading, if any were."""
        fact = f"Left out, as skipped when the source was read: {listed(self._skipped)}."
        return [Note(fact, "left_out")] if self._skipped else []

    def _advice(self) -> str:
        return f"Write each photo's path within the source, such as {self._files[0]}."


def has_header(rows: pd.DataFrame) -> bool:
    """Return whether any of these columns has a heading of its own."""
    return any(map(is_headed, rows))


def columns_holding(rows: pd.DataFrame, words: Mapping[str, object]) -> list[str]:
    """Return the headings of the columns that mostly hold these words."""
    return [heading for heading in rows if rows[heading].str.casefold().isin(words).mean() > 0.5]


def look_up(column: pd.Series, meanings: Mapping[str, T], expected: str) -> list[T]:
    """Look each cell up in `meanings`, or raise an error that says what was `expected`."""
    words = column.str.casefold()
    _check(column, words.isin(meanings), expected)
    return [meanings[word] for word in words]


def split_names(rows: pd.DataFrame, heading: str | None) -> list[str]:
    """Return each row's split. Among numbered splits, a stray word is an error."""
    if heading is None:
        return [""] * len(rows)
    column = rows[heading].str.normalize("NFKC")
    numbers = column.str.extract(r"^0*(\d+)(?:[.,]0*)?$", expand=False)
    if numbers.notna().mean() > 0.5:
        _check(column, numbers.notna(), "a split's number")
    _check(column, column != "", "a split's name")
    return numbers.fillna(column).tolist()


def _check(column: pd.Series, is_right: pd.Series, expected: str) -> None:
    if not is_right.all():
        line = is_right.idxmin()
        found = repr(column[line]) if column[line] else "nothing"
        raise EigendashError(f"Line {line:,} has {found} where {expected} should be.")
