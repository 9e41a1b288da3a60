"""Mistakes in a gallery's names: misfiled photos, and one person under two names."""

from dataclasses import dataclass

import numpy as np

from eigendash.faces.faceset import FaceSet
from eigendash.faces.summary import spaced_indices
from eigendash.recognition.calibration import CALIBRATION, DEFAULT_STRANGERS, LIKELY_STRANGERS
from eigendash.recognition.templates import Templates
from eigendash.types import Array

# On this scale, 0 is a typical stranger's score and 1 the usual score among a person's own photos.
ODD_ONE_OUT = 0.1  # A photo that scores below this for its own person shows somebody else.
ONE_PERSON = 0.7  # Two names that score above this with each other belong to one person.
CLEARLY = 0.15  # A photo that scores this much higher for somebody else is misfiled.
BATCH = 1024  # photos whose scores for everybody are held at a time


@dataclass(frozen=True)
class Misfiled:
    """An enrolled photo that does not seem to show the person whom it is filed under.

    Attributes
    ----------
    position : int
        Its position in `gallery.faces`.
    file : str
        Its name.
    person : str
        The person whom it is filed under.
    likely : str or None
        The enrolled person whom it seems to show, if there is one.
    """

    position: int
    file: str
    person: str
    likely: str | None

    @property
    def message(self) -> str:
        """The suspicion in a sentence."""
        if self.likely is None:
            return f"{self.file} is filed under {self.person}, but is unlike their other photos."
        return f"{self.file} is filed under {self.person}, but looks like {self.likely}."


@dataclass(frozen=True)
class SamePerson:
    """Two names whose photos seem to show one person.

    Attributes
    ----------
    person : str
        The name with more photos.
    other : str
        The name with fewer.
    """

    person: str
    other: str

    @property
    def message(self) -> str:
        """The suspicion in a sentence."""
        return f"{self.other} and {self.person} look like one person."


@dataclass(frozen=True)
class Suspects:
    """All that seems wrong with a gallery's names. It is falsy if nothing does.

    Attributes
    ----------
    misfiled : tuple of Misfiled
    same_person : tuple of SamePerson
    """

    misfiled: tuple[Misfiled, ...] = ()
    same_person: tuple[SamePerson, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.misfiled or self.same_person)

    def about(self, person: str) -> "Suspects":
        """Select the suspicions that concern one person's photos.

        Parameters
        ----------
        person : str
            The person's name.

        Returns
        -------
        Suspects
        """
        return Suspects(
            tuple(photo for photo in self.misfiled if photo.person == person),
            tuple(pair for pair in self.same_person if person in (pair.person, pair.other)),
        )


def find_suspects(faces: FaceSet, templates: Templates) -> Suspects:
    """Compare each named photo with its own person's other photos, and with everybody else."""
    audit, owners = _Audit(templates), templates.owners
    names = [faces.identities[photos[0]] for photos in audit.photos_of]
    same = audit.same_people()
    misfiled = []
    for i in np.flatnonzero(faces.named).tolist():
        person, rival = owners[i], audit.rival[i]
        if audit.prefers_rival(i):
            if (person, rival) not in same and (rival, person) not in same:
                misfiled.append(Misfiled(i, faces.files[i], names[person], names[rival]))
        elif audit.is_odd_one_out(i):
            misfiled.append(Misfiled(i, faces.files[i], names[person], None))
    return Suspects(tuple(misfiled), tuple(SamePerson(names[a], names[b]) for a, b in same))


