"""A member's view of a room: their own faces, adding and removing them, and leaving."""

from functools import partial

import streamlit as st

from eigendash.detection.framing import Framer
from eigendash.errors import EigendashError, LimitError
from eigendash.figures.pictures import Picture
from eigendash.gallery.match import NO_FACE
from eigendash.gallery.probes import Probe
from eigendash.sources.entries import Upload
from eigendash.sources.photos.reading import read_photos
from eigendash.ui.hosting import host, resources, visitor
from eigendash.ui.hosting.rooms import Room
from eigendash.ui.panels.room import actions
from eigendash.ui.widgets import show, text, uploads
from eigendash.words import count

_CHOOSER = "selfies"


def photos(room: Room) -> None:
    """Draw the visitor's own faces, each with a button that removes it, and a chooser for more."""
    me = visitor.current().seat
    mine = room.faces_of(me)
    with st.container(horizontal=True, key="my-faces"):
        for image, file in zip(mine.images, mine.files, strict=True):
            with st.container(width=100, gap="xsmall"):
                show.row(f"Your {file}", [Picture(image, "")], width=100)
                st.button(
                    "Remove",
                    key=f"remove-{room.id}-{file}",
                    width="stretch",
                    on_click=actions.attempt,
                    args=(partial(room.remove_photos, me, file), "The photo is removed."),
                )
    try:
        room.check_can_add(me)
    except EigendashError as error:
        uploads.clear(_CHOOSER, None)
        st.info(error.fact, icon=":material/info:")
    else:
        _add_selfies(room)


def leave_button(room: Room) -> None:
    """Draw the button with which the visitor leaves the room."""
    me = visitor.current().seat
    actions.confirm(
        "Leave the room",
        "Your name and photos will be removed from the class.",
        f"leave-{room.id}",
        partial(room.remove_member, me, me),
        "You have left the room. Your name and photos are gone from it.",
    )


def _add_selfies(room: Room) -> None:
    label = "Add a few selfies, turning your head a little between them"
    sent = uploads.chooser(label, _CHOOSER, None, many=True, folders=False, camera=True, read=_read)
    text.footnote("Only the largest face in a photo is kept, in grey. The rest is discarded.")
    if sent is None:
        return
    added, problems = 0, list(sent.errors)
    for probe in sent.items:
        try:
            if not probe.faces:
                raise EigendashError(probe.error or NO_FACE)
            visitor.check_budget(probe.faces[0])
            room.add(visitor.current().seat, probe.faces[0])
            added += 1
        except EigendashError as error:
            problems.append(error.about(probe.file).fact)
    uploads.clear(_CHOOSER, None)
    outcome = [f"Added {count(added, 'photo')} to the class."] if added else []
    text.announce_later(" ".join(outcome + problems), failed=bool(problems))
    st.rerun()


def _read(sent: list[Upload]) -> list[Probe]:
    if len(sent) > (most := host.current().room_photos):
        raise LimitError(f"Choose at most {count(most, 'photo')}.")
    with st.spinner("Finding your face"), resources.few_at_a_time():
        files = [upload.entry for upload in sent]
        return list(read_photos(files, Framer.detecting().frame, limits=host.current().limits))
