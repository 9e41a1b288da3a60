"""Mounting the small browser components whose scripts lie in browser/."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import streamlit as st

FOLDER = Path(__file__).with_name("browser")


def mount(name: str, key: str, data: object = None, **handlers: Callable[[Any], None]) -> None:
    """Draw the component whose script in browser/ has this name, and give it `data`, JSON or bytes.

    Each handler is named for an event that the script triggers, and takes that event's value.
    """

    def handle(event: str) -> None:
        handlers[event](st.session_state[key][event])

    component = st.components.v2.component(
        f"eigendash_{name}", css=_source(name, ".css"), js=_source(name, ".js")
    )
    callbacks: dict[str, Any] = {f"on_{e}_change": partial(handle, e) for e in handlers}
    component(key=key, data=data, **callbacks)


@cache
def _source(name: str, suffix: str) -> str | None:
    """Return the file of this name, followed by those in a folder of this name."""
    paths = [*FOLDER.glob(name + suffix), *sorted(FOLDER.glob(f"{name}/*{suffix}"))]
    return "\n".join(path.read_text(encoding="utf-8") for path in paths) or None
