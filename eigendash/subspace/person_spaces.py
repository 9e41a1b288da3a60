"""A face space for each person, and how well each of them rebuilds a face."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from eigendash.subspace.pca import FaceSpace
from eigendash.types import Array


@dataclass(frozen=True, eq=False)
class PersonSpaces:
    """The principal components of each person's own rows. One row gives a space of one point."""

    spaces: tuple[FaceSpace, ...]

    @classmethod
    def fit(
        cls, rows: Array, owners: Array, components: int | float | None, *, center: bool
    ) -> Self:
        """Fit each owner's space, with a count of components or a share of their own variance."""
        each = (rows[owners == owner] for owner in range(owners.max() + 1))
        return cls(tuple(FaceSpace.fit(own, components, center=center) for own in each))

    def residuals(self, rows: Array) -> Array:
        """Return each row's distance from each person's space, as `(rows, people)`."""
        return np.column_stack([space.locate(rows)[1] for space in self.spaces])
