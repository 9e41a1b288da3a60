import streamlit as st

from eigendash.figures import colours
from eigendash.ui import shell
from eigendash.ui.hosting import address, host, rooms, visitor
from eigendash.ui.panels.room import entrance, member, teacher
from eigendash.ui.widgets import show, text
from eigendash.words import count

EXPLORE = {
    "mean_faces": "The class's mean face",
    "eigenfaces": "Its eigenfaces",
    "face_space": "Who is near whom",
    "identify": "Identify a new photo",
}

shell.page("Class Room", "What are your own class's eigenfaces?", faces=0)
me, settings = visitor.current(), host.current()


def explore(room: rooms.Room) -> None:
    if not len(room.faces):
        return
    with st.container(horizontal=True, gap="xsmall"):
        for stem, label in EXPLORE.items():
            if st.button(label):
                address.switch_page(f"pages/{stem}.py", data=rooms.DATASET)


def teacher_view(room: rooms.Room) -> None:
    left, right = st.columns([2, 3], gap="large")
    with left:
        teacher.join_link(room)
    with right:
        size = f"{count(len(room.members), 'member')} and {count(len(room.faces), 'photo')}"
        text.verdict(room.title, size, colours.BLUE)
        teacher.controls(room)
        explore(room)
        teacher.roster(room)
        with st.expander("Add your own face", key="teacher-face"):
            if me.seat in room.members:
                member.photos(room)
            else:
                entrance.joining_form(room)


def student_view(room: rooms.Room, name: str) -> None:
    text.verdict(room.title, f"You have joined as {name}.", colours.BLUE)
    member.photos(room)
    explore(room)
    member.leave_button(room)
    if me.seat == me.browser:
        text.footnote("If you close this tab, open the link again in the same browser.")
    else:
        text.footnote(
            "Closing this tab gives up your place, so that nobody else can use it. Your photos "
            "then stay until the teacher removes them or the room ends."
        )


if settings.local:
    show.needs(
        "In a class room, students add selfies from their phones, so it needs a server that they "
        "can reach. Start one on your network with `eigendash serve --host 0.0.0.0`."
    )
if not settings.rooms:
    show.needs("The host of this server has turned class rooms off.")

my_room = me.room
if my_room and me.invitation == my_room.key:
    me.invitation = ""
with st.container():  # so that no field below shifts when such a room ends
    teacher.rooms_of_other_tabs()
if me.invitation:
    entrance.invitation()
elif my_room is None:
    entrance.opening_form()

if my_room and me.seat == my_room.teacher:
    teacher_view(my_room)
elif my_room:
    student_view(my_room, my_room.members.get(me.seat, ""))
