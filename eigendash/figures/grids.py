"""Grids of captioned pictures as Plotly figures, which save as SVG or PNG as any chart does."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import zip_longest

import numpy as np
from numpy.typing import ArrayLike
from plotly.graph_objects import Figure

from eigendash.errors import EigendashError
from eigendash.evaluation.identification import Identification
from eigendash.faces.faceset import FaceSet
from eigendash.faces.scale import OVERSHOOT
from eigendash.faces.summary import positions_by
from eigendash.figures import colours, pictures, tiles
from eigendash.figures.charts import Spec, chart, tick
from eigendash.figures.pictures import Picture
from eigendash.gallery.match import Match
from eigendash.subspace.pca import FaceSpace
from eigendash.subspace.reconstruction import error_curve, ladder
from eigendash.types import Array, clipped

COLUMNS = 8
# The sizes of a grid's parts, in pixels.
PICTURE_WIDTH = 96
GAP = 10
LINE_HEIGHT = 16
MAX_TINY_SIDE = 32
MAX_LOSSLESS = 60_000  # values of a picture; a larger one in colour is a JPEG
MAX_CAPTION = 15  # characters that fit under a picture


def faces(
    images: FaceSet | ArrayLike,
    titles: Iterable[object] | None = None,
    *,
    signed: bool = False,
    most: int = 24,
    columns: int = COLUMNS,
) -> Figure:
    """Draw faces in a grid.

    Parameters
    ----------
    images : FaceSet, or array of shape (n, height, width) or (height, width)
        Grey levels from 0 to 255, or from 0 to 1, with a last axis of 3 for colour. A set is
        captioned with its people and files.
    titles : iterable, optional
        A caption for each face of an array.
    signed : bool, default=False
        Whether the values lie either side of zero, as in eigenfaces and differences. Each picture
        is then scaled on its own, with blue for negative and orange for positive.
    most : int, default=24
        The most faces to draw: an array's first ones, or some of each person of a set.
    columns : int, default=8
        The pictures in a row.

    Returns
    -------
    plotly.graph_objects.Figure
    """
    if isinstance(images, FaceSet):
        return grid(sample_pictures(images, most), columns)
    stack = np.asarray(images)
    sides = 3 if stack.ndim > 2 and stack.shape[-1] == 3 else 2  # a colour face has three
    if stack.dtype.kind not in "buif":
        raise EigendashError(f"Faces must be arrays of real numbers, not of {stack.dtype.name}.")
    if stack.ndim - sides not in (0, 1):
        raise EigendashError(f"Faces must have the shape (n, height, width), not {stack.shape}.")
    stack = stack.reshape(-1, *stack.shape[-sides:])
    captions = [""] * len(stack) if titles is None else [str(title) for title in titles]
    if len(captions) != len(stack):
        raise EigendashError(f"There are {len(stack):,} faces but {len(captions):,} titles.")
    stack = stack[:most] * _to_grey_levels(stack[:most])
    drawn = (tiles.signed(each, colour=True) if signed else clipped(each) for each in stack)
    return grid(list(map(Picture, drawn, captions)), columns)


def eigenfaces(space: FaceSpace, most: int = 15) -> Figure:
    """Draw the mean face and the leading eigenfaces, each with its share of the variance.

    Parameters
    ----------
    space : FaceSpace
        The face space.
    most : int, default=15
        The most eigenfaces to draw.

    Returns
    -------
    plotly.graph_objects.Figure
    """
    return grid(space_pictures(space, most))


def reconstructions(
    space: FaceSpace, face: ArrayLike, counts: Sequence[int] | None = None
) -> Figure:
    """Draw a face beside its reconstructions, each with its RMS error in grey levels.

    Parameters
    ----------
    space : FaceSpace
        The face space.
    face : array of shape (height, width)
        The face to rebuild.
    counts : sequence of int, optional
        The numbers of eigenfaces to use. By default up to seven, from one to all.

    Returns
    -------
    plotly.graph_objects.Figure
    """
    _check_pictures(space)
    if np.size(space.project(face)) != space.n_components:
        raise EigendashError(f"Give one face of shape {space.mean.shape}, not several.")
    face = np.asarray(face).reshape(space.mean.shape)
    factor = _to_grey_levels(space.mean if space.is_centred else face)
    scale = None if space.scale is None else factor * space.scale
    space, face = replace(space, mean=factor * space.mean, scale=scale), factor * face
    counts = ladder(space.n_components, COLUMNS - 1) if counts is None else counts
    counts = [min(k, space.n_components) for k in counts]
    errors = error_curve(space, face[None], counts)
    rebuilt = pictures.reconstructions(space, space.project(face), counts, errors)
    return grid([Picture(clipped(face), "The face"), *rebuilt])


def matches(found: Match | Iterable[Match], most: int = 24) -> Figure:
    """Draw the faces that a gallery judged, each with its verdict and its file.

    Parameters
    ----------
    found : Match or iterable of Match
        What `Gallery.identify` returned. Photos without a face are left out.
    most : int, default=24
        The most faces to draw.

    Returns
    -------
    plotly.graph_objects.Figure
    """
    shown = [
        Picture(m.framed.picture, m.headline, m.file, colours.VERDICTS[m.verdict])
        for m in ([found] if isinstance(found, Match) else found)
        if m.framed
    ]
    return grid(shown[:most])


def mistakes(evaluation: Identification, method: str | None = None, most: int = 6) -> Figure:
    """Draw misidentified probes, each beside its wrong match and the right person's best photo.

    Parameters
    ----------
    evaluation : Identification
        What `evaluate` returned, under any protocol but pairs.
    method : str, optional
        The method's name. By default the most accurate.
    most : int, default=6
        The most mistakes to draw, the most persistent first.

    Returns
    -------
    plotly.graph_objects.Figure
    """
    if not isinstance(evaluation, Identification):
        raise EigendashError("An evaluation of pairs identifies nobody, so it has no such figure.")
    result = evaluation[method or evaluation.best[0]]
    rows = [pictures.mistake(result.pool, mistake) for mistake in result.mistakes[:most]]
    return grid([picture for row in rows if len(row) == 3 for picture in row], columns=6)


def sample_pictures(faces: FaceSet, most: int) -> list[Picture]:
    """Return at most `most` faces of a set, in its order, shared evenly among its people."""
    people = list(positions_by(faces.labels).values())[:most]
    in_turn = zip_longest(*(positions[:most] for positions in people))
    chosen = [position for turn in in_turn for position in turn if position is not None][:most]
    return [pictures.face(faces, position) for position in sorted(chosen)]


def space_pictures(space: FaceSpace, most: int) -> list[Picture]:
    """Return the mean face, followed by at most `most` eigenfaces."""
    _check_pictures(space)
    leading = pictures.eigenfaces(space, range(min(most, space.n_components)), colour=True)
    origin = "Mean face" if space.is_centred else "Zero"
    return [
        Picture(clipped(space.mean * _to_grey_levels(space.mean)), origin),
        *(replace(picture, title=f"Eigenface {i}") for i, picture in enumerate(leading, 1)),
    ]


def grid(shown: Sequence[Picture], columns: int = COLUMNS) -> Figure:
    """Return a figure of pictures in rows of `columns`, each over its caption."""
    if columns < 1:
        raise EigendashError(f"A grid needs at least one column, not {columns}.")
    height = max((_height(picture.image) for picture in shown), default=0)
    lines = max((bool(picture.title) + bool(picture.note) for picture in shown), default=0)
    across, down = PICTURE_WIDTH + GAP, height + LINE_HEIGHT * lines + GAP
    images, captions, frames = [], [], []
    for i, picture in enumerate(shown):
        x, y = GAP + i % columns * across, GAP + i // columns * down
        place = {"xref": "x", "yref": "y", "x": x, "y": y}
        images.append(place | {"source": _source(picture), "sizex": PICTURE_WIDTH, "sizey": height})
        captions.append(place | _caption(picture) | {"y": y + height})
        if picture.accent:
            corners = {"x0": x, "x1": x + PICTURE_WIDTH, "y0": y, "y1": y + height}
            frames.append({"type": "rect", "line": {"color": picture.accent, "width": 3}} | corners)
    total_width = GAP + across * max(1, min(columns, len(shown)))
    total_height = GAP + down * math.ceil(len(shown) / columns)
    hidden = {"visible": False, "fixedrange": True}
    return chart(
        [],
        hidden | {"range": [0, total_width]},
        hidden | {"range": [total_height, 0]},
        total_height,
        width=total_width,
        margin=dict.fromkeys("lrtb", 0),
        plot_bgcolor="rgba(0,0,0,0)",
        images=images,
        annotations=captions,
        shapes=frames,
    )


def _check_pictures(space: FaceSpace) -> None:
    if space.mean.ndim < 2:
        raise EigendashError(
            "This face space was fitted to rows, which have no height and width to draw. "
            "Fit it to `rows.reshape(n, height, width)`."
        )


def _to_grey_levels(values: Array) -> float:
    """Return the factor that takes values to grey levels: 255 for floats from 0 to 1, or else 1."""
    return 255.0 if values.dtype.kind == "f" and values.max(initial=0) <= 1 + OVERSHOOT else 1.0


def _source(picture: Picture) -> str:
    """Return a picture's data URL. A tiny one is enlarged, or every viewer would blur it."""
    factor = 4 * PICTURE_WIDTH // picture.image.shape[1]
    if max(picture.image.shape[:2]) <= MAX_TINY_SIDE:
        return tiles.data_url(tiles.enlarged(picture.image, factor))
    return tiles.data_url(picture.image) if picture.image.size <= MAX_LOSSLESS else picture.url


def _height(image: Array) -> int:
    return max(1, round(PICTURE_WIDTH * min(image.shape[0] / image.shape[1], 2)))


def _caption(picture: Picture) -> Spec:
    title, note = tick(picture.title, MAX_CAPTION), tick(picture.note, MAX_CAPTION)
    return {
        "text": f"<b>{title}</b><br>{note}",
        "showarrow": False,
        "xanchor": "left",
        "yanchor": "top",
        "align": "left",
        "font": {"size": 11},
    }
