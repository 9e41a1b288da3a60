"""Label tables: the one that `--labels` asks for, and joining them to faces on a key."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Self

from eigendash.errors import EigendashError
from eigendash.faces.limits import Limits
from eigendash.faces.report import Note
from eigendash.sources.arrays.columns import (
    Columns,
    choose_column,
    lists_pictures,
    names_in,
    tidy_labels,
)
from eigendash.sources.arrays.keys import KeyIndex, find_keys
from eigendash.sources.arrays.table import Table, read_tables
from eigendash.sources.entries import Entry, Source, Upload, file_entry
from eigendash.words import listed

if TYPE_CHECKING:
    import pandas as pd

MOST_COLUMNS = 50  # a wider table holds pixels or features


@dataclass(frozen=True)
class Labels:
    """A name or "" for each face, or None if nothing named them, and the files that gave them."""

    names: list[str] | None
    notes: list[Note]
    tables: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class LabelChoice:
    """What `--labels` asks for: FILE, COLUMN or FILE:COLUMN, where FILE may be BOOK:SHEET.

    `prefix` is the file and any sheet as they were typed, and `column` is what follows them.
    """

    file: Entry | None = None
    prefix: str = ""
    column: str = ""

    def __bool__(self) -> bool:
        return bool(self.file or self.column)

    @classmethod
    def of(
        cls, labels: str | PathLike[str] | Upload | None, source: Source, files: Sequence[Entry]
    ) -> Self:
        """Look for the file on disk and in the source. With uploads, never look on the server."""
        if isinstance(labels, Upload):
            return cls(labels.entry, labels.name)
        parts = str(labels or "").split(":")
        for end in range(len(parts), 0, -1):
            name, column = ":".join(parts[:end]), ":".join(parts[end:])
            if name and isinstance(source, str | PathLike) and Path(name).is_file():
                return cls(file_entry(Path(name)), name, column)
            if file := next((entry for entry in files if entry.name == name), None):
                return cls(file, name, column)
        return cls(column=":".join(parts))

    def spell(self, column: str) -> str:
        """Return the value of `--labels` that chooses a column of the same file."""
        return f"{self.prefix}:{column}" if self.prefix else column

    def among_sheets(self, tables: list[Table]) -> tuple[Self, list[Table]]:
        """Keep only the sheet that is asked for, if one is, and move its name to the prefix."""
        sheet, _, column = self.column.partition(":")
        if asked := [table for table in tables if table.sheet == sheet != ""]:
            return replace(self, prefix=self.spell(sheet), column=column), asked
        return self, tables

    def pick(self, columns: Columns, rows: Sequence[str]) -> tuple[str, list[str]] | None:
        """Return the heading and names of the column that is asked for, or else that names people.

        A file that is asked for by name needs no choosing if it has just one column.
        """
        heading = self.column or choose_column(columns, rows, self.spell)
        if not heading and self.file and len(columns) == 1:
            heading = next((h for h in columns if not lists_pictures(columns[h])), None)
        names = names_in(columns, heading) if heading else None
        return (heading, names) if heading and names else None

    def require(self, columns: Columns, rows: Sequence[str]) -> tuple[str, list[str]]:
        """Return what `pick` does, from a table that must name people."""
        if not (picked := self.pick(columns, rows)):
            raise self.not_found(list(columns))
        return picked

    def not_found(self, headings: Sequence[str]) -> EigendashError:
        """Return the error for a choice that gave no names, where there are these columns."""
        known = f" The columns are {listed(headings)}." if headings else ""
        if not self.column:
            fact = f'It lists no people.{known} Give a column of names, headed "label".'
            return EigendashError(fact, code="labels", hint="--names none does without names.")
        what = "column" if self.file else "label file or column"
        return EigendashError(f"The {what} {self.column} was not found. Check its name.{known}")


@dataclass(frozen=True)
class KeyedTable:
    """The rows of a table whose key, in the column `heading`, refers to any faces.

    `faces` has the faces that each key may mean, and `unused` the keys of the other rows.
    """

    table: Table
    heading: str
    keys: list[str]
    faces: list[list[int]]
    columns: Columns
    unused: list[str]

    @classmethod
    def of(cls, table: Table, index: KeyIndex) -> Self | None:
        """Find a table's key, or return None if it has none. Its own folder is searched first."""
        folder = table.file.rpartition("/")[0]

        def find(text: str) -> list[int]:
            return ((folder and index.find(f"{folder}/{text}")) or index.find(text)) if text else []

        cells = table.cells
        if cells.shape[1] == 1:  # a key, a space and a name, which may have spaces of its own
            cells = cells.iloc[:, 0].str.split(n=1, expand=True).fillna("")
        if not 1 < cells.shape[1] <= MOST_COLUMNS or not (found := find_keys(cells, find)):
            return None
        rows, (heading,) = found
        faces = list(map(find, rows[heading]))
        is_used = [bool(each) for each in faces]
        unused = [key for key, used in zip(rows[heading], is_used, strict=True) if key and not used]
        columns = columns_of(rows.loc[is_used])
        keys = columns.pop(heading)
        if 2 * len(set(keys)) <= len(keys) and not lists_pictures(keys):
            return None  # these are labels, which happen to equal the stems of files
        return cls(table, heading, keys, [*filter(None, faces)], columns, unused)


def columns_of(rows: "pd.DataFrame") -> Columns:
    """Return the cells under each heading of a frame."""
    return dict(zip(rows.columns, rows.to_numpy().T.tolist(), strict=True))


def label_tables(file: Entry, encoding: str | None, limits: Limits) -> list[Table]:
    """Read a file of labels. Spaces do not separate its cells, since names hold them."""
    limits.check_decoding(20 * file.size)
    return read_tables(file.name, file.read(), encoding, limits, spaces=False)


def place_of(table: Table | str, heading: str) -> str:
    """Return the words by which a note says where names stand: the file, sheet and column."""
    noun = "columns" if "+" in heading else "column"
    return f"{table}, {noun} {heading.removeprefix('column ').replace('+', ' and ')}"


def join(tables: Sequence[tuple[KeyedTable, list[str]]], keys: Sequence[str]) -> Labels:
    """Give the face of each key the name in its row, from tables that each come with their names.

    Keys that are missing on either side get a note. A key with two names or two faces is refused.
    """
    rows: dict[int, list[str]] = {}
    for table, names in tables:
        for key, faces, name in zip(table.keys, table.faces, names, strict=True):
            if len(faces) > 1:
                raise EigendashError(
                    f"The key {key} is repeated among the faces, and could mean "
                    f"{listed(keys[face] for face in faces)}. Give each face a key of its own, "
                    "such as its whole path."
                )
            rows.setdefault(faces[0], []).append(name)
    for face, names in rows.items():
        if len(names) > 1 and len(different := sorted(set(tidy_labels(names)) - {""})) > 1:
            raise EigendashError(
                f"The key {keys[face]} is repeated, with the names {listed(different)}. "
                "Keep one row for it.",
                code="two_names",
            )
    faults = {
        "Left unnamed, being missing from the label table": (
            key for face, key in enumerate(keys) if face not in rows
        ),
        "Listed in the label table, but missing from the source": (
            key for table, _ in tables for key in table.unused
        ),
        "Repeated in the label table": (keys[face] for face in rows if len(rows[face]) > 1),
    }
    notes = [
        Note(f"{fault}: {some}.", "label_keys")
        for fault, which in faults.items()
        if (some := listed(which))
    ]
    names = tidy_labels(max(rows.get(face, [""])) for face in range(len(keys)))
    return Labels(names, notes, [keyed.table.file for keyed, _ in tables])
