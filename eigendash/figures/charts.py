"""The parts that all charts share: layout, axes, traces and the escaping of users' text.

Traces are plain dicts, and figures skip Plotly's validation, which takes longer than making them.
"""

from collections.abc import Sequence
from html import escape
from textwrap import wrap
from typing import Any

# Plotly uses pandas if it is loaded, even half-way by another thread. This import waits for that.
import pandas  # noqa: F401
from plotly.graph_objects import Figure

from eigendash.figures import colours
from eigendash.words import encodable

Spec = dict[str, Any]
TOOLBAR = 28  # the height of Plotly's toolbar, in pixels
LEGEND = 44  # the height of one line of a legend
# Room for usual labels. If Plotly must widen a margin, it draws the whole chart again.
MARGIN = {"l": 78, "r": 8, "t": TOOLBAR, "b": 60}


def chart(traces: Sequence[Spec], x: Spec, y: Spec, height: int = 340, **layout: Any) -> Figure:
    """Return a figure of `traces` on the axes `x` and `y`, with a legend if several have names."""
    below_toolbar = 1 - TOOLBAR / height  # on a phone the two do not fit side by side
    has_legend = sum(bool(trace.get("name")) for trace in traces) > 1
    frame = {
        "xaxis": x,
        "yaxis": y,
        "height": height,
        "margin": MARGIN | {"t": TOOLBAR + LEGEND * has_legend},
        "showlegend": has_legend,
        "legend": {
            "orientation": "h",
            "x": 0,
            "yref": "container",
            "y": below_toolbar,
            "yanchor": "top",
        },
        "hoverlabel": {"align": "left", "namelength": -1},
        "dragmode": False,  # on a phone, a swipe over a chart must scroll the page
    }
    return Figure({"data": list(traces), "layout": frame | layout}, _validate=False)


def axis(title: str, **more: Any) -> Spec:
    """Return an axis with a title. `more` holds further Plotly options."""
    return {"title": {"text": title}, "automargin": True, **more}


def line(x: Any, y: Any, name: str, colour: str, dash: str = "solid", **more: Any) -> Spec:
    """Return a line trace, with markers if it has few points."""
    style = {"color": colour, "width": 2.5, "dash": dash}
    mode = "lines+markers" if len(x) < 15 else "lines"
    return {"type": "scatter", "mode": mode, "x": x, "y": y, "name": name, "line": style, **more}


def dots(x: Any, y: Any, name: str, marker: Spec, **more: Any) -> Spec:
    """Return a scatter trace of markers."""
    return {
        "type": "scatter",
        "mode": "markers",
        "x": x,
        "y": y,
        "name": name,
        "marker": marker,
    } | more


def bars(x: Any, y: Any, name: str, colour: Any, **more: Any) -> Spec:
    """Return a bar trace."""
    return {"type": "bar", "x": x, "y": y, "name": name, "marker": {"color": colour}, **more}


def rule(direction: str, value: float, label: str, *, on_left: bool = False) -> Spec:
    """Return a labelled dashed line at `value` on the axis `direction`, "x" or "y".

    An upright line near the right edge needs its label `on_left`, or the edge cuts it off.
    """
    other = "y" if direction == "x" else "x"
    beside = {"xanchor": "right" if on_left else "left", "yanchor": "top"}
    place = beside if direction == "x" else {"yanchor": "bottom"}
    return {
        "type": "line",
        **{f"{direction}0": float(value), f"{direction}1": float(value)},
        **{f"{other}ref": "paper", f"{other}0": 0, f"{other}1": 1},
        "line": {"color": colours.GREY, "width": 1.5, "dash": "dash"},
        "label": {"text": label, "textposition": "end", "textangle": 0, "font": {"size": 12}}
        | place,
    }


def escaped(text: str, width: int = 40) -> str:
    """Return users' text for a label or a tooltip, with its tags escaped and its lines wrapped."""
    return "<br>".join(_as_text(part) for part in wrap(text, width))


def tick(text: str, longest: int = 22) -> str:
    """Return users' text for an axis, escaped and shortened. A tooltip must give it whole."""
    return _as_text(text if len(text) <= longest else text[: longest - 1] + "…")


def _as_text(text: str) -> str:
    """Escape tags, and the dollar signs between which Plotly would typeset LaTeX in a notebook."""
    return escape(encodable(text), quote=False).replace("$", "&#36;")
