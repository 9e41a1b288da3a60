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


@contextmanager
def synchronised() -> Iterator[None]:
    """Bring the browser's address up to date with the page that is drawn in this block."""
    if internals.moved_in_history():
        st.session_state.pop("address", None)
    st.session_state.address_keys = set()
    yield
    _send(_used())


def read(key: str) -> str | None:
    """Return the text under `key`, or None. It may be anything, since anyone can write a link."""
    _used().add(key)
    return _values().get(key)


def read_early(key: str) -> str | None:
    """Return the text under `key` before `synchronised` has followed any Back or Forward."""
    return st.query_params.get(key) if internals.moved_in_history() else read(key)


def write(key: str, value: object) -> None:
    """Put a value under `key`, or remove the key if it is None. It must not be users' text."""
    _used().add(key)
    _change({key: value})
    _send({key, *st.query_params})


def switch_page(page: str, **changes: object) -> None:
    """Open the script `page` with these changes to the address, and keep the rest of it."""
    _change(changes)
    st.switch_page(page, query_params=st.query_params.to_dict())


def _values() -> dict[str, str]:
    if "address" not in st.session_state:
        st.session_state.address = st.query_params.to_dict()
    return st.session_state.address


def _used() -> set[str]:
    return st.session_state.setdefault("address_keys", set())


def _change(changes: dict[str, object]) -> None:
    changed = _values() | changes
    st.session_state.address = {k: str(value) for k, value in changed.items() if value is not None}


def _send(keys: set[str]) -> None:
    shown = {key: value for key, value in _values().items() if key in keys}
    # After Back or Forward the browser leads, even if a widget reports a late change.
    if not internals.moved_in_history() and st.query_params.to_dict() != shown:
        st.query_params.from_dict(shown)
