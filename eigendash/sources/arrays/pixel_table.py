"""Finding the pixels in a table, among its titles, header, index, labels and other columns."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import TYPE_CHECKING

import numpy as np

from eigendash.errors import EigendashError
from eigendash.sources.arrays.layout import FEWEST_PIXELS
from eigendash.sources.tables.columns import Columns
from eigendash.sources.tables.headings import is_known_heading
from eigendash.sources.tables.table import (
    MOST_COLUMNS,
    Table,
    header_above,
    stem_of,
    unique_headings,
)
from eigendash.types import Array
from eigendash.words import listed

if TYPE_CHECKING:
    import pandas as pd

_TOP_ROWS = 16  # the titles and the header must lie within these, with some faces
_SAMPLED_ROWS = 5
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
_SPACED_PIXELS = re.compile(r"[\[\s]*([-+.\deE]+[,\s]+){60}")
_DIGITS = re.compile(r"\d{1,9}")
_LIST_MARKS = str.maketrans("[],\n", "    ")
_NO_TABLE = "It holds no table of pixel values. Give each face a row of numbers."


@dataclass(frozen=True)
class Pixels:
    """The array that holds the faces, its place in words, its own name, and what comes with it.

    `header` has a table's headings over the pixels, if they are more than a numbering.
    """

    place: str
    name: str
    values: Array
    header: list[str] = field(default_factory=list)
    columns: Columns = field(default_factory=dict)
    variables: dict[str, Array] = field(default_factory=dict)
    is_matlab: bool = False


def read_pixel_table(sheets: Sequence[Table]) -> Pixels:
    """Read the sheet that has a column for each pixel, or all of a face's pixels in one cell."""
    tops = {sheet: top for sheet in sheets if (top := _top(sheet))}
    if not tops:
        raise EigendashError(_NO_TABLE)
    table = max(tops, key=lambda sheet: len(sheet.text))
    header, sample = tops[table]
    if len(alike := [sheet.sheet for sheet in tops if len(tops[sheet][0]) == len(header)]) > 1:
        raise EigendashError(
            f"Several of its sheets may hold faces: {listed(alike)}. Put them on one sheet, or "
            "hide those that are not meant."
        )
    spaced = [i for i, cell in enumerate(sample.to_numpy()[0]) if _is_spaced(cell)][:1]
    inside = spaced or _pixel_columns(header, sample.to_numpy().T.tolist())
    beside = sorted(set(range(len(header))) - set(inside))
    if not inside:
        raise EigendashError(_NO_TABLE)
    if len(beside) > MOST_COLUMNS * (10 if any(header) else 1):
        gap = inside[0] if inside[0] > MOST_COLUMNS else inside[-1] + 2
        raise EigendashError(f"Column {gap:,} has no numbers, but lies among the pixels. Mend it.")
    has_commas = not spaced and "," in "".join(sample.to_numpy()[:, inside].flat)
    blocks, cells = [], []
    for chunk in table.chunks(
        sample.index[0],
        converters=dict.fromkeys([*spaced, *beside], lambda text: text.strip() or None),
        decimal="," if has_commas else ".",
        keep_default_na=False,
        na_values=[""],
    ):
        if len(chunk := _face_rows(chunk, header, inside)):
            blocks.append(_split_cells(chunk[spaced[0]]) if spaced else _numbers(chunk[inside]))
            cells.append(chunk[beside].fillna("").to_numpy())
    if len({block.shape[1] for block in blocks}) != 1:
        raise EigendashError(_NO_TABLE)
    pixels, headings = np.concatenate(blocks), unique_headings(header)
    _check_no_totals(pixels)
    others = zip(beside, np.concatenate(cells).T.tolist(), strict=True)
    columns = {headings[i]: column for i, column in others if any(column)}
    over = [header[i] for i in inside] if any(header) and not spaced else []
    if len(set(over)) == len(over) and len(set(map(_pattern, over))) == 1:
        numbers = [list(map(int, _DIGITS.findall(heading))) for heading in over]
        if numbers != sorted(numbers):  # tools sort `pixel10` before `pixel2`
            pixels = pixels[:, sorted(range(len(over)), key=numbers.__getitem__)]
        over = []
    return Pixels(str(table), stem_of(table.file), pixels, over, columns)


