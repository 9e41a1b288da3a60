"""Keeping a member's open page true to their room, whichever page it is."""

import time
from collections.abc import Hashable

import streamlit as st

from eigendash.ui.hosting import rooms, visitor
from eigendash.ui.panels.room import member
from eigendash.ui.widgets import show, text


def follow() -> None:
    """Add any selfies that have arrived, and have the page drawn again when the room changes."""
    me, state = visitor.current(), st.session_state
    room = me.room
    # Somebody who has just left or closed the room is told of that already.
    if state.get("was_in_room") and not room and not text.has_announcement():
        text.announce_later(
            "The room has ended, or the teacher has removed you. Your name and photos are gone "
            "from it."
        )
    state.was_in_room = room is not None
    if room or me.invitation:
        with st.container():
            member.add_arrived(room)
        seen, selfies = _watched_state(), member.SELFIES.box
        with st.container(key="unseen-room"):
            show.again_when(lambda: _watched_state() != seen or me.data.inbox.unread(selfies))
    else:
        member.add_arrived(None)
    if room:
        room.last_used = time.monotonic()


def _watched_state() -> Hashable:
    """Return a value that changes whenever the visitor's page must be drawn again.

    Only the teacher follows arrivals. Students get them with their next click, or else every new
    photo would redraw the whole class's pages.
    """
    me = visitor.current()
    if (room := me.room or rooms.find(me.invitation)) is None:
        return None
    arrivals = (len(room.members), len(room.faces)) if me.seat == room.teacher else None
    return room.id, room.locked, room.removals, arrivals
