from dataclasses import replace

import numpy as np
import streamlit as st

from eigendash.faces.summary import nearest, one_of_each, spaced_indices
from eigendash.figures import colours, pictures, tiles
from eigendash.figures.pictures import Picture
from eigendash.teaching.similarity import Similarities, between_people
from eigendash.types import Array
from eigendash.ui import shell, snippets
from eigendash.ui.panels import chosen_face, spaces
from eigendash.ui.widgets import controls, downloads, live, show, text
from eigendash.words import count, figure, figure_format

NEIGHBOURS, COMPARED, WEIGHTS_COMPARED = 6, 4, 10

dataset = shell.page("Face Space", "Where does each face land, and who is near it?", faces=3)
faces, space = dataset.faces, spaces.choose(dataset)
weights = space.weights
n, k = weights.shape
if not k:
    show.needs("These faces all land on one point here. Choose another space.")
downloads.array("Weights", weights)
columns = {f"weight {i}": column for i, column in enumerate(weights.T, 1)}
downloads.table("Named weights", {"file": faces.files, "person": faces.labels} | columns)


def numbered(position: int, accent: str = "") -> Picture:
    return pictures.face(faces, position, f"face {position + 1:,}", accent)


def weights_of(face: chosen_face.ChosenFace) -> tuple[Array, list[str]]:
    """Return the chosen face's weights, and the Python that names them `own`."""
    if face.position is None:
        face = face.in_grey if space.is_always_grey else face
        return space.project(face), [*space.python, face.python, "own = project(face)"]
    return weights[face.position], [*space.python, f"own = weights[{face.position}]"]


def the_map() -> None:
    if k < 2:
        show.needs("A scatter needs two axes. Raise k in the sidebar, or add more people.")
    plot, side = st.columns([2.3, 1], gap="large")
    with side:
        in_3d = k > 2 and controls.choice("View", ["2D", "3D"], "view") == "3D"
        with st.container(horizontal=True, wrap=False):
            axes = [
                controls.whole_number(st.number_input, f"{name} axis", name, most=k, default=i) - 1
                for i, name in enumerate("xyz" if in_3d else "xy", 1)
            ]
        face = chosen_face.choose(dataset, stacked=True)
    own, python = weights_of(face)
    near, distances = nearest(weights, own, NEIGHBOURS, without=face.position)
    middle, deviations = weights[:, axes].mean(axis=0), weights[:, axes].std(axis=0) + 1e-9
    photo = None
    if face.uploaded:
        yours = replace(face, position=None)
        photo = yours.portrait.image, (space.project(yours)[axes] - middle) / deviations
    with plot:
        live.scatter(
            dataset,
            (weights[:, axes] - middle) / deviations,
            [f"{space.axis} {number + 1}" for number in axes],
            chosen=face.position,
            neighbours=near.tolist(),
            photo=photo,
            on_pick=chosen_face.pick,
        )

    on_show = sorted(set(axes))
    share = weights[:, on_show].var(axis=0).sum() / (weights.var(axis=0).sum() or 1)
    python.append(
        snippets.printing_percent(f"weights.var(0)[{on_show}].sum() / weights.var(0).sum()", share)
    )
    apart = ""
    if 1 < len(faces.people) < faces.named.sum():
        named, names = weights[faces.named], faces.labels[faces.named]
        here, overall = (
            pictures.percent(between_people(w, names)) for w in (named[:, on_show], named)
        )
        apart = f"Of the spread here, {here} lies between people, and on all the axes {overall}. "
    text.notice(
        f"The scatter shows {len(on_show)} of the {k} axes, with {pictures.percent(share)} of "
        f"the weights' variance. {apart}{space.about}"
    )

    number = "" if face.position is None else f"face {face.position + 1:,}\n"
    neighbours = [
        pictures.face(faces, i, f"face {i + 1:,}\n{figure(distance)} away")
        for i, distance in zip(near, distances, strict=True)
    ]
    chosen = replace(face.portrait, note=f"{number}chosen", accent=colours.PINK)
    show.row("Nearest faces", [chosen, *neighbours], width=130)
    name = "" if face.position is None else faces.labels[face.position]
    same = (
        f"The same person is in {(faces.labels[near] == name).sum()} of the {len(near)} nearest. "
    )
    text.footnote(
        f"{same if name else ''}Distances use all {k} axes, so the nearest faces need not look "
        "nearest in the scatter."
    )
    python.append("distances = np.linalg.norm(weights - own, axis=1)")
    if face.position is not None:
        python.append(f"distances[{face.position}] = np.inf  # the face itself")
    python.append(snippets.printing("distances.min()", distances[0], figure_format(distances[0])))
    show.mathematics(
        rf"""
        A face's {k} weights are its coordinates, and together they make a ${n} \times {k}$ table.
        Each is a dot product with one axis, a row of $U$. In the learned space, $x$ is the face's
        embedding instead of its pixels.

        $$w = U (x - \mu) \qquad \lVert w - w' \rVert = \sqrt{{\sum_i (w_i - w'_i)^2}}$$

        The spread between people is the variance that is left if each face moves to the mean of
        its person.
        """,
        snippets.program(dataset, *python),
    )


