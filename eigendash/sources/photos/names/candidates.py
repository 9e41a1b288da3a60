"""The readings of a path table that could name its people, judged by the paths alone.

A plain layout yields one candidate, so its faces need not be compared.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from eigendash.faces.people import name_key
from eigendash.faces.summary import spaced_indices
from eigendash.sources.photos.names.parts import (
    NUMBERS,
    Kind,
    is_doubtful,
    is_initial,
    is_persons_number,
)
from eigendash.sources.photos.names.table import CAMERA_FOLDER, PathTable
from eigendash.sources.photos.names.vocabulary import PERSON
from eigendash.types import Array

_SAMPLE = 60  # names that are enough to tell what a field is like
_DEEPEST = 6  # folder levels, and parts of a file name, that are tried
_FEW_NAMES = 100  # among more names than this, many share a word by chance
_MERGING = 0.75  # a field groups its photos if it has at most this many values for each


@dataclass(frozen=True, eq=False)
class Candidate:
    """A rule and the names that it gives.

    Parameters
    ----------
    rule : str
        The value of the `names` option that selects it.
    labels : list of str
        Each photo's person, or "".
    conventional : bool
        Whether people usually name photos this way. That decides when the faces cannot.
    """

    rule: str
    labels: list[str]
    conventional: bool = False

    @cached_property
    def people(self) -> list[str]:
        """The distinct names, in order of first appearance."""
        return [name for name in dict.fromkeys(self.labels) if name]

    @cached_property
    def named(self) -> int:
        """The number of photos that get a name."""
        return len(self.labels) - self.labels.count("")

    @cached_property
    def groups(self) -> Array:
        """For each photo, the position of the first with its name. An unnamed photo is alone."""
        first: dict[str, int] = {}
        return np.array([first.setdefault(n, i) if n else i for i, n in enumerate(self.labels)])


def candidates(table: PathTable, names: str | None) -> list[Candidate]:
    """Return the readings that the `names` option leaves open, the most usual first."""
    if names == "folders":
        return _distinct(_read(table, rule) for rule in ("folders+parents", "folders"))
    if names == "files":
        found = _from_files(table, [])
        return _distinct(found or [_read(table, "file" if _are_numbers(table) else "none")])
    if names:
        return [_read(table, names)]

    folders = _distinct(_from_folders(table))
    usual = next((c for c in folders if c.conventional and len(c.people) > 1), None)
    is_filed = usual and 2 * usual.named > len(table.files) and not _files_say_more(table, usual)
    files = [] if is_filed else _from_files(table, folders)
    found = _distinct([*folders, *files, *_namesakes_apart(table, files)])
    if len(found) == 1 and found[0].conventional and len(found[0].people) > 1:
        return found
    if _may_be_one_person(table, found):
        found.append(_read(table, "source", conventional=not found))
    # With one photo in each, folders such as `1998` group nothing, and yet they are names.
    innermost = _read(table, "folder:-1")
    if len(innermost.people) == len(table.files) > 1:
        found.append(innermost)
    return _distinct([*found, _read(table, "none")])


def _may_be_one_person(table: PathTable, found: Sequence[Candidate]) -> bool:
    """Return whether the folder that holds all the photos could be one person's."""
    is_collection = any(c.conventional and 2 < len(c.people) < c.named for c in found)
    if not _is_named_like_a_person(table) or is_collection:
        return False
    # A source of bare camera files is often a mixed album, whatever it is called.
    has_words = _mostly(table.selected(stem, ["words"]) for stem in _some(table.stems))
    return bool(found) or has_words or table.is_wrapped


def owner_of(table: PathTable, reading: Candidate) -> Candidate | None:
    """Return the one person whose folder this is, if a reading's names could be mere captions."""
    if len(reading.people) < 2 or not _is_named_like_a_person(table):
        return None
    are_numbers = _mostly(map(is_persons_number, _some(reading.people)))
    return None if are_numbers else _read(table, "source")


def _is_named_like_a_person(table: PathTable) -> bool:
    return bool(table.enclosing) and not is_doubtful(table.enclosing)


def _from_folders(table: PathTable) -> Iterator[Candidate]:
    """Yield the readings of each folder level, the innermost first."""
    depth = min(max(map(len, table.folders), default=0), _DEEPEST)
    levels = [-1, *range(1, depth), *range(-2, -depth, -1), *["outermost"] * (depth > 1)]
    wholes = [_read(table, f"folder:{level}") for level in levels] if depth else []
    for whole in _distinct(sorted(wholes, key=_has_doubtful_folders)):
        doubtful = _has_doubtful_folders(whole)
        if doubtful and len(whole.people) == whole.named:
            continue
        # `20210101_Ada` and `Ada_train` are Ada's folders, even if she has only one.
        usual = replace(whole, conventional=not doubtful)
        found = _with_shortenings(table, usual, ("name", "words", "1..-2"))
        yield from found
        yield from _namesakes_apart(table, found) if depth > 1 else ()
        if whole.named < len(table.files):  # some photos lie in no person's folder
            yield _read(table, f"{whole.rule}+files")


