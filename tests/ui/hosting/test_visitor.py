import gc
import weakref

import pytest

from eigendash.ui.hosting import cache
from tests.photographs import album, jpeg
from tests.ui.views import VIEWS


def test_hosted_visitors_are_apart_and_leave_nothing(dashboard, att, folder):
    one = dashboard().bring(team=album(att, {"Ada": 4, "Grace": 20}))
    two = dashboard().bring(team=album(att, {"Emmy": 6, "Mary": 31}))
    assert ">Ada" in one.go("identify").html
    assert ">Ada" not in two.go("identify").html
    assert ">Ada" not in two.go("dataset", data=one.address["data"]).html
    gallery = one.gallery
    assert gallery in cache.results().owners()
    assert one.click("Remove my photos").count_faces() == 400
    assert gallery not in cache.results().owners()
    assert not folder.exists()
    assert not one.go("dataset", dataset_tab="Use your own photos").text_input  # no path to type


def test_removed_photos_are_freed_whatever_pages_showed_them(dashboard, att):
    app = dashboard().bring(team=album(att, {"Ada": 4, "Grace": 20}))
    app.go("identify").upload("Your photo", me=jpeg(att.images[45]))
    app.go("identify", identify_tab="Many photos").upload("Photos, or", me=jpeg(att.images[46]))
    for page, link in [*VIEWS, ("identify", {"identify_tab": "One photo"})]:
        app.go(page, **link)
    data = app.session_state.visitor.data
    held = [store.read().faces for store in data.galleries.values()]
    held += [uploaded.items[0] for uploaded in data.uploads.values()]
    alive = list(map(weakref.ref, held))
    del data, held
    app.click("Remove my photos")
    app._fragment_storage.clear()  # as a server does after each run, and AppTest does not
    gc.collect()
    assert [each() for each in alive] == [None] * 3


def test_a_visitor_leaves_room_for_others(dashboard, monkeypatch, att):
    monkeypatch.setenv("EIGENDASH_VISITORS_MB", "2")
    greedy = dashboard("evaluate", protocol="pairs")
    greedy.upload("A CSV file", **{"long.csv": bytes(1_100_000)})
    assert "no room" in greedy.errors[0]
    greedy.upload("A CSV file", **{"long.csv": bytes(990_000)})
    assert "Uploaded: long.csv" in greedy.html
    assert dashboard("dataset").bring_faces(att.take(range(40, 55))).count_faces() == 15


def test_a_refused_import_is_named_and_freed_and_the_earlier_files_stay(dashboard, team):
    app = dashboard("dataset", dataset_tab="Use your own photos")
    data = app.session_state.visitor.data
    app.upload("Photos, a ZIP", **{"cut.zip": team[: len(team) // 2]})
    assert app.errors[0].startswith("cut\\.zip was not used")
    assert cache.size_of(data) + data.inbox.size < 1000
    app.upload("Photos, a ZIP", **{"team.zip": team})
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("EIGENDASH_PHOTOS", "7")
        app.upload("Photos, a ZIP", **{"more.zip": team})
    assert "limit of 7 photos" in app.errors[1]
    assert "Uploaded: team.zip<" in app.html
    assert "6 faces of 2 people" in app.subheader[0].value


def test_a_photo_stays_when_the_data_set_changes(dashboard, att):
    app = dashboard("reconstruct").upload("Or your photo", me=jpeg(att.images[62]))
    assert "Uploaded: me" in app.go("reconstruct", data="digits").html
    assert "<strong>s7" in app.go("identify", data="att").html
