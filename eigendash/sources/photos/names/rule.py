"""The rule by which paths alone name people: the outermost folder, or else the file name."""

import re
from collections.abc import Collection, Iterable, Sequence

from eigendash.faces.people import name_key
from eigendash.sources.entries import PHOTO_EXTENSION

UNKNOWN = "unknown"  # the folder for photos of nobody in particular

_YEAR, _MONTH, _DAY = r"(?:19|20)\d\d", r"(?:0[1-9]|1[0-2])", r"[0-3]\d"
_DATE = rf"(?:{_YEAR}[-_. ]{_MONTH}[-_. ]{_DAY}|\d\d?[-_.]\d\d?[-_.]{_YEAR})(?!\d)"
_ANY_DATE = rf"(?<!\d)(?:{_DATE}|{_YEAR}{_MONTH}{_DAY})"
_TIME = re.compile(rf"{_ANY_DATE}\D{{0,8}}\d\d?\D?\d\d")
_SPLIT = "train(ing)?|test(ing)?|val(id(ation)?)?|gallery|probes?|session|fold|part"
_NOBODYS_FOLDER = re.compile(
    rf"(?i:{_SPLIT})((?i:set|data)|[-_ ].*|[A-Z][a-z].*)?"  # train, test_images, TrainDatabase
    rf"|(?i:(.*[-_ ])?({_SPLIT})[-_ ]?\d+)"  # session1, faces_part1
    rf"|{_DATE}"
    r"|DCIM|[1-9]\d\d[A-Z_]{5}"  # DCIM/100APPLE, by the cameras' DCF standard
)
_CAMERA = re.compile(
    r"[A-Z_][A-Z_\d]{3}\d{4}"  # DSCF0012, by the same standard
    r"|(?i:img|dsc|screenshot)[-_ E\d].*"
    r"|(?i:img|image|photo|pic|picture|face|frame)[-_ (]*\d*\)?"
    r"|(\d+_)+\d{10,}_[a-z]|[\da-fA-F]{8}(-?[\da-fA-F]{4}){6,}"  # a website's number, or a UUID
)
_COPY = re.compile(r"^copy of |( -)? copy( \(?\d+\)?)?$|(?<=[-_]\d) ?\(\d+\)$", re.IGNORECASE)
_COUNTER = re.compile(
    rf"(?<![-_.,# ])[-_.,# ]*(?:{_DATE}|\W\d+\W|(?<!\d)\d+[a-c]?)$"  # ada_2, ada (2), ada_2b
    rf"|^{_ANY_DATE}[-_ ]+(?=\D+$)"  # 20240501_ada
    r"|(?<=\d)\.[a-z]+$"  # subject01.happy
)


def by_rule(files: Sequence[str], own_folders: int = 0) -> list[str]:
    """Return each photo's person, or "".

    `own_folders` is the number of leading folders that are the source itself, and so name nobody.
    """
    known = [i for i, file in enumerate(files) if UNKNOWN not in _folded(file)[own_folders:]]
    paths = [files[i].split("/")[own_folders:-1] for i in known]
    level = naming_level(paths)
    names = {i: path[level] for i, path in zip(known, paths, strict=True) if len(path) > level}
    loose = [i for i in known if i not in names]
    names.update(zip(loose, by_file_names([files[i] for i in loose]), strict=True))
    if not any(names.values()):  # A folder that holds everything is then the last level left.
        holders = [name for name in shared_folders(paths) if not is_nobodys(name)]
        names = dict.fromkeys(known, holders[-1] if holders else "")
    return [names.get(i, "") for i in range(len(files))]


def naming_level(paths: Sequence[list[str]]) -> int:
    """Return which folder of each path names the person. It lies past them all if none does."""
    depth = max(map(len, paths), default=0)
    counting: list[int] = []
    for level in range(len(shared_folders(paths)), depth):
        folders = [path[level] for path in paths if len(path) > level]
        if counting and 2 * len(folders) <= len(paths):
            break
        distinct = set(folders)
        is_holder = len(distinct) == 1 and len(folders) == len(paths)
        if is_holder or mostly(map(is_nobodys, distinct)):
            continue
        if differ_in_words(distinct):
            return level
        counting.append(level)
    # Of a folder that holds nearly everything and one that counts people, the second names them.
    varied = (level for level in counting if len({tuple(p[level:][:1]) for p in paths} - {()}) > 1)
    return next(varied, counting[0] if counting else depth)


def by_file_names(files: Sequence[str]) -> list[str]:
    """Return each file name without its last counter, or "" for all if most are a camera's."""
    whole = [_COPY.sub("", stem) for stem in stems(files)]
    names = ["" if names_nobody(stem) else _COUNTER.sub("", stem) for stem in whole]
    if not mostly(names):
        return [""] * len(files)
    given = set(names)  # Beside `s12 (2)`, the 12 of `s12` is no counter.
    return [stem if stem in given else name for stem, name in zip(whole, names, strict=True)]


def stems(files: Sequence[str]) -> list[str]:
    """Return each file name without its extension. In `subject01.happy` the ending is no such."""
    names = [PHOTO_EXTENSION.subn("", file.rpartition("/")[2]) for file in files]
    endings = {name.rpartition(".")[2] for name, known in names if not known and "." in name}
    return [
        name if known or len(endings) != 1 else name.rpartition(".")[0] or name
        for name, known in names
    ]


def is_nobodys(folder: str) -> bool:
    """Return whether a folder's name is that of a split, a day or a camera's folder."""
    return bool(_NOBODYS_FOLDER.fullmatch(folder))


def is_cameras(stem: str) -> bool:
    """Return whether a file name is a camera's or a program's word and a serial number."""
    return bool(_CAMERA.fullmatch(stem))


def names_nobody(stem: str) -> bool:
    """Return whether a file name is a camera's, a bare number, or holds a date and a time."""
    return stem.isdecimal() or is_cameras(stem) or bool(_TIME.search(stem))


def shared_folders(paths: Collection[list[str]]) -> list[str]:
    """Return the leading folders that all these paths have in common."""
    first, last = min(paths, default=[]), max(paths, default=[])
    depth = next((i for i, folder in enumerate(first) if folder != last[i]), len(first))
    return first[:depth]


def without_numbers(name: str) -> str:
    """Return what names share if they differ only in their numbers."""
    return re.sub(r"[-+\d]", "", name_key(name))


def differ_in_words(names: Iterable[str]) -> bool:
    """Return whether some names differ in more than their numbers."""
    return len(set(map(without_numbers, names))) > 1


def mostly(votes: Iterable[object]) -> bool:
    """Return whether more than half of the votes are true."""
    cast = [bool(vote) for vote in votes]
    return 2 * sum(cast) > len(cast)


def _folded(file: str) -> list[str]:
    return file.casefold().split("/")[:-1]
