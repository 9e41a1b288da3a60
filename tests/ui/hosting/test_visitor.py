import gc
import weakref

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
