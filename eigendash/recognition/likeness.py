"""Plain likeness: a second test, for people whom a gallery has nobody to compare with.

A method learns what sets each person apart from the others. For the only person from some camera
that is the camera, and whoever else stands before it would get their name. Such people, and all
those of a small gallery, must also resemble the probe in the features as they are.
"""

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
PAIRED = 120  # faces whose pairs give the tail


@dataclass(frozen=True, eq=False)
class Likeness:
    """The plain features of the lone people's faces, which are at `positions` in the gallery.

    `tail` is that of the likeness between two faces of different people.
    """

    tail: Tail
    positions: Array
    rows: Array

    @classmethod
    def of(
        cls, features: Features, images: Grey, owners: Array, lone: list[int], tail: Tail
    ) -> Self:
        each = (np.flatnonzero(owners == person) for person in lone[:KEPT])
        most = KEPT // len(lone) if len(lone) == owners.max() + 1 else KEPT_EACH
        chosen = [photos[evenly(len(photos), most)] for photos in each]
        fitting = np.cumsum([len(photos) for photos in chosen]) <= KEPT
        positions = np.concatenate([np.zeros(0, int), *chosen[: fitting.sum()]])
        return cls(tail, positions, features.plain(features(images[positions])))

    def limits(
        self, features: Features, rows: Array, people: Array, owners: Array, scores: Tail
    ) -> Array:
        """The most that each probe may score for its closest person: no limit unless alone."""
        theirs = owners[self.positions] == people[:, None]
        lone, limits = theirs.any(axis=1), np.full(len(rows), np.inf)
        best = np.where(theirs[lone], features.plain(rows[lone]) @ self.rows.T, -np.inf).max(axis=1)
        # One person's photos are alike, so they are fewer tries than their number.
        tries = np.sqrt(np.bincount(owners[self.positions])).sum()
        limits[lone] = self.tail.best_of(tries).translate(best, scores)
        return limits


def pair_tail(plain: Array, owners: Array) -> Tail:
    return Tail.of((plain @ plain.T)[owners[:, None] < owners])


def thumbnails(images: Grey) -> Array:
    """Small faces at equal brightness and contrast, a row each."""
    return standardised(resize(images, (16, 16)).reshape(-1, 256))


def lone_people(weights: Array, residuals: Array, owners: Array) -> Array:
    """Those whose nearest other people are unusually far off, the furthest first."""
    people = owners.max() + 1
    if people < FEW:
        return np.arange(people)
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
