import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from eigendash import Gallery, Method
from eigendash.figures import tiles
from eigendash.teaching.experiments import Change
from eigendash.ui import catalogue
from eigendash.ui.hosting import host
from eigendash.ui.panels import probe
from tests.photographs import jpeg

VERDICT = 'role="status"'


def quarters(faces):
    """An embedding from outside."""
    rows = faces[:, ::4, ::4].reshape(len(faces), -1).astype(float)
    return rows - rows.mean(axis=1, keepdims=True)


def photo_of(app):
    held = app.session_state.visitor.data.uploads
    return next(each.items[0] for slot, each in held.items() if slot.chooser == probe.SHARED)


@pytest.fixture
def run_python(capsys, tmp_path, monkeypatch):
    """Run a page's Python beside some files, and check that the page shows what it prints."""
    monkeypatch.chdir(tmp_path)

    def run(app, **files):
        for name, content in files.items():
            Path(name).write_bytes(content)
        exec(code := app.code[0].value, {})
        printed = capsys.readouterr().out.splitlines()
        assert printed == re.findall(r"print\(.*\)  # (.*)", code)
        shown = re.sub("<img.*?>", "", app.html) + " ".join(each.value for each in app.metric)
        assert printed
        assert all(line in shown for line in printed)

    return run


def test_the_python_follows_the_chosen_face_found_or_marked(
    dashboard, local, att, team, run_python
):
    group = jpeg(att.images[44], att.images[204])
    app = dashboard("dataset").bring(team=team).go("identify").upload("Your photo", group=group)
    photo_of(app).choose(2)
    assert "<strong>Grace" in app.run().html
    run_python(app, group=group)

    framer = Gallery.load(host.current().folder / "team.eigendash").framer
    photo_of(app).place(framer.frame_box(photo_of(app).decoded, (150, 170, 200, 200)))
    np.save("face.npy", photo_of(app).face.image)
    run_python(app.go("identify", method="fisherfaces", strangers=0.05))
    assert "face.npy" in [button.label for button in app.get("download_button")]

    app.go("identify", identify_tab="Compare two", face2=5).upload("Photo 1", group=group)
    run_python(app)
    run_python(app.go("identify", identify_tab="Many photos").upload("Photos, or", group=group))


def test_a_near_miss_says_what_would_help_and_can_be_enrolled(dashboard, att):
    faces = att.take([0, 10, 20])
    tries = [Change(blur=blur)(face) for blur in (0, 0.02) for face in att.images[1:10]]
    near_miss = next(match for match in Gallery(faces).identify(np.array(tries)) if match.likely)
    photo = tiles.png(near_miss.framed.image)
    app = dashboard("dataset").bring_faces(faces).go("identify", identify_tab="Many photos")
    assert list(app.upload("Photos, or", me=photo).dataframe[0].value["likely"]) == ["s1"]
    assert app.find("metric", "Probable").value == "1"

    app.go("identify", identify_tab="One photo").upload("Your photo", me=photo)
    assert "<strong>Probably s1, but not sure</strong>The score" in app.html
    assert "more photos of s1" in app.html
    assert app.click("Yes, enrol this as").said == "Enrolled 1 face of s1."
    assert "tests nothing" in app.html


def test_an_embedding_from_outside_is_explained(dashboard, local, att, run_python):
    host.launch_as(replace(host.current(), method=Method.of(quarters)))
    app = dashboard("dataset").bring_faces(att.take(range(30))).go("identify")
    assert any("method from outside" in each.value for each in app.markdown)
    run_python(app)

    host.launch_as(replace(host.current(), method=None))
    catalogue._file_store.cache_clear()
    assert "not part of eigendash" in app.run().html
    assert VERDICT in app.html
    app.go("identify", identify_tab="Many photos")
    app.upload("Photos, or a ZIP", stranger=jpeg(att.images[300]))
    assert app.subheader[0].value == "Who are the unknown faces?"


def test_uploads_stay_with_their_data_set_and_follow_it_into_a_copy(dashboard, att):
    app = dashboard("dataset").bring_faces(att.take([0, 10])).go("dataset", dataset_tab="Edit")
    own = app.address["data"]
    assert "Uploaded: zoe" in app.upload("Photos of one", zoe=jpeg(att.images[40])).html
    assert "Uploaded" not in app.go("dataset", data="att").html
    app.upload("Photos of one", yan=jpeg(att.images[50])).click("Yes, remove")
    assert app.address["data"] not in (own, "att")
    assert "Uploaded: yan" in app.html
    assert "Uploaded: zoe" in app.go("dataset", data=own).html
    app.select("Enrolled names", "s2")
    assert app.click("Enrol 1 face").said == "Enrolled 1 face of s2."
    assert "Uploaded" not in app.html


def test_a_batch_goes_on_past_a_bad_file_and_later_uploads_add_to_it(dashboard, att, team):
    app = dashboard("dataset").bring(team=team).go("identify", identify_tab="Many photos")
    app.upload("Photos, or a ZIP", bad=b"nonsense", ada=jpeg(att.images[44]))
    app.upload("Photos, or a ZIP", ada=jpeg(att.images[44]), other=jpeg(att.images[310]))
    assert list(app.dataframe[-1].value["verdict"]) == ["known", "error", "unknown"]
    assert "Uploaded: ada, bad, other" in app.html
    assert not app.click("Clear").dataframe


def test_a_failed_upload_shows_its_error_and_no_verdict_until_it_is_cleared(dashboard, att):
    app = dashboard("dataset").bring_faces(att.take([0, 1, 10, 11])).go("identify")
    app.upload("Your photo", me=jpeg(att.images[40]))
    app.upload("Your photo", notes=b"nonsense").run()
    assert "notes" in app.errors[0]
    assert VERDICT not in app.html
    assert VERDICT in app.click("Clear").html

    app.go("identify", identify_tab="Compare two").upload("Photo 2", notes=b"nonsense")
    assert "notes" in app.errors[0]
    assert VERDICT not in app.html


def test_a_classic_method_s_own_threshold_is_told_from_the_verdict_s(
    dashboard, local, att, run_python
):
    app = dashboard("dataset").bring_faces(att.take(range(30))).go("identify")
    assert "threshold of its own" in app.html
    assert "By plain eigenfaces, the closest is s" in app.html
    assert "Pentland" not in app.html + app.get("plotly_chart")[0].proto.spec
    app.go("identify", method="eigenfaces")
    assert "the verdict does not use it" in app.html
    assert "Pentland" in app.get("plotly_chart")[0].proto.spec
    assert "match.threshold" in app.code[0].value
    run_python(app)


def test_four_cases_says_when_the_named_person_stands_in_for_the_strangers(dashboard, att):
    app = dashboard("dataset").bring_faces(att.take(range(29))).go("identify", look="Four cases")
    assert "is left out" not in app.html
    app.upload("Your photo", me=tiles.png(att.images[29]))
    assert "s3 is left out of those faces" in app.html
