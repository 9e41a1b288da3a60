"""Turning a sheet into a LabelTable: by a key that it shares with the faces, or row by row."""

import re
from collections import Counter
from collections.abc import Sequence

from eigendash.errors import EigendashError
from eigendash.sources.tables.columns import is_text, lists_pictures
from eigendash.sources.tables.headings import is_called_labels
from eigendash.sources.tables.keys import KeyIndex, find_keys
from eigendash.sources.tables.labels import LabelTable
from eigendash.sources.tables.table import MOST_COLUMNS, Table, under_header
from eigendash.words import count as counted

_MOST_TITLES = 10


def keyed(sheet: Table, index: KeyIndex) -> tuple[str, LabelTable] | None:
    """Return the heading of a sheet's key and its table, if it has a key into this index."""
    folder = sheet.file.rpartition("/")[0]

    def find(text: str) -> list[int]:
        return ((folder and index.find(f"{folder}/{text}")) or index.find(text)) if text else []

    cells = sheet.cells
    if cells.shape[1] == 1:  # a key, a space and a name, which may have spaces of its own
        cells = cells.iloc[:, 0].str.split(n=1, expand=True).fillna("")
    if not 1 < cells.shape[1] <= MOST_COLUMNS or not (found := find_keys(cells, find)):
        return None
    body, (heading,) = found
    rows = [(key, find(key)) for key in body[heading]]
    columns = body.loc[[bool(faces) for _, faces in rows]].to_dict("list")
    keys = columns.pop(heading)
    if 2 * len(set(keys)) <= len(keys) and not lists_pictures(keys):
        return None  # these are labels, which happen to equal the stems of files
    strays = [key for key, faces in rows if key and not faces]
    return heading, LabelTable(sheet.file, sheet.sheet, columns, [r for r in rows if r[1]], strays)


def in_order(sheet: Table, count: int) -> LabelTable:
    """Return a sheet without a key as a list, which should have a row for each of `count` faces."""
    cells = sheet.cells
    if len(cells) == 1 and count > 1:  # all on one line
        line = cells.iloc[0] if cells.shape[1] > 1 else cells.iloc[0].str.split().explode()
        cells = line.reset_index(drop=True).to_frame()
    cells = cells.iloc[:, :MOST_COLUMNS]
    rows = under_header(cells, _first_label(cells.to_numpy().tolist(), count))
    if rows.shape[1] == 1 and len(rows) and rows.index[-1] - rows.index[0] + 1 == count:
        # In a table of one column, a missing label is a blank line.
        rows = rows.reindex(range(rows.index[0], rows.index[-1] + 1), fill_value="")
    places = dict.fromkeys(rows, str(sheet)) if rows.shape[1] == 1 else {}
    return LabelTable(sheet.file, sheet.sheet, rows.to_dict("list"), places=places)


def fitting(lists: Sequence[LabelTable], count: int) -> list[LabelTable]:
    """Return the lists that have a row for each of `count` faces. There must be one."""
    lengths = [max(map(len, table.columns.values())) for table in lists]
    if count not in lengths:
        raise wrong_count(max(lengths, default=0), count)
    return [table for table, length in zip(lists, lengths, strict=True) if length == count]


def wrong_count(labels: int, faces: int) -> EigendashError:
    """Return the error for a number of labels that differs from the number of faces."""
    return EigendashError(
        f"It has {counted(labels, 'label')} for {counted(faces, 'face')}. Give one for each face, "
        'under a header such as "label" or under none.',
        code="labels",
        hint="--names none does without names.",
    )


def _first_label(rows: list[list[str]], count: int) -> int:
    """Count the titles and the header. A surplus row is one only if it is unlike the labels."""
    surplus = min(max(len(rows) - count, 0), _MOST_TITLES)
    columns = list(zip(*rows, strict=True))
    uses = [Counter(column) for column in columns]
    for i in range(min(surplus, len(rows) - 1), -1, -1):
        # `Subject ID` is a heading, but `subject01` is a person.
        words = [cell for cell, seen in zip(rows[i], uses, strict=True) if seen[cell] == 1]
        if any(is_called_labels(cell) and not re.search(r"\d| y ", cell) for cell in words):
            return i + 1
    for column, seen in zip(columns, uses, strict=True):
        start = max(surplus, 1)
        heading, body = column[start - 1], column[start:]
        is_odd = seen[heading] == 1 and is_text([heading]) and not lists_pictures([heading])
        are_people = surplus and all(seen[cell] > 1 for cell in body)
        if is_odd and body and (are_people or lists_pictures(body) or not is_text(body)):
            return start
    # pandas heads a column "0", which may also be a label: then it must be the odd one out.
    is_even = len(set(Counter(columns[-1][1:]).values())) == 1
    return int(surplus == 1 and rows[0][-1] == "0" and (uses[-1]["0"] == 1 or is_even))