def _top(table: Table) -> "tuple[list[str], pd.DataFrame] | None":
    """Return the header and the first few rows of faces, or None if the table has no pixels."""
    cells = table.top(_TOP_ROWS)
    lengths = [len(np.trim_zeros(row != "", "b")) for row in cells.to_numpy()]
    width = max(lengths, default=0)
    start = next((i for i, row in enumerate(cells.to_numpy()) if _holds_pixels(row[:width])), None)
    if start is None:
        return None
    faces = [i for i in range(start, len(cells)) if 2 * lengths[i] > lengths[start]]
    faces = faces[:_SAMPLED_ROWS]
    # One row that is too long must not widen the table.
    width = max([sorted(lengths[i] for i in faces)[len(faces) // 2], *lengths[:start]])
    cells = cells.iloc[[*range(start), *faces], :width]
    return header_above(cells, start), cells.iloc[start:]


def _holds_pixels(cells: Sequence[str]) -> bool:
    numbers = [cell for cell in cells if _NUMBER.fullmatch(cell)]
    is_header = len(numbers) > 8 and _counts_up(numbers[2:-2])  # pandas heads columns 0, 1, 2...
    is_numeric = 2 * len(numbers) > len(cells) and not is_header
    return is_numeric or any(map(_is_spaced, cells))


def _is_spaced(cell: str) -> bool:
    """Return whether one cell holds all of a face's pixels."""
    return len(cell) > FEWEST_PIXELS and bool(_SPACED_PIXELS.match(cell))


def _counts_up(cells: Sequence[str]) -> bool:
    whole = all(cell.isdecimal() and len(cell) < 10 for cell in cells)
    return whole and all(int(b) == int(a) + 1 for a, b in pairwise(cells))


def _pattern(heading: str) -> str:
    return _DIGITS.sub("0", heading)


def _pixel_columns(header: list[str], columns: list[list[str]]) -> list[int]:
    """Return the columns that are numbered alike, or else the longest run of columns of numbers."""
    patterns = list(map(_pattern, header))
    uses = Counter(patterns)
    pattern, count = uses.most_common(1)[0]
    if "0" in pattern and count >= max(FEWEST_PIXELS, 0.75 * len(header)):
        return [i for i, other in enumerate(patterns) if other == pattern]

    def holds_pixels(i: int) -> bool:
        is_alone = any(header) and uses[patterns[i]] == 1
        if is_alone and (not header[i] or is_known_heading(header[i])):
            return False
        is_index = i == 0 and len(columns[0]) > 3 and _counts_up(columns[0])
        numbers = sum(bool(_NUMBER.fullmatch(cell)) for cell in columns[i])
        return not is_index and 2 * numbers >= len(columns[i])

    runs = groupby(range(len(header)), holds_pixels)
    return max((list(run) for is_pixels, run in runs if is_pixels), key=len, default=[])


def _face_rows(chunk: "pd.DataFrame", header: list[str], inside: list[int]) -> "pd.DataFrame":
    """Drop blank lines, footnotes and repeats of the header, and refuse a row that is too long."""
    is_remark = chunk[inside[-2:]].isna().all(axis=1).to_numpy(copy=True)
    if is_remark.any():
        filled = chunk[is_remark].notna().to_numpy().sum(axis=1)
        is_remark[is_remark] = filled <= min(2, len(inside))
    if not header[inside[-1]].isdecimal():
        is_remark |= (chunk[inside[-1]] == header[inside[-1]]).to_numpy()
    chunk = chunk[~is_remark] if is_remark.any() else chunk
    if (beyond := chunk.iloc[:, len(header) :].notna().sum(axis=1)).any():
        raise EigendashError(
            f"Line {beyond.idxmax():,} has {len(header) + beyond.max():,} cells, where others have "
            f"{len(header):,}. Mend it."
        )
    return chunk


@np.errstate(over="ignore")  # a value that is too large becomes infinite, and is reported
def _numbers(cells: "pd.DataFrame") -> Array:
    import pandas as pd

    try:
        values = cells.to_numpy(np.float32)
    except ValueError:  # any text in a column leaves all of it as text
        texts = pd.Series(cells.to_numpy().ravel(), dtype=str).str.replace(",", ".")
        values = pd.to_numeric(texts, errors="coerce").to_numpy(np.float32).reshape(cells.shape)
    if not (present := np.isfinite(values)).all():
        row, column = np.unravel_index(present.argmin(), present.shape)
        raise EigendashError(
            f"Line {cells.index[row]:,} has no number in column {cells.columns[column] + 1:,}. "
            "Every face needs a value for every pixel."
        )
    return values


def _split_cells(cells: "pd.Series[str]") -> Array:
    """Parse cells that each hold a face's pixels, with spaces or commas between them."""
    faces: list[Array] = []
    for line, cell in cells.fillna("").items():
        try:
            numbers = cell.translate(_LIST_MARKS).strip() or "missing"
            faces.append(np.loadtxt([numbers], np.float32, ndmin=1))
        except ValueError:
            raise EigendashError(
                f"Line {line:,} has text or a gap for its pixels. Mend it."
            ) from None
        if len(faces[-1]) != len(faces[0]):
            raise EigendashError(
                f"Line {line:,} has {len(faces[-1]):,} pixels, where line {cells.index[0]:,} has "
                f"{len(faces[0]):,}. Give every face the same size."
            )
    return np.stack(faces)


def _check_no_totals(pixels: Array) -> None:
    """Refuse a last row that sums the others, which would be read as a white face."""
    if len(pixels) > 3:
        sample = pixels[:, :: 1 + pixels.shape[1] // 100]
        if sample[-1].any() and np.allclose(sample[:-1].sum(axis=0), sample[-1], rtol=1e-3):
            raise EigendashError("Its last row holds totals, which are no face. Remove it.")
