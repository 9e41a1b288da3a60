"""The teacher's view of a room: its link, the class as it arrives, and the controls."""

import time
from html import escape

import streamlit as st

from eigendash.figures.pictures import Strip
from eigendash.ui.hosting import host, network, rooms, tab, visitor
from eigendash.ui.panels import changes
from eigendash.ui.widgets import show, text
from eigendash.words import count


def join_link(room: rooms.Room) -> None:
    """Draw the room's QR code and link."""
    import segno

    link = tab.join_link(room.key)
    if network.is_only_here(link):
        text.warning(f"Phones cannot reach this link. {network.advice()}")
    # A data URL, since Streamlit would serve an image's file to anybody who had its address.
    code = segno.make_qr(link).png_data_uri(scale=12, border=4)
    st.html(
        f'<img src="{escape(code)}" alt="QR code of the link that joins this room" '
        'style="width: 100%; max-width: 26rem; border-radius: 6px">'
    )
    st.code(link, language=None, wrap_lines=True)


def controls(room: rooms.Room) -> None:
    """Draw the buttons that stop new entries and close the room."""
    me = visitor.current()
    locked, idle = room.locked, count(host.current().room_idle_minutes, "minute")
    outcome = "The room is open again." if locked else "Nobody can join or add photos now."
    with st.container(horizontal=True):
        changes.button(
            "Allow new entries" if locked else "Stop new entries",
            f"lock-{room.id}-{locked}",
            changes.saying(outcome, room.lock, me.seat, not locked),
            icon=":material/lock_open:" if locked else ":material/lock:",
        )
        close_button(room)
    holder = "browser can manage the room"
    if me.seat != me.browser:
        holder = "tab can manage the room, but any tab of this browser can close it"
    text.footnote(
        f"Only this {holder}. The room ends by itself after {idle} without use, and "
        f"{rooms.LIFETIME_HOURS} hours after it was opened."
    )


def close_button(room: rooms.Room) -> None:
    """Draw the button that closes the room. Only the teacher's browser may be shown it."""
    closed = "The room is closed. Its names and faces are gone from the server."
    changes.confirm(
        "Close the room",
        "Every name and face will be forgotten at once. This cannot be undone.",
        f"close-{room.id}",
        changes.saying(closed, room.close, room.teacher),
    )


def rooms_of_other_tabs() -> None:
    """Offer to close each room that another tab of this browser opened, perhaps one that is gone.

    Nothing of such a room is shown, since the browser may have another user by now.
    """
    me = visitor.current()
    for room in rooms.all_open():
        if room.teacher.startswith(me.browser) and room.teacher != me.seat:
            age = count(int(time.monotonic() - room.opened) // 60, "minute")
            with st.container(width=480, border=True):
                text.plain(
                    f"A room that was opened in this browser {age} ago is still open. Only the "
                    "tab that opened it can show it, but you can close it here."
                )
                close_button(room)


def roster(room: rooms.Room) -> None:
    """Draw every member's faces, newest member first, and the control that removes a member."""
    members, faces = room.members, room.faces
    if not members:
        text.plain("Nobody has joined yet. Students appear here as they arrive.")
        return
    names = list(members.values())[::-1]
    photos = {name: faces[faces.labels == name] for name in names}
    shown = [
        Strip.of_set(own, name, count(len(own), "photo"), each=60)
        for name, own in photos.items()
        if len(own)
    ]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _removal(room, members)
    show.strips("The class", shown)
    if waiting := [name for name, own in photos.items() if not len(own)]:
        text.plain(f"Without a photo so far: {', '.join(waiting)}")


def _removal(room: rooms.Room, members: dict[str, str]) -> None:
    keys = {name: key for key, name in members.items()}
    name = st.selectbox(
        "Remove a member",
        sorted(keys, key=str.casefold),
        index=None,
        placeholder="Choose a name",
        key=f"member-{room.id}",
        width=280,
    )
    if name is not None:
        removed = f"Removed {name}. Stop new entries to keep them from joining again."
        changes.button(
            "Remove them and their photos",
            f"remove-{room.id}-{hash(name)}",
            changes.saying(removed, room.remove_member, visitor.current().seat, keys[name]),
            icon=":material/person_remove:",
        )
