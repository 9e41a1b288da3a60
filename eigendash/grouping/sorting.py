"""A user's corrections to a grouping: naming, merging and splitting groups, and dropping faces."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import count

from eigendash.faces.duplicates import PictureIndex
from eigendash.faces.faceset import FaceSet
from eigendash.faces.people import name_key
from eigendash.grouping.clustering import likely_people, most_typical_first, split_in_two
from eigendash.grouping.known import elected
from eigendash.grouping.result import Grouping


@dataclass(frozen=True)
class Group:
    """Faces that are taken for one person.

    Attributes
    ----------
    number : int
        The group's number, which it keeps through edits and no other group is ever given.
    faces : tuple of int
        The positions of its faces, the most typical first.
    name : str
        The person's name, or "" if none was given.
    refused : frozenset of str
        The suggested names to which the user said no.
    edited : bool
        Whether the user has changed it in any way.
    """

    number: int
    faces: tuple[int, ...]
    name: str = ""
    refused: frozenset[str] = frozenset()
    edited: bool = False


class Sorting:
    """Groups of faces that a user is editing.

    An edit names its groups by number. If such a group is gone, as after a double click, the edit
    does nothing.

    Parameters
    ----------
    grouping : Grouping
        The groups to start from. A face that is alone is a group of one.
    earlier : Sorting, optional
        The sorting from before more photos were added. Its edited groups stay as they are, its
        dropped faces stay dropped, and its groups keep their numbers.

    Attributes
    ----------
    groups : dict of int to Group
        The groups as they are now, by number. A dropped face is in none. Each edit replaces the
        dict, so an earlier one is a snapshot.
    """

    def __init__(self, grouping: Grouping, earlier: "Sorting | None" = None) -> None:
        self.grouping = grouping
        self._numbers: count[int] = earlier._numbers if earlier else count(1)
        # The sort keys of the groups that were split off, which stand after their parents.
        self._places: dict[int, tuple[int, ...]] = earlier._places if earlier else {}
        self.groups: dict[int, Group] = {}
        found = [*grouping.groups, *([face] for face in grouping.alone)]
        self._put(*(self._continued(found, earlier) if earlier else map(self._new_group, found)))

    @property
    def is_edited(self) -> bool:
        """Whether the user has changed anything."""
        groups = self.groups.values()
        dropped = sum(len(group.faces) for group in groups) < len(self.grouping.faces)
        return dropped or any(group.edited for group in groups)

    @property
    def names(self) -> dict[int, str]:
        """The person of each named group. Names that differ in case or spacing are one person."""
        spellings: dict[str, str] = {}
        return {
            number: spellings.setdefault(name_key(group.name), " ".join(group.name.split()))
            for number, group in self.groups.items()
            if group.name.strip()
        }

    def name(self, number: int, name: str) -> None:
        """Give a group a name, exactly as it was typed, or take it away with ""."""
        if group := self.groups.get(number):
            self._change(replace(group, name=name))

    def refuse(self, number: int, name: str) -> None:
        """Stop suggesting a name for a group."""
        if group := self.groups.get(number):
            self._change(replace(group, refused=group.refused | {name}))

    def merge(self, number: int, into: int) -> None:
        """Move all of a group's faces to another, which takes its name if it has none."""
        if (group := self.groups.get(number)) and (other := self.groups.get(into)):
            merged = self._with(other, group.faces)
            self._change(replace(group, faces=()), replace(merged, name=other.name or group.name))

    def move(self, faces: Sequence[int], into: int | None = None) -> None:
        """Move some of one group's faces to another, or by default to a new one.

        A new group is listed after the old one, and is not asked whether it has that one's name.
        """
        left = self._without(faces)
        if into in self.groups:
            self._change(*left, self._with(self.groups[into], faces))
        elif left and into is None:
            old = left[0]
            new = replace(
                self._new_group(faces), refused=old.refused | {self.names.get(old.number, "")}
            )
            self._places[new.number] = (*self._places.get(old.number, [old.number]), new.number)
            self._change(*left, new)

    def split(self, number: int) -> None:
        """Cut a group in two where its faces differ most. The larger part keeps its name."""
        if (group := self.groups.get(number)) and len(group.faces) > 1:
            self.move(split_in_two(self.grouping.embeddings, group.faces))

    def drop(self, faces: Sequence[int]) -> None:
        """Leave faces out of the result."""
        self._change(*self._without(faces))

    def suggestions(self, recognised: Sequence[str] = ()) -> dict[int, str]:
        """Suggest names for the groups that have none.

        Parameters
        ----------
        recognised : sequence of str, optional
            Who a gallery takes each face for, or "" where it has no idea.

        Returns
        -------
        dict of int to str
            By a group's number: the person that a third of its faces are taken for, or else a
            named group that it resembles. Never somebody who is in one of its photos already.
        """
        person = self.names
        named = [group for group in self.groups.values() if group.number in person]
        unnamed = [group for group in self.groups.values() if group.number not in person]
        grouping, photos = self.grouping, self.grouping.found.photos
        photos_of = defaultdict[str, set[int]](set)
        for group in named:
            photos_of[person[group.number]].update(photos[list(group.faces)])
        likely = likely_people(
            grouping.embeddings,
            grouping.embedder,
            [group.faces for group in unnamed],
            [group.faces for group in named],
        )
        suggested = {}
        for group, resembled in zip(unnamed, likely, strict=True):
            names = elected([recognised[face] for face in group.faces if recognised])
            for name in [*names, *(person[named[i].number] for i in resembled)]:
                apart = photos_of[name].isdisjoint(photos[list(group.faces)])
                if apart and name not in group.refused:
                    suggested[group.number] = name
                    break
        return suggested

    def faces(self) -> FaceSet:
        """Return the faces under their names, with each picture once. Unnamed ones come last."""
        faces, person, seen = self.grouping.faces, self.names, PictureIndex()
        names = {
            face: person.get(group.number, "")
            for group in sorted(self.groups.values(), key=lambda group: group.number not in person)
            for face in sorted(group.faces)
            if seen.add(faces.images[face], face) == face
        }
        return faces.take(list(names)).with_labels(names.values())

    def _continued(self, found: Sequence[Sequence[int]], earlier: "Sorting") -> list[Group]:
        """Return the earlier edited groups, and the `found` ones without the faces of those."""
        now = {picture: face for face, picture in enumerate(self._pictures())}
        here = {face: now[key] for face, key in enumerate(earlier._pictures()) if key in now}
        groups: dict[int, Group] = {}
        number_of: dict[int, int] = {}  # the earlier group of each face that may be regrouped
        for old in earlier.groups.values():
            faces = [here[face] for face in old.faces if face in here]
            if not old.edited:
                number_of |= dict.fromkeys(faces, old.number)
            elif faces:
                groups[old.number] = self._with(replace(old, faces=()), faces)
        settled = set(here.values()) - set(number_of)
        for each in found:
            if faces := [face for face in each if face not in settled]:
                free = (
                    number_of[f] for f in faces if f in number_of and number_of[f] not in groups
                )
                number = next(free, None) or next(self._numbers)
                groups[number] = self._with(Group(number, ()), faces)
        return list(groups.values())

    def _pictures(self) -> list[tuple[int, int]]:
        """Return a key for each face: its pixels, and which copy of them it is.

        Files will not do, since an archive's paths gain a folder once it is one of several.
        """
        copies: defaultdict[int, count[int]] = defaultdict(count)
        hashes = (hash(image.tobytes()) for image in self.grouping.faces.images)
        return [(pixels, next(copies[pixels])) for pixels in hashes]

    def _new_group(self, faces: Sequence[int]) -> Group:
        return self._with(Group(next(self._numbers), ()), faces)

    def _with(self, group: Group, faces: Sequence[int]) -> Group:
        joined = sorted({*group.faces, *faces})
        ranked = most_typical_first(self.grouping.embeddings, self.grouping.embedder, joined)
        return replace(group, faces=tuple(ranked))

    def _without(self, faces: Sequence[int]) -> list[Group]:
        """Return the groups that hold any of these faces, without them."""
        gone = set(faces)
        return [
            replace(group, faces=tuple(face for face in group.faces if face not in gone))
            for group in self.groups.values()
            if not gone.isdisjoint(group.faces)
        ]

    def _change(self, *changed: Group) -> None:
        self._put(*(replace(group, edited=True) for group in changed))

    def _put(self, *changed: Group) -> None:
        """Replace or add groups. A group without faces is removed."""
        groups = self.groups | {group.number: group for group in changed}
        order = sorted(groups, key=lambda number: self._places.get(number, (number,)))
        self.groups = {number: groups[number] for number in order if groups[number].faces}
