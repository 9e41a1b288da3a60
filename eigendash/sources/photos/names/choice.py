"""The decision on which field of the paths names the person, made once for a whole source."""

from collections.abc import Sequence
from functools import cache

from eigendash.errors import AmbiguousError, Reading
from eigendash.faces.report import Note
from eigendash.faces.summary import spaced_indices
from eigendash.sources.photos.names.candidates import Candidate, candidates, owner_of
from eigendash.sources.photos.names.evidence import Evidence
from eigendash.sources.photos.names.parts import is_caption, is_written_as_a_name
from eigendash.sources.photos.names.table import PathTable
from eigendash.words import count

_READINGS_SHOWN, _EXAMPLES = 4, 3
# Overruling a usual layout takes this many photos that repeat a name, and this much support.
_ALBUM_PAIRS, _BEYOND_DOUBT = 6, 2
# Shares of the score between photos of one name. One person's occasions seldom fall below the
# first, strangers stay below the second, and one person under two names mostly passes the third.
_OCCASIONS_SHARE, _STRANGERS_SHARE, _ONE_PERSON_SHARE = 0.3, 0.4, 0.7
_MODIFIERS = {"parents": ", keeping namesakes apart", "files": ", or else the file names"}


def name_people(
    files: Sequence[str],
    evidence: Evidence,
    *,
    names: str | None = None,
    root: str = "",
    uncropped: bool = False,
) -> tuple[list[str], list[Note]]:
    """Name the person in each photo by its path.

    Parameters
    ----------
    files : sequence of str
        The path of each face within its source, followed by those of photos that gave no face.
    evidence : Evidence
        The faces, which are compared only if the paths leave a doubt.
    names : str, optional
        "folders", "files", "none", or a rule such as "folder:1". By default any field.
    root : str
        The name of the source, if it is a folder.
    uncropped : bool
        Whether the faces were found in whole photos, whose folders may be albums and not people.

    Returns
    -------
    labels : list of str
        The person, or "", for each file.
    notes : list of Note
        How the names were chosen.

    Raises
    ------
    AmbiguousError
        If neither the paths nor the faces decide between two readings.
    """
    table = PathTable(files, root)
    found = candidates(table, names)
    if uncropped and names is None and len(found) == 1 and found[0].conventional:
        found.append(Candidate("none", table.labels("none")))
    plausible = _plausible(found, evidence)
    if names is None and len(plausible) == 1:
        plausible = _several_or_one(table, plausible[0], evidence, uncropped)
    if len(plausible) > 1 and names is None:
        raise _ambiguity(table, plausible[:_READINGS_SHOWN])
    chosen = plausible[0]
    rival = next((other for other in found if other is not chosen and other.people), None)
    return chosen.labels, _notes(table, chosen, rival, asked=names == "none")


def may_name_people(files: Sequence[str], root: str = "") -> bool:
    """Return whether any field of these paths could be a person's name. No face is needed."""
    return any(candidate.people for candidate in candidates(PathTable(files, root), None))


def _plausible(found: list[Candidate], evidence: Evidence) -> list[Candidate]:
    """Return the candidates that no other clearly beats, unless convention picks one of them."""

    @cache
    def support(first: Candidate, second: Candidate) -> float:
        if first is second:
            return 0
        return evidence.support(first.groups, second.groups)

    if len(found) == 2 and found[0].conventional and not found[1].people:
        # The only reading is a usual one, so it stands unless it mixes people, as albums do.
        usual_reading, nobody = found
        is_enough = usual_reading.named - len(usual_reading.people) >= _ALBUM_PAIRS
        if is_enough and support(nobody, usual_reading) > _BEYOND_DOUBT:
            return [nobody]
        # Names such as `Paris` or `Cornwall 2019` do not outweigh even a slight doubt.
        doubt = 0 if any(map(is_caption, usual_reading.people)) else 1
        return found if support(nobody, usual_reading) > doubt else [usual_reading]

    # The likeliest winner goes first, since it rules out the others in one comparison each.
    leader = found[0]
    for challenger in found[1:]:
        if support(challenger, leader) > 1:
            leader = challenger
    left = [c for c in found if not any(support(other, c) > 1 for other in (leader, *found))]
    usual = [candidate for candidate in left if candidate.conventional]
    if len(usual) == 1 and all(support(other, usual[0]) <= 0 for other in left):
        return usual
    return left or found


