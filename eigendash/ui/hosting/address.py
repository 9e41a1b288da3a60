"""The page's address, which holds every choice that makes up a view.

Controls read their values from here and write their changes back, so a link, a reload, Back and
Forward all restore the view. Streamlit's own binding of widgets cannot do this: it drops a value
when its widget leaves the screen, and it would put the names of people and uploads into links.

The session keeps the values of every page, so that each is as it was left. The browser's address
gets only those that the page on show has used.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from eigendash.ui.hosting import internals

PAGE = "_page"  # tells tab.js which page a query is for, and never reaches the address bar


def follow_browser() -> None:
    """Take the values from the browser's address, in a new session or after Back or Forward."""
    state = st.session_state
    if "address" not in state or internals.moved_in_history():
        state.address = {key: text for key, text in st.query_params.items() if key != PAGE}
        state.address_shown = set(state.address)


@contextmanager
def synchronised(page: str) -> Iterator[None]:
    """Bring the browser's address up to date with the page of this path, drawn in this block."""
    state = st.session_state
    state.address_page, state.address_used = page, set()
    yield
    _send(state.address_used)


def read(key: str) -> str | None:
    """Return the text under `key`, or None. It may be anything, since anyone can write a link."""
    _note_use(key)
    return st.session_state.address.get(key)


def write(key: str, value: object) -> None:
    """Put a value under `key`, or remove the key if it is None. It must not be users' text."""
    _note_use(key)
    _change({key: value})
    # After Back or Forward the browser leads, even if a widget reports a late change.
    if not internals.moved_in_history():
        _send({key, *st.session_state.address_shown})


def switch_page(page: str, **changes: object) -> None:
    """Open the script `page` with these changes to the address, and keep the rest of it."""
    _change(changes)
    st.switch_page(page)


def _note_use(key: str) -> None:
    st.session_state.setdefault("address_used", set()).add(key)


def _change(changes: dict[str, object]) -> None:
    changed = st.session_state.address | changes
    st.session_state.address = {k: str(value) for k, value in changed.items() if value is not None}


def _send(keys: set[str]) -> None:
    state = st.session_state
    state.address_shown = keys
    query = {key: text for key, text in state.address.items() if key in keys}
    query[PAGE] = state.address_page
    if st.query_params.to_dict() != query:
        st.query_params.from_dict(query)
