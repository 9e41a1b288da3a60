"""Work that later pages need, done while the visitor reads the Start page."""

import time
from concurrent.futures import Future, ThreadPoolExecutor

import streamlit as st

from eigendash.progress import silent
from eigendash.recognition.methods import Method
from eigendash.ui.dataset import OpenDataset
from eigendash.ui.hosting import cache

PAUSE = 1  # seconds in which the browser draws the first page undisturbed

_worker = ThreadPoolExecutor(1, "prefetch")
_started: dict[str, Future[None]] = {}


def start(dataset: OpenDataset) -> None:
    """Have the browser load what later pages use, and fit a small shared set in the background."""
    if "preloaded" not in st.session_state:
        st.session_state.preloaded = True
        with st.container(key="preload"):
            _draw_one_of_each()
    faces = dataset.faces
    small = len(faces) <= 500 and faces.images.size <= 5_000_000  # a few seconds in all
    # A visitor's own faces are left alone: nothing may be fitted to them after they are removed.
    if dataset.owner == cache.SHARED and small and faces.digest not in _started:
        _started[faces.digest] = _worker.submit(_fill_cache, dataset)


def _draw_one_of_each() -> None:
    """Draw unseen elements, since a browser fetches the code of each kind when it first meets it.

    That takes about a second for Plotly, and a tenth for the others.
    """
    from eigendash.figures.charts import axis, bars, chart, line, rule

    traces = [bars([1], [1], "", "grey"), line([1, 2], [1, 2], "", "grey")]
    st.plotly_chart(chart(traces, axis("x"), axis("y"), shapes=[rule("x", 1, "x")]))
    st.metric("Unseen", 0)
    st.number_input("Unseen", disabled=True)
    st.file_uploader("Unseen", disabled=True)
    st.segmented_control("Unseen", [0], disabled=True)
    st.pagination(2, disabled=True)
    st.tabs(["Unseen"])


def _fill_cache(dataset: OpenDataset) -> None:
    """Compute what the pages open on. An error ends this quietly, since its page will report it."""
    time.sleep(PAUSE)
    from eigendash.ui.panels.evaluating import EvaluationSettings

    _ = dataset.weights, dataset.holdout_errors
    for method in (dataset.method, dataset.eigenfaces_method):
        dataset.without_holdout.gallery(method)
    dataset.gallery(Method("fisherfaces"))
    EvaluationSettings.default(dataset).run(dataset, silent)
    _ = dataset.without_holdout.window_space
    dataset.without_holdout.gallery(Method("fisherfaces"))
