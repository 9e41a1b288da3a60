"""What a set of faces looks like as a whole: who is where, their means, and their spread."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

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
