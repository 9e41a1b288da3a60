"""Charts of a probe against a gallery."""

from collections.abc import Mapping, Sequence

import numpy as np
from plotly.graph_objects import Figure

from eigendash.figures import colours
from eigendash.figures.charts import axis, bars, chart, dots, escaped, rule, tick
from eigendash.recognition.scores import Scores
from eigendash.types import Array

CLOUDS = ((colours.BLUE, "circle"), (colours.ORANGE, "diamond"), (colours.GREY, "x"))


def similarity(
    names: Sequence[str],
    scores: Array,
    threshold: float,
    most: int = 12,
    *,
    label: str = "threshold",
) -> Figure:
    """Draw a probe's `most` highest scores as bars, with those above the threshold in blue."""
    order = np.argsort(-scores, kind="stable")[:most]
    best, places = scores[order].astype(float), list(range(len(order)))
    limits = [threshold] if np.isfinite(threshold) else []
    low, high = min([*best, *limits]), max([*best, *limits])
    margin = 0.15 * ((high - low) or abs(high) or 1)
    # Scores may be negative, so bars grow from the axis's start: longer is always closer.
    start = low - margin
    trace = bars(
        best - start,
        places,
        "",
        [colours.BLUE if score > threshold else colours.GREY for score in best],
        base=start,
        orientation="h",
        hovertext=[f"{escaped(names[i])}: {scores[i]:,.4g}" for i in order],
        hoverinfo="text",
    )
    labels = [tick(names[i]) for i in order]
    return chart(
        [trace],
        axis("Score (higher is closer)", range=[start, high + margin]),
        {
            "tickvals": places,
            "ticktext": labels,
            "range": [len(order) - 0.5, -1.4],
            "automargin": True,
        },
        90 + 24 * (len(order) + 1),
        shapes=[rule("x", value, label, on_left=2 * value > low + high) for value in limits],
    )


def four_cases(clouds: Mapping[str, Scores], probe: Scores, near: float, face: float) -> Figure:
    """Draw Turk and Pentland's four cases: the distance to a person against the residual.

    `clouds` holds three named groups of examples. `near` and `face` are the axes' thresholds.
    """
    traces = [
        dots(*_distances(scores), name, {"color": colour, "symbol": symbol, "opacity": 0.7})
        for (name, scores), (colour, symbol) in zip(clouds.items(), CLOUDS, strict=True)
    ]
    star = {"color": colours.PINK, "symbol": "star", "size": 22, "line": {"width": 1}}
    corners = {
        "1. Known": (0.01, 0.01),
        "2. Unknown": (0.99, 0.01),
        "3. Not a face, though near someone": (0.01, 0.93),
        "4. Not a face": (0.99, 0.93),
    }
    return chart(
        [*traces, dots(*_distances(probe), "This probe", star)],
        axis("Distance to the nearest person (in face space)", rangemode="tozero"),
        axis("Distance from face space (residual)", rangemode="tozero"),
        460,
        shapes=[
            rule(direction, value, "")
            for direction, value in (("x", near), ("y", face))
            if np.isfinite(value)
        ],
        annotations=[
            {"text": text, "x": x, "y": y, "xref": "paper", "yref": "paper", "showarrow": False}
            for text, (x, y) in corners.items()
        ],
    )


def _distances(scores: Scores) -> tuple[Array, Array]:
    return -scores.by_person.max(axis=1), scores.residual
