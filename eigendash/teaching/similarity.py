"""How alike the faces of a set are, and how far its people lie apart."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from eigendash.faces.summary import positions_by, spaced_indices
from eigendash.types import Array

MOST_SHOWN = 600  # faces along a side of the matrix
BLOCK = 1 << 22  # similarities that are computed at a time
Pair = tuple[float, int, int]  # a similarity, and the positions of the two faces


@dataclass(frozen=True, eq=False)
class Similarities:
    """The cosine of the angle between the weights of every two faces.

    Attributes
    ----------
    shown : int array of shape (m,)
        The positions of the faces in `matrix`, person by person. A large set is sampled.
    matrix : array of shape (m, m)
        Their similarities.
    most, least : (float, int, int)
        The most and the least alike pair of the whole set.
    """

    shown: Array
    matrix: Array
    most: Pair
    least: Pair

    @classmethod
    def of(cls, weights: Array, labels: Array) -> Self:
        """Compare at least two faces, given as rows of weights."""
        lengths = np.linalg.norm(weights, axis=1, keepdims=True)
        unit = weights / np.where(lengths > 0, lengths, 1)
        by_person = np.concatenate(list(positions_by(labels).values()))
        shown = by_person[spaced_indices(len(unit), MOST_SHOWN)]
        extremes, step = [], max(BLOCK // len(unit), 1)
        for start in range(0, len(unit) - 1, step):
            block = unit[start : start + step] @ unit[start:].T
            for itself, find in ((-np.inf, np.argmax), (np.inf, np.argmin)):
                np.fill_diagonal(block, itself)
                i, j = divmod(int(find(block)), block.shape[1])
                extremes.append((float(block[i, j]), start + min(i, j), start + max(i, j)))
        return cls(shown, unit[shown] @ unit[shown].T, max(extremes), min(extremes))


def between_people(points: Array, labels: Array) -> float:
    """Return the share of the points' variance that lies between their people's means."""
    centred = points - points.mean(axis=0)
    owners = np.unique(labels, return_inverse=True)[1]
    sums = np.stack([np.bincount(owners, column) for column in centred.T])
    return float(np.sum(sums**2 / np.bincount(owners)) / (np.sum(centred**2) or 1))
