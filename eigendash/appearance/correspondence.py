"""Finding where each point of the mean face lies in every face, without landmarks.

This is collection flow (Kemelmacher-Shlizerman and Seitz 2012). A face's projection onto a few
eigenfaces has its lighting and hair but the mean's shape, so the optical flow between the two is
the face's own shape. Warping the faces by their flows gives sharper eigenfaces for the next round.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from eigendash import cores
from eigendash.appearance.flow import features, refine
from eigendash.appearance.warping import resized, warp, with_longer_side
from eigendash.progress import Progress
from eigendash.subspace.pca import FaceSpace
from eigendash.types import Array

GRID = 56  # points along the longer side of a flow
_FACES_PER_EIGENFACE = 10  # with more eigenfaces, a projection would have the face's own shape
_FACES_PER_MODE = 2  # the modes of fewer faces would not serve a new one


@dataclass(frozen=True)
class Round:
    """The settings of one round of collection flow."""

    side: int  # pixels along the longer side of the pictures
    eigenfaces: int  # in the projection that a face is matched to
    modes: int  # of the collection's shapes, to which the flow is then confined; 0 leaves it free
    steps: int
    window: float
    smoothing: float

    def features(self, picture: Array) -> Array:
        """Return what this round compares of a picture."""
        return features(resized(picture, with_longer_side(picture.shape, self.side)))

    def start(self, flow: Array, source: Array) -> Array:
        """Return the flow so far on this round's grid."""
        return resized(flow, with_longer_side(source.shape, min(self.side, GRID)))

    def match(self, flow: Array, source: Array, looks: FaceSpace) -> Array:
        """Return a better flow from the features' projection onto `looks` to the features."""
        target = looks.reconstruct(looks.project(warp(source, flow)))
        options = {"window": self.window, "smoothing": self.smoothing}
        return refine(flow, source, target, steps=self.steps, **options)


# The early rounds allow only what many faces do, so that one odd fringe cannot drag the brows.
ROUNDS = (
    Round(side=28, eigenfaces=0, modes=10, steps=3, window=4, smoothing=1),
    Round(side=56, eigenfaces=0, modes=20, steps=3, window=5, smoothing=1.5),
    Round(side=56, eigenfaces=2, modes=40, steps=3, window=3, smoothing=1),
    Round(side=112, eigenfaces=4, modes=0, steps=2, window=2.5, smoothing=1.1),
)
_NO_FLOW = np.zeros((1, 1, 2), np.float32)


@dataclass(frozen=True, eq=False)
class Correspondence:
    """What each round learned of a collection: the space of its features, and that of its flows."""

    spaces: tuple[tuple[FaceSpace, FaceSpace], ...]

    @classmethod
    def fit(cls, pictures: Sequence[Array], progress: Progress) -> tuple[Self, Array]:
        """Learn from pictures of one size. Return their flows too, as (n, rows, columns, 2)."""
        count, spaces, side = len(pictures), [], None
        flows = np.broadcast_to(_NO_FLOW, (count, *_NO_FLOW.shape))
        for done, now in enumerate(ROUNDS):
            progress("Matching each face to the mean", done, len(ROUNDS))
            if now.side != side:
                side, sources = now.side, each(now.features, pictures)
                flows = each(now.start, flows, sources)
            rank = min(now.eigenfaces, count // _FACES_PER_EIGENFACE)
            looks = _space(each(warp, sources, flows), rank)
            flows = each(now.match, flows, sources, [looks] * count)
            shapes = _space(flows, now.modes if count >= _FACES_PER_MODE * now.modes else 0)
            flows = _settled(flows, shapes)
            spaces.append((looks, shapes))
        return cls(tuple(spaces)), flows

    def flow_of(self, picture: Array) -> Array:
        """Return the flow of any picture, found just as those of the collection were."""
        flow = _NO_FLOW
        for now, (looks, shapes) in zip(ROUNDS, self.spaces, strict=True):
            source = now.features(picture)
            flow = _settled(now.match(now.start(flow, source), source, looks), shapes)
        return flow


def _space(stack: Array, n_components: int) -> FaceSpace:
    """Return the PCA of a stack, which is only its mean if no components are wanted."""
    return FaceSpace.fit(stack, max(n_components, 1)).truncate(n_components)


def _settled(flows: Array, shapes: FaceSpace) -> Array:
    """Confine flows to any modes of `shapes`, and centre them so that the mean does not drift."""
    confined = shapes.reconstruct(shapes.project(flows)) if shapes.n_components else flows
    return confined - shapes.mean


def each(function: Callable[..., Array], *columns: Sequence[object] | Array) -> Array:
    """Stack the results of a function on each row of the columns, computed on all cores."""
    first = function(*(column[0] for column in columns))
    results = np.empty((len(columns[0]), *first.shape), first.dtype)
    results[0] = first

    def fill(part: slice) -> None:
        for row in range(1, len(results))[part]:
            results[row] = function(*(column[row] for column in columns))

    cores.in_parts(fill, len(results) - 1)
    return results