def _has_doubtful_folders(level: Candidate) -> bool:
    return _mostly(is_doubtful(n) or CAMERA_FOLDER.fullmatch(n) for n in _some(level.people))


def _from_files(table: PathTable, folders: Sequence[Candidate]) -> list[Candidate]:
    """Return the readings of the file names: their words, and runs of their parts."""
    words = _read(table, "file:words")
    doubtful = _mostly(is_doubtful(name) or is_initial(name) for name in _some(words.people))
    found = []
    if words.people and (not folders or 2 * words.named > len(table.files)):
        usual = replace(words, conventional=not doubtful)
        found = _with_shortenings(table, usual, ("name", "1..-2", "1..2", "1", "2..-1", "-1"))
        if doubtful and not 1 < len(words.people) < words.named:
            del found[0]
        firsts = (table.split(stem)[:1] for stem in _some(table.stems))
        if not doubtful and _mostly(first and first[0].kind is Kind.NUMBER for first in firsts):
            found.append(_read(table, "file"))  # `1001_Ada` and `1002_Ada` may be namesakes
    more_fields = np.mean([_has_more_fields(table, stem) for stem in _some(table.stems)])
    if doubtful or len(words.people) < 2 or more_fields > 0.25:
        # A name may hold digits, as in `an2i_left`. It then goes first, as the fuller spelling.
        name = _read(table, "file:name")
        merges = 1 < len(name.people) <= _MERGING * name.named
        if merges and not _mostly(map(is_doubtful, _some(name.people))):
            same = np.array_equal(name.groups, words.groups)
            found.insert(0, Candidate(name.rule, name.labels, same and not doubtful))
        found += _spans(table)
    if len(words.people) < 2 or len(words.people) == words.named or doubtful:
        found += _joined_numbers(table)
    return found


def _with_shortenings(
    table: PathTable, whole: Candidate, selectors: Sequence[str]
) -> list[Candidate]:
    """Return a reading, and those that merge its people by shortening `Ada_left` to `Ada`."""
    names, found = whole.people, []
    for selector in selectors:
        short = [table.selected(name, [selector]) or name for name in names]
        kept = len(set(short))
        dropped = len({name.replace(part, "") for name, part in zip(names, short, strict=True)})
        if selector == "name":
            merges = kept < len(names) < _FEW_NAMES or kept <= _MERGING * len(names)
        else:
            by_chance = len(names) > _FEW_NAMES and 4 * min(kept, dropped) > len(names)
            merges = kept <= _MERGING * len(names) and not by_chance
        # A word such as `subject` is nobody's name, and nor is one that all folders share.
        shared = kept == 1 and selector != "name" and not whole.rule.startswith("file")
        nameless = _mostly(is_doubtful(n) or n.casefold() in PERSON for n in _some(short))
        if merges and not shared and not nameless:
            found.append(_read(table, f"{whole.rule}:{selector}"))
    shortened = [candidate for candidate in found if 2 * candidate.named > whole.named]
    if shortened and shortened[0].rule.endswith(":name"):
        # Poses and dates are seldom part of a name, so the reading without them is as usual.
        shortened[0] = replace(shortened[0], conventional=whole.conventional)
    return [whole, *shortened]


def _spans(table: PathTable) -> Iterator[Candidate]:
    """Yield each run of a file name's parts that groups the photos, as `m-001` of `m-001-01`."""
    sample = [table.split(stem) for stem in _some(table.stems)]
    if _mostly(_is_camera_name([part.kind for part in parts]) for parts in sample):
        return
    width = int(np.median([len(parts) for parts in sample]))
    ends = range(1, min(width, _DEEPEST) + 1)
    spans = [(1, end) for end in ends]
    spans += [(start, end) for start in ends[1:] for end in ends[start - 1 : start + 2]]
    if len({len(parts) for parts in sample}) > 1:
        spans += [(1, -2), (1, -3), (2, -1), (2, -2), (-1, -1), (-2, -2), (-2, -1)]
    has_counter = _mostly(parts and _is_counter(parts[-1].text) for parts in sample)
    for start, end in spans:
        span = _read(table, f"file:{start}" if start == end else f"file:{start}..{end}")
        count = len(span.people)
        if start == 1 and 0 < end < width:
            # Before a counter lies a name, even if everybody has just one photo: `1565_1`.
            groups = count < span.named or (has_counter and end == width - 1)
        else:
            groups = count <= _MERGING * span.named
        if groups and count > 1 and 2 * span.named > len(table.files):
            yield span


