"""Protocols: which photos are enrolled, and which are probed."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from eigendash.errors import EigendashError
from eigendash.evaluation.pool import Pool
from eigendash.faces.report import Note
from eigendash.types import Array, read_only
from eigendash.words import count, listed

PROTOCOLS = ("random", "first", "k-fold", "leave-one-out", "one-each", "strangers")
TAKES_COUNT = ("random", "first", "strangers")
REPEATED = ("random", "strangers")
DEFAULT_PROTOCOL = "random"
DEFAULT_REPEATS = 5
DEFAULT_FOLDS = 5


@dataclass(frozen=True, eq=False)
class Split:
    """One division of a pool into enrolled photos and probes, as positions in it.

    Those of `photos` that are not probes are enrolled, so the splits of leave-one-out share them.
    """

    name: str
    photos: Array
    probes: Array

    def __post_init__(self) -> None:
        object.__setattr__(self, "photos", read_only(self.photos))
        object.__setattr__(self, "probes", read_only(self.probes))

    @property
    def enrolled(self) -> Array:
        """The positions of the enrolled photos."""
        return self.photos[~np.isin(self.photos, self.probes)]


@dataclass(frozen=True, eq=False)
class Plan:
    """The splits that an evaluation runs, with their protocol in words and what was left out."""

    pool: Pool
    splits: tuple[Split, ...]
    protocol: str
    description: str
    notes: tuple[Note, ...] = ()

    @property
    def probes(self) -> Array:
        """The probes of all the splits, one after another."""
        return np.concatenate([split.probes for split in self.splits])

    def is_stranger(self, split: Split) -> Array:
        """Return whether each probe of a split shows somebody who is not enrolled."""
        return ~self.pool.shows(split.probes, split.enrolled)


def by_protocol(
    pool: Pool,
    protocol: str = DEFAULT_PROTOCOL,
    train_per_person: int | None = None,
    repeats: int | None = None,
    seed: int | None = None,
    folds: int | None = None,
) -> Plan:
    """Split each person's photos. A photo without a face cannot be enrolled, so it is a probe."""
    photos = np.arange(len(pool))
    people = pool.by_person(photos[pool.usable])
    counts = {person: int(pool.has_face(own).sum()) for person, own in people.items()}
    n = (train_per_person or default_count(counts.values())) if protocol in TAKES_COUNT else 1
    enough = [own for person, own in people.items() if counts[person] > n]
    few = {person: own for person, own in people.items() if counts[person] <= n}
    if len(enough) < 2:
        raise EigendashError(_explain_too_few(sorted(counts.values(), reverse=True), n))

    notes = [
        *pool.left_out("for having no name", photos[pool.labels == ""]),
        *pool.left_out("as copies of one picture", photos[~pool.usable & (pool.labels != "")]),
    ]
    if few:
        outcome = "Only ever strangers" if protocol == "strangers" else "Left out"
        notes.append(
            Note(f"{outcome}, with fewer than {n + 1} photos: {listed(few)}.", "few_photos")
        )

    everyone, some = np.concatenate(enough), count(n, "photo")
    randoms = [np.random.default_rng([seed or 0, i]) for i in range(repeats or DEFAULT_REPEATS)]
    parts: Iterable[tuple[Array, Array]]
    if protocol == "first":
        first = some if n > 1 else "photo"
        description = f"The first {first} of each person enrolled, and the rest probed"
        parts = [_enrol_first(enough, n)]
    elif protocol == "random":
        description = f"{some} of each person enrolled at random, and the rest probed"
        parts = (_enrol_first(_shuffled(pool, enough, random), n) for random in randoms)
    elif protocol == "strangers":
        description = (
            f"Half of the people enrolled with {some} each, and the others probed as strangers"
        )
        parts = (_with_strangers(pool, enough, list(few.values()), n, random) for random in randoms)
    elif protocol == "k-fold":
        folds = folds or DEFAULT_FOLDS
        order = "in order" if seed is None else "at random"
        description = f"Each person's photos divided {order} among {folds} folds, probed in turn"
        parts = _stratified_folds(pool, np.sort(everyone), folds, seed)
    elif protocol == "one-each":
        description = "One photo of each person probed at a time, with all the others enrolled"
        parts = _one_of_each(pool, enough)
    else:
        description = "Each photo probed in turn, with all the others enrolled"
        found = everyone[pool.has_face(everyone)]
        parts = ((found, probe) for probe in everyone[:, None])
    splits = tuple(Split(str(i), *part) for i, part in enumerate(parts, 1))
    return Plan(pool, splits, protocol, description, tuple(notes))


