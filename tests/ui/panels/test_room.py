import gc
import weakref

import pytest

from eigendash import EigendashError, FaceSpace
from eigendash.detection.framing import Framed
from eigendash.recognition.recogniser import Recogniser
from eigendash.ui import catalogue, edits
from eigendash.ui.dataset import OpenDataset
from eigendash.ui.hosting import cache, rooms
from eigendash.ui.panels import changes
from tests.photographs import jpeg
from tests.ui.views import VIEWS


@pytest.fixture
def teacher(dashboard, monkeypatch):
    monkeypatch.setattr(rooms, "_rooms", {})
    app = dashboard("room")
    app.find("checkbox", "Only I").check()
    return app.click("Open a room")


@pytest.fixture
def room(teacher, att):
    """The teacher's room, which four students with three faces each have joined."""
    (room,) = rooms.all_open()
    for person in range(4):
        room.join(f"key {person}", f"student {person}")
        for image in att.images[10 * person :][:3]:
            room.add(f"key {person}", Framed(image))
    return room


@pytest.fixture
def invited(dashboard, room):
    app = dashboard("room")
    app.session_state.visitor.invitation = room.key
    return app.run()


@pytest.fixture
def student(invited):
    invited.type("Your name", "Ada").find("checkbox", "I agree").check()
    return invited.click("Join")


def test_nobody_joins_or_sees_the_class_without_agreeing(invited, room):
    invited.type("Your name", "Ada").click("Join")
    assert "agree" in invited.errors[0]
    assert "Ada" not in room.members.values()
    assert invited.go("dataset", data=rooms.DATASET).count_faces() == 400


def test_unusable_selfies_are_named_and_the_rest_are_added(student, room, att):
    photos = {"good": jpeg(att.images[200], att.images[300]), "wall": jpeg(), "junk": b"junk"}
    wall, junk = student.upload("Add a few selfies", **photos).errors
    assert wall.startswith("wall was not used") and junk.startswith("junk was not used")
    assert student.said == "Added 1 photo to the class."
    assert list(room.faces_of(student.session_state.visitor.key).files) == ["photo 13"]
    student.click("Dismiss")
    student.upload("Add a few selfies", **{f"{i}": jpeg(att.images[201 + i]) for i in range(5)})
    assert room.faces.people["Ada"] == 5
    (sixth,) = student.errors
    assert sixth.startswith("4 was not used") and "limit of 5 photos" in sixth
    student.click("Remove my photos")
    assert "Ada" not in room.faces.people


def test_no_page_hands_out_the_class_and_closing_frees_it(teacher, student, room, att):
    student.go("identify").upload("Your photo", me=jpeg(att.images[15]))
    assert "<strong>student 1" in student.html
    student.go("identify", identify_tab="Many photos").upload("Photos, or", me=jpeg(att.images[16]))
    for page, link in [*VIEWS, ("identify", {"identify_tab": "One photo"})]:
        student.go(page, **link)
        assert student.address["data"] == rooms.DATASET
        assert not student.get("download_button"), (page, link)
        assert not student.get("image"), (page, link)  # these would have an address on the server
        assert not any('"toImage"' in chart.proto.config for chart in student.get("plotly_chart"))
        assert not [button for button in student.button if button.label.startswith("Enrol")]
        assert room.key not in str(student.address)

    faces, owner = weakref.ref(room.faces), weakref.ref(room.store.read())
    assert owner() in cache.results().owners()
    teacher.run().click("Yes, close")
    assert owner() not in cache.results().owners() - {None}
    assert [slot.dataset for slot in student.session_state.visitor.data.uploads] == [None]
    assert "The room has ended" in student.run().said
    assert student.count_faces() == 400
    for app in (teacher, student):
        app._fragment_storage.clear()  # as a server does after each run, and AppTest does not
    gc.collect()
    assert faces() is None


def test_one_fit_serves_the_whole_room(teacher, student, monkeypatch):
    teacher.go("identify")
    for fitted in (FaceSpace, Recogniser):
        monkeypatch.delattr(fitted, "fit")
    assert "ed-verdict" in student.go("identify").html


def test_an_arrival_embeds_only_the_new_faces(student, room, att, embedded):
    student.go("identify").upload("Your photo", me=jpeg(att.images[15]))
    embedded.clear()
    room.add(student.session_state.visitor.key, Framed(att.images[50]))
    assert "all 13 faces" in student.run().html
    assert set(embedded) == {1}


def test_a_room_cannot_be_copied_or_exported(room):
    dataset = OpenDataset.of(rooms.DATASET, room.store)
    assert not len(catalogue.exportable(dataset))
    with pytest.raises(EigendashError, match="Class Room"):
        edits.remove(dataset, [0])


def test_the_teacher_removes_a_student(teacher, student, room):
    teacher.run().select("Remove a member", "Ada").click("Remove them")
    assert "removed you" in student.run().said
    assert student.count_faces() == 400


def new_tab(dashboard, earlier):
    """Open the Class Room page in another tab of the same browser."""
    app = dashboard("room")
    me = app.session_state.visitor
    me.key = earlier.session_state.visitor.browser + me.key[32:]
    return app.run()


def test_the_next_user_of_a_shared_browser_is_an_outsider(dashboard, student):
    later = new_tab(dashboard, student)
    assert "Ada" not in later.html
    assert later.go("dataset", data=rooms.DATASET).count_faces() == 400


@pytest.mark.parametrize("by_teacher", [True, False])
def test_a_remembered_member_has_the_class_in_any_tab_until_they_go(
    dashboard, invited, room, att, by_teacher
):
    invited.find("checkbox", "Only I").check()
    invited.type("Your name", "Ada").find("checkbox", "I agree").check()
    again = new_tab(dashboard, invited.click("Join"))
    assert "You have joined as Ada" in again.html
    again.address.clear()
    assert again.count_faces() == 12
    again.go("identify", identify_tab="Many photos").upload("Photos, or", me=jpeg(att.images[15]))
    me = again.session_state.visitor
    room.remove_member(room.teacher if by_teacher else me.seat, me.seat)
    assert not me.data
    assert again.count_faces() == new_tab(dashboard, again).count_faces() == 400


def test_a_remembered_teacher_closes_the_room_from_a_new_tab(dashboard, teacher):
    new_tab(dashboard, teacher).click("Yes, close")
    assert not rooms.all_open()


def test_by_default_the_teachers_browser_can_close_the_room_but_not_see_it(dashboard, monkeypatch):
    monkeypatch.setattr(rooms, "_rooms", {})
    teacher = dashboard("room").type("Name of the class", "Year 5").click("Open a room")
    (room,) = rooms.all_open()
    room.join("key", "Ada")
    assert "Yes, close the room" not in [button.label for button in dashboard("room").button]
    later = new_tab(dashboard, teacher)
    assert not later.session_state.visitor.room
    assert not later.code
    assert "Ada" not in later.html and "Year 5" not in later.html
    assert "The room is closed" in later.click("Yes, close").said
    assert not rooms.all_open()


def test_a_second_click_that_interrupts_the_first_gets_its_outcome(teacher, monkeypatch):
    clicked = []
    monkeypatch.setattr(changes.Request, "queue", lambda request: clicked.append(request))
    teacher.run().click("Yes, close")
    for _ in range(2):
        teacher.session_state.request = clicked[0]
        assert "The room is closed" in teacher.run().said
        assert not teacher.errors


def test_the_host_can_turn_rooms_off(dashboard, monkeypatch):
    monkeypatch.setenv("EIGENDASH_ROOMS", "0")
    app = dashboard("room")
    assert "turned class rooms off" in app.info[0].value
    assert not app.text_input
