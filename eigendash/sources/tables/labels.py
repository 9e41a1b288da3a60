"""The one model of labels, and the one way from it to a name for each face.

Whatever may name faces becomes a LabelTable: a sheet, a list, a file's variables, or the columns
beside the pixels. `name_faces` picks each table's column, adds the tables up, and asks if they
disagree.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Self

from eigendash.errors import EigendashError
from eigendash.faces.limits import LOCAL, Limits
from eigendash.faces.report import Note
from eigendash.sources.entries import Entry, Source, Upload, about, file_entry
from eigendash.sources.tables.columns import (
    Columns,
    choose_column,
    find_heading,
    lists_pictures,
    names_in,
    names_question,
    tidy_labels,
)
from eigendash.sources.tables.table import Table, read_tables
from eigendash.words import listed


@dataclass(frozen=True)
class LabelTable:
    """Columns whose rows each say something about a face.

    `rows` has each row's key and the faces that it may mean; with none, the rows are in the faces'
    order. `strays` are the keys of rows that mean no face. `places` says where a column stands, if
    it is no column of the file, and `how` says how the rows meet the faces.
    """

    file: str
    sheet: str
    columns: Columns
    rows: list[tuple[str, list[int]]] = field(default_factory=list)
    strays: list[str] = field(default_factory=list)
    places: dict[str, str] = field(default_factory=dict)
    how: str = ""

    def __str__(self) -> str:
        return f"{self.file}, sheet {self.sheet}" if self.sheet else self.file

    def place(self, heading: str) -> str:
        """Return the words by which a note says where names stand."""
        noun = "columns" if "+" in heading else "column"
        column = heading.removeprefix("column ").replace("+", " and ")
        return self.places.get(heading, f"{self}, {noun} {column}") + self.how


@dataclass(frozen=True)
class Labels:
    """A name or "" for each face, or an empty list if nothing named them.

    `used` has the tables that were read, and `heading` is that of the names in the first.
    """

    names: list[str] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    used: list[str] = field(default_factory=list)
    heading: str = ""


@dataclass(frozen=True)
class LabelChoice:
    """What `--labels` asks for: FILE, COLUMN or FILE:COLUMN, where FILE may be BOOK:SHEET.

    `prefix` is the file and any sheet as they were typed, and `column` is what follows them.
    Label files are read in the `encoding`, and within the `limits`.
    """

    file: Entry | None = None
    prefix: str = ""
    column: str = ""
    encoding: str | None = None
    limits: Limits = LOCAL

    def __bool__(self) -> bool:
        return bool(self.file or self.column)

    @classmethod
    def of(
        cls,
        labels: str | PathLike[str] | Upload | None,
        source: Source,
        files: Sequence[Entry],
        encoding: str | None,
        limits: Limits,
    ) -> Self:
        """Look for the file on disk and in the source. With uploads, never look on the server."""
        choice = partial(cls, encoding=encoding, limits=limits)
        if isinstance(labels, Upload):
            return choice(labels.entry, labels.name)
        parts = str(labels or "").split(":")
        for end in range(len(parts), 0, -1):
            name, column = ":".join(parts[:end]), ":".join(parts[end:])
            if name and isinstance(source, str | PathLike) and Path(name).is_file():
                return choice(file_entry(Path(name)), name, column)
            if file := next((entry for entry in files if entry.name == name), None):
                return choice(file, name, column)
        return choice(column=":".join(parts))

    def read(self, file: Entry) -> list[Table]:
        """Read a label file's sheets. Spaces do not separate cells, since names hold them."""
        self.limits.check_decoding(20 * file.size)
        sheets = read_tables(file.name, file.read(), self.encoding, self.limits, spaces=False)
        return [sheet for sheet in sheets if len(sheet.cells)]

    def spell(self, column: str) -> str:
        """Return the value of `--labels` that chooses a column of the same file."""
        return f"{self.prefix}:{column}" if self.prefix else column

    def among_sheets(self, sheets: list[Table]) -> tuple[Self, list[Table]]:
        """Keep only the sheet that is asked for, if one is, and move its name to the prefix."""
        title, _, column = self.column.partition(":")
        if asked := [sheet for sheet in sheets if sheet.sheet == title != ""]:
            return replace(self, prefix=self.spell(title), column=column), asked
        return self, sheets

    def column_and_order(self, columns: Columns) -> tuple[str, str]:
        """Split `name by id`, unless that is itself a heading."""
        column, _, order = self.column.partition(" by ")
        return (self.column, "") if find_heading(columns, self.column) else (column, order)

    def pick(self, table: LabelTable, keys: Sequence[str]) -> tuple[str, list[str]] | None:
        """Return the heading and names of the column that is asked for, or else that names people.

        A file that is asked for needs no choosing if it has just one column.
        """
        columns, rows = table.columns, [key for key, _ in table.rows] or keys
        heading = self.column_and_order(columns)[0] or choose_column(columns, rows, self.spell)
        if not heading and self.file and len(columns) == 1:
            heading = next((h for h in columns if not lists_pictures(columns[h])), None)
        names = names_in(columns, heading) if heading else None
        return (heading, names) if heading and names else None

    def not_found(self, tables: Sequence[LabelTable]) -> EigendashError:
        """Return the error for a choice that gave no names from these tables."""
        headings = listed(heading for table in tables for heading in table.columns)
        known = f" The columns are {headings}." if headings else ""
        if not self.column:
            fact = f'It lists no people.{known} Give a column of names, headed "label".'
            return EigendashError(fact, code="labels", hint="--names none does without names.")
        what = "column" if self.file else "label file or column"
        return EigendashError(f"The {what} {self.column} was not found. Check its name.{known}")


