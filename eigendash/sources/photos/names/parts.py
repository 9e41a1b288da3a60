"""The parts of one folder or file name: its words, numbers and timestamps."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple

from eigendash.sources.photos.names import vocabulary

_YEAR, _MONTH, _DAY = r"(?:19|20)\d\d", r"(?:0[1-9]|1[0-2])", r"(?:0[1-9]|[12]\d|3[01])"
_TIME = r"(?:(?:[-_ T]| at )\d\d?[-_.:h]?\d\d[-_.:m]?\d\d\d*)"
_HASH = r"(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{8}(?:(?:-[0-9a-f]{4}){4})?[0-9a-f]{4,}"  # or a UUID
_STAMPS = (
    rf"{_YEAR}[-_. ]{_MONTH}[-_. ]{_DAY}{_TIME}?(?!\d)",
    rf"\d\d?[-_.]\d\d?[-_.]{_YEAR}{_TIME}?(?!\d)",
    rf"{_YEAR}{_MONTH}{_DAY}(?:{_TIME}|\d{{6,}})",
    _HASH,
    r"(?<=^_)mg_\d{4}|\b(?-i:P)\d{7}$|\b\d{3}[a-z]\d{4}$",  # the serial numbers of some cameras
)
_PART = re.compile(
    rf"(?P<stamp>{'|'.join(_STAMPS)})|(?P<number>\d+)|[^\d\s_.,+\-()\[\]#@=~]+", re.I
)
_CAPITALISED = re.compile(r".+?(?:(?<=[a-z])(?=[A-Z][a-z])|$)")  # the words of `AdaLeft`
_DATE_OR_ID = re.compile(rf"{_YEAR}(?:{_MONTH}{_DAY})?")


class Kind(Enum):
    """What a part appears to be."""

    WORD = auto()  # any word that is not listed in the vocabulary
    NUMBER = auto()
    DATE = auto()  # 1998 or 20210101, which could also be a person's number
    STAMP = auto()  # a timestamp or a hash
    GENERIC = auto()
    CIRCUMSTANCE = auto()


class Part(NamedTuple):
    """A word, number or timestamp, and where it lies in its name."""

    text: str
    kind: Kind
    start: int
    end: int


_WORDS = (Kind.WORD, Kind.CIRCUMSTANCE)
NUMBERS = (Kind.NUMBER, Kind.DATE)


def split(name: str) -> list[Part]:
    """Split a name at separators, between letters and digits, and before a capitalised word."""
    parts = [part for match in _PART.finditer(name) for part in _parts_of(match)]
    words = [part.text.casefold() for part in parts if part.kind in _WORDS]
    has_generic = any(part.kind in (Kind.GENERIC, Kind.STAMP) for part in parts)
    if has_generic and vocabulary.FILLER.issuperset(words):
        return [p._replace(kind=Kind.GENERIC) if p.kind in _WORDS else p for p in parts]
    if len(parts) > 1 and parts[0].kind is Kind.GENERIC and parts[1].text == "of":  # Copy of Ada
        parts[1] = parts[1]._replace(kind=Kind.GENERIC)
    return parts


def _parts_of(match: re.Match[str]) -> Iterator[Part]:
    text = match[0]
    if match["stamp"]:
        yield Part(text, Kind.STAMP, *match.span())
    elif match["number"]:
        yield Part(text, Kind.DATE if _DATE_OR_ID.fullmatch(text) else Kind.NUMBER, *match.span())
    elif vocabulary.is_generic(text):
        yield Part(text, Kind.GENERIC, *match.span())
    else:
        for word in _CAPITALISED.finditer(match.string, *match.span()):
            is_circumstance = word[0].casefold() in vocabulary.CIRCUMSTANCE
            yield Part(word[0], Kind.CIRCUMSTANCE if is_circumstance else Kind.WORD, *word.span())


def select(name: str, parts: Sequence[Part], selector: str) -> Sequence[Part]:
    """Return the parts that a selector picks: `words`, `name`, `trim2`, `2`, `-1` or `1..-2`."""
    if selector == "words":
        return _first_words(name, parts)
    if selector == "name":
        return _without_circumstances(parts)
    if selector.startswith("trim"):
        return _without_digits(parts, int(selector.removeprefix("trim")))
    first, _, last = selector.partition("..")
    start, end = (n - 1 if n > 0 else len(parts) + n for n in (int(first), int(last or first)))
    return parts[max(start, 0) : max(end + 1, 0)]


def text_of(name: str, parts: Sequence[Part]) -> str:
    """Return the stretch of a name that some consecutive parts cover."""
    if not parts:
        return ""
    text = name[parts[0].start : parts[-1].end]
    return text + ")" * (text.count("(") > text.count(")"))


def _first_words(name: str, parts: Sequence[Part]) -> Sequence[Part]:
    """Return the first run of words, with the number that follows a word such as `subject`."""
    start = end = next((i for i, part in enumerate(parts) if part.kind in _WORDS), len(parts))
    while end < len(parts) and parts[end].kind in _WORDS:
        end += 1
    if end == start + 1 < len(parts) and parts[start].text.casefold() in vocabulary.PERSON:
        is_copy_number = "(" in name[parts[start].end : parts[end].start]
        end += parts[end].kind is Kind.NUMBER and not is_copy_number
    return parts[start:end]


def _without_circumstances(parts: Sequence[Part]) -> Sequence[Part]:
    """Return the first run of parts that is no pose, date or occasion: `Ada` of `day2_Ada_left`."""
    run: list[Part] = []
    for i, part in enumerate(parts):
        counts_previous = i > 0 and not run and parts[i - 1].kind is not Kind.STAMP
        if part.kind is Kind.WORD or (part.kind is Kind.NUMBER and not counts_previous):
            run.append(part)
        elif run:
            break
    return run or parts[:1]


def _without_digits(parts: Sequence[Part], digits: int) -> Sequence[Part]:
    """Return the parts without the last digits of a final number: `person01` of `person0102`."""
    if not parts or parts[-1].kind not in NUMBERS or len(parts[-1].text) <= digits:
        return parts
    *rest, last = parts
    return [*rest, last._replace(text=last.text[:-digits], end=last.end - digits)]


def is_generic(name: str, parts: Sequence[Part]) -> bool:
    """Return whether a name is only generic words and timestamps, as `train` or `2024-05-01` is."""
    is_wordless = bool(parts) and all(part.kind in (Kind.GENERIC, Kind.STAMP) for part in parts)
    # A database may name each person's folder by a hash.
    return is_wordless and not re.fullmatch(_HASH, name, re.I)


def is_doubtful(name: str) -> bool:
    """Return whether a name reads more like a circumstance than a person: `left`, `class B`."""
    parts = split(name)
    if any(part.kind is Kind.WORD and not is_initial(part.text) for part in parts):
        return False
    return any(part.kind not in (Kind.WORD, Kind.NUMBER) for part in parts)


def is_caption(name: str) -> bool:
    """Return whether a name tells when or where: `birthday`, `me in Rome`, `Cornwall 2019`."""
    return any(
        part.kind in (Kind.CIRCUMSTANCE, Kind.DATE) or part.text.casefold() in vocabulary.CAPTION
        for part in split(name)
    )


def is_written_as_a_name(name: str) -> bool:
    """Return whether a name is only words, with no lower case at either end: `Ada de Vries`."""
    parts = split(name)
    has_capitals = not any(part.text[0].islower() for part in (*parts[:1], *parts[-1:]))
    return has_capitals and all(part.kind is Kind.WORD for part in parts)


def is_persons_number(name: str) -> bool:
    """Return whether a name only numbers somebody, as `1565` and `subject01` do."""
    return all(p.kind is Kind.NUMBER or p.text.casefold() in vocabulary.PERSON for p in split(name))


def is_initial(word: str) -> bool:
    """Return whether a word is a single Latin letter."""
    return len(word) == 1 and word.isascii() and word.isalpha()
