"""Reading the user's own splits and pairs from files."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from eigendash.errors import EigendashError
from eigendash.evaluation.pairs import Pairs
from eigendash.evaluation.photo_table import (
    File,
    PhotoTable,
    columns_holding,
    has_header,
    look_up,
    open_table,
    split_names,
)
from eigendash.evaluation.pool import Pool
from eigendash.evaluation.splits import Plan, from_splits
from eigendash.faces.limits import LOCAL, Limits

_IS_PROBE = {
    **dict.fromkeys(("enrolled", "enrol", "enroll", "train", "training", "gallery"), False),
    **dict.fromkeys(("probe", "test", "testing", "query", "stranger"), True),
}
_IS_SAME = {
    **dict.fromkeys(("1", "1.0", "true", "yes", "same", "match", "genuine"), True),
    **dict.fromkeys(("0", "0.0", "-1", "false", "no", "different", "mismatch", "impostor"), False),
}
_SAME_TITLE = re.compile(r"(?i)same|match|label|target|genuine")

# A line's number, its two photos, whether it says that they show one person, and its fold.
_Pair = tuple[int, int | None, int | None, bool | None, str]


def read_splits(
    file: File, pool: Pool, limits: Limits = LOCAL, encoding: str | None = None
) -> Plan:
    """Read rows of a photo and its role in one split or several, or of a photo and its `fold`."""
    with open_table(file, pool, limits, encoding) as table:
        rows, (files,) = table.rows(1)
        roles = columns_holding(rows.drop(columns=files), _IS_PROBE)
        split_column = table.split_column(rows.drop(columns=[files, *roles]))
        if not roles and "fold" not in (split_column or "").lower():
            raise EigendashError("No column gives the photos' roles. Write enrolled or probe.")

        photos = [table.photo(line, cell) for line, cell in rows[files].items()]
        names = split_names(rows, split_column)
        are_probes = {role: look_up(rows[role], _IS_PROBE, "enrolled or probe") for role in roles}
        splits: dict[str, dict[int, bool]] = {}
        for role, column in (are_probes or {"": [True] * len(rows)}).items():
            title = role.removeprefix("column ") if len(roles) > 1 else ""
            for line, photo, name, is_probe in zip(rows.index, photos, names, column, strict=True):
                split = splits.setdefault(f"{name} {title}".strip() or "1", {})
                if photo is not None and split.setdefault(photo, is_probe) != is_probe:
                    raise EigendashError(
                        f"Line {line:,} makes {pool.files[photo]} both enrolled and a probe. "
                        "If these are different splits, name them in a column titled split."
                    )
        if not roles:  # Each fold is probed in turn, with the others enrolled.
            others = {photo: False for split in splits.values() for photo in split}
            splits = {name: others | split for name, split in splits.items()}
        parts = {
            name: ([p for p in split if not split[p]], [p for p in split if split[p]])
            for name, split in splits.items()
        }
        plan = from_splits(
            pool, parts, "splits", "Photos enrolled and probed as the file lists them"
        )
    return replace(plan, notes=(*table.notes(), *plan.notes))


def read_pairs(
    file: File, pool: Pool, limits: Limits = LOCAL, encoding: str | None = None
) -> Pairs:
    """Read rows of two photos, with or without the answer and a fold, or LFW's pairs.txt."""
    with open_table(file, pool, limits, encoding) as table:
        photos, same, folds = [], [], []
        for line, a, b, answer, fold in list(_lfw_pairs(table)) or _listed_pairs(table):
            if a is not None and b is not None:
                photos.append((a, b))
                same.append(_is_same_person(line, pool.labels[a], pool.labels[b], answer))
                folds.append(fold)
        pairs = Pairs.of(pool, np.array(photos, int).reshape(-1, 2), np.array(same, bool), folds)
    return replace(pairs, notes=(*table.notes(), *pairs.notes))


def _is_same_person(line: int, a: str, b: str, answer: bool | None) -> bool:
    if a and b and answer not in (None, a == b):
        shown = f"both photos are named {a}" if a == b else f"the photos are named {a} and {b}"
        raise EigendashError(
            f"Line {line:,} says {'one person' if answer else 'two people'}, but {shown}. "
            "Correct the line.",
            code="pair_names",
            hint="--names none lets the pairs say who is who.",
        )
    if answer is None and not (a and b):
        raise EigendashError(
            f"Line {line:,} has a photo without a name. Add a column titled same, of 1 or 0."
        )
    return a == b if answer is None else answer


def _listed_pairs(table: PhotoTable) -> Iterator[_Pair]:
    rows, files = table.rows(2)
    others = rows.drop(columns=files)
    answers = columns_holding(others, _IS_SAME)
    if has_header(rows):
        folds = table.split_column(others)
        answers = [*filter(_SAME_TITLE.search, answers)] or [h for h in answers if h != folds]
    else:  # the answer follows the photos, and the fold is any other column
        answers = [h for h in answers if h in rows.loc[:, files[1] :]] or answers[-1:]
        folds = table.split_column(others.drop(columns=answers[:1]))
    same = look_up(rows[answers[0]], _IS_SAME, "1 or 0") if answers else [None] * len(rows)
    for (line, a, b), answer, fold in zip(
        rows[files].itertuples(), same, split_names(rows, folds), strict=True
    ):
        yield line, table.photo(line, a), table.photo(line, b), answer, fold


def _is_lfw(row: list[str]) -> bool:
    """Return whether a row reads like `Ada 1 4` (one person) or `Ada 1 Alan 2` (two people)."""
    return len(row) in (3, 4) and row[1].isdecimal() and row[-1].isdecimal()


def _lfw_spellings(person: str, number: str) -> tuple[str, ...]:
    return f"{person}_{number.zfill(4)}", f"{person}/{number}"


def _lfw_pairs(table: PhotoTable) -> Iterator[_Pair]:
    """Yield the pairs of a file in LFW's form, and nothing for any other."""
    sheets = [zip(cells.index, cells.to_numpy(), strict=True) for cells in table.sheets.values()]
    rows = [(line, [*filter(None, row)]) for sheet in sheets for line, row in sheet]
    pairs = [i for i, (_, row) in enumerate(rows) if _is_lfw(row)]
    if not any(table.candidates(path) for i in pairs for path in _lfw_spellings(*rows[i][1][:2])):
        return
    rows, sizes = rows[pairs[0] :], rows[pairs[0] - 1][1] if pairs[0] else []
    per_fold = len(rows)
    if len(sizes) == 2 and all(size.isdecimal() and len(size) < 10 for size in sizes):
        per_fold = 2 * int(sizes[1])
        if (promised := int(sizes[0]) * per_fold) != len(rows):
            raise EigendashError(
                f"Its first line promises {promised:,} pairs, but {len(rows):,} follow. "
                "Correct that line, or remove it."
            )
    for i, (line, row) in enumerate(rows):
        if not _is_lfw(row):
            raise EigendashError(
                f"Line {line:,} is no pair. Write 'name 1 2', or 'name 1 other 2'."
            )
        person, first, *other, second = row
        a = table.photo(line, *_lfw_spellings(person, first))
        b = table.photo(line, *_lfw_spellings(other[0] if other else person, second))
        yield line, a, b, other in ([], [person]), str(i // per_fold)
