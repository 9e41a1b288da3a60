"""The rules of a room, without any page."""

import weakref
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from eigendash import EigendashError, load
from eigendash.detection.framing import Framed
from eigendash.ui.hosting import cache, rooms, visitor


@pytest.fixture(autouse=True)
def no_rooms(monkeypatch):
    monkeypatch.setattr(rooms, "_rooms", {})


@pytest.fixture
def room(att):
    """A room in which Ada has two faces and Grace one. A visitor's key is their name."""
    room = rooms.open_room("Maths", "teacher", visitor.drop_room_results)
    for name, positions in {"Ada": [0, 1], "Grace": [10]}.items():
        room.join(name, name)
        for position in positions:
            room.add(name, Framed(att.images[position]))
    return room


def refusal(action, *arguments):
    with pytest.raises(EigendashError) as raised:
        action(*arguments)
    return raised.value.code


@pytest.mark.parametrize("name", ["Ada", " aDA ", "A da", "\uff21da", "A\u200dda", "Ada\u202e"])
def test_nobody_can_take_a_members_name_in_any_spelling(room, name):
    assert refusal(room.join, "other", name) == "name_taken"


def test_a_name_must_be_visible_and_short(room):
    codes = [refusal(room.join, "other", name) for name in ("", " \u200b\n", "x" * 41)]
    assert codes == ["blank", "blank", "limit"]
    room.join("other", "  José \t 李 ")
    assert room.members["other"] == "José 李"


def test_a_student_removes_only_their_own_photos(room):
    room.remove_photos("Grace", room.faces_of("Ada").files[0])
    assert room.faces.people == {"Ada": 2, "Grace": 1}
    room.remove_photos("Ada", room.faces_of("Ada").files[0])
    assert room.faces.people == {"Ada": 1, "Grace": 1}
    room.remove_member("Grace", "Grace")
    assert (room.faces.people, rooms.of("Grace")) == ({"Ada": 1}, None)


def test_only_the_teacher_manages_the_room(room, att):
    assert refusal(room.remove_member, "Grace", "Ada") == "not_the_teacher"
    assert refusal(room.lock, "Grace", True) == "not_the_teacher"
    assert refusal(room.close, "Grace") == "not_the_teacher"
    room.remove_member("teacher", "Ada")
    assert room.faces.people == {"Grace": 1}
    assert refusal(room.add, "Ada", Framed(att.images[2])) == "not_a_member"


def test_a_locked_room_takes_nothing_new_but_lets_people_leave(room, att):
    room.lock("teacher", True)
    assert refusal(room.join, "other", "Emmy") == "room_locked"
    assert refusal(room.add, "Ada", Framed(att.images[2])) == "room_locked"
    room.remove_photos("Ada")
    assert room.faces.people == {"Grace": 1}


@pytest.mark.parametrize("member", ["Ada", "Grace"])
def test_a_picture_is_added_only_once(room, att, member):
    assert refusal(room.add, member, Framed(att.images[0])) == "duplicate"


def test_the_hosts_limits_hold(room, att, monkeypatch):
    for limit, most in {"ROOMS": "1", "ROOM_MEMBERS": "2", "ROOM_PHOTOS": "2"}.items():
        monkeypatch.setenv(f"EIGENDASH_{limit}", most)
    assert refusal(rooms.open_room, "Art", "other", print) == "limit"
    assert refusal(room.join, "other", "Emmy") == "limit"
    assert refusal(room.add, "Ada", Framed(att.images[2])) == "limit"


def test_a_visitor_is_in_one_room_at_a_time(room):
    other = rooms.open_room("Art", "other", print)
    assert refusal(other.join, "Ada", "Ada") == refusal(other.join, "teacher", "T") == "in_a_room"
    assert refusal(rooms.open_room, "Music", "Ada", print) == "in_a_room"


def test_a_class_that_arrives_at_once_loses_no_photo(room, att):
    def arrive(student):
        with suppress(EigendashError):  # two students want each name
            room.join(f"key {student}", f"student {student // 2}")
            for photo in range(3):
                room.add(f"key {student}", Framed(att.images[100 + 3 * student + photo]))

    with ThreadPoolExecutor(20) as threads:
        list(threads.map(arrive, range(20)))
    assert room.faces.people == {"Ada": 2, "Grace": 1} | {f"student {i}": 3 for i in range(10)}
    assert len(set(room.faces.files)) == 33


def test_a_removal_drops_the_results_of_every_earlier_state(room, att):
    results = []
    for position in (2, 3):
        room.add("Ada", Framed(att.images[position]))
        results.append(weakref.ref(cache.results().get([room.store.read()], 0, att.images.copy)))
    assert results[-1]() is not None
    room.remove_photos("Grace")
    assert [result() for result in results] == [None, None]


@pytest.mark.parametrize(("clock", "minutes"), [("last_used", 60), ("opened", 360)])
def test_a_room_ends_by_itself(room, clock, minutes):
    setattr(room, clock, getattr(room, clock) - 60 * (minutes - 1))
    rooms.close_expired()
    assert rooms.find(room.key) is room
    setattr(room, clock, getattr(room, clock) - 120)
    rooms.close_expired()
    assert (rooms.find(room.key), room.members, len(room.faces)) == (None, {}, 0)
    assert refusal(room.join, "other", "Emmy") == "room_ended"


def test_a_selfie_keeps_its_colour_in_little_of_the_budget(room):
    london, before = load("london"), cache.size_of(room.store)
    room.add("Grace", Framed(london.images[0], portrait=london.portraits[0]))
    assert abs(room.faces.picture(3).astype(int) - london.portraits[0]).mean() < 3
    assert 4000 < cache.size_of(room.store) - before - london.images[0].size < 12_000
