"""Patterns such as `*/{name}/*`, with which a user says where in a path the name is."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from eigendash.errors import EigendashError
from eigendash.sources.entries import PHOTO_EXTENSION
from eigendash.sources.photos.names.rule import stems

NAME = "{name}"
KEYWORDS = ("folders", "files", "source", "paths", "none")

_TOKEN = re.compile(r"\[(!?)([^]]+)\]|.", re.DOTALL)
_PART = re.compile(r"[^-+_.,() /]+")
_OLD_SELECTOR = re.compile(r"(file|folders?)([:+].*)?")


class Part(NamedTuple):
    """A word or number of a path, and where it lies."""

    text: str
    start: int
    end: int
    level: int  # the number of folders above it


def check_names(names: str) -> None:
    """Raise an EigendashError unless this is a value of the `names` option."""
    if names in KEYWORDS:
        return
    if not isinstance(names, str) or not all(NAME in each for each in names.split("|")):
        is_old = isinstance(names, str) and _OLD_SELECTOR.fullmatch(names)
        raise EigendashError(
            f"names must be a pattern such as '*/{NAME}/*' or '{NAME}_*', or one of "
            f"{', '.join(KEYWORDS)}, not {names!r}."
            + (" CHANGELOG.md gives the pattern for each former selector." if is_old else ""),
            code="names",
        )
    for each in names.split("|"):
        _compiled(each)


def by_pattern(pattern: str, files: Sequence[str]) -> list[str]:
    """Return the name that a pattern finds in each path, or "" where it does not match.

    A pattern with a `/` matches from the path's start, and one without matches the file name.
    The extension may be left out. The name takes as much as it can, and several are joined by `/`.
    """
    names, bare = [""] * len(files), stems(files)
    for each in pattern.split("|"):
        match = _compiled(each).fullmatch
        for i, file in enumerate(files):
            folder, slash, name = file.rpartition("/")
            start = folder + slash if "/" in each else ""
            found = match(start + bare[i]) or ("." in each and match(start + name))
            if found and not names[i]:
                names[i] = "/".join(found.groups())
    return names


def parts_of(file: str) -> list[Part]:
    """Split a path, without its extension, at its slashes and its punctuation."""
    found = _PART.finditer(_bare(file))
    return [Part(part[0], *part.span(), file.count("/", 0, part.start())) for part in found]


def pattern_for(file: str, first: Part, last: Part) -> str:
    """Return a pattern whose name, in this path, runs from one part to another."""
    path = _bare(file)
    before, after = path[: first.start], path[last.end :]
    left, right = before.rpartition("/")[2], after.partition("/")[0]
    names = "/".join([NAME] * (1 + last.level - first.level))
    # One wildcard for each time that the name's own separator occurs is enough to place it.
    if gap := re.search(r"[-+_.,() ]+$", left):
        names = f"*{gap[0]}" * left.count(gap[0]) + names
    if gap := re.match(r"[-+_.,() ]+", right):
        names += f"{gap[0]}*" * right.count(gap[0])
    if "/" not in after and "/" not in names:
        return names
    return "*/" * first.level + names + ("/*" if "/" in after else "")


def _bare(file: str) -> str:
    folder, slash, name = file.rpartition("/")
    return folder + slash + PHOTO_EXTENSION.sub("", name)


def _compiled(pattern: str) -> re.Pattern[str]:
    """Translate a pattern, such that matching it takes little time whatever was typed."""
    levels = pattern.removeprefix("./").split("/")
    if levels.count("**") > 1 or any(level.count(NAME) > 1 for level in levels):
        raise EigendashError(
            f"{pattern!r} may have ** once, and {NAME} once between two slashes.", code="names"
        )
    parts = ["(?:[^/]+/)*" if level == "**" else f"{_translated(level)}/" for level in levels]
    if len(levels) > 1 and levels[-1] == "*":  # A folder holds its subfolders too.
        parts[-1] = ".*/"
    try:
        return re.compile("".join(parts).removesuffix("/"), re.DOTALL)
    except re.error as error:
        raise EigendashError(f"{pattern!r} is not a pattern: {error.msg}.", code="names") from None


def _translated(level: str) -> str:
    first, *rest = re.split(r"(\{name\}|(?<!\[)\*+)", level)
    text = _TOKEN.sub(_meaning, first)
    for i in range(0, len(rest), 2):
        fixed = _TOKEN.sub(_meaning, rest[i + 1])
        if rest[i] == NAME:
            text += f"([^/]+){fixed}"
        else:  # As in `fnmatch`, only the last star ever needs to backtrack.
            text += f"[^/]*{fixed}" if i + 2 == len(rest) else f"(?>[^/]*?{fixed})"
    return text


def _meaning(token: re.Match[str]) -> str:
    if token[2]:
        inside = re.escape(token[2]).replace(r"\-", "-")
        return f"[^/{inside}]" if token[1] else f"[{inside}]"
    return "[^/]" if token[0] == "?" else re.escape(token[0])
