"""The four ways in which the learned face space describes a face that looks straight ahead."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from eigendash.recognition.learned.frontal import gaussian_blur
from eigendash.subspace.orientations import (
    MIRRORED_EDGES,
    MIRRORED_LINES,
    cell_sums,
    edge_channels,
    line_channels,
    logarithms,
    symmetric_blocks,
)
from eigendash.types import Array, Grey

VIEWS = ("edges", "fine_edges", "lines", "fine_lines")
HALF_TRUST = 1.8  # a block counts half when it is this many times as unusual as a typical one


def describe(faces: Grey) -> list[Array]:
    """Return each of the VIEWS of these faces, as `(n, blocks, 128)` histograms.

    Edges and lines are each taken twice: coarsely over the whole head, and finely over the eyes,
    nose and mouth.
    """
    light = logarithms(faces)
    edges = edge_channels(light)
    lines = line_channels(gaussian_blur(light[:, 10:110, 2:90], 1))
    fine_edges = np.sqrt(edges[:, :, 23:99, 12:78])  # the root lets faint edges count too
    fine_lines = line_channels(gaussian_blur(light[:, 23:101, 12:80], 0.6))
    return [
        symmetric_blocks(cell_sums(edges, 5, rows=22, columns=18), MIRRORED_EDGES),
        symmetric_blocks(cell_sums(fine_edges, 3, rows=24, columns=20), MIRRORED_EDGES),
        symmetric_blocks(cell_sums(lines, 4.5, rows=20, columns=18), MIRRORED_LINES),
        symmetric_blocks(cell_sums(fine_lines, 3, rows=22, columns=20), MIRRORED_LINES),
    ]


@dataclass(frozen=True, eq=False)
class BlockSpaces:
    """A small PCA for each block of one view.

    `mean` is `(blocks, 128)`, and `axes` is `(blocks, 128, k)`. `variances` is `(blocks, k + 1)`:
    the variance along each axis, and then that of the residual.
    """

    mean: Array
    axes: Array
    variances: Array

    @classmethod
    def fit(cls, blocks: Array, components: int) -> Self:
        """Fit `(n, blocks, 128)` histograms, keeping this many components of each block."""
        mean = blocks.mean(axis=0)
        centred = (blocks - mean).swapaxes(0, 1)
        values, vectors = np.linalg.eigh(centred.mT @ centred / len(blocks))
        kept, left = np.hsplit(values[:, ::-1], [components])
        axes = vectors[:, :, ::-1][:, :, :components].copy()
        return cls(mean, axes, np.column_stack([kept, left.sum(axis=1)]))

    def project(self, blocks: Array) -> tuple[Array, Array, Array]:
        """Return the weights `(n, blocks * k)` of faces, their squared residuals, and the trust.

        A block that is unlike that part of any face shows a mask, sunglasses, deep shadow or the
        edge of a crop. Two people can share those, so they must not count as likeness. Its trust
        falls from 1 towards 0, and its weights are multiplied by it.
        """
        centred = blocks - self.mean
        weights = (centred.swapaxes(0, 1) @ self.axes).swapaxes(0, 1)
        squares = np.vecdot(centred, centred) - np.vecdot(weights, weights)
        # Both distances are about 1 in a usual block: that within its space, and that from it.
        within = (weights**2 / self.variances[:, :-1]).mean(axis=2)
        beyond = squares / self.variances[:, -1]
        trust = 1 / (1 + ((within + beyond) / (2 * HALF_TRUST)) ** 4)
        return (weights * trust[..., None]).reshape(len(blocks), -1), squares.sum(axis=1), trust
