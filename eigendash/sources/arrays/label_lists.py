"""Label tables that share no key with the faces, and so list their names in the faces' order."""

import re
from collections import Counter
from collections.abc import Sequence

from eigendash.errors import EigendashError
from eigendash.sources.arrays.columns import Columns, is_text, lists_pictures
from eigendash.sources.arrays.headings import is_called_labels
from eigendash.sources.arrays.labels import MOST_COLUMNS, columns_of
from eigendash.sources.arrays.table import Table, under_header
from eigendash.words import count as counted
from eigendash.words import listed

_MOST_TITLES = 10


def list_for(tables: Sequence[Table], count: int) -> tuple[Table, Columns]:
    """Return the one of a file's sheets that has a row for each of `count` faces, as columns."""
    sheets = {table: _columns(table, count) for table in tables}
    lengths = {
        table: max(map(len, columns.values()), default=0) for table, columns in sheets.items()
    }
    fitting = [table for table in tables if lengths[table] == count]
    if not fitting:
        raise wrong_count(max(lengths.values(), default=0), count)
    if len(fitting) > 1:
        raise EigendashError(
            f"Its sheets {listed(table.sheet for table in fitting)} could each hold the labels.",
            code="labels",
            hint=f'Choose one, as in --labels "{fitting[0].file}:{fitting[0].sheet}".',
        )
    return fitting[0], sheets[fitting[0]]


def wrong_count(labels: int, faces: int) -> EigendashError:
    """Return the error for a number of labels that differs from the number of faces."""
    return EigendashError(
        f"It has {counted(labels, 'label')} for {counted(faces, 'face')}. Give one for each face, "
        'under a header such as "label" or under none.',
        code="labels",
        hint="--names none does without names.",
    )


def _columns(table: Table, count: int) -> Columns:
    cells = table.cells
    if len(cells) == 1 and count > 1:  # all on one line
        line = cells.iloc[0] if cells.shape[1] > 1 else cells.iloc[0].str.split().explode()
        cells = line.reset_index(drop=True).to_frame()
    if cells.empty:
        return {}
    cells = cells.iloc[:, :MOST_COLUMNS]
    rows = under_header(cells, _first_label(cells.to_numpy().tolist(), count))
    if rows.shape[1] == 1 and len(rows) and rows.index[-1] - rows.index[0] + 1 == count:
        # In a table of one column, a missing label is a blank line.
        rows = rows.reindex(range(rows.index[0], rows.index[-1] + 1), fill_value="")
    return columns_of(rows)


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
