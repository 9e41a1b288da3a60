"""The ways into a room: opening one as a teacher, and joining one by its link."""

import re

import streamlit as st

from eigendash.errors import EigendashError
from eigendash.figures import colours
from eigendash.ui.edits import Done
from eigendash.ui.hosting import host, rooms, visitor
from eigendash.ui.panels import changes
from eigendash.ui.widgets import fields, text
from eigendash.words import count

_PHONE = re.compile("iPhone|Android.*Mobile")


def opening_form() -> None:
    """Explain rooms, and draw the form that opens one."""
    settings = host.current()

    def open_room() -> Done:
        title = st.session_state["room-title"]
        rooms.open_room(title, _seat(), visitor.drop_room_results)
        return Done("", rooms.DATASET)

    text.plain(
        "Open a room and show its QR code. Each student joins on a phone and adds a few selfies. "
        "Every page then shows the class: its mean face, its eigenfaces and who is near whom."
    )
    with fields.form("open-room", width=480, border=True):
        fields.text("Name of the class", "room-title", "Our class", max_chars=rooms.LONGEST_NAME)
        _ask_whose_device()
        changes.button("Open a room", "open-a-room", open_room, type="primary")
    text.footnote(
        f"A room takes {count(settings.room_members, 'member')} with "
        f"{count(settings.room_photos, 'photo')} each. To join one, open your teacher's link."
    )


def joining_form(room: rooms.Room) -> None:
    """Say who will see the visitor's face and for how long, and ask for their name and consent."""
    me, state, key = visitor.current(), st.session_state, f"join-{room.id}"

    def join() -> Done:
        if not state[f"{key}-agreed"]:
            raise EigendashError("To join, tick the box to say that you agree.")
        room.join(_seat(), state[f"{key}-name"])
        me.invitation = ""
        me.data.typed.pop(f"{key}-name", None)
        return Done("", rooms.DATASET)

    with fields.form(key, width=480, border=True):
        text.plain(
            "The room keeps your name, and a small colour picture of your face and hair from each "
            "photo that you add. Your teacher and everybody who joins by this link will see them "
            f"until you remove them or the room ends, within {rooms.LIFETIME_HOURS} hours."
        )
        fields.text("Your name", f"{key}-name", max_chars=rooms.LONGEST_NAME)
        st.checkbox("I agree", key=f"{key}-agreed")
        if not me.room:
            _ask_whose_device()
        changes.button("Join", f"{key}-now", join, type="primary", width="stretch")


def invitation() -> None:
    """Answer the join link that the visitor has opened."""
    me = visitor.current()
    room = rooms.find(me.invitation)
    if room is None:
        text.warning("This link's room has ended, or the link is incomplete. Ask your teacher.")
    elif me.room:
        text.warning("This link is for another room. To join that one, leave this one first.")
    elif room.locked:
        text.warning("The teacher has stopped new entries to this room.")
    else:
        text.verdict(room.title, "You are invited to join this class.", colours.BLUE)
        joining_form(room)
        text.footnote("Adding photos is up to you. You can also join just to watch.")
    if room is None:
        me.invitation = ""


def _ask_whose_device() -> None:
    st.checkbox(
        "Only I use this device, so keep my place if I close the tab",
        bool(_PHONE.search(st.context.headers.get("User-Agent", ""))),
        key="own-device",
    )


def _seat() -> str:
    """Return the key to enter a room with. A shared browser must not let its next user in."""
    me = visitor.current()
    return me.browser if not me.room and st.session_state["own-device"] else me.seat
