"""Text that every layer shares: plurals, lists, sizes, scores, natural order and CSV."""

import csv
import io
import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from eigendash.errors import EigendashError

_FORMULA = tuple("=+-@\uff1d\uff0b\uff0d\uff20")  # the full-width signs act in East Asian locales


def count(number: int, one: str, many: str | None = None) -> str:
    """Return a number with its noun, in the singular or the plural."""
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def encodable(text: str) -> str:
    """Return text that UTF-8 can encode, with any undecodable bytes written as escapes."""
    return text.encode(errors="backslashreplace").decode()


def parse_size(text: str) -> tuple[int, int]:
    """Parse a size such as `92x112` into its width and height."""
    if not (sides := re.fullmatch(r"\s*([1-9]\d{0,8})\s*[xX×]\s*([1-9]\d{0,8})\s*", text)):
        raise EigendashError(f"Give a width and a height, such as 92x112, not {text!r}.")
    return int(sides[1]), int(sides[2])


def figure(score: float) -> str:
    """Format a score to about three significant digits."""
    return format(score, figure_format(score))


def figure_format(score: float) -> str:
    """Return the format in which `figure` writes this score."""
    return ",.0f" if abs(score) >= 999.5 else "z.3g"


def natural_key(text: str) -> tuple[list[str | tuple[int, str]], str]:
    """Return a sort key that ignores case, puts `9` before `10` and keeps folders together."""
    parts: list = re.split(r"([0-9]+)", text.casefold().replace("/", "\0"))
    parts[1::2] = [(len(digits.lstrip("0")), digits.lstrip("0")) for digits in parts[1::2]]
    return parts, text


def listed(names: Iterable[str]) -> str:
    """Return the first few names, and how many more there are."""
    every = list(names)
    return ", ".join(every[:3]) + (f" and {len(every) - 3:,} more" if len(every) > 3 else "")


def made_unique(names: Iterable[str]) -> list[str]:
    """Return the names with each repeat numbered: `a`, `a #2`, `a #3`."""
    seen: Counter[str] = Counter()
    unique = []
    for name in names:
        seen[name] += 1
        unique.append(name if seen[name] == 1 else f"{name} #{seen[name]}")
    return unique


def csv_text(header: Sequence[str], rows: Iterable[Iterable[object]]) -> str:
    """Return a table in which no text can act as a spreadsheet formula. Numbers stay numbers."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_inert, header))
    writer.writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def _inert(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    acts = cell.startswith(("\t", "\r", "\n")) or cell.lstrip().startswith(_FORMULA)
    return f"'{cell}" if acts else cell


def unused_name(file: str, taken: set[str]) -> str:
    """Number a file name until its casefolded form is not `taken`, and add it to those."""
    stem, suffix = posixpath.splitext(file)
    name, number = file, 1
    while name.casefold() in taken:
        number += 1
        name = f"{stem} ({number}){suffix}"
    taken.add(name.casefold())
    return name