def _joined_numbers(table: PathTable) -> Iterator[Candidate]:
    """Yield the readings of a number as a person's and then a photo's, as in `person0102`."""
    first = table.split(table.stems[0])
    at = next((i for i, part in enumerate(first, 1) if part.kind in NUMBERS), None)
    if at is None or _is_camera_name([part.kind for part in first]):
        return
    numbers = [table.selected(stem, [str(at)]) for stem in table.stems]
    if not all(number.isdecimal() and 3 <= len(number) <= 8 for number in numbers):
        return
    # Without a word before it, a number with gaps is more often a serial number.
    for digits in range(1 if at > 1 else 2, min(4, *map(len, numbers))):
        # A photo's number starts afresh for each person. A serial number ends in every digit.
        counters = sorted({int(number[-digits:]) for number in numbers})
        restarts = counters[0] <= 1 and counters[-1] - counters[0] < len(counters) < 10**digits
        if restarts and len(counters) > 1:
            reading = _read(table, f"file:1..{at}:trim{digits}")
            if 1 < len(reading.people) <= _MERGING * reading.named:
                yield reading


def _is_counter(text: str) -> bool:
    return text.isdecimal() and len(text) <= 3


def _is_camera_name(kinds: Sequence[Kind]) -> bool:
    """Return whether a file name is generic, with at most a date and a counter: `IMG_0001`."""
    generic = Kind.GENERIC in kinds or Kind.STAMP in kinds
    return generic and kinds.count(Kind.NUMBER) < 2 and Kind.WORD not in kinds


def _namesakes_apart(table: PathTable, found: Sequence[Candidate]) -> list[Candidate]:
    """Return the variants of these readings that split a name which occurs in two folders."""
    if not any(table.folders):
        return []
    apart = [_read(table, f"{c.rule}+parents") for c in found]
    return [
        new
        for new, old in zip(apart, found, strict=True)
        if len(old.people) < len(new.people) and (len(new.people) < new.named or old.conventional)
    ]


def _files_say_more(table: PathTable, folders: Candidate) -> bool:
    """Return whether the file names add more than a pose and a counter to their folder's name."""
    words, numbered = [], []
    for i in spaced_indices(len(table.files), _SAMPLE):
        stem, folder = table.stems[i], name_key(folders.labels[i])
        first_words = table.selected(stem, ["words"])
        rest = table.split(stem)
        if len(folder) > 1 and name_key(stem).startswith(folder):
            rest = [part for part in rest if len(name_key(stem[: part.end])) > len(folder)]
            word = next((p.text for p in rest if p.kind is Kind.WORD), "")
            numbered.append(False)
        elif len(first_words) > 2 and folder.endswith(name_key(first_words)):
            word = ""
            numbered.append(False)
        else:
            word = table.selected(first_words, ["name"])
            numbered.append(sum(part.kind in NUMBERS for part in rest) > 1)
        words.append("" if is_doubtful(word) or is_initial(word) else word)
    return _mostly(numbered) or (_mostly(words) and len(set(words) - {""}) > 1)


def _has_more_fields(table: PathTable, stem: str) -> bool:
    """Return whether a file name holds more than its first words, circumstances and one counter."""
    rest = stem.replace(table.selected(stem, ["words"]), " ", 1)
    kinds = [part.kind for part in table.split(rest)]
    return Kind.WORD in kinds or sum(kind in NUMBERS for kind in kinds) > 1


def _are_numbers(table: PathTable) -> bool:
    return _mostly(stem.isdecimal() for stem in table.stems)


def _read(table: PathTable, rule: str, conventional: bool = False) -> Candidate:
    return Candidate(rule, table.labels(rule), conventional)


def _distinct(found: Iterable[Candidate]) -> list[Candidate]:
    """Return the first candidate for each way of grouping the photos."""
    first: dict[bytes, Candidate] = {}
    for candidate in found:
        first.setdefault(candidate.groups.tobytes(), candidate)
    return list(first.values())


def _some(names: Sequence[str]) -> list[str]:
    return [names[i] for i in spaced_indices(len(names), _SAMPLE)]


def _mostly(votes: Iterable[object]) -> bool:
    cast = [bool(vote) for vote in votes]
    return 2 * sum(cast) > len(cast)
