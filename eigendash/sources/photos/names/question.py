"""The question that is asked if the faces contradict the names that the rule gave."""

import shlex
from collections.abc import Sequence

from eigendash.errors import AmbiguousError, Reading
from eigendash.faces.faceset import FaceSet
from eigendash.faces.summary import spaced_indices
from eigendash.sources.photos.names.check import Comparer, Evidence
from eigendash.sources.photos.names.paths import Naming, Paths

_OTHERS_SHOWN, _EXAMPLES = 2, 3
_FEW_STRAYS = 0.1  # A reading that more of the faces contradict is not offered.


def check(naming: Naming, paths: Paths, faces: FaceSet, comparer: Comparer) -> None:
    """Raise an AmbiguousError if the faces clearly contradict a naming.

    Its readings start with the one that the faces fit best, and end with that naming.
    """
    others, nobody = paths.other_namings(), paths.named_by("none")
    is_column = naming.option == "labels"
    if is_column:  # It may hold a trait, which gives too few names and never too many.
        others = [other for other in others if len(other.people) > len(naming.people)]
    if len(faces) < 2 or not (naming.people or others):
        return
    evidence = Evidence(naming, others, faces, comparer)
    may_split = bool(naming.people) and not is_column
    others += [paths.named_by("source")] * may_split
    doubt = 0 if is_column else 1  # Paths get the benefit of the doubt, up to one full vote.
    better = [other for other in (*others, nobody) if evidence.lead(other) > doubt]
    if may_split and evidence.strays(naming) > 0.5:
        problem = "most people have several names"
    elif not better:
        return
    elif not naming.people:
        problem = "a part of the paths names the people"
    elif 0 < len(max(better, key=evidence.support).people) < len(naming.people):
        problem = "most people have several names"
    else:
        problem = "most names hold several people"
    fitting = [
        other
        for other in sorted(others, key=evidence.support, reverse=True)
        if other.labels != naming.labels
        and evidence.support(other) >= 0
        and evidence.strays(other) <= _FEW_STRAYS
    ]
    raise _question(problem, naming, [*fitting[:_OTHERS_SHOWN], nobody], paths.files)


def _question(
    problem: str, naming: Naming, others: Sequence[Naming], files: Sequence[str]
) -> AmbiguousError:
    offered = [*others, naming] if naming.people else others
    shown = spaced_indices(len(files), _EXAMPLES)
    readings = [
        Reading(
            str(each), {each.option: each.value}, tuple((files[i], each.labels[i]) for i in shown)
        )
        for each in offered
    ]
    options = [f"--{each.option} {shlex.quote(each.value)}" for each in offered]
    width = max(map(len, options))
    lines = [f"  {option:{width}}  {each}" for option, each in zip(options, offered, strict=True)]
    example = next((i for i, name in enumerate(naming.labels) if name), 0)
    return AmbiguousError(
        f"By {naming.origin}, {files[example]} is {naming.labels[example] or 'nobody'}. "
        f"But the faces suggest that {problem}.",
        code="names",
        hint="\n".join(["Choose one:", *lines]),
        readings=readings,
    )
