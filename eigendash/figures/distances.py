"""Charts of how near faces lie to each other: in face space, and against a threshold."""

from collections.abc import Mapping
from itertools import cycle

import numpy as np
from numpy.typing import ArrayLike
from plotly.graph_objects import Figure

from eigendash.errors import EigendashError
from eigendash.faces.faceset import FaceSet
from eigendash.faces.summary import spaced_indices
from eigendash.figures import colours, scores
from eigendash.figures.charts import axis, bars, chart, dots, escaped, rule, tick
from eigendash.figures.spectrum import unit_of
from eigendash.gallery.match import Match
from eigendash.subspace.pca import FaceSpace

MAX_POINTS = 3000
BINS = 30


def projection(space: FaceSpace, faces: FaceSet, x: int = 1, y: int = 2) -> Figure:
    """Plot faces by their weights on two eigenfaces, with the first eight people in colour.

    Parameters
    ----------
    space : FaceSpace
        The face space.
    faces : FaceSet
        The faces. Of more than 3,000, an evenly spaced sample is drawn.
    x, y : int, default=1 and 2
        The eigenfaces on the two axes, counted from 1.

    Returns
    -------
    plotly.graph_objects.Figure
    """
    if not all(1 <= number <= space.n_components for number in (x, y)):
        raise EigendashError(f"Choose eigenfaces from 1 to {space.n_components}, not {x} and {y}.")
    shown = faces.take(spaced_indices(len(faces), MAX_POINTS))
    images = shown.color_at(space.mean.shape) if space.mean.ndim == 3 else shown.images
    weights = space.truncate(max(x, y)).project(images)
    hover = np.array(
        [f"{escaped(a)}<br>{escaped(b)}" for a, b in zip(shown.labels, shown.files, strict=True)]
    )
    coloured = dict(zip(shown.people, colours.SERIES, strict=False))
    others = np.array([label not in coloured for label in shown.labels])
    groups = [("Others", others, {"color": colours.GREY, "size": 5, "opacity": 0.45})] + [
        (tick(person), shown.labels == person, {"color": colour, "size": 9})
        for person, colour in coloured.items()
    ]
    traces = [
        dots(
            weights[mask, x - 1],
            weights[mask, y - 1],
            name,
            marker,
            hovertext=hover[mask].tolist(),
            hoverinfo="text",
        )
        for name, mask, marker in groups
        if mask.any()
    ]
    across, up = (axis(f"Weight on eigenface {number} ({unit_of(space)})") for number in (x, y))
    return chart(traces, across, up, height=460)


def candidates(match: Match) -> Figure:
    """Draw the scores of a match's candidates against its threshold.

    Parameters
    ----------
    match : Match
        The verdict on one face. The `top` of `Gallery.identify` sets how many candidates it has.

    Returns
    -------
    plotly.graph_objects.Figure
    """
    if not match.candidates or match.threshold is None:
        raise EigendashError(f"{match.file} has no candidates. {match.message}")
    people = [candidate.person for candidate in match.candidates]
    values = np.array([candidate.score for candidate in match.candidates])
    # A classic method's scores are on another scale than the threshold, which is then not drawn.
    threshold = match.threshold if match.score == values[0] else np.inf
    return scores.similarity(people, values, threshold, len(people))


def histograms(
    groups: Mapping[str, ArrayLike], threshold: float | None = None, *, label: str = "Score"
) -> Figure:
    """Overlay the histograms of some groups of scores or distances.

    Parameters
    ----------
    groups : mapping of str to array
        Each group's values, by its name. Values that are not finite are left out.
    threshold : float, optional
        Where to draw a line.
    label : str, default="Score"
        The title of the horizontal axis.

    Returns
    -------
    plotly.graph_objects.Figure
    """
    finite = {name: np.ma.masked_invalid(values).compressed() for name, values in groups.items()}
    edges = np.histogram_bin_edges(np.concatenate(list(finite.values())), BINS)
    traces = [
        bars(
            (edges[:-1] + edges[1:]) / 2,
            100 * np.histogram(values, edges)[0] / max(len(values), 1),
            escaped(name),
            colour,
            opacity=0.5,
        )
        for (name, values), colour in zip(finite.items(), cycle(colours.SERIES))
    ]
    return chart(
        traces,
        axis(escaped(label, width=80)),
        axis("Share of the group (%)"),
        barmode="overlay",
        bargap=0.05,
        shapes=[] if threshold is None else [rule("x", threshold, "threshold")],
    )
