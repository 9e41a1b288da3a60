"""What the tabs of Shape and Texture share: the model, the chosen face and the chosen groups."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import streamlit as st

from eigendash.appearance.model import AppearanceModel, Face
from eigendash.figures import pictures
from eigendash.figures.pictures import Picture
from eigendash.teaching.groups import Group, groups_of
from eigendash.types import Array
from eigendash.ui import snippets
from eigendash.ui.dataset import OpenDataset
from eigendash.ui.panels import chosen_face
from eigendash.ui.widgets import controls, downloads, show

T = TypeVar("T")
SAMPLE = 400  # faces; they fit in a few seconds, and in a shared server's memory


@dataclass(frozen=True, eq=False)
class Subject:
    """A face as the model takes it, with its picture, its shape and the Python that names it."""

    face: Face
    picture: Picture
    shape: Array
    python: str
    cached: Callable[[Hashable, Callable[[], T]], T]


def model_of(dataset: OpenDataset) -> AppearanceModel:
    """Return the data set's appearance model, showing the progress of its fit."""

    def fit() -> AppearanceModel:
        with show.working("Matching each face to the mean"):
            return AppearanceModel.fit(dataset.faces, sample=SAMPLE)

    with st.container():  # what follows keeps its place, whether or not a bar was drawn
        return dataset.cached_slow("appearance", fit, "Finding shapes and textures")


def python(dataset: OpenDataset, *lines: str) -> str:
    """Return a program that fits `model` as the page has it, and continues with `lines`."""
    sample = f", sample={SAMPLE}" if len(dataset.faces) > SAMPLE else ""
    return snippets.program(
        dataset, f"model = eigendash.AppearanceModel.fit(faces{sample})", *lines
    )


def choose_face(dataset: OpenDataset, model: AppearanceModel) -> Subject:
    """Draw the controls for a face of the set or the visitor's photo, and return the chosen."""
    chosen = chosen_face.choose(dataset)
    if chosen.position is not None:
        return face_at(dataset, model, chosen.position, "face")
    assert chosen.uploaded
    framed = chosen.uploaded.framed
    image = model.picture(framed.picture)
    shape = chosen.cached("shape", lambda: model.split(image).shape)
    downloads.array("Face", image)
    line = 'face = np.load("face.npy")  # from Download, below'
    return Subject(image, Picture(image, chosen_face.PHOTO), shape, line, chosen.cached)


def face_at(dataset: OpenDataset, model: AppearanceModel, position: int, variable: str) -> Subject:
    """Return a face of the set, which its Python calls `variable`."""
    caption = pictures.face(dataset.faces, position)
    picture = Picture(model.picture(position), caption.title, caption.note)
    line = f"{variable} = {position}  # its position in the set"
    cached = chosen_face.ChosenFace(dataset, position, None).cached
    return Subject(position, picture, model.split(position).shape, line, cached)


def groups(dataset: OpenDataset) -> list[Group]:
    """Return the groups that the data set offers."""
    return dataset.cached("groups", lambda: groups_of(dataset.faces))


def choose_groups(
    dataset: OpenDataset, label: str, key: str, default: Sequence[int] = ()
) -> tuple[Group, ...]:
    """Draw a list of people and kinds of photo, and return the chosen. None means everybody."""
    offered = groups(dataset)
    numbers = controls.several(
        st.multiselect,
        label,
        range(1, len(offered) + 1),
        key,
        [index + 1 for index in default],
        format_func=lambda number: offered[number - 1].title,
        placeholder="The whole set",
        help="Choose people, or words that most people's file names have.",
    )
    return tuple(offered[number - 1] for number in numbers)
