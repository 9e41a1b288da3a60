"""The groups of faces that a set offers for averaging: its people, and its kinds of photo."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from eigendash.faces.faceset import FaceSet
from eigendash.faces.summary import positions_by
from eigendash.types import Array

MOST_PEOPLE = 500  # a longer list would be slow to send
_WORD = r"[^\W\d_]{3,}(?!.*/)"  # three or more letters in a file's name, and not in its folders


@dataclass(frozen=True)
class Group:
    """One person's faces, or else those whose files have a word such as "smiling" in their name."""

    name: str
    is_person: bool

    @property
    def title(self) -> str:
        """The group's name in a list or a caption."""
        return self.name if self.is_person else f"All “{self.name}”"

    def mask(self, faces: FaceSet) -> Array:
        """Return whether each face belongs to the group."""
        if self.is_person:
            return faces.identities == self.name
        return np.array([self.name in re.findall(_WORD, file) for file in faces.files])

    @property
    def python(self) -> str:
        """The expression that gives `mask` for `faces`."""
        if self.is_person:
            return f"(faces.identities == {self.name!r})"
        return f"np.array([{self.name!r} in re.findall(r'{_WORD}', f) for f in faces.files])"


def groups_of(faces: FaceSet) -> list[Group]:
    """Return the kinds of photo, and then the people with the most faces.

    A kind is a word in the file names of most people, which not every file has.
    """
    people, users = positions_by(faces.identities), defaultdict(set)
    for file, person in zip(faces.files, faces.identities, strict=True):
        for word in re.findall(_WORD, file):
            users[word].add(person)
    common = [Group(w, False) for w, own in users.items() if len(own) > max(len(people) / 2, 1)]
    largest = set(sorted(people, key=lambda name: -len(people[name]))[:MOST_PEOPLE])
    kinds = [kind for kind in common if not kind.mask(faces).all()]
    return kinds + [Group(name, True) for name in people if name in largest]


def members(groups: Sequence[Group], faces: FaceSet) -> Array:
    """Return a mask of the faces in any of the groups. No groups at all stand for everybody."""
    return np.any([group.mask(faces) for group in groups] or [np.ones(len(faces))], axis=0)


def python_members(groups: Sequence[Group]) -> str:
    """Return the expression that indexes the `members` of some groups."""
    return " | ".join(group.python for group in groups) or "np.s_[:]"