def similarities() -> None:
    def compare() -> tuple[Similarities, Picture]:
        found = Similarities.of(weights, faces.labels)
        matrix = tiles.signed(found.matrix, colour=True, limit=1)
        some = f"all {n:,}" if len(matrix) == n else f"{len(matrix)} of the {n:,}"
        note = f"A row and a column for {some} faces, person by person. Orange is +1, blue is −1."
        return found, Picture(tiles.enlarged(matrix, max(400 // n, 1)), "Similarities", note)

    found, matrix = dataset.cached_slow(("similarities", space.key), compare, "Comparing the faces")
    left, right = st.columns([3, 2], gap="large")
    with left:
        show.row("The matrix of similarities", [matrix], width=520)
    with right:
        for title, (similarity, *pair) in {"most": found.most, "least": found.least}.items():
            text.heading(f"The {title} alike pair: {pictures.signed_number(similarity, '.3f')}")
            show.row(f"The {title} alike pair", list(map(numbered, pair)), width=150)
    labels = faces.labels[found.shown]
    owners = np.unique(labels, return_inverse=True)[1]
    pairs = np.triu(np.outer(labels != "", labels != ""), 1)
    same, other = (
        found.matrix[pairs & (is_same == (owners[:, None] == owners))] for is_same in (True, False)
    )
    blocks = ""
    if len(same) and len(other):
        blocks = (
            f" Each square on it is one person, whose photos average {same.mean():z.2f} with each "
            f"other. Photos of different people average {other.mean():z.2f}."
        )
    text.notice(f"The diagonal sets each face against itself.{blocks} {space.about}")
    downloads.array("Similarities", found.matrix)
    downloads.table("Faces in the matrix", {"file": faces.files[found.shown], "person": labels})
    (most, a, b), (least, c, d) = found.most, found.least
    show.mathematics(
        rf"""
        The similarity of two faces is the cosine of the angle between their {count(k, "weight")}.
        It is 1 if they lie in the same direction from the origin, and −1 if in opposite ones:

        $$S_{{ab}} = \frac{{w_a \cdot w_b}}{{\lVert w_a \rVert \, \lVert w_b \rVert}}$$
        """,
        snippets.program(
            dataset,
            *space.python,
            "unit = weights / np.linalg.norm(weights, axis=1, keepdims=True)",
            "S = unit @ unit.T",
            snippets.printing(f"S[{a}, {b}]", most, ".3f"),
            snippets.printing(f"S[{c}, {d}]", least, ".3f"),
        ),
    )


def side_by_side() -> None:
    top = st.container()
    face = chosen_face.choose(dataset)
    own, python = weights_of(face)
    near = nearest(weights, own, COMPARED - 1, without=face.position)[0].tolist()
    first = near[0] if face.position is None else face.position
    own_photos = [i for i in dataset.positions[faces.identities[first]] if i != first]
    if face.position is not None and own_photos:
        title, alike = "the same person", own_photos[: COMPARED - 1]
    else:
        title, alike = "the nearest faces", near
    across = one_of_each(dataset.positions, first, COMPARED)[1:] if faces.people else []
    usual = across or spaced_indices(n, COMPARED)[1:].tolist()
    others = controls.faces(dataset, "Compare with", "unlike", usual, most=COMPARED)
    shown = [
        replace(face.portrait, note="chosen", accent=colours.PINK),
        *(numbered(i, colours.BLUE) for i in alike),
        *(numbered(i, colours.ORANGE) for i in others),
    ]
    apart = np.linalg.norm(weights[alike] - own, axis=1).mean()
    contrast = ""
    if others:
        contrast = (
            f", and the dashed ones {figure(np.linalg.norm(weights[others] - own, axis=1).mean())}"
        )
    with top:
        show.row("The faces compared", shown, width=110)
        leading = weights[:, :WEIGHTS_COMPARED]
        live.profiles(own[:WEIGHTS_COMPARED], leading[alike], leading[others], space.axis)
        text.notice(
            f"Each line is one face, and the solid blue ones show {title}. Over all "
            f"{count(k, 'weight')}, they lie "
            f"{figure(apart)} from the chosen face on average{contrast}."
        )
    show.mathematics(
        r"""
        Each line joins the first weights $w_1, w_2, \dots$ of one face. Two faces are near if all
        their weights are:

        $$\lVert w - w' \rVert = \sqrt{\sum_i (w_i - w'_i)^2}$$
        """,
        snippets.program(
            dataset,
            *python,
            f"distances = np.linalg.norm(weights[{alike}] - own, axis=1)",
            snippets.printing("distances.mean()", apart, figure_format(apart)),
        ),
    )


show.tabs(
    "space_tab",
    {"The map": the_map, "All similarities": similarities, "Weights side by side": side_by_side},
)
