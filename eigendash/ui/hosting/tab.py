"""The keys that a browser tab holds, which reach the server without appearing in any request."""

import re
from pathlib import Path

import streamlit as st

from eigendash.ui import APP
from eigendash.ui.hosting import host, internals, network, visitor

_SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")
_SETUP = {  # what a tab needs only once, so that no later run pays for it
    "pages": [script.stem for script in APP.parent.glob("pages/*.py")],
    "style": (Path(__file__).parents[1] / "style.css").read_text("utf-8"),
}
_VISITOR_KEY = re.compile(r"[0-9a-f]{64}")


def recognise() -> None:
    """Resume the visit of this tab, and note the room whose link it has opened, if any.

    A new session's first run ends here. The tab's answer then starts the run that draws the page.
    """
    if not internals.in_a_server():
        return
    state = st.session_state
    component = st.components.v2.component("eigendash_tab", js=_SCRIPT)
    with st.container(key="unseen-tab"):
        data = None if "tab_report" in state else _SETUP
        answer = component(key="tab", data=data, on_report_change=lambda: None)
    match report := answer.get("report"):
        case {"visitor": str(key), "room": str(room), **more} if _VISITOR_KEY.fullmatch(key):
            if report != state.get("tab_report"):
                me = visitor.current() if "tab_report" in state else visitor.resume(key)
                me.invitation = room or me.invitation
                state.tab_report, state.typing = report, more.get("typing")
    if "tab_report" not in state:
        st.stop()


def take_typing(key: str) -> str | None:
    """Return, once, the text that was being typed in the field `key` when the tab was reloaded."""
    match st.session_state.get("typing"):
        # The browser knows a field by its CSS class, which is its key with dashes for other signs.
        case [field, str(text)] if field == re.sub(r"[^\w-]", "-", key, flags=re.ASCII):
            forget_typing()
            return text
    return None


def forget_typing() -> None:
    """Drop that text. It is meant only for the first page after the reload."""
    st.session_state.typing = None


def join_link(room_key: str) -> str:
    """Return the link that invites to a room. The Class Room page must be the one on show."""
    link = f"{st.context.url}#join={room_key}"
    if host.current().on_network and network.is_only_here(link):
        return network.reachable(link) or link
    return link