class _Audit:
    """Each photo's score for its own person and for its rival, who is the closest other one."""

    def __init__(self, templates: Templates) -> None:
        self.templates, self.named, owners = templates, templates.named, templates.owners
        self.likeness, self.level = templates.embedder.common_likeness, _level(templates)
        self.threshold = float(
            CALIBRATION.threshold(self.level, DEFAULT_STRANGERS / len(templates.people))
        )
        self.photos_of = np.split(
            np.argsort(owners, kind="stable"), np.bincount(owners).cumsum()[:-1]
        )
        self.own = _own_scores(templates)
        self.rival, self.rival_score = _rivals(templates)
        # The typical score among each person's photos. It is NaN for a person with one photo.
        self.usual = np.array([np.median(self.own[photos]) for photos in self.photos_of])

    def prefers_rival(self, photo: int) -> bool:
        """Return whether a photo passes for its rival, and scores clearly less for its person."""
        score = self.rival_score[photo]
        return bool(score > self.threshold and score > self.own[photo] + CLEARLY)

    def is_odd_one_out(self, photo: int) -> bool:
        """Return whether a person's photos agree, and this one is a stranger to each of them."""
        person, rows = self.templates.owners[photo], self.templates.photos.rows
        usual, level = self.usual[person], self.level
        if not usual > self.threshold or self.own[photo] > level + ODD_ONE_OUT * (usual - level):
            return False
        others = np.setdiff1d(self.photos_of[person], photo)
        nearest = self.likeness(rows[[photo]], rows[others]).max()
        return bool(nearest < CALIBRATION.threshold(0, LIKELY_STRANGERS))

    def same_people(self) -> list[tuple[int, int]]:
        """Return the pairs of people who seem to be one, the one with more photos first."""
        resembling = np.flatnonzero(self.named & (self.rival_score > self.threshold))
        pairs = np.column_stack([self.templates.owners[resembling], self.rival[resembling]])
        return [
            (a, b) if len(self.photos_of[a]) >= len(self.photos_of[b]) else (b, a)
            for a, b in np.unique(np.sort(pairs), axis=0).tolist()
            if self._are_one(a, b)
        ]

    def _are_one(self, a: int, b: int) -> bool:
        # The medians and the minimum keep one misfiled photo from joining two people.
        rows, people = self.templates.photos.rows, self.templates.people
        score = min(
            float(np.median(self.likeness(rows[self.photos_of[one]], people[[other]])))
            for one, other in ((a, b), (b, a))
        )
        usual, level = np.fmax(self.usual[[a, b]], self.threshold).mean(), self.level
        return bool(score > max(self._needed(a, b), level + ONE_PERSON * (usual - level)))

    def _needed(self, a: int, b: int) -> float:
        """Return the score that two names need, given what their photos share, as in a verdict."""
        templates = self.templates
        conditions = templates.embedder.conditions(*templates.people[[a, b]])
        photos = [len(self.photos_of[person]) for person in (a, b)]
        allowance = CALIBRATION.allowance(conditions, templates.own_likeness[[a, b]], photos).min()
        needed = CALIBRATION.threshold(allowance, DEFAULT_STRANGERS, len(templates.people))
        return max(self.threshold, float(needed))


def _level(templates: Templates) -> float:
    """Return a typical stranger's score: the median between the named people, but at least 0."""
    named = np.unique(templates.owners[templates.named])
    if len(named) < 3:  # Two names may be one person.
        return 0
    people = templates.people[named[spaced_indices(len(named), 200)]]
    scores = templates.embedder.common_likeness(people, people)
    return max(float(np.median(scores[np.triu_indices(len(people), 1)])), 0)


def _own_scores(templates: Templates) -> Array:
    """Return each photo's score for its own person without that photo, or NaN if alone."""
    embedder, owners = templates.embedder, templates.owners
    others = templates.without_itself(np.arange(len(owners)))
    scores = embedder.to_learned_scale(embedder.paired_likeness(templates.photos.rows, others))
    return np.where(np.bincount(owners)[owners] > 1, scores, np.nan)


def _rivals(templates: Templates) -> tuple[Array, Array]:
    """Return, for each photo, the named person other than its own who is closest, and the score."""
    owners, closest, best = templates.owners, [], []
    for start in range(0, len(owners), BATCH):
        batch = slice(start, start + BATCH)
        scores = templates.embedder.common_likeness(templates.photos.rows[batch], templates.people)
        scores[:, owners[~templates.named]] = scores[range(len(scores)), owners[batch]] = -np.inf
        closest.append(scores.argmax(axis=1))
        best.append(scores.max(axis=1))
    return np.concatenate(closest), np.concatenate(best)
