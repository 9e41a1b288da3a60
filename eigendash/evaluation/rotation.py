"""Shorter coordinates for photos that many splits share, which change no distance between them.

PCA gives the same weights however the space of pixels is turned. Turned suitably, n photos have at
most n coordinates that are not zero, so the products over all pixels are computed once, and not in
each split. A rotation teaches a method nothing about the probes.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from functools import cached_property

import numpy as np

from eigendash.cores import one_core
from eigendash.evaluation.methods import AnyMethod
from eigendash.evaluation.splits import Plan
from eigendash.faces.duplicates import first_copies
from eigendash.recognition.methods import BASELINE, Method
from eigendash.recognition.projection import SAMPLE, is_augmented, is_widened
from eigendash.recognition.subspace_model import most_components
from eigendash.types import Array

# float32 sums this many products of numbers up to 128 exactly. The factor would magnify any error.
EXACT_PIXELS = 1024
FEW_PHOTOS = 600  # So few, once rotated, are fitted more quickly than threads start.


class Inputs:
    """The faces of a plan's pool, in the form in which methods are fitted to them most quickly."""

    def __init__(self, plan: Plan, *, need_pictures: bool = False) -> None:
        self._pool, images = plan.pool, plan.pool.faces.images
        products = sum(len(split.enrolled) ** 2 for split in plan.splits)
        is_shorter = len(images) <= min(SAMPLE, images[0].size // 2)
        self._saves_work = not need_pictures and is_shorter and len(images) ** 2 < products

    @contextmanager
    def of(self, methods: Iterable[AnyMethod], enrolled: Array) -> Iterator[Array]:
        """Give the rotated faces if all these methods would answer alike, or else the images."""
        images = self._pool.faces.images
        owners = np.unique(self._pool.labels[enrolled], return_inverse=True)[1]
        rotate = self._saves_work and all(_is_invariant(method, owners) for method in methods)
        with one_core() if rotate and len(images) <= FEW_PHOTOS else nullcontext():
            yield self._rotated if rotate else images

    @cached_property
    def _rotated(self) -> Array:
        """The Cholesky factor of the Gram matrix, as pictures of one row: `(n, 1, n)`."""
        images = self._pool.faces.images
        rows, gram = images.reshape(len(images), -1), np.zeros((len(images), len(images)))
        for start in range(0, rows.shape[1], EXACT_PIXELS):
            block = np.subtract(rows[:, start : start + EXACT_PIXELS], 128, dtype=np.float32)
            gram += block @ block.T
        # It may be singular, so it gets a ridge as small as float64's rounding. Copies stay equal.
        gram += np.finfo(float).eps * (gram.trace() + 1) * np.eye(len(gram))
        return np.linalg.cholesky(gram)[first_copies(images), None].astype(np.float32)


def _is_invariant(method: AnyMethod, owners: Array) -> bool:
    """Return whether a fit to these people's photos sees plain pixels, and no other picture."""
    if not isinstance(method, Method) or method.name not in (BASELINE, "eigenfaces", "fisherfaces"):
        return False
    sees_pictures = method.lighting != "none" or method.window or method.standardize
    sees_others = is_augmented(method, owners) or is_widened(
        method, owners, most_components(method)
    )
    return method.center and not (sees_pictures or sees_others)
