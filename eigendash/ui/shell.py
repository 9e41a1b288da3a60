"""What runs around every page: the sidebar, the one place that prints errors, and downloads."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import NoReturn

import streamlit as st

from eigendash.errors import EigendashError
from eigendash.ui import APP, catalogue, published, sidebar
from eigendash.ui.dataset import OpenDataset
from eigendash.ui.hosting import cache, guards, internals, resources, tab
from eigendash.ui.panels import changes, editing
from eigendash.ui.panels.room import updates
from eigendash.ui.widgets import downloads, show, text, wording

ICON = Path(__file__).with_name("icon.svg")
UNEXPECTED = "Something went wrong in eigendash itself. Your photos are as they were."

_dataset: ContextVar[OpenDataset | None] = ContextVar("dataset", default=None)


def run(draw_page: Callable[[], None]) -> None:
    """Make any requested change, draw the sidebar, and call `draw_page`."""
    st.logo(ICON, size="large")
    with _messages():
        with st.container(key="saving"):
            changes.apply_requested()
        updates.follow()
        key = sidebar.choose_dataset()
        wording.follow(key)
        if published.must_download(key):
            _ask_to_download(key)
        dataset = sidebar.settings(_open(key))
        token = _dataset.set(dataset)
        try:
            with downloads.collecting(dataset.withheld) as offered, resources.one_core():
                draw_page()
        finally:
            _dataset.reset(token)
        if offered:
            downloads.menu(offered)
        sidebar.credit(dataset)
    sidebar.footer()
    tab.forget_typing()
    internals.release_callbacks()
    cache.results().drop()


def page(title: str, question: str, *, faces: int = 1) -> OpenDataset:
    """Begin a page with its title and its question, and return the data set on show.

    Every page script calls this first. With fewer different `faces`, the page ends with a message.
    """
    if (dataset := _dataset.get()) is None:
        _run_the_app_first()
    st.title(wording.say(title), anchor=False)
    st.html(f'<p class="ed-question">{wording.say(question)}</p>')
    with st.container():
        text.announce()
    if len(dataset.faces) < faces or (faces > 1 and not dataset.full_space.n_components):
        enough = "a face" if faces == 1 else f"at least {faces} different faces"
        where = "Class Room" if dataset.in_room else "Dataset"
        show.needs(f"This page needs {enough}. Add photos on the {where} page.")
    return dataset


def _run_the_app_first() -> NoReturn:
    """The first visit to a cold server runs a linked page without app.py, so it is run here."""
    internals.run_as_main_script(APP)
    st.stop()


def _open(key: str) -> OpenDataset:
    try:
        with show.progress() as progress:
            return catalogue.open_dataset(key, progress)
    except EigendashError as error:
        text.announce()
        text.error(error)
        editing.offer_to_delete_unreadable(key)
        raise show.UnmetNeed("Choose another data set in the sidebar.") from error


def _ask_to_download(key: str) -> None:
    st.title(published.TITLES[key], anchor=False)
    size = {"olivetti": "1.4 MB", "lfw": "about 240 MB"}[key]
    st.write(f"scikit-learn downloads this set once ({size}), and keeps it.")
    if not st.button("Download it", type="primary", icon=":material/download:"):
        raise show.UnmetNeed("Until then, choose another data set in the sidebar.")


@contextmanager
def _messages() -> Iterator[None]:
    try:
        yield
    except show.UnmetNeed as need:
        st.info(str(need), icon=":material/info:")
    except EigendashError as error:
        text.error(error)
    except Exception as error:
        guards.log_unexpected(error)
        st.error(UNEXPECTED, icon=":material/error:")