def name_faces(
    tables: Sequence[LabelTable], choice: LabelChoice, keys: Sequence[str], folder: str = ""
) -> Labels:
    """Name the face of each key from all the tables that have a column of names.

    `folder` is what `--labels` needs before a table's file, if that lies outside the source.
    """
    used: dict[str, tuple[LabelTable, dict[int, str]]] = {}
    headings = []
    for table in tables:
        with about(str(table)):
            if picked := choice.pick(table, keys):
                headings.append(picked[0])
                used[table.place(picked[0])] = table, _by_face(table, picked[1], keys)
    if not used:
        return Labels()
    pairs = [pair for _, names in used.values() for pair in names.items()]
    if len(used) > 1:  # each may spell a name in its own way
        names = tidy_labels(name for _, name in pairs)
        pairs = [(face, name) for (face, _), name in zip(pairs, names, strict=True)]
    name_of, disputed = _agreed(pairs)
    if disputed:
        choices = []
        for place, (table, own) in used.items():
            parts = choice.prefix or folder + table.file, table.sheet, choice.column
            given = [own.get(face, "") for face in range(len(keys))]
            choices.append((place, ":".join(filter(None, parts)), given))
        raise names_question("Several tables give the same faces different names.", choices, keys)
    notes = [Note(f"Names come from {listed(used)}.", "names")]
    if missing := listed(key for face, key in enumerate(keys) if not name_of.get(face)):
        fact = f"Left unnamed, having no name in the label table: {missing}."
        notes.append(Note(fact, "label_keys"))
    if strays := listed(key for table, _ in used.values() for key in table.strays):
        fact = f"Listed in the label table, but missing from the source: {strays}."
        notes.append(Note(fact, "label_keys"))
    files = [name for table, _ in used.values() for name in (table.file, str(table))]
    return Labels([name_of.get(face, "") for face in range(len(keys))], notes, files, headings[0])


def _by_face(table: LabelTable, names: list[str], keys: Sequence[str]) -> dict[int, str]:
    """Return the name of each face that has a row. A key with two faces or two names is refused."""
    if not table.rows:
        return dict(enumerate(names))
    for key, faces in table.rows:
        if len(faces) > 1:
            raise EigendashError(
                f"The key {key} is repeated among the faces, and could mean "
                f"{listed(keys[face] for face in faces)}. Give each face a key of its own, "
                "such as its whole path."
            )
    pairs = [(faces[0], name) for (_, faces), name in zip(table.rows, names, strict=True)]
    name_of, disputed = _agreed(pairs)
    if disputed:
        both = listed(sorted({name for face, name in pairs if name and face == disputed[0]}))
        raise EigendashError(
            f"The key {keys[disputed[0]]} is repeated, with the names {both}. Keep one row for it."
        )
    return name_of


def _agreed(pairs: list[tuple[int, str]]) -> tuple[dict[int, str], list[int]]:
    """Return each face's name, and the faces that have several. A blank disputes nothing."""
    name_of = dict(pairs) | {face: name for face, name in pairs if name}
    return name_of, [face for face, name in pairs if name not in ("", name_of[face])]
