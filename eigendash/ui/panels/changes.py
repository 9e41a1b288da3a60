"""The one way in which a button changes a gallery or a class room.

Streamlit calls a button's callback with the arguments from the run that drew it, which is what the
visitor saw. The callback only queues the change. It is made at the start of the next run, where
it can show a spinner and an error.
"""

import threading
from collections.abc import Callable
from typing import Any

import streamlit as st

from eigendash.errors import EigendashError
from eigendash.ui.edits import Done
from eigendash.ui.hosting import address, visitor
from eigendash.ui.hosting.history import History
from eigendash.ui.widgets import text


class Request:
    """A change that a button offers, and what to call if it succeeds.

    A second click can arrive before the page is drawn again. It gets the outcome of the first.
    """

    def __init__(self, change: Callable[[], Done], then: Callable[[], None] = lambda: None) -> None:
        self._change, self.then = change, then
        self._done: Done | None = None
        self._lock = threading.Lock()  # a new run of a page can start before the last has ended

    def queue(self) -> None:
        """Have the change made at the start of the next run. This is a button's callback."""
        st.session_state.request = self

    def make(self) -> Done:
        """Make the change, unless that has been done."""
        with self._lock:
            self._done = self._done or self._change()
            return self._done


def button(
    label: str,
    key: str,
    change: Callable[[], Done],
    then: Callable[[], None] = lambda: None,
    **options: Any,
) -> None:
    """Draw a button that requests a change. `key` must identify what the change acts on."""
    st.button(text.literal_markdown(label), key, on_click=Request(change, then).queue, **options)


def confirm(label: str, question: str, key: str, change: Callable[[], Done]) -> None:
    """Draw a button that asks `question` before it requests a change, as `button` does."""
    with st.popover(label, key=key):
        text.plain(question)
        button(f"Yes, {label.lower()}", f"{key}-yes", change, type="primary")


def saying(sentence: str, action: Callable[..., object], *arguments: object) -> Callable[[], Done]:
    """Return a change that calls `action` with these arguments, and then says `sentence`."""

    def change() -> Done:
        action(*arguments)
        return Done(sentence)

    return change


def undo_bar(history: History[Any], undo: Callable[[], None], status: str = "") -> None:
    """Draw the Undo button, whose callback is `undo`, beside what it would take back."""
    step = history.steps[-1] if history else None
    with st.container(horizontal=True, vertical_alignment="center", border=True, wrap=False):
        text.plain(f"{status} Undo takes back {step.description}.".strip() if step else status)
        key = f"undo-{history.last_id or id(history)}"
        st.button("Undo", key=key, icon=":material/undo:", on_click=undo, disabled=not step)


def person_field(key: str | None) -> str:
    """Return the key under which the Edit tab keeps the person on show in this data set."""
    return f"edited-{key}"


def apply_requested() -> None:
    """Make the queued change, if there is one, and have the page say what came of it."""
    if "request" not in st.session_state:
        return
    with st.spinner("Saving", show_time=True):
        request = st.session_state.pop("request")
        try:
            done = request.make()
        except EigendashError as error:
            text.announce_later(error.fact, failed=True)
            return
        request.then()
        text.announce_later(done.sentence)
        if done.person:
            visitor.current().data.typed[person_field(done.key)] = done.person
        if done.key:
            address.write("data", done.key)
