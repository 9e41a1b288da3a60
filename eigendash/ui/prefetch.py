"""Work that later pages need, done while the visitor reads the Start page."""

import time
from concurrent.futures import Future, ThreadPoolExecutor

import streamlit as st

from eigendash.progress import silent
from eigendash.recognition.methods import Method
from eigendash.ui import published
from eigendash.ui.dataset import OpenDataset
from eigendash.ui.hosting import host
from eigendash.ui.widgets import live

PAUSE = 1  # seconds in which the browser draws the first page undisturbed

_worker = ThreadPoolExecutor(1, "prefetch")
_started: dict[str, Future[None]] = {}


def start(dataset: OpenDataset) -> None:
    """Have the browser load what later pages use, and fit a shared set in the background."""
    if "preloaded" not in st.session_state:
        st.session_state.preloaded = True
        _draw_one_of_each()
    faces = dataset.faces
    # A visitor's own faces are left alone: nothing may be fitted to them after they are removed.
    if dataset.is_own or dataset.in_room or faces.digest in _started:
        return
    # A shared server spends its memory and its time only on the set that every visitor opens on.
    local, is_first = host.current().local, dataset.key == next(iter(published.titles()))
    if dataset.is_small and (local or is_first):
        _started[faces.digest] = _worker.submit(_prepare_every_page, dataset)
    elif local:
        _started[faces.digest] = _worker.submit(_prepare_identify, dataset)


def _draw_one_of_each() -> None:
    """Draw unseen elements, since a browser fetches the code of each kind when it first meets it.

    That takes about a second for Plotly, and a tenth for the others.
    """
    from eigendash.figures.charts import axis, bars, chart, line, rule

    traces = [bars([1], [1], "", "grey"), line([1, 2], [1, 2], "", "grey")]
    figure = chart(traces, axis("x"), axis("y"), shapes=[rule("x", 1, "x")])
    st.container(key="invisible-chart").plotly_chart(figure)
    with st.container(key="unseen-widgets"):
        st.metric("Unseen", 0)
        st.number_input("Unseen", disabled=True)
        st.segmented_control("Unseen", [0], disabled=True)
        st.pagination(2, disabled=True)
        st.tabs(["Unseen"])
        st.multiselect("Unseen", [0], disabled=True)
        st.download_button("Unseen", "", disabled=True)
        st.progress(0)


def _prepare_identify(dataset: OpenDataset) -> None:
    """Fit what a first verdict needs. An error ends this quietly, and its page will report it."""
    time.sleep(PAUSE)
    dataset.without_holdout.gallery(dataset.usable_method)
    dataset.without_holdout.gallery(dataset.eigenfaces_method)
    dataset.gallery(dataset.usable_method)


def _prepare_every_page(dataset: OpenDataset) -> None:
    """Compute what all the pages open on."""
    _prepare_identify(dataset)
    from eigendash.ui.panels import spaces
    from eigendash.ui.panels.evaluating import EvaluationSettings

    _ = dataset.weights, dataset.holdout_errors, dataset.holdout.typical
    live.thumbnails(dataset)
    spaces.prepare(dataset)
    _ = EvaluationSettings.default(dataset).run(dataset, silent).conclusion
    _ = dataset.without_holdout.window_space
    dataset.without_holdout.gallery(Method("fisherfaces"))
