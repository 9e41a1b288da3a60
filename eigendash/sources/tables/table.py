"""Tables as people and spreadsheets save them: the one reader for pixels, labels, splits and pairs.

pandas is imported on first use, because most sources hold no table and it is slow to load.
"""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from eigendash.errors import EigendashError, LimitError
from eigendash.faces.limits import MB, Limits
from eigendash.sources.parsing import decoded, failing_with
from eigendash.sources.tables.headings import is_called_labels, is_known_heading
from eigendash.sources.tables.workbook import visible_sheets

if TYPE_CHECKING:
    import pandas as pd

MOST_COLUMNS = 50  # of labels; a wider table holds pixels or features
_WORKBOOKS = (".xlsx", ".xlsm")
_COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}
_SEPARATORS = "\t;|,"  # in this order, since a comma may also be a decimal mark
_SPACES = r"\s+"
_PREAMBLE = re.compile(rb'(?:"?sep=.|```).*')  # Excel's hint, or a pasted Markdown fence
_FEWEST_LINES_ALLOWED = 1 << 18  # a table with a face a column has a line for each pixel
_BYTES_PER_CELL = 64  # what pandas needs for a cell while it parses
_BYTES_PER_COLUMN = 2000
_NO_TABLE = "This is not a table. Check its quotation marks, or save it again as CSV."


def is_packed_table(name: str) -> bool:
    """Return whether a file is a workbook or a compressed table, which look like archives."""
    return bool(re.search(r"(?i)\.(xls[xm]|(csv|tsv|txt)\.(gz|bz2|xz))$", name))


def is_table(name: str) -> bool:
    """Return whether a file's extension says that it is a table, which `.txt` does not."""
    is_lock = PurePosixPath(name).name.startswith("~$")  # Excel keeps one beside an open workbook
    is_plain = name.lower().endswith((".csv", ".tsv", ".xls", ".ods"))
    return (is_plain or is_packed_table(name)) and not is_lock


def is_label_file(name: str) -> bool:
    """Return whether a file is called labels, names or the like."""
    return is_called_labels(stem_of(name))


def stem_of(name: str) -> str:
    """Return a file's name without its folders and extension, or both extensions of `.csv.gz`."""
    path = PurePosixPath(name)
    return PurePosixPath(path.stem).stem if path.suffix.lower() in _COMPRESSIONS else path.stem


