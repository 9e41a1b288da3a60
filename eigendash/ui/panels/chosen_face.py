"""The one face that a teaching page is about: a face of the set, or the visitor's photo."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import TypeVar

import streamlit as st

from eigendash.faces.duplicates import PictureIndex
from eigendash.figures import pictures
from eigendash.figures.pictures import Picture
from eigendash.types import Grey
from eigendash.ui import snippets
from eigendash.ui.dataset import OpenDataset
from eigendash.ui.hosting import address
from eigendash.ui.panels import probe
from eigendash.ui.widgets import controls

T = TypeVar("T")
PHOTO, OF_THE_SET = "Your photo", "A face of the set"


@dataclass(frozen=True, eq=False)
class ChosenFace:
    """The face that a page's pictures, numbers, Python and downloads all follow.

    Attributes
    ----------
    dataset : OpenDataset
        The data set on show.
    position : int or None
        The face's position in the set, or None if it is the visitor's photo.
    uploaded : ChosenProbe or None
        The face in the visitor's photo, whether or not it is the chosen one.
    """

    dataset: OpenDataset
    position: int | None
    uploaded: probe.ChosenProbe | None

    @property
    def portrait(self) -> Picture:
        """The best picture of the face, with its caption."""
        if self.position is None:
            return Picture(self._photo.framed.picture, PHOTO)
        return pictures.face(self.dataset.faces, self.position)

    @property
    def picture(self) -> Picture:
        """The face's `image` with its caption, to stand in a sum or beside its reconstruction."""
        return replace(self.portrait, image=self.image)

    @property
    def image(self) -> Grey:
        """The face's pixels, in the form that the teaching pages fit."""
        if self.position is not None:
            return self.dataset.images[self.position]
        colour = self.dataset.colour
        return self._photo.framed.color_at(colour) if colour else self.grey

    @property
    def grey(self) -> Grey:
        """The face's grey pixels, which the recognition methods take."""
        if self.position is None:
            return self._photo.framed.image
        return self.dataset.faces.images[self.position]

    @property
    def is_in_set(self) -> bool:
        """Whether the set holds this very picture, as it may hold the visitor's photo too."""
        faces = self.dataset.faces
        return self.position is not None or PictureIndex.of(faces).find(self.grey) is not None

    @property
    def python(self) -> str:
        """The line of Python that gives `face` these pixels."""
        if self.position is None:
            assert self._photo.photo
            return probe.python_face(self._photo.photo, "face", self.dataset.colour)
        return f"face = {snippets.images(self.dataset)}[{self.position}]"

    @property
    def in_grey(self) -> "ChosenFace":
        """The same face as it is without the sidebar's colour, for a space that is always grey."""
        return replace(self, dataset=replace(self.dataset, colour=None))

    def cached(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Return the result of `compute`, which `key`, this face and the data set determine."""
        if self.position is None:
            return self._photo.cached(key, compute)
        return self.dataset.cached(("face", self.position, key), compute)

    @property
    def _photo(self) -> probe.ChosenProbe:
        assert self.uploaded
        return self.uploaded


def choose(dataset: OpenDataset, *, stacked: bool = False) -> ChosenFace:
    """Draw the controls for the page's face, side by side unless `stacked`, and return it."""
    left, right = (st.container(), st.container()) if stacked else st.columns(2, gap="large")
    with right:
        uploaded = probe.uploaded(dataset)
    # A new photo is shown at once, even if the one before it was set aside.
    upload_id = uploaded and uploaded.upload and uploaded.upload.id
    if st.session_state.get("last_photo", upload_id) != upload_id:
        address.write("source", None)
    st.session_state.last_photo = upload_id
    with left:
        source = controls.choice("Show", [PHOTO, OF_THE_SET], "source") if uploaded else OF_THE_SET
        position = controls.face(dataset, disabled=source == PHOTO)
    return ChosenFace(dataset, None if source == PHOTO else position, uploaded)


def pick(position: int | None) -> None:
    """Choose the face at this position in the set, or the visitor's photo if it is None."""
    is_set_aside = position is not None and st.session_state.get("last_photo")
    address.write("source", OF_THE_SET if is_set_aside else None)
    if position is not None:
        address.write("face", position + 1)
