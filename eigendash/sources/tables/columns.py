"""The one way in which a column, or a variable, is chosen to name the people."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from eigendash.errors import AmbiguousError, Reading
from eigendash.faces.people import unify_spellings
from eigendash.sources.entries import PHOTO_EXTENSION
from eigendash.sources.tables.headings import (
    heads_labels,
    heads_other_things,
    is_called_labels,
    words_of,
)
from eigendash.words import listed

Columns = dict[str, list[str]]  # the cells under each heading

_GIVEN_NAME = re.compile(r"(first|given|fore|christian)? ?names?")
_FAMILY_NAME = re.compile(r"(sur|last|family|second) ?names?")
_PERSON_NUMBER = re.compile(r"(\w+ )?(id|no|number)|subject|identity")
_NO_NAME = re.compile(
    r"-?\d*[.,]\d*[1-9]\d*([eE][-+]?\d+)?"  # a fraction
    r"|(?i:true|false)|[^\s@:]+(@|://)\S+"  # a flag, or an address
)
_MISSING = {"NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "None", "NULL", "null"}
_MOST_READINGS = 5


def choose_column(columns: Columns, rows: Sequence[str], spell: Callable[[str], str]) -> str | None:
    """Return the heading of the column that names the people, or None if none can.

    If several can, the one that is headed as names or labels does, unless another column of text
    may be meant. Then an AmbiguousError offers each, with examples from `rows`, and with the value
    of `--labels` that `spell` makes of its heading.
    """
    able = _able_to_name(columns)
    given, family = (_headed(able, pattern) for pattern in (_GIVEN_NAME, _FAMILY_NAME))
    if given and family:
        return f"{given}+{family}"
    if len(able) < 2:
        return next(iter(able), None)
    texts = [heading for heading in able if is_text(able[heading])]
    variety = {heading: len(set(names)) for heading, names in able.items()}
    headed = [heading for heading in able if heads_labels(heading)]
    headed = [heading for heading in headed if heading in texts] or headed
    # `Name` is the person's own, but `Parent name` need not be, so it must stand out by its values.
    bare = [heading for heading in headed if len(words_of(heading)) == 1]
    if len(headed) == 1:
        most = max((variety[heading] for heading in texts if heading not in headed), default=0)
        if variety[headed[0]] > most or (bare and variety[headed[0]] == most):
            return headed[0]
    ranked = sorted(able, key=lambda h: (h in bare, h in texts, variety[h]), reverse=True)
    choices = ranked[:_MOST_READINGS]
    if len(pair := [h for h in texts if h in ranked[:2]]) == 2:  # perhaps two parts of a name
        are_parts = all(re.fullmatch(r"(?i)[^\W_]*name", heading) for heading in pair)
        choices.insert(0 if are_parts else len(choices), "+".join(pair))
    names = {heading: names_in(columns, heading) or [] for heading in choices}
    raise names_question(
        f"{listed(ranked)} could each hold the labels.",
        [(heading, spell(heading), names[heading]) for heading in choices],
        rows,
    )


def names_in(columns: Columns, heading: str) -> list[str] | None:
    """Return the names under a heading, or under several that `+` joins. None if there is none."""
    parts = [find_heading(columns, heading)]
    if parts == [None]:
        parts = [find_heading(columns, part) for part in heading.split("+")]
    if None in parts:
        return None
    cells = zip(*(tidy_labels(columns[part]) for part in parts if part), strict=True)
    names = tidy_labels(map(" ".join, cells))
    others = [other for other in columns if other not in parts and not heads_other_things(other)]
    if is_text(names) and (number := _headed(others, _PERSON_NUMBER)):
        return _told_apart(names, tidy_labels(columns[number]), number)
    return names


def find_heading(columns: Iterable[str], typed: str) -> str | None:
    """Return the heading that a user means, whatever its case and spacing."""
    alike = [heading for heading in columns if words_of(heading) == words_of(typed)]
    return typed if typed in alike else next(iter(alike), None)


def names_question(
    fact: str, choices: list[tuple[str, str, list[str]]], rows: Sequence[str]
) -> AmbiguousError:
    """Return a question about choices of (description, value of `--labels`, each row's name)."""
    choices = choices[: _MOST_READINGS + 1]
    shown = range(0, len(rows), max(1, len(rows) // 4))[:4]
    readings = [
        Reading(f"Names from {what}", {"labels": value}, tuple((rows[i], names[i]) for i in shown))
        for what, value, names in choices
    ]
    hint = "Choose one:"
    for _, value, names in choices:
        some = listed(dict.fromkeys(filter(None, names)))
        hint += f'\n  --labels "{value}"' + (f" gives {some}" if some else "")
    return AmbiguousError(fact, code="labels", hint=hint, readings=readings)


def tidy_labels(values: Iterable[object]) -> list[str]:
    """Return labels as text, with `3.0` and `3.000e+00` as `3`, and a missing one as ""."""
    texts = [str(value) for value in values]
    tidy = {text: _tidy(text) for text in set(texts)}
    return unify_spellings([tidy[text] for text in texts])


def lists_pictures(cells: Sequence[str]) -> bool:
    """Return whether most of these cells are the names of picture files."""
    return 2 * sum(bool(PHOTO_EXTENSION.search(cell[-8:])) for cell in cells) > len(cells)


def is_text(cells: Iterable[str]) -> bool:
    """Return whether a column holds words, and not only numbers or dates."""
    return any(letter.isalpha() for cell in set(cells) for letter in _tidy(cell))


def is_serial(cells: Sequence[str]) -> bool:
    """Return whether a column numbers its rows: each cell differs, and ends in a digit."""
    return len(set(cells)) == len(cells) and all(cell[-1:].isdigit() for cell in cells)


def _tidy(label: str) -> str:
    text = unicodedata.normalize("NFC", label.strip()).encode(errors="replace").decode()
    if re.fullmatch(r"-?\d{1,15}([.,]0+|\.\d+[eE]\+0\d)", text):
        number = float(text.replace(",", "."))
        text = str(int(number)) if number.is_integer() else text
    return "" if text in _MISSING else text


def _able_to_name(columns: Columns) -> Columns:
    """Rule out traits, files and what is no name. Row numbers and constants are a last resort."""
    tidy = {h: tidy_labels(cells) for h, cells in columns.items() if not heads_other_things(h)}
    able = {
        heading: cells
        for heading, cells in tidy.items()
        if any(cells)
        and not lists_pictures(cells)
        and not any(map(_NO_NAME.fullmatch, set(cells)))
        and (not is_serial(cells) or any(map(is_called_labels, set(words_of(heading)) - {"id"})))
    }
    headed = [cells for heading, cells in tidy.items() if heads_labels(heading)]
    if headed and not any(map(any, headed)):  # the names are yet to be filled in
        return {}
    if any(heads_labels(heading) and not is_serial(cells) for heading, cells in able.items()):
        able = {heading: cells for heading, cells in able.items() if not is_serial(cells)}
    return {h: c for h, c in able.items() if len(set(c)) > 1 or heads_labels(h)} or able


def _headed(headings: Iterable[str], pattern: re.Pattern[str]) -> str | None:
    return next((h for h in headings if pattern.fullmatch(" ".join(words_of(h)))), None)


def _told_apart(names: list[str], numbers: list[str], heading: str) -> list[str]:
    """Add each person's number to a name that several people share.

    Numbers that never repeat may count the photos instead, unless this is a list of people: most
    rows have a name of their own, and the heading says whose number it is, as `Student ID` does.
    """
    people = set(zip(names, numbers, strict=True))
    bearers = Counter(name for name, _ in people)
    is_roll = 2 * [*bearers.values()].count(1) >= len(names) and len(words_of(heading)) > 1
    if len(people) > len(set(numbers)) or (len(people) == len(names) and not is_roll):
        return names
    return [
        f"{name} ({number})" if name and bearers[name] > 1 else name
        for name, number in zip(names, numbers, strict=True)
    ]
