"""Charts of a face space: its eigenvalues, its errors and a face's weights."""

from collections.abc import Mapping, Sequence

import numpy as np
from plotly.graph_objects import Figure

from eigendash.figures import colours
from eigendash.figures.charts import Spec, axis, bars, chart, escaped, line, rule
from eigendash.figures.tiles import levels
from eigendash.subspace.pca import FaceSpace
from eigendash.types import Array


def eigenvalues(
    space: FaceSpace, k: int | None = None, *, log: bool = True, singular: bool = False
) -> Figure:
    """Draw the scree plot: the eigenvalue of each component.

    Parameters
    ----------
    space : FaceSpace
        The face space.
    k : int, optional
        A number of components to mark with a line.
    log : bool, default=True
        Whether the eigenvalues' axis is logarithmic.
    singular : bool, default=False
        Whether to draw the singular values instead.

    Returns
    -------
    plotly.graph_objects.Figure
    """
    unit = unit_of(space)
    hover = "component %{x}: %{y:,.4r}<extra></extra>"
    values, name = space.eigenvalues, f"Eigenvalue ({unit}{'²' * (space.scale is None)})"
    if singular:
        values, name = space.singular_values, f"Singular value ({unit})"
    return chart(
        [line(_numbers(values), values, "", colours.BLUE, hovertemplate=hover)],
        axis("Component (number)"),
        axis(name, **({"type": "log", "dtick": 1} if log else {})),
        shapes=_mark(k, space.n_components),
    )


def cumulative(
    space: FaceSpace, k: int | None = None, levels: Sequence[float] = (0.85, 0.9, 0.95)
) -> Figure:
    """Draw the share of the variance that each number of components explains.

    Parameters
    ----------
    space : FaceSpace
        The face space.
    k : int, optional
        A number of components to mark with a line.
    levels : sequence of float, default=(0.85, 0.9, 0.95)
        Shares from 0 to 1. The point at which each is reached is marked.

    Returns
    -------
    plotly.graph_objects.Figure
    """
    held = 100 * np.cumsum(space.explained_variance_ratio)
    hover = "%{x} components: %{y:.1f} %<extra></extra>"
    reached = [(needed, level) for level in levels if (needed := space.components_for(level))]
    marks = {
        "type": "scatter",
        "mode": "markers+text",
        "x": [needed for needed, _ in reached],
        "y": [held[needed - 1] for needed, _ in reached],
        "text": [f"{100 * level:.0f} %" for _, level in reached],
        "textposition": "bottom right",
        "marker": {"color": colours.ORANGE, "size": 9},
        "hovertemplate": hover,
    }
    return chart(
        [line(_numbers(held), held, "", colours.BLUE, hovertemplate=hover), marks],
        axis("Components kept (count)"),
        axis("Variance explained (%)", range=[0, 104]),
        shapes=_mark(k, space.n_components),
    )


def errors(
    counts: Sequence[int], enrolled: Array, held_out: Array, k: int, unit: str = "grey levels"
) -> Figure:
    """Draw the reconstruction error of enrolled and held-out faces against the components kept.

    Parameters
    ----------
    counts, enrolled, held_out
        The numbers of components and the two errors at each, as from `Holdout.errors`.
    k : int
        A number of components to mark with a line.
    unit : str, default="grey levels"
        What the errors are measured in.

    Returns
    -------
    plotly.graph_objects.Figure
    """
    hover = "%{y:.1f}"
    return chart(
        [
            line(counts, enrolled, "Enrolled faces", colours.BLUE, hovertemplate=hover),
            line(counts, held_out, "Held-out faces", colours.ORANGE, "dot", hovertemplate=hover),
        ],
        axis("Components kept (count)"),
        axis(f"Error, RMS ({unit})", rangemode="tozero"),
        shapes=_mark(k, counts[-1]),
        hovermode="x unified",
    )


def weights(space: FaceSpace, weights: Array | Mapping[str, Array]) -> Figure:
    """Draw the weights of one face, or of several side by side, as bars.

    Parameters
    ----------
    space : FaceSpace
        The face space that the weights are from.
    weights : array of shape (k,), or mapping of str to such arrays
        One face's weights, or those of up to eight faces by their names in the legend.

    Returns
    -------
    plotly.graph_objects.Figure
    """
    by_name = weights if isinstance(weights, Mapping) else {"": weights}
    unit = unit_of(space)
    traces = [
        bars(
            _numbers(values), values, escaped(name), colour, hovertemplate="weight %{x}: %{y:,.4r}"
        )
        for (name, values), colour in zip(by_name.items(), colours.SERIES, strict=False)
    ]
    few = {"dtick": 1} if len(traces[0]["x"]) <= 20 else {}
    return chart(traces, axis("Eigenface (number)", **few), axis(f"Weight ({unit})"), 300)


def unit_of(space: FaceSpace) -> str:
    """Return the name of the unit that a face space's weights have."""
    return levels(space.mean) if space.scale is None else "standardised"


def _mark(k: int | None, most: int) -> list[Spec]:
    return [] if k is None or k > most else [rule("x", k, f"k = {k}", on_left=2 * k > most)]


def _numbers(values: Array) -> Array:
    return np.arange(1, len(values) + 1)
