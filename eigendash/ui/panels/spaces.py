"""The spaces in which Face Space places faces: eigenfaces, Fisherfaces and the learned one."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass

from eigendash.recognition.fisher_space import FisherSpace
from eigendash.recognition.methods import Method
from eigendash.subspace.pca import FaceSpace
from eigendash.types import Array, Grey
from eigendash.ui import snippets
from eigendash.ui.dataset import OpenDataset
from eigendash.ui.panels.chosen_face import ChosenFace
from eigendash.ui.widgets import controls, show, wording

LEARNED_AXES = 100


@dataclass(frozen=True, eq=False)
class Space:
    """Some axes, and the weights of a data set's faces on them.

    Attributes
    ----------
    axis : str
        What one axis is called.
    key : hashable
        A cache key for the weights.
    weights : array of shape (n, d)
        Every face's weights.
    project : callable
        Gives the weights of the chosen face.
    python : list of str
        Lines that give `weights`, and a function `project` of one face.
    about : str
        A sentence on how the axes were found.
    is_always_grey : bool
        Whether it takes grey faces even while the sidebar fits in colour.
    """

    axis: str
    key: Hashable
    weights: Array
    project: Callable[[ChosenFace], Array]
    python: list[str]
    about: str
    is_always_grey: bool = True


def choose(dataset: OpenDataset) -> Space:
    """Draw the choice of a space, and return the chosen one."""
    spaces = {"Eigenfaces": _by_eigenfaces, "Fisherfaces": _by_fisherfaces}
    if not wording.shows_digits():
        spaces["The learned space"] = _by_learned_space
    return spaces[controls.choice("Place the faces by", list(spaces), "space")](dataset)


def prepare(dataset: OpenDataset) -> None:
    """Fit the slower spaces before a visitor asks for them."""
    if len(dataset.faces.people) > 1:
        _by_fisherfaces(dataset)
    _by_learned_space(dataset)


def fisher_space(dataset: OpenDataset) -> FisherSpace:
    """Return the Fisherfaces of a data set's named faces."""
    if len(dataset.faces.people) < 2:
        show.needs("Fisherfaces tell people apart, so they need at least two names.")
    return dataset.cached_slow(
        "fisher space", lambda: FisherSpace.fit(dataset.faces), "Finding the Fisherfaces"
    )


def _by_eigenfaces(dataset: OpenDataset) -> Space:
    return Space(
        "Eigenface",
        (dataset.fit_key, dataset.components),
        dataset.weights,
        lambda face: dataset.space.project(face.image),
        [
            snippets.fit(dataset),
            f"project, weights = space.project, space.project({snippets.images(dataset)})",
        ],
        "Eigenfaces know no names, and follow whatever varies most, such as brightness.",
        is_always_grey=False,
    )


def _by_fisherfaces(dataset: OpenDataset) -> Space:
    space = fisher_space(dataset)
    return Space(
        "Fisherface",
        "Fisherfaces",
        dataset.cached("fisher weights", lambda: space.project(dataset.faces)),
        lambda face: space.project(face.grey),
        [
            "space = eigendash.FisherSpace.fit(faces)",
            "project, weights = space.project, space.project(faces)",
        ],
        "Fisherfaces were fitted to these very names, so new photos would lie less tightly.",
    )


def _by_learned_space(dataset: OpenDataset) -> Space:
    embed: Callable[[Grey], Array] = dataset.gallery(Method()).recogniser.embed

    def fit() -> tuple[FaceSpace, Array]:
        embeddings = embed(dataset.faces.images)
        space = FaceSpace.fit(embeddings, LEARNED_AXES)
        return space, space.project(embeddings)

    space, weights = dataset.cached_slow("learned axes", fit, "Placing the faces")
    return Space(
        "Learned axis",
        "learned",
        weights,
        lambda face: space.project(face.cached("embedding", lambda: embed(face.grey[None])[0])),
        [
            "embed = eigendash.Gallery(faces).recogniser.embed",
            f"space = eigendash.FaceSpace.fit(embed(faces.images), {LEARNED_AXES})",
            "weights = space.project(embed(faces.images))",
            "project = lambda face: space.project(embed(face[None])[0])",
        ],
        "This space was learned in advance, from thousands of people. The axes are the "
        "principal components of these faces within it, and use no names.",
    )
