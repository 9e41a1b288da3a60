"""The rows of a workbook, streamed: `pandas.read_excel` would pad a sheet to its farthest cell."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from eigendash.faces.limits import Limits

_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d+):[A-Z]+(\d+)"')


def visible_sheets(data: bytes, limits: Limits) -> Iterator[tuple[str, Iterator[list]]]:
    """Yield the title and the rows of each sheet that is not hidden."""
    import openpyxl

    unpacked = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist())
    limits.check_archive(len(data), unpacked)
    limits.check_decoding(4 * unpacked)
    with warnings.catch_warnings(action="ignore"):  # about styles and rules, which do not matter
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        for sheet in book.worksheets:
            if sheet.sheet_state == "visible":
                yield sheet.title, _rows(sheet)


def _rows(sheet: Any) -> Iterator[list]:
    """Yield a sheet's rows. A cell that is merged over several rows has its value in each."""
    from openpyxl.utils import column_index_from_string

    # A streamed sheet does not list its merged cells, which come last in its XML.
    last_rows: dict[int, dict[int, int]] = {}
    for letters, first, last in _MERGED.findall(sheet._get_source().read()):
        column = column_index_from_string(letters.decode()) - 1
        last_rows.setdefault(int(first), {})[column] = int(last)
    sheet.reset_dimensions()  # some programs state them wrongly
    merged: dict[int, int] = {}
    previous: dict[int, object] = {}
    for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
        merged = {column: last for column, last in merged.items() if last >= number}
        row = dict(enumerate(values)) | {column: previous.get(column) for column in merged}
        filled = [column for column, value in row.items() if value is not None]
        yield [row.get(column) for column in range(max(filled, default=-1) + 1)]
        merged, previous = merged | last_rows.get(number, {}), row
