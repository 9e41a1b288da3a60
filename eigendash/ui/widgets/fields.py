"""Text fields whose text belongs to the visitor's data, and so outlives a rerun, a tab or a reload.

Streamlit drops a widget's value when it leaves the screen, and a form sends nothing until it is
submitted. These fields send their text as it is typed, and stand in no form.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from eigendash.ui.hosting import tab, visitor

PAUSE = "400ms"  # in typing, after which the text is sent

_ENTER_SUBMITS = """<script>
document.onkeydown = ({ key, target, isComposing }) => {
  const form = target.closest("[data-testid=stTextInput]")?.closest("[class*=st-key-form-]");
  const button = form?.querySelector("[data-testid=stButton] button");
  if (button && key === "Enter" && !isComposing) setTimeout(() => button.click());
};
</script>"""


def text(
    label: str, key: str, default: str = "", typed: dict[str, str] | None = None, **options: Any
) -> str:
    """Draw a field, and return its text. It is kept in `typed`, by default the visitor's own."""
    typed = visitor.current().data.typed if typed is None else typed
    value = typed.get(key, default)
    bound(label, key, value, partial(typed.__setitem__, key), **options)
    return value


def bound(label: str, key: str, value: str, keep: Callable[[str], None], **options: Any) -> None:
    """Draw a field that shows `value`, and calls `keep` with the text whenever it changes."""
    state = st.session_state
    if (unsent := tab.take_typing(key)) is not None and unsent != value:
        keep(unsent[: options.get("max_chars")])
        st.rerun()
    # Setting an unchanged value would undo what the visitor has typed meanwhile.
    if state.get(key) != value:
        state[key] = value
    st.text_input(
        label,
        key=key,
        live=PAUSE,
        autocomplete="off",
        on_change=lambda: keep(state[key]),
        **options,
    )


def form(key: str, **options: Any) -> DeltaGenerator:
    """Return a container in whose fields Enter presses the first button."""
    container = st.container(key=f"form-{key}", **options)
    container.container(key=f"unseen-form-{key}").html(_ENTER_SUBMITS, unsafe_allow_javascript=True)
    return container
