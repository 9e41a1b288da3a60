"""Tables as people and spreadsheets save them: the one reader for pixels, labels and lists.

pandas is imported on first use, because most sources hold no table and it is slow to load.
"""

import csv
import io
import re
import zipfile
from collections import deque
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib import import_module
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from eigendash.errors import EigendashError, LimitError
from eigendash.faces.limits import MB, Limits
from eigendash.sources.arrays.channels import FEWEST_PIXELS
from eigendash.words import listed

if TYPE_CHECKING:
    import pandas as pd

WORKBOOKS = (".xlsx", ".xlsm")
COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}
_SEPARATORS = "\t;|,"  # in this order, since a comma may also be a decimal mark
_SPACES = r"\s+"
_PREAMBLE = re.compile(rb'(?:"?sep=.|```).*')  # Excel's hint, or a pasted Markdown fence
_FEWEST_LINES_ALLOWED = 1 << 18  # a table with a face a column has a line for each pixel
_BYTES_PER_CELL = 64  # what pandas needs for a cell while it parses
_BYTES_PER_COLUMN = 2000
_A_TABLE = "a table. Check its quotation marks, or save it again as CSV"
_ENCODING_HINT = (
    "--encoding names another: cp1252 for Western Windows, or utf-16 for Excel's Unicode Text."
)


def is_packed_table(name: str) -> bool:
    """Return whether a file is a workbook or a compressed table, which look like archives."""
    path = PurePosixPath(name.lower())
    inner = PurePosixPath(path.stem).suffix
    compressed = path.suffix in COMPRESSIONS and inner in (".csv", ".tsv", ".txt")
    return compressed or path.suffix in WORKBOOKS


def decoded(data: bytes, encoding: str | None) -> str:
    """Return the text of these bytes, which are UTF-8 unless `encoding` names another."""
    try:
        text = data.decode(encoding or "utf-8")
    except LookupError as error:
        raise EigendashError(
            f"The encoding {encoding!r} is unknown.", code="encoding", hint=_ENCODING_HINT
        ) from error
    except UnicodeError as error:
        raise _wrong_encoding(encoding) from error
    if "\0" in text:
        raise _wrong_encoding(encoding)
    return text.removeprefix("\ufeff")


@dataclass(frozen=True)
class Table:
    """A table that is ready to be parsed. Its rows may differ in length.

    A title or a header is a row like any other. The frames that the methods return are indexed by
    line number, from 1, and their columns are numbered from 0.

    Attributes
    ----------
    data : bytes
        The delimited text, in UTF-8.
    separator : str
        What stands between its cells, as `pandas.read_csv` takes it.
    lines, width : int
        Upper bounds on the numbers of rows and columns.
    limits : Limits
        The bounds on memory while parsing.
    """

    data: bytes
    separator: str
    lines: int
    width: int
    limits: Limits

    @classmethod
    def read(
        cls, name: str, data: bytes, *, encoding: str | None, limits: Limits, spaces: bool = True
    ) -> Self:
        """Open delimited text, the same compressed, or a workbook's largest sheet.

        Parameters
        ----------
        name : str
            The file's name, whose extension gives the format.
        data : bytes
            The file's content.
        encoding : str or None
            The encoding of its text, by default UTF-8.
        limits : Limits
            The bounds on size and memory.
        spaces : bool
            Whether a table that has no other separator is split at spaces.

        Returns
        -------
        Table
        """
        suffix = PurePosixPath(name.lower()).suffix
        if suffix in WORKBOOKS:
            with reading("a whole workbook. Save it again as .xlsx"):
                return cls.of_rows(_workbook_rows(data, limits), limits)
        if suffix in (".xls", ".ods"):
            raise EigendashError(f"A {suffix} workbook is not read. Save it as .xlsx or CSV.")
        if suffix in COMPRESSIONS:
            with reading(f"a whole {suffix} file. Compress or copy it again"):
                data = _decompressed(data, COMPRESSIONS[suffix], limits)
        limits.check_decoding(4 * len(data))
        text = decoded(data, encoding).encode(errors="replace")
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if hint := _PREAMBLE.match(text):
            text = text[hint.end() :].rstrip().removesuffix(b"```")
        return cls._of_text(text, _separator(text) or (_SPACES if spaces else "\t"), limits)

    @classmethod
    def of_rows(cls, rows: Iterable[Iterable[object]], limits: Limits) -> Self:
        """Return the table of these rows of values, in which None is an empty cell."""
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        for count, row in enumerate(rows, 1):
            writer.writerow(row)
            _check_lines(count, limits)
            limits.check_decoding(8 * text.tell())
        return cls._of_text(text.getvalue().encode(errors="replace"), ",", limits)

    @classmethod
    def _of_text(cls, text: bytes, separator: str, limits: Limits) -> Self:
        _check_lines(lines := text.count(b"\n") + 1, limits)
        marks = b" \t" if separator == _SPACES else separator.encode()
        rows = io.BytesIO(_without_quoted(text))
        width = 1 + max((sum(map(row.count, marks)) for row in rows), default=0)
        limits.check_decoding(_BYTES_PER_COLUMN * width + 4 * lines * width)
        return cls(text, separator, lines, width, limits)

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Yield the number and the trimmed cells of each line that holds anything.

        This is for a look at the top of a wide table, where pandas spends its time on each column.
        """
        spaced = self.separator == _SPACES
        lines = map(bytes.decode, io.BytesIO(self.data))
        csv.field_size_limit(max(csv.field_size_limit(), 8 * MB))  # a cell may hold a whole face
        reader = csv.reader(
            (line.replace("\t", " ") for line in lines) if spaced else lines,
            delimiter=" " if spaced else self.separator,
            skipinitialspace=True,
        )
        with reading(_A_TABLE):
            for number, row in enumerate(reader, 1):
                cells = [cell.strip() for cell in row]
                while cells and not cells[-1]:
                    cells.pop()
                if cells:
                    yield number, cells

    def cells(self) -> "pd.DataFrame":
        """Return the rows that hold anything, as trimmed text."""
        import pandas as pd

        self.limits.check_decoding(_BYTES_PER_CELL * self.width * self.lines)
        with reading(_A_TABLE):
            frame = self._parse(dtype=object, na_filter=False)
        trimmed = [[cell.strip() for cell in row] for row in frame.to_numpy()]
        cells = pd.DataFrame(trimmed, frame.index + 1, frame.columns, object)
        filled = cells.to_numpy() != ""
        width = max(filled.any(axis=0).nonzero()[0], default=-1) + 1
        return cells.iloc[filled.any(axis=1), :width]

    def chunks(
        self, first: int, text_columns: Collection[int], decimal: str
    ) -> Iterator["pd.DataFrame"]:
        """Yield the rows from line `first` on, a few at a time, with numbers parsed as numbers.

        Parameters
        ----------
        first : int
            The number of the first line to read.
        text_columns : collection of int
            The columns that stay text, whatever they hold.
        decimal : str
            The decimal mark.

        Yields
        ------
        DataFrame
            Some rows, in which an empty cell is missing.
        """
        self.limits.check_decoding(len(self.data) + 8 * self.lines * self.width)
        memory = (self.limits.decode_bytes or 1000 * MB) // 2
        row_bytes = max(_BYTES_PER_CELL * self.width, 16 * len(self.data) // self.lines)
        options = {
            "skiprows": first - 1,
            "chunksize": max(memory // row_bytes, 1),
            "converters": dict.fromkeys(text_columns, lambda text: text.strip() or None),
            "decimal": decimal,
            "keep_default_na": False,
            "na_values": [""],
        }
        with reading(_A_TABLE):
            for chunk in self._parse(**options):
                yield chunk.set_axis(chunk.index + first)

    def _parse(self, **options: Any) -> Any:
        import pandas as pd

        return pd.read_csv(
            io.BytesIO(self.data),
            sep=self.separator,
            names=range(self.width),
            index_col=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            low_memory=False,
            **options,
        )


@contextmanager
def reading(expected: str) -> Iterator[None]:
    """Turn any failure of a library's parser into the message "This is not {expected}."."""
    try:
        yield
    except (EigendashError, MemoryError):
        raise
    except Exception as error:  # the parsers meet damage with errors of every class
        raise EigendashError(f"This is not {expected}.") from error


