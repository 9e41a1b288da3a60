"""Names from the paths, or a question if the faces contradict them."""

import shlex
from collections.abc import Sequence
from functools import partial

from eigendash.errors import AmbiguousError, Reading
from eigendash.faces.faceset import FaceSet
from eigendash.faces.summary import spaced_indices
from eigendash.sources.photos.names.check import Comparer, Evidence
from eigendash.sources.photos.names.readings import Naming, Paths
from eigendash.words import count, listed

_OTHERS_SHOWN, _EXAMPLES = 2, 3
_FEW_STRAYS = 0.1  # A reading that more of the faces contradict is not offered.


def check(naming: Naming, paths: Paths, faces: FaceSet, comparer: Comparer) -> None:
    """Raise an AmbiguousError if the faces clearly contradict the names that the rule gave."""
    if len(faces) < 2 or (faces.frame == "keep" and paths.are_classes(naming)):
        return
    others = paths.other_namings()
    if not (naming.people or others):
        return
    nobody, one = paths.named_by("none"), paths.named_by("source")
    evidence = Evidence([naming, *others], len(faces), partial(comparer, faces))
    sound = [other for other in others if not evidence.mixes(other, nobody)]
    is_one = bool(naming.people) and evidence.splits(naming, one)
    if not is_one and any(evidence.mixes(naming, other) for other in (nobody, *sound)):
        problem = "most names hold several people"
    elif not naming.people and any(evidence.splits(naming, other) for other in sound):
        problem = "a part of the paths names the people"
    elif naming.people and (
        is_one or evidence.strays(naming) > 0.5 or any(evidence.splits(naming, n) for n in sound)
    ):
        problem = "most people have several names"
    else:
        return
    ranked = sorted((n for n in sound if n.labels != naming.labels), key=evidence.fit, reverse=True)
    confirmed = [n for n in ranked if evidence.splits(nobody, n)]
    possible = [n for n in ranked if evidence.strays(n) <= _FEW_STRAYS]
    better = dict.fromkeys([*[one] * is_one, *confirmed, *possible])
    offered = [*list(better)[:_OTHERS_SHOWN], nobody, *[naming] * bool(naming.people)]
    raise _question(problem, offered, paths.files)


def describe(naming: Naming) -> str:
    """Return a phrase such as "2 people: Ada, Bob"."""
    if not naming.people:
        return "Nobody is named"
    return f"{count(len(naming.people), 'person', 'people')}: {listed(naming.people)}"


def _question(problem: str, offered: Sequence[Naming], files: Sequence[str]) -> AmbiguousError:
    shown = spaced_indices(len(files), _EXAMPLES)
    readings = [
        Reading(
            describe(each), {"names": each.option}, tuple((files[i], each.labels[i]) for i in shown)
        )
        for each in offered
    ]
    options = [f"--names {shlex.quote(each.option)}" for each in offered]
    lines = [
        f"  {option:{max(map(len, options))}}  {reading.description}"
        for option, reading in zip(options, readings, strict=True)
    ]
    rule = offered[-1]
    file, name = next(
        pair for pair in zip(files, rule.labels, strict=True) if pair[1] or not rule.people
    )
    return AmbiguousError(
        f"By its paths, {file} is {name or 'nobody'}. But the faces suggest that {problem}.",
        code="names",
        hint="\n".join(["Choose the names with --names, or names= in Python:", *lines]),
        readings=readings,
    )
