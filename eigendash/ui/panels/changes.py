"""The one way in which a button changes a gallery.

Streamlit calls a button's callback with the arguments from the run that drew it, which is what the
visitor saw. The callback only queues the change. It is made at the start of the next run, where
it can show a spinner and an error.
"""

from collections.abc import Callable
from typing import Any

import streamlit as st

from eigendash.errors import EigendashError
from eigendash.ui import edits
from eigendash.ui.hosting import address, visitor
from eigendash.ui.hosting.history import History
from eigendash.ui.widgets import text


def request(change: Callable[[], edits.Done], then: Callable[[], None] = lambda: None) -> None:
    """Queue a change from a button's callback. `then` is called if the change succeeds."""
    st.session_state.requested_change = change, then


def button(
    label: str,
    key: str,
    change: Callable[[], edits.Done],
    then: Callable[[], None] = lambda: None,
    **options: Any,
) -> None:
    """Draw a button that requests a change. `key` must identify what the change acts on."""
    st.button(text.literal_markdown(label), key, on_click=request, args=(change, then), **options)


def undo_bar(history: History[Any], undo: Callable[[str], None], status: str = "") -> None:
    """Draw the Undo button beside what it would take back. `undo` is given that step's id."""
    step = history.steps[-1] if history else None
    with st.container(horizontal=True, vertical_alignment="center", border=True, wrap=False):
        text.plain(f"{status} Undo takes back {step.description}.".strip() if step else status)
        st.button(
            "Undo",
            key=f"undo-{step.id if step else id(history)}",
            icon=":material/undo:",
            on_click=undo,
            args=(step and step.id,),
            disabled=not step,
        )


def person_field(key: str | None) -> str:
    """Return the key under which the Edit tab keeps the person on show in this data set."""
    return f"edited-{key}"


def apply_requested() -> None:
    """Make the queued change, if there is one, and have the page say what came of it."""
    if "requested_change" not in st.session_state:
        return
    with st.spinner("Saving the gallery", show_time=True):
        change, then = st.session_state.pop("requested_change")
        try:
            done = change()
        except EigendashError as error:
            text.announce_later(error.fact, failed=True)
            return
        then()
        text.announce_later(done.sentence)
        if done.person:
            visitor.current().data.typed[person_field(done.key)] = done.person
        if done.key:
            address.write("data", done.key)