def _wrong_encoding(encoding: str | None) -> EigendashError:
    return EigendashError(
        f"Its text is not {encoding or 'UTF-8'}. Save it as CSV UTF-8.",
        code="encoding",
        hint=_ENCODING_HINT,
    )


def _check_lines(count: int, limits: Limits) -> None:
    if count > (most := max(limits.entries, _FEWEST_LINES_ALLOWED)):
        raise LimitError(f"It has more than the limit of {most:,} lines. Use a smaller table.")


def _without_quoted(text: bytes) -> bytes:
    """Drop what stands in quotation marks, where separators and line breaks do not count."""
    if b'"' not in text:
        return text
    codes = np.frombuffer(text, np.uint8)
    is_outside = np.logical_xor.accumulate(codes == ord('"'))
    np.logical_not(is_outside, out=is_outside)
    is_outside[text.rfind(b'"') :] = True  # the last mark may be a stray one
    return codes[is_outside].tobytes()


def _separator(text: bytes) -> str | None:
    """Return the separator that most of the last lines share. Titles stand in the first ones."""
    last = deque((line[:2000] for line in io.BytesIO(text) if not line.isspace()), maxlen=40)
    bare = [re.sub(rb'"[^"]*("|$)', b"", line) for line in last]
    shared = (s for s in _SEPARATORS if 2 * sum(s.encode() in line for line in bare) > len(bare))
    return next(shared, None)


def _decompressed(data: bytes, module: str, limits: Limits) -> bytes:
    unpacked = io.BytesIO()
    with import_module(module).open(io.BytesIO(data)) as stream:
        while unpacked.write(stream.read(MB)):
            limits.check_archive(len(data), unpacked.tell())
            limits.check_decoding(4 * unpacked.tell())
    return unpacked.getvalue()


def _workbook_rows(data: bytes, limits: Limits) -> Iterator[tuple[object, ...]]:
    """Stream the largest sheet. `pandas.read_excel` would first pad it to its farthest cell."""
    import openpyxl

    unpacked = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist())
    limits.check_archive(len(data), unpacked)
    limits.check_decoding(4 * unpacked)
    book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    sheet = max(book.worksheets, key=lambda each: (each.max_row or 1) * (each.max_column or 1))
    alike = [each.title for each in book.worksheets if each.max_column == sheet.max_column]
    if len(alike) > 1 and (sheet.max_column or 0) >= FEWEST_PIXELS:
        raise EigendashError(
            f"Several of its sheets may hold faces: {listed(alike)}. Put them on one sheet, or "
            "save the one that is meant by itself."
        )
    sheet.reset_dimensions()  # some programs state them wrongly
    return sheet.iter_rows(values_only=True)