def _several_or_one(
    table: PathTable, reading: Candidate, evidence: Evidence, uncropped: bool
) -> list[Candidate]:
    """Return a reading, or the one person whose captions its names are, or both if in doubt."""
    by_files = reading.rule.startswith("file")
    looks_personal = is_written_as_a_name(table.enclosing) or any(map(is_caption, reading.people))
    owner = owner_of(table, reading) if by_files or (uncropped and looks_personal) else None
    if not owner or not (alike := evidence.resemblance(reading.groups)):
        return [reading]
    # Measured bounds on the mean score between names: 98 % of one person's everyday photos pass
    # the first, and 90 % and 99.8 % of strangers before one camera stay below the others. With few
    # faces they overlap, so it matters how the paths read.
    doubt = 0.12 - 0.2 / alike.faces
    most_strangers, all_strangers = 0.05 + 0.16 / alike.groups, 0.1 + 0.32 / alike.groups
    one_person = _ONE_PERSON_SHARE * alike.within if alike.within else all_strangers
    if not by_files:  # A folder for each person is so usual that relatives must raise no doubt.
        doubt = max(doubt, one_person)
    elif alike.between > max(all_strangers, one_person):
        return [owner]
    elif alike.within:
        share = _OCCASIONS_SHARE if looks_personal else _STRANGERS_SHARE
        doubt = max(doubt, min(share * alike.within, all_strangers))
    elif not looks_personal:
        doubt = max(doubt, most_strangers)
    return [reading, owner] if alike.between > doubt else [reading]


def _ambiguity(table: PathTable, plausible: list[Candidate]) -> AmbiguousError:
    differing = [i for i in range(len(table.files)) if len({c.labels[i] for c in plausible}) > 1]
    shown = [differing[i] for i in spaced_indices(len(differing), _EXAMPLES)]
    readings = [
        Reading(
            f"{count(len(c.people), 'person', 'people')}, named by {_origin(c.rule)}"
            if c.people
            else "Nobody is named",
            {"names": c.rule},
            tuple((table.files[i], c.labels[i]) for i in shown),
        )
        for c in plausible
    ]
    lines = [
        f"  --names {reading.options['names']}  {reading.description}: "
        + ", ".join(f"{file} is {name or 'unnamed'}" for file, name in reading.examples)
        for reading in readings
    ]
    return AmbiguousError(
        "Its paths can name the people in more than one way, and the faces do not show which.",
        code="names",
        hint="\n".join(["Choose one with --names, or names= in Python:", *lines]),
        readings=readings,
    )


def _origin(rule: str) -> str:
    """Say in words where a rule finds the names."""
    field, *selectors = rule.partition("+")[0].split(":")
    if field == "source":
        origin = "the folder that holds all the photos"
    elif field == "file":
        origin = "the file names" if selectors in ([], ["words"]) else "part of the file names"
    else:
        origin = "the folders" if len(selectors) < 2 else "part of the folders' names"
    return origin + _MODIFIERS.get(rule.partition("+")[2], "")


def _notes(table: PathTable, chosen: Candidate, rival: Candidate | None, asked: bool) -> list[Note]:
    hint = f"--names {rival.rule} overrules this." if rival else ""
    if not chosen.people:
        if asked:
            return [Note("Nobody is named, as asked.", "names")]
        cause = "the faces match no field of the paths" if rival else "the paths hold no names"
        return [
            Note(
                f"Nobody is named, since {cause}. To name people, give each a folder.",
                "names",
                f"`eigendash group SOURCE -o FOLDER` makes those folders. {hint}".strip(),
            )
        ]
    named = [pair for pair in zip(table.files, chosen.labels, strict=True) if pair[1]]
    file, label = next((pair for pair in named if "/" in pair[1]), named[0])
    rule = chosen.rule if "/" in label else chosen.rule.removesuffix("+parents")
    notes = [Note(f"Names come from {_origin(rule)}: {file} is {label}.", "names", hint)]
    if unnamed := len(table.files) - chosen.named:
        notes.append(
            Note(f"Photos whose path names nobody are left unnamed: {unnamed:,}.", "names")
        )
    return notes
