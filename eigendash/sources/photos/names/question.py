"""The questions that are asked where the faces, or the paths, contradict the names."""

import shlex
from collections.abc import Sequence

from eigendash.errors import AmbiguousError, Reading
from eigendash.faces.faceset import FaceSet
from eigendash.faces.summary import spaced_indices
from eigendash.sources.photos.names.check import Comparer, Evidence
from eigendash.sources.photos.names.paths import Naming, Paths

_OTHERS_SHOWN, _EXAMPLES = 2, 3
_FEW_STRAYS = 0.1  # A reading that more of the faces contradict is not offered.
_MIXED, _SPLIT = "most names hold several people", "most people have several names"


def check_paths(naming: Naming, paths: Paths, faces: FaceSet, comparer: Comparer) -> None:
    """Raise an AmbiguousError if the faces clearly contradict the names that the paths gave.

    Its readings start with the one that the faces fit best.
    """
    others, nobody = paths.other_namings(), paths.named_by("none")
    if len(faces) < 2 or not (naming.people or others):
        return
    evidence = Evidence(naming, others, faces, comparer)
    if naming.people:
        others.append(paths.named_by("source"))
    best = max([nobody, *others], key=evidence.lead)
    if naming.people and evidence.strays(naming) > 0.5:
        problem = _SPLIT
    elif evidence.lead(best) <= 1:  # The paths get the benefit of the doubt, up to one full vote.
        return
    elif naming.people:
        problem = _SPLIT if 0 < len(best.people) < len(naming.people) else _MIXED
    else:
        problem = "a part of the paths names the people"
    fitting = [
        other
        for other in sorted(others, key=evidence.support, reverse=True)
        if other.labels != naming.labels
        and evidence.support(other) >= 0
        and evidence.strays(other) <= _FEW_STRAYS
    ]
    offered = [*fitting[:_OTHERS_SHOWN], nobody, *([naming] if naming.people else [])]
    file, name = naming.example(paths.files)
    fact = f"By its paths, {file} is {name or 'nobody'}. But the faces suggest that {problem}."
    raise _question(fact, offered, paths.files)


def check_column(
    column: Naming,
    by_paths: Naming,
    files: Sequence[str],
    faces: FaceSet,
    comparer: Comparer,
    *,
    may_be_classes: bool,
) -> None:
    """Raise an AmbiguousError if a column, whose heading does not speak of names, is in doubt.

    It is in doubt if the paths give other names, or if the faces that share one are not alike.
    """

    def is_outvoted_by(other: Naming) -> bool:
        # Such a column may hold anything, so here the other naming gets the benefit of the doubt.
        return Evidence(column, [other], faces, comparer).lead(other) > -1

    nobody = Paths(files).named_by("none")
    fact = "By the column {}, {} is {}.".format(column.value, *column.example(files))
    if by_paths.rivals(column):
        offered = [by_paths, column] if is_outvoted_by(by_paths) else [column, by_paths]
        raise _question(f"{fact} But the paths give other names.", offered, files)
    if not may_be_classes and is_outvoted_by(nobody):
        fact += f" But the faces suggest that {_MIXED}."
        raise _question(fact, [nobody, column], files)


def with_reading(question: AmbiguousError, naming: Naming, files: Sequence[str]) -> AmbiguousError:
    """Return a question with one more reading to choose from."""
    return AmbiguousError(
        question.fact,
        code=question.code,
        hint=f"{question.hint}\n  --{naming.option} {shlex.quote(naming.value)} gives {naming}",
        readings=[*question.readings, _reading(naming, files)],
    )


def _question(fact: str, offered: Sequence[Naming], files: Sequence[str]) -> AmbiguousError:
    question = AmbiguousError(fact, code="names", hint="Choose one:")
    for naming in offered:
        question = with_reading(question, naming, files)
    return question


def _reading(naming: Naming, files: Sequence[str]) -> Reading:
    examples = tuple((files[i], naming.labels[i]) for i in spaced_indices(len(files), _EXAMPLES))
    description = str(naming) if naming.people else "Nobody is named"
    return Reading(description, {naming.option: naming.value}, examples)
