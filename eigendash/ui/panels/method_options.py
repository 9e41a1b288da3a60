"""The controls for the options of eigenfaces and Fisherfaces, which Identify and Evaluate share."""

from dataclasses import replace
from typing import Any

import streamlit as st

from eigendash.recognition.methods import DISTANCES, LIGHTINGS, MATCHES, Method
from eigendash.ui.dataset import OpenDataset
from eigendash.ui.widgets import controls
from eigendash.ui.widgets.wording import say

# The values on offer for each numeric option. Those of the data set's own method are added.
SHARES = (0.5, 0.8, 0.85, 0.9, 0.95, 0.99)
COUNTS = range(1, 401)
NEIGHBORS = range(1, 16)
REGULARIZATIONS = (0.0, 0.0001, 0.001, 0.01, 0.1, 1.0)
MATCH_HELP = (
    "A probe is compared with each person's nearest **photo**, with their **mean**, or with its "
    "reconstruction in their own **subspace**."
)


def choose(dataset: OpenDataset, default: Method) -> Method:
    """Draw a button that opens a method's options, if it has any, and return it with those set."""
    draw = {"eigenfaces": _eigenfaces, "fisherfaces": _fisherfaces}.get(default.name)
    if draw is None:
        return default
    with st.popover(say(f"Options of {default.name}"), icon=":material/tune:"):
        return draw(dataset, default)


def _eigenfaces(dataset: OpenDataset, default: Method) -> Method:
    """Eigenfaces follow the sidebar, unless a share of the variance is chosen here."""
    share = default.components if isinstance(default.components, float) else None
    components = _select("Components", [None, *SHARES], "share", share, "The sidebar's k")
    method = replace(dataset.eigenfaces_method, components=components or dataset.components)
    match = controls.choice("Nearest", MATCHES, "nearest", default.match, help=MATCH_HELP)
    options: dict[str, Any] = {"match": match}
    if match != "subspace":
        options |= _comparison(default, match, "")
        drops = sorted({0, 1, 2, 3, default.drop})
        drop = controls.choice("Leading components dropped", drops, "drop", default.drop)
        options["drop"] = drop if components else min(drop, dataset.components - 1)
    lighting = controls.choice("Even the light", LIGHTINGS, "light", default.lighting)
    window = controls.toggle("Gaussian window", "window", default.window)
    return replace(method, lighting=lighting, window=window, **options)


def _fisherfaces(dataset: OpenDataset, default: Method) -> Method:
    counts = [None, *SHARES, *COUNTS[default.drop : len(dataset.faces) - 1]]
    components = _select("Components", counts, "fisher-k", default.components, "Up to 150")
    counts = [None, *COUNTS[: len(dataset.faces.people) - 1]]
    discriminants = _select("Discriminants", counts, "discriminants", default.discriminants, "All")
    regularization = controls.select(
        "Regularisation",
        sorted({*REGULARIZATIONS, default.regularization or 0.0}),
        "regularization",
        default.regularization,
        format_func="{:g}".format,
        help="The share of the total scatter that is added to the scatter within people. With 0 "
        "and the Euclidean distance, this is the textbook's PCA, LDA and nearest neighbour.",
    )
    return replace(
        default,
        components=components,
        discriminants=discriminants,
        regularization=regularization,
        **_comparison(default, default.match, "fisher-"),
    )


def _comparison(default: Method, match: str | None, prefix: str) -> dict[str, Any]:
    """Draw the distance, and how many neighbours vote if photos are matched."""
    distance = controls.choice("Distance", DISTANCES, f"{prefix}distance", default.distance)
    if match != "photo":
        return {"distance": distance}
    neighbors = _select(
        "Neighbours that vote", [*NEIGHBORS], f"{prefix}neighbors", default.neighbors
    )
    return {"distance": distance, "neighbors": neighbors}


def _select(label: str, values: list[Any], key: str, default: Any, unset: str = "") -> Any:
    """Draw a list of counts and shares of the variance, in which None reads as `unset`."""
    # A list of Streamlit's takes None for no choice at all, so 0 stands in for it.
    offered = [value or 0 for value in dict.fromkeys([*values, default])]

    def text(value: float) -> str:
        return f"{100 * value:g} % of the variance" if 0 < value < 1 else str(value or unset)

    return controls.select(label, offered, key, default or 0, format_func=text) or None