def from_splits(
    pool: Pool, splits: Mapping[str, tuple[ArrayLike, ArrayLike]], protocol: str, description: str
) -> Plan:
    """Make a plan of the user's (enrolled, probes), without photos that would bias the result."""
    made = []
    dropped: dict[str, list[int]] = {}

    def without(photos: Array, unusable: Array, reason: str) -> Array:
        dropped.setdefault(reason, []).extend(photos[unusable])
        return photos[~unusable]

    for name, parts in splits.items():
        enrolled, probes = (_positions(part, len(pool), name) for part in parts)
        enrolled, probes = (
            without(part, pool.labels[part] == "", "for having no name")
            for part in (enrolled, probes)
        )
        enrolled = without(enrolled, ~pool.has_face(enrolled), "with no face to enrol")
        seen = np.isin(pool.originals[probes], pool.originals[enrolled])
        if len(probes) and seen.all():
            raise EigendashError(
                f"Every probe of split {name} is also enrolled, which would test nothing. "
                "Probe with other photos."
            )
        probes = without(probes, seen, "as probes that are also enrolled")
        for part, role in ((enrolled, "enrolled photo"), (probes, "probe")):
            if not len(part):
                raise EigendashError(
                    f"Split {name} has no {role} with a person's name. Each split needs both "
                    "enrolled photos and probes; name people with a folder each."
                )
        made.append(Split(name, enrolled, probes))
    _check_people(pool, made)
    notes = [note for why, lost in dropped.items() for note in pool.left_out(why, np.array(lost))]
    return Plan(pool, tuple(made), protocol, description, tuple(notes))


def default_count(counts: Iterable[int]) -> int:
    """Return the default number to enrol: half of the median of these counts, and five at most."""
    several = [n for n in counts if n > 1]
    return min(int(np.median(several)) // 2, 5) if several else 1


def _explain_too_few(counts: list[int], n: int) -> str:
    if len(counts) < 2:
        return (
            "An evaluation needs at least two named people, to tell apart, and these faces have "
            f"{'one' if counts else 'none'}. Give each person a folder of photos."
        )
    if counts[1] < 2:
        return (
            "An evaluation needs two people with at least two photos each: one to enrol, and "
            "another to probe with. Add photos, or bring the probes as a separate source."
        )
    return (
        f"Enrolling {n} photos of each person leaves fewer than two people with a photo to probe "
        f"with. Enrol at most {counts[1] - 1}."
    )


def _enrol_first(people: list[Array], n: int) -> tuple[Array, Array]:
    return np.concatenate(people), np.sort(np.concatenate([own[n:] for own in people]))


def _shuffled(pool: Pool, people: list[Array], random: np.random.Generator) -> list[Array]:
    """Put each person's photos in a random order, with those without a face last."""
    return [own[np.argsort(random.random(len(own)) - pool.has_face(own))] for own in people]


def _with_strangers(
    pool: Pool, people: list[Array], others: list[Array], n: int, random: np.random.Generator
) -> tuple[Array, Array]:
    chosen = random.permutation(len(people)) < (len(people) + 1) // 2
    known = [people[i] for i in np.flatnonzero(chosen)]
    photos, probes = _enrol_first(_shuffled(pool, known, random), n)
    return photos, np.concatenate([probes, *(people[i] for i in np.flatnonzero(~chosen)), *others])


def _stratified_folds(
    pool: Pool, photos: Array, folds: int, seed: int | None
) -> list[tuple[Array, Array]]:
    """Make scikit-learn's stratified folds of the photos with a face, and deal out the others."""
    from sklearn.model_selection import StratifiedKFold

    found, faceless = photos[pool.has_face(photos)], photos[~pool.has_face(photos)]
    if folds > (most := max(map(len, pool.by_person(found).values()))):
        raise EigendashError(f"Nobody has photos for {folds} folds. Choose at most {most}.")
    splitter = StratifiedKFold(folds, shuffle=seed is not None, random_state=seed)
    with warnings.catch_warnings(action="ignore"):  # A person may have fewer photos than folds.
        probed = [found[test] for _, test in splitter.split(found, pool.labels[found])]
    return [(found, np.append(probes, faceless[i::folds])) for i, probes in enumerate(probed)]


def _one_of_each(pool: Pool, people: list[Array]) -> Iterator[tuple[Array, Array]]:
    everyone = np.concatenate(people)
    turns = np.concatenate([np.arange(len(own)) for own in people])
    found = everyone[pool.has_face(everyone)]
    return ((found, everyone[turns == turn]) for turn in range(turns.max() + 1))


def _positions(part: ArrayLike, photos: int, name: str) -> Array:
    given = np.asarray(part)
    if given.dtype == bool and given.ndim == 1 and len(given) <= photos:
        return np.flatnonzero(given)
    if given.size and (given.dtype.kind not in "iu" or given.min() < 0 or given.max() >= photos):
        raise EigendashError(
            f"Split {name} must hold positions from 0 to {photos - 1:,}, or masks."
        )
    return np.unique(given).astype(int)


def _check_people(pool: Pool, splits: list[Split]) -> None:
    if not splits:
        raise EigendashError("There are no splits. Give at least one.")
    for split in splits:
        enrolled, probed = (
            dict.fromkeys(pool.labels[part]) for part in (split.enrolled, split.probes)
        )
        if enrolled.keys().isdisjoint(probed):
            raise EigendashError(
                f"No probe of split {split.name} shows an enrolled person: the probes show "
                f"{listed(probed)}, and the enrolled photos {listed(enrolled)}. "
                "Give each person the same name on both sides."
            )
        if len(enrolled | probed) < 2:
            raise EigendashError(
                f"Split {split.name} has only {listed(enrolled)}, so no answer could be wrong. "
                "Add a second person."
            )
