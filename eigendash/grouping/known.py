"""Giving groups the names that a gallery has for their faces."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from eigendash.faces.faceset import FaceSet
from eigendash.gallery.gallery import Gallery
from eigendash.gallery.match import Match
from eigendash.grouping.result import Grouping

VOTES = 3  # A group takes a name that one in so many of its faces are given.


def identify_each(gallery: Gallery, faces: FaceSet) -> list[Match]:
    """Return one match for each of some framed faces."""
    probes = [replace(probe, faces=probe.faces[:1]) for probe in gallery.read(faces)]
    return gallery.match_probes(probes, top=1)


def elected(names: Sequence[str]) -> list[str]:
    """Return the names that enough of a group's faces have, the commonest first."""
    return [name for name, n in Counter(names).most_common() if name and VOTES * n >= len(names)]


def with_known_people(grouping: Grouping, gallery: Gallery) -> Grouping:
    """Gather the faces of each person of a gallery in one group, which bears their name.

    A face that the gallery names goes to that person. One that it does not name follows its group,
    unless it is closer to somebody else in the gallery.
    """
    matches, photos = identify_each(gallery, grouping.faces), grouping.found.photos
    # A gallery calls a face without a name by its file, which is no name for a group.
    names = [m.person if m.person and m.person in gallery.faces.people else "" for m in matches]
    claims = defaultdict(list)
    unknown: list[list[int]] = []
    for group in [*grouping.groups, *([face] for face in grouping.alone)]:
        usual = next(iter(elected([names[face] for face in group])), "")
        unknown.append([])
        for face in group:
            follows = any(closest.person == usual for closest in matches[face].candidates)
            if name := names[face] or (usual if follows else ""):
                claims[name, photos[face]].append(face)
            else:
                unknown[-1].append(face)

    known = defaultdict(list)
    for (name, _), faces in claims.items():  # Nobody is in one photo twice.
        faces.sort(
            key=lambda face: (bool(names[face]), [c.score for c in matches[face].candidates])
        )
        known[name].append(faces.pop())
        unknown += [[face] for face in faces]
    people = [(name, sorted(faces)) for name, faces in known.items()]
    people += [("", faces) for faces in unknown if len(faces) > 1]
    people.sort(key=lambda person: (-len(person[1]), person[1][0]))
    return replace(
        grouping,
        groups=[faces for _, faces in people],
        alone=sorted(faces[0] for faces in unknown if len(faces) == 1),
        names={number: name for number, (name, _) in enumerate(people, 1) if name},
    )
