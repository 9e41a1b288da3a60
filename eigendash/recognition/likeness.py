"""Plain likeness: a second test, for people whom a gallery has nobody to compare with.

A method learns what sets each person apart from the others. For the only person from some camera
that is the camera, and whoever else stands before it would get their name. Such people, and all
those of a small gallery, must also resemble the probe in the features as they are.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from eigendash.faces.summary import evenly
from eigendash.recognition.calibration import Tail
from eigendash.recognition.features import Features, standardised
from eigendash.recognition.matcher import best_of_each
from eigendash.subspace.resample import resize
from eigendash.types import Array, Grey

FEW = 8  # people; fewer cannot stand in for strangers
NEIGHBOURS = 5
APART = 0.04  # a lone person's neighbours are at least so much further off than is usual
COHORT = 1000
KEPT, KEPT_EACH = 96, 12  # faces
MOST = 1000  # faces where likeness decides; photos without a name past these are never named
PAIRED = 120  # faces whose pairs give the tail


@dataclass(frozen=True, eq=False)
class Likeness:
    """The plain features of the lone people's faces, which are at `positions` in the gallery.

    `tail` is that of the likeness between two faces of different people. Where likeness `decides`,
    it is the only test, and everybody takes it.
    """

    tail: Tail
    decides: bool
    positions: Array
    rows: Array

    @classmethod
    def of_lone(
        cls, features: Features, images: Grey, owners: Array, lone: list[int], tail: Tail
    ) -> Self:
        chosen = _some_photos(owners, lone[:KEPT])
        fitting = np.cumsum([len(photos) for photos in chosen]) <= KEPT
        positions = np.concatenate([np.zeros(0, int), *chosen[: fitting.sum()]])
        return cls(tail, False, positions, features.plain(features(images[positions])))

    @classmethod
    def of_everybody(
        cls, features: Features, images: Grey, owners: Array, tail: Tail, named: Array
    ) -> Self:
        chosen = _some_photos(owners, np.unique(owners[named]))
        positions = np.concatenate([*chosen, np.flatnonzero(~named)])[:MOST]
        return cls(tail, True, positions, features.plain(features(images[positions])))

    def changes(
        self, features: Features, rows: Array, scores: Array, owners: Array, tail: Tail
    ) -> Array:
        """What to add to the probes' scores by person, whose strangers have this `tail`."""
        held, closest = owners[self.positions], scores.argmax(axis=1)
        tested = np.isin(closest, held) | self.decides
        scores, closest = scores[tested], closest[tested, None]
        # One person's photos are alike, so they are fewer tries than their number.
        own = self.tail.best_of(np.sqrt(np.bincount(held)).sum())
        limits = np.full(scores.shape, tail.centre if self.decides else np.inf, np.float32)
        likeness = best_of_each(features.plain(rows[tested]) @ self.rows.T, held)
        limits[:, np.unique(held)] = own.translate(likeness, tail)
        # All of a probe's scores first move together, so that the closest person stays so.
        shift = np.take_along_axis(limits - scores, closest, axis=1)
        shift = shift if self.decides else np.minimum(shift, 0)
        changes = np.zeros((len(rows), scores.shape[1]), np.float32)
        changes[tested] = np.minimum(shift, limits - scores)
        return changes


def _some_photos(owners: Array, people: Iterable[int]) -> list[Array]:
    each = (np.flatnonzero(owners == person) for person in people)
    return [photos[evenly(len(photos), KEPT_EACH)] for photos in each]


def pair_tail(plain: Array, owners: Array) -> Tail:
    a, b = np.nonzero(owners[:, None] < owners)
    return Tail.between((plain @ plain.T)[a, b], owners[a], owners[b])


def thumbnails(images: Grey) -> Array:
    """Small faces at equal brightness and contrast, a row each."""
    return standardised(resize(images, (16, 16)).reshape(-1, 256))


def lone_people(weights: Array, residuals: Array, owners: Array) -> Array:
    """Those whose nearest other people are unusually far off, the furthest first."""
    # Each person's first photo is in the cohort before anybody's second.
    cohort = np.argsort(turns(owners), kind="stable")[:COHORT]
    energy = np.vecdot(weights, weights) + residuals**2
    squares = energy[:, None] + energy[cohort] - 2 * weights @ weights[cohort].T
    squares[owners[:, None] == owners[cohort]] = np.inf
    nearest = np.partition(-best_of_each(-squares, owners[cohort]), NEIGHBOURS, axis=1)
    gaps = np.bincount(owners, nearest[:, :NEIGHBOURS].mean(axis=1)) / np.bincount(owners)
    order = np.argsort(-gaps, kind="stable")
    usual = np.median(gaps)
    return order[gaps[order] > usual + max(APART * usual, 2 * np.median(np.abs(gaps - usual)))]


def turns(owners: Array) -> Array:
    """For each photo, how many of its person's come before it."""
    counts, result = np.bincount(owners), np.empty(len(owners), int)
    starts = np.repeat(np.cumsum(counts) - counts, counts)
    result[np.argsort(owners, kind="stable")] = np.arange(len(owners)) - starts
    return result
