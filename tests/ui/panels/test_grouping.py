import json

import pytest

from tests.grouping.piles import ADA, GRACE, STRANGER, snapshots
from tests.photographs import jpeg


@pytest.fixture
def importer(dashboard, att):
    app = dashboard("dataset", dataset_tab="Use your own photos")
    return app.upload("Photos, a ZIP", **snapshots(att))


def naming_of(app):
    return app.session_state.visitor.data.draft.naming


def opened(app, number):
    """AppTest forgets that a fold is open, so this is needed before each run."""
    app.session_state[f"{naming_of(app).id}-{number}-open"] = True
    return app


def people(app):
    return app.gallery.faces.people


def test_unnamed_photos_are_corrected_named_and_kept(importer, att, monkeypatch):
    app = importer
    assert app.subheader[0].value == "Found 8 faces: 7 in 2 groups, and 1 alone"
    app.type("Name of group 1", "<b>Ada").run()
    opened(app, 2).run().select("Merge with", 1)
    assert naming_of(app).sorting.faces().people == {"<b>Ada": 7}
    opened(opened(app, 1).run(), 1).click("Split in two")
    app.find("checkbox", "1").check()
    opened(app, 1).click("Move the ticked faces")
    assert naming_of(app).sorting.faces().people == {"<b>Ada": 3}
    opened(app, 1).click("Undo")
    app.find("checkbox", "7").check()
    opened(app, 1).click("Drop the ticked faces")
    app.type("Name of group 4", "<i>Grace").run()

    app.upload("Photos, a ZIP", **{"IMG_0007.jpg": jpeg(att.images[GRACE + 4])})
    assert "Is this &lt;i&gt;Grace?" in app.html
    app.click("Yes")
    monkeypatch.setattr("eigendash.ui.hosting.visitor.allowance", lambda *_, **__: 120_000)
    app.upload("Photos, a ZIP", **{"IMG_0008.jpg": jpeg(*att.images[STRANGER : STRANGER + 5])})
    assert "no room" in app.errors[0]
    assert people(app.click("Use these faces")) == {"<b>Ada": 3, "<i>Grace": 4}
    assert not app.session_state.visitor.data.uploads


def test_new_photos_join_a_gallery_on_either_page(importer, att):
    app = importer.type("Name of group 1", "Ada").run().type("Name of group 2", "Grace").run()
    app.click("Use these faces").go("dataset", dataset_tab="Use your own photos")
    app.upload("Photos, a ZIP", **{"IMG_0008.jpg": jpeg(*att.images[[ADA + 4, GRACE + 4]])})
    assert "Nobody has a name yet" in app.click("Add them to this gallery").errors[0]
    assert "Is this Ada?" in app.html
    assert "Is this Grace?" not in app.click("Yes").click("No").html
    said = app.click("Add them to this gallery").said
    assert said.startswith("Enrolled 1 face of Ada. Left out 1 face without a name: IMG_0008")

    strangers = {f"{i}.jpg": jpeg(att.images[STRANGER + i]) for i in range(2)}
    app.go("identify", identify_tab="Many photos").upload("Photos, or a ZIP", **strangers)
    assert "will be lost" not in app.html
    assert "will be lost" in app.type("Name of group 1", "Zoe").run().html  # before Clear
    app.click("Enrol the named faces")
    assert people(app) == {"Ada": 5, "Grace": 3, "Zoe": 2}


def test_faces_may_stay_without_names_and_named_ones_may_be_sorted(importer, team):
    assert "of 2 people" in importer.click("Clear").upload("Photos", a=team).subheader[0].value
    assert "6 faces in 2 groups" in importer.click("Sort them by face").subheader[0].value
    assert importer.click("Use these faces").count_faces() == 6
    assert people(importer) == {}


def test_a_face_that_cannot_join_the_gallery_is_named_with_the_reason(importer, att):
    app = importer.type("Name of group 1", "Ada").run().click("Use these faces")
    photos = {"IMG_0001.jpg": jpeg(att.images[ADA]), "IMG_0002.jpg": jpeg(att.images[ADA + 4])}
    app.go("dataset", dataset_tab="Use your own photos").upload("Photos, a ZIP", **photos)
    said = app.type("Name of group 1", "Zoe").run().click("Add them to this gallery").said
    assert said.startswith("Enrolled 1 face of Zoe. Left out IMG_0001.jpg: This picture is")
    assert "enrolled already as Ada" in said


def test_the_table_of_matches_widens_for_a_name_that_is_enrolled_later(dashboard, att):
    app = dashboard("dataset").bring_faces(att.take([0, 1, 10, 11]))
    app.go("identify", identify_tab="Many photos")
    app.upload("Photos, or a ZIP", a=jpeg(att.images[GRACE]))
    app.type("Name of group 1", "Grace Brewster Hopper").run().click("Enrol the named faces")
    (table,) = app.dataframe
    assert table.value.iloc[0, 0] == "Grace Brewster Hopper"
    assert json.loads(table.proto.columns)["person"]["width"] > 150  # what Chromium needs for it
