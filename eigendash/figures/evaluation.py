"""Charts of an evaluation."""

from collections.abc import Iterable, Mapping
from itertools import cycle
from typing import Any

import numpy as np
from plotly.graph_objects import Figure

from eigendash.errors import EigendashError
from eigendash.evaluation import Curves, Evaluation, Grid, Identification
from eigendash.evaluation.curves import title_of
from eigendash.evaluation.roc import Roc
from eigendash.figures import colours
from eigendash.figures.charts import MARGIN, Spec, axis, chart, dots, escaped, line, tick
from eigendash.types import Array

# Each built-in method has one colour and dash in all charts. Others get the unused colours.
STYLES = {
    "learned": (colours.BLUE, "solid"),
    "pcanet": (colours.VIOLET, "longdash"),
    "fisherfaces": (colours.GREEN, "dashdot"),
    "eigenfaces": (colours.ORANGE, "dash"),
    "correlation": (colours.OLIVE, "longdashdot"),
    "pixels": (colours.GREY, "dot"),
}
MAX_PEOPLE = 60


def accuracy(evaluation: Evaluation[Any]) -> Figure:
    """Draw each method's accuracy with its 95 % interval.

    Parameters
    ----------
    evaluation : Evaluation
        A result of `evaluate`.

    Returns
    -------
    Figure
    """
    traces = []
    for place, (name, (colour, _)) in enumerate(_styles(evaluation).items()):
        share = evaluation[name].accuracy
        interval = {
            "array": [100 * (share.high - share.value)],
            "arrayminus": [100 * (share.value - share.low)],
            "thickness": 2.5,
            "color": colour,
        }
        hover = {"hovertext": [f"{escaped(name)}: {share}"], "hoverinfo": "text"}
        marker = {"color": colour, "size": 13}
        traces.append(dots([100 * share.value], [place], "", marker, error_x=interval, **hover))
    x = axis(f"{evaluation.measure} with its 95 % interval (%)", showgrid=True)
    y = {
        "tickvals": list(range(len(traces))),
        "ticktext": [tick(name, 30) for name in evaluation],
        "range": [len(traces) - 0.5, -0.5],
        "automargin": True,
        "zeroline": False,
    }
    return chart(traces, x, y, 90 + 36 * len(traces))


def curves(curves: Curves) -> Figure:
    """Draw each method's accuracy against the setting that was varied.

    Parameters
    ----------
    curves : Curves
        A result of an evaluation's `against`.

    Returns
    -------
    Figure
    """
    points: dict[str, tuple[Any, Array]] = {
        name: (list(curve), np.array([share.value for share in curve.values()]))
        for name, curve in curves.accuracy.items()
    }
    steps = sorted({step for own, _ in points.values() for step in own})
    if all(isinstance(step, int) for step in steps):
        x = axis(
            f"{curves.setting} (count)", **({"dtick": 1} if max(steps, default=0) < 15 else {})
        )
    else:  # Shares may run from 0 over several powers of ten, so they are spaced evenly.
        x = _steps_axis(f"{curves.setting} (share)", steps)
        points = {name: ([f"{at:g}" for at in own], y) for name, (own, y) in points.items()}
    return chart(_lines(points), x, axis("Accuracy (%)"), hovermode="x unified")


def grid(grid: Grid) -> Figure:
    """Draw a method's accuracy at each combination of two options, as a heat map.

    Parameters
    ----------
    grid : Grid
        A result of an evaluation's `grid`.

    Returns
    -------
    Figure
    """
    frame, (rows, columns) = 100 * grid.to_frame(), grid.settings
    x, y = _steps_axis(title_of(columns), frame.columns), _steps_axis(title_of(rows), frame.index)
    trace = {
        "type": "heatmap",
        "x": x["categoryarray"],
        "y": y["categoryarray"],
        "z": frame.to_numpy().tolist(),
        "texttemplate": "%{z:.0f}",
        "hovertemplate": f"{rows} %{{y}}, {columns} %{{x}}: %{{z:.1f}} %<extra></extra>",
        "hoverongaps": False,
        "colorscale": "Viridis",
        "showscale": False,  # Each cell has its number.
    }
    title = {"text": "Accuracy (%)", "font": {"size": 14}, "x": 0, "xref": "paper"}
    return chart([trace], x, y, max(240, 100 + 26 * len(frame)), title=title)


def ranks(evaluation: Evaluation[Any]) -> Figure:
    """Draw the cumulative match curves: how often the right person is among the closest few.

    Parameters
    ----------
    evaluation : Identification
        A result of `evaluate` under any protocol but pairs.

    Returns
    -------
    Figure
    """
    points = {
        name: (np.arange(1, len(result.rank_curve) + 1), result.rank_curve)
        for name, result in _identification(evaluation, "ranks").results.items()
    }
    x, y = axis("Closest people considered (count)"), axis("Right person among them (%)")
    return chart(_lines(points), x, y, hovermode="x unified")