@dataclass(frozen=True)
class Table:
    """Delimited text in UTF-8, from a file or from one of its sheets, with at most `width` columns.

    A title or a header is a row like any other, and rows may differ in length. The frames that the
    methods return are indexed by line number, from 1, and their columns are numbered from 0.
    """

    file: str
    sheet: str
    text: bytes
    separator: str
    lines: int
    width: int
    limits: Limits

    def __str__(self) -> str:
        return f"{self.file}, sheet {self.sheet}" if self.sheet else self.file

    @classmethod
    def of_text(cls, file: str, sheet: str, text: bytes, separator: str, limits: Limits) -> Self:
        """Measure some text, and refuse it if parsing it would pass the limits."""
        _check_lines(lines := text.count(b"\n") + 1, limits)
        marks = b" \t" if separator == _SPACES else separator.encode()
        unquoted = io.BytesIO(re.sub(rb'"[^"]*"', b"", text))
        width = 1 + max((sum(map(line.count, marks)) for line in unquoted), default=0)
        limits.check_decoding(_BYTES_PER_COLUMN * width + 4 * lines * width)
        return cls(file, sheet, text, separator, lines, width, limits)

    @classmethod
    def of_rows(cls, file: str, sheet: str, rows: Iterable[Iterable], limits: Limits) -> Self:
        """Return the table of these rows of values, in which None is an empty cell."""
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        for count, row in enumerate(rows, 1):
            writer.writerow(row)
            _check_lines(count, limits)
            limits.check_decoding(8 * text.tell())
        return cls.of_text(file, sheet, text.getvalue().encode(errors="replace"), ",", limits)

    @cached_property
    def cells(self) -> "pd.DataFrame":
        """The rows and columns that hold anything, as trimmed text."""
        self.limits.check_decoding(_BYTES_PER_CELL * self.width * self.lines)
        (frame,) = self.chunks(1, self.lines, dtype=object, na_filter=False)
        cells = frame.map(str.strip).astype(object)
        cells = cells.loc[[_holds_anything(row) for row in cells.to_numpy()]]
        return cells.loc[:, (cells.to_numpy() != "").any(axis=0)]

    def top(self, count: int) -> "pd.DataFrame":
        """Return the first rows that hold anything, as trimmed text.

        pandas spends its time on each column, so `csv` is far quicker at the top of a wide table.
        """
        import pandas as pd

        lines: Iterator[str] = map(bytes.decode, io.BytesIO(self.text))
        separator = self.separator
        if separator == _SPACES:
            lines, separator = (line.replace("\t", " ").strip() for line in lines), " "
        csv.field_size_limit(max(csv.field_size_limit(), 8 * MB))  # a cell may hold a whole face
        rows = {}
        with failing_with(_NO_TABLE):
            for number, row in enumerate(
                csv.reader(lines, delimiter=separator, skipinitialspace=True), 1
            ):
                if _holds_anything(row):
                    rows[number] = [*map(str.strip, row), *[""] * (self.width - len(row))]
                if len(rows) == count:
                    break
        cells = np.array([row[: self.width] for row in rows.values()], object)
        return pd.DataFrame(cells, list(rows), dtype=object)

    def chunks(self, first: int, size: int = 0, **options: Any) -> Iterator["pd.DataFrame"]:
        """Yield the rows from line `first` on, `size` at a time or as many as the memory allows.

        The options are those of `pandas.read_csv`.
        """
        import pandas as pd

        self.limits.check_decoding(len(self.text) + 8 * self.lines * self.width)
        memory = (self.limits.decode_bytes or 1000 * MB) // 2
        row_bytes = max(_BYTES_PER_CELL * self.width, 16 * len(self.text) // self.lines)
        with failing_with(_NO_TABLE):
            for chunk in pd.read_csv(
                io.BytesIO(self.text),
                sep=self.separator,
                names=range(self.width),
                index_col=False,
                skiprows=first - 1,
                chunksize=size or max(memory // row_bytes, 1),
                skip_blank_lines=False,
                skipinitialspace=True,
                low_memory=False,
                **options,
            ):
                yield chunk.set_axis(chunk.index + first)


def read_tables(
    name: str, data: bytes, encoding: str | None, limits: Limits, *, spaces: bool = True
) -> list[Table]:
    """Read delimited text, the same compressed, or each visible sheet of a workbook.

    Empty tables are left out. With `spaces`, text that has no other separator is split at spaces.
    """
    limits.check_decoding(4 * len(data))
    suffix = PurePosixPath(name.lower()).suffix
    if suffix in (".xls", ".ods"):
        raise EigendashError(f"A {suffix} workbook is not read. Save it as .xlsx or CSV.")
    if suffix in _WORKBOOKS:
        with failing_with("This is not a whole workbook. Save it again as .xlsx."):
            sheets = visible_sheets(data, limits)
            tables = [Table.of_rows(name, title, rows, limits) for title, rows in sheets]
    else:
        if suffix in _COMPRESSIONS:
            data = _decompressed(data, suffix, limits)
        text = decoded(data, encoding).encode(errors="replace")
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if hint := _PREAMBLE.match(text):
            text = text[hint.end() :].rstrip().removesuffix(b"```")
        separator = _separator(text) or (_SPACES if spaces else "\t")
        tables = [Table.of_text(name, "", text, separator, limits)]
    return [table for table in tables if re.search(rb'[^\s,;|"]', table.text)]


def header_above(cells: "pd.DataFrame", start: int) -> list[str]:
    """Return the headings of the data that starts at row `start`. They are blank if it has none.

    The header is the fullest row above the data. A title, which fills only its first cell, is none.
    """
    above = [row for row in cells.iloc[:start].to_numpy().tolist() if len(row) == 1 or any(row[1:])]
    header = max(
        above,
        key=lambda row: (len(set(row) - {""}), sum(map(is_known_heading, row[:20]))),
        default=[""] * cells.shape[1],
    )
    body = cells.iloc[start:]
    if header[0] and not header[-1] and all(body.iloc[:, -1]) and body.iloc[:, 0].is_unique:
        return ["", *header[:-1]]  # R leaves out the corner above its row names
    return header


def under_header(cells: "pd.DataFrame", start: int) -> "pd.DataFrame":
    """Return the rows from `start` on, under their headings, and without repeats of the header."""
    header, body = header_above(cells, start), cells.iloc[start:]
    if len(header) > 1:
        body = body[(body.to_numpy() != header).any(axis=1)]
    return body.set_axis(unique_headings(header), axis=1)


def unique_headings(header: list[str]) -> list[str]:
    """Return the headings, with its column's number added to any that is blank or repeated."""
    uses = Counter(header)
    return [
        heading if heading and uses[heading] == 1 else f"{heading or 'column'} {i + 1}"
        for i, heading in enumerate(header)
    ]


def is_headed(heading: str) -> bool:
    """Return whether a heading is the table's own, and not one that stands for a blank."""
    return not re.fullmatch(r"column \d+", heading)


def _holds_anything(row: Iterable[str]) -> bool:
    """Return whether a row is more than blanks or a rule, such as `-----`."""
    return any(cell.strip("-=: \t\xa0") for cell in row)


def _check_lines(count: int, limits: Limits) -> None:
    if count > (most := max(limits.entries, _FEWEST_LINES_ALLOWED)):
        raise LimitError(f"It has more than the limit of {most:,} lines. Use a smaller table.")


def _separator(text: bytes) -> str | None:
    """Return the separator that most of the last lines share. Titles stand in the first ones."""
    last = deque((line[:2000] for line in io.BytesIO(text) if not line.isspace()), maxlen=40)
    bare = [re.sub(rb'"[^"]*("|$)', b"", line) for line in last]
    shared = (s for s in _SEPARATORS if 2 * sum(s.encode() in line for line in bare) > len(bare))
    return next(shared, None)


def _decompressed(data: bytes, suffix: str, limits: Limits) -> bytes:
    unpacked = io.BytesIO()
    with (
        failing_with(f"This is not a whole {suffix} file. Compress or copy it again."),
        import_module(_COMPRESSIONS[suffix]).open(io.BytesIO(data)) as stream,
    ):
        while unpacked.write(stream.read(MB)):
            limits.check_archive(len(data), unpacked.tell())
            limits.check_decoding(4 * unpacked.tell())
    return unpacked.getvalue()
