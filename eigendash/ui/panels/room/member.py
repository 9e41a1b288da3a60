"""A member's view of a room: their own faces, adding and removing them, and leaving."""

import streamlit as st

from eigendash.detection.framing import Framed, Framer
from eigendash.errors import EigendashError
from eigendash.figures.pictures import Picture
from eigendash.gallery.match import NO_FACE
from eigendash.sources.entries import Upload
from eigendash.sources.photos.reading import read_photos
from eigendash.ui.hosting import host, resources, rooms, visitor
from eigendash.ui.hosting.rooms import Room
from eigendash.ui.hosting.uploaded import Slot, Uploaded
from eigendash.ui.panels import changes
from eigendash.ui.widgets import show, text, uploads
from eigendash.words import count

SELFIES = Slot("selfies", rooms.DATASET)


def photos(room: Room) -> None:
    """Draw the visitor's own faces, each with a button that removes it, and a chooser for more."""
    me = visitor.current().seat
    mine = room.faces_of(me)
    with st.container(horizontal=True, key="my-faces"):
        for position, file in enumerate(mine.files):
            with st.container(width=100, gap="xsmall"):
                show.row(f"Your {file}", [Picture(mine.picture(position), "")], width=100)
                remove = changes.saying("The photo is removed.", room.remove_photos, me, file)
                changes.button("Remove", f"remove-{room.id}-{file}", remove, width="stretch")
    try:
        room.check_can_add(me)
        why_not = ""
    except EigendashError as error:
        why_not = error.fact
    # The chooser stays when no more may be added, to account for photos that are on their way.
    label = why_not or "Add a few selfies, turning your head a little between them"
    uploads.inputs(label, SELFIES, many=True, folders=False, camera=True, disabled=bool(why_not))
    with st.container():
        uploads.show_refused(SELFIES)
    text.footnote("Only the largest face in a photo is kept, in colour. The rest is discarded.")


def add_arrived(room: Room | None) -> None:
    """Add the selfies that have arrived to the room, whichever page the visitor has gone on to."""
    me, added, refused = visitor.current(), 0, 0
    data = me.data
    if not (arrived := data.inbox.unread(SELFIES.box)) or room is None:
        data.inbox.free(*arrived)
        return
    with st.spinner("Finding your face"), data.inbox.reading:
        for file_id, file in data.inbox.unread(SELFIES.box).items():
            try:
                room.check_can_add(me.seat)
                room.add(me.seat, _largest_face(file))
                added += 1
            except Exception as error:
                before = data.uploads.get(SELFIES, Uploaded())
                data.uploads[SELFIES] = before.refusing([(file.name, uploads.reason(error))])
                refused += 1
            data.inbox.free(file_id)
    if added:
        text.announce_later(f"Added {count(added, 'photo')} to the class.")
    if refused and not str(st.context.url).endswith("/room"):
        st.toast(f"{count(refused, 'photo')} could not be added. Class Room says why.")


def leave_button(room: Room) -> None:
    """Draw the button with which the visitor leaves the room."""
    me = visitor.current().seat
    gone = "You have left the room. Your name and photos are gone from it."
    changes.confirm(
        "Leave the room",
        "Your name and photos will be removed from the class.",
        f"leave-{room.id}",
        changes.saying(gone, room.remove_member, me, me),
    )


def _largest_face(file: Upload) -> Framed:
    limits = host.current().limits
    with resources.few_at_a_time():
        (photo,) = read_photos([file.entry], Framer.detecting().frame, colour=True, limits=limits)
    if not photo.faces:
        raise EigendashError(photo.error or NO_FACE)
    visitor.check_budget(photo.faces[0])
    return photo.faces[0]