def roc(evaluation: Evaluation[Any]) -> Figure:
    """Draw the ROC curves: right against wrong matches accepted, as the threshold falls.

    Parameters
    ----------
    evaluation : Evaluation
        A result of `evaluate`.

    Returns
    -------
    Figure
    """
    rocs = {name: evaluation[name].roc for name in evaluation}
    return _roc_chart(rocs, "Wrong matches accepted", "Right matches accepted")


def strangers(evaluation: Evaluation[Any]) -> Figure:
    """Draw the open-set curves: people recognised against strangers named, at every threshold.

    Parameters
    ----------
    evaluation : Identification
        A result of `evaluate` in which some probes are strangers.

    Returns
    -------
    Figure
    """
    results = _identification(evaluation, "strangers").results
    rocs = {name: result.open_set.curve for name, result in results.items() if result.open_set}
    if not rocs:
        raise EigendashError('No probe is a stranger. Evaluate with protocol="strangers".')
    return _roc_chart(rocs, "Strangers named", "Enrolled people recognised")


def confusion(evaluation: Evaluation[Any], method: str | None = None) -> Figure:
    """Draw one method's confusion matrix. Of many people, it shows those in the most mistakes.

    Parameters
    ----------
    evaluation : Identification
        A result of `evaluate` under any protocol but pairs.
    method : str, optional
        The method's name, by default the most accurate.

    Returns
    -------
    Figure
    """
    result = _identification(evaluation, "confusion matrix")[method or evaluation.best[0]]
    counts = result.confusion
    mistaken = [pair for pair, _ in counts.most_common() if pair[0] != pair[1]]
    people = list(dict.fromkeys(person for person, _ in counts))
    if len(people) > MAX_PEOPLE:
        ranked = dict.fromkeys([*(p for pair in mistaken for p in pair if p), *people])
        people = list(ranked)[:MAX_PEOPLE]
    wrong_answers = (closest for person, closest in mistaken if person in people)
    columns = list(dict.fromkeys([*people, *wrong_answers]))
    names = [name or "no face" for name in columns]
    cells = [[counts[person, closest] or None for closest in columns] for person in people]
    hover = [
        [
            f"{escaped(p)}<br>taken for {escaped(g)}: {n}" if n else ""
            for g, n in zip(names, row, strict=True)
        ]
        for p, row in zip(people, cells, strict=True)
    ]
    trace: Spec = {
        "type": "heatmap",
        "z": cells,
        "hovertext": hover,
        "hoverinfo": "text",
        "hoverongaps": False,
        "colorscale": [[0, colours.SKY], [1, colours.VIOLET]],
        "showscale": False,
    }

    x, y = _people_axis("Closest person", names), _people_axis("Person in the photo", people)
    # Plotly leaves out some of a category axis's labels where they would overlap, as on a phone.
    trace |= {"x": x["categoryarray"], "y": y["categoryarray"]}
    height = max(320, 120 + 13 * len(people))
    x, y = x | {"tickangle": -90}, y | {"autorange": "reversed", "dtick": 1}
    return chart([trace], x, y, height, margin=MARGIN | {"b": 76})


def _people_axis(title: str, people: list[str]) -> Spec:
    # Names that are shortened alike must stay different categories, so the axis counts instead.
    places = [f"{place}." for place in range(len(people))]
    shown = {place: tick(name, 14) for place, name in zip(places, people, strict=True)}
    categories = {"type": "category", "categoryarray": places, "labelalias": shown}
    return axis(title, tickfont={"size": 10}, showgrid=False, **categories)


def _steps_axis(title: str, steps: Iterable[float]) -> Spec:
    names = [f"{step:g}" for step in steps]
    return axis(title, type="category", categoryarray=names, showgrid=False)


def _identification(evaluation: Evaluation[Any], wanted: str) -> Identification:
    if not isinstance(evaluation, Identification):
        raise EigendashError(f"An evaluation of pairs has no {wanted}, since nobody is enrolled.")
    return evaluation


def _styles(names: Iterable[str]) -> dict[str, tuple[str, str]]:
    """Return each method's colour and dash."""
    taken = [colour for colour, _ in STYLES.values()]
    free = [colour for colour in colours.SERIES if colour not in taken]
    spare = cycle((colour, dash) for dash in ("solid", "dash", "dot") for colour in free)
    return {name: STYLES.get(name) or next(spare) for name in names}


def _lines(points: Mapping[str, tuple[Any, Array]]) -> list[Spec]:
    styles = _styles(points)
    return [
        line(x, 100 * shares, escaped(name), *styles[name], hovertemplate="%{y:.1f} %")
        for name, (x, shares) in points.items()
    ]


def _roc_chart(rocs: Mapping[str, Roc], x_title: str, y_title: str) -> Figure:
    traces = _lines({name: (100 * curve.wrong, curve.right) for name, curve in rocs.items()})
    return chart(traces, axis(f"{x_title} (%)", type="log", dtick=1), axis(f"{y_title} (%)"))
