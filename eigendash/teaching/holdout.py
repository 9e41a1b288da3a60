"""Faces set aside, so that a demonstration never probes with an enrolled photo."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from eigendash.faces.duplicates import PictureIndex
from eigendash.faces.faceset import FaceSet
from eigendash.faces.summary import positions_by
from eigendash.subspace.pca import FaceSpace
from eigendash.subspace.reconstruction import error_curve, ladder
from eigendash.types import Array

MAX_FACES = 1000  # a larger set is replaced by a sample of its people
MAX_PER_PERSON = 20  # in such a sample


@dataclass(frozen=True, eq=False)
class Holdout:
    """A set split into enrolled faces and probes. Make one with `Holdout.of`.

    Attributes
    ----------
    enrolled : FaceSet
        The faces to fit on.
    probes : FaceSet
        The last fifth of each person's photos, and all the photos of every tenth person.
    """

    enrolled: FaceSet
    probes: FaceSet

    @classmethod
    def of(cls, faces: FaceSet) -> Self:
        """Split a set. Copies of an enrolled picture are left out of the probes.

        Parameters
        ----------
        faces : FaceSet
            The set. If it has over 1,000 faces, a fixed sample of its people is used.

        Returns
        -------
        Holdout
        """
        people = list(positions_by(faces.identities).values())
        if len(faces) > MAX_FACES:
            order = np.random.default_rng(0).permutation(len(people))
            sizes = np.cumsum([min(len(people[i]), MAX_PER_PERSON) for i in order])
            people = [people[i][:MAX_PER_PERSON] for i in np.sort(order[sizes <= MAX_FACES])]
        can_spare_one = len(people) > 2 or len(people) == len(faces) == 2
        # Counted from the start, so that a newcomer does not change who else is enrolled.
        strangers = range(min(9, len(people) - 1), len(people), 10) if can_spare_one else range(0)
        kept, held = [], []
        for number, photos in enumerate(people):
            keep = 0 if number in strangers else max(1, len(photos) * 4 // 5)
            kept += photos[:keep]
            held += [(turn, number, photo) for turn, photo in enumerate(photos[keep:])]
        enrolled = faces.take(kept)
        pictures = PictureIndex.of(enrolled)
        # The probes begin with one photo of each person, so that the first few show variety.
        unseen = [photo for *_, photo in sorted(held) if pictures.find(faces.images[photo]) is None]
        return cls(enrolled, faces.take(unseen))

    @cached_property
    def known(self) -> Array:
        """A boolean for each probe that says whether its person is enrolled."""
        enrolled = set(self.enrolled.identities)
        return np.array([name in enrolled for name in self.probes.identities], dtype=bool)

    @cached_property
    def typical(self) -> int:
        """The position of a probe of middling difficulty, chosen without any method's verdict.

        Of the enrolled people's probes, it has the median distance in pixels to the nearest photo
        of its person. It is 0 if there are no such probes.
        """
        positions = positions_by(self.enrolled.identities)

        def distance(probe: int) -> float:
            own = self.enrolled.images[positions[self.probes.identities[probe]]].astype(np.float32)
            return float(np.square(own - self.probes.images[probe]).sum(axis=(1, 2)).min())

        ranked = sorted(np.flatnonzero(self.known).tolist(), key=distance)
        return ranked[(len(ranked) - 1) // 2] if ranked else 0

    def errors(self, space: FaceSpace) -> tuple[list[int], Array, Array]:
        """Compare the reconstruction errors of enrolled and held-out faces.

        Parameters
        ----------
        space : FaceSpace
            A face space that was fitted to the enrolled faces.

        Returns
        -------
        counts : list of int
            The numbers of eigenfaces that were tried.
        enrolled, probes : arrays of shape (len(counts),)
            The root mean square error of each part, in grey levels.
        """
        counts = ladder(space.n_components, 40)
        shape = space.mean.shape
        enrolled, probes = (
            error_curve(space, part.color_at(shape) if len(shape) == 3 else part.images, counts)
            for part in (self.enrolled, self.probes)
        )
        return counts, enrolled, probes
