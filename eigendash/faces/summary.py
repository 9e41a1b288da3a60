"""What a set of faces looks like as a whole: who is where, their means, and their spread."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from eigendash.faces.faceset import FaceSet
from eigendash.subspace.centred import Centred
from eigendash.types import Array, Grey


def positions_by(names: Iterable[str]) -> dict[str, list[int]]:
    """Where each name stands, in order of first appearance."""
    positions = defaultdict(list)
    for position, name in enumerate(names):
        positions[name].append(position)
    return dict(positions)


def person_means(faces: FaceSet, people: Sequence[str]) -> Array:
    """The mean face of each of these people."""
    positions = positions_by(faces.labels)
    means = [faces.images[positions[person]].mean(axis=0, dtype=np.float32) for person in people]
    return np.array(means, np.float32).reshape(len(people), *faces.shape)


def spread(images: Grey) -> Array:
    """Each pixel's standard deviation."""
    return Centred.of(images.reshape(len(images), -1)).spread().reshape(images.shape[1:])


def evenly(count: int, most: int) -> Array:
    """At most `most` positions, spread over `count`."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)


def nearest(
    weights: Array, point: Array, most: int, without: int | None = None
) -> tuple[Array, Array]:
    """The positions of the rows that are nearest to a point, and their distances."""
    distances = np.linalg.norm(weights - point, axis=1)
    order = np.argsort(distances, kind="stable")[: most + 1]
    order = order[order != without][:most]
    return order, distances[order]


def one_of_each(people: Mapping[str, list[int]], first: int, most: int) -> list[int]:
    """This face, and then one of each other person."""
    return [first, *(own[0] for own in people.values() if first not in own)][:most]
