import base64
import io
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import eigendash
from eigendash import Gallery
from eigendash.faces.limits import HOSTED
from eigendash.ui.hosting import host
from tests.photographs import jpeg, portrait_photo
from tests.ui.test_pages import UNUSUAL, check_python
from tests.ui.views import COLOUR_VIEWS


@pytest.fixture
def app(dashboard, tmp_path, monkeypatch):
    """A visitor with a gallery of 18 London faces, one of them grey, and its file."""
    monkeypatch.chdir(tmp_path)
    faces = eigendash.load("london")[:18]
    faces = replace(faces, portraits=(None, *faces.portraits[1:]))
    Path("faces.eigendash").write_bytes(file := Gallery(faces).to_bytes(fitted=False))
    return dashboard("dataset").bring(faces=file)


def are_coloured(html, name):
    """Whether each picture whose text alternative starts with `name` has colour."""
    found = re.findall(rf'<img src="[^,]*,([^"]*)"[^>]* alt="{name}', html)
    images = (Image.open(io.BytesIO(base64.b64decode(data))).convert("RGB") for data in found)
    return [bool(np.ptp(np.asarray(image), axis=2).mean() > 5) for image in images]


def test_each_colour_views_python_gives_the_result_on_show(app, capsys):
    app.go("dataset", **UNUSUAL | {"face": 4, "k": 9, "mix": "1 0 -2"})
    for page, link in COLOUR_VIEWS:
        assert not app.go(page, **link).errors
        assert "grey level" not in app.words
        if page != "start":
            assert "faces.color" in app.code[0].value
            check_python(app, capsys)


def test_the_python_follows_a_colour_photo_or_a_grey_one(app, att, capsys):
    for photo in (portrait_photo(40), jpeg(att.images[0])):
        Path("me.jpg").write_bytes(photo)
        app.go("mean_faces").upload("Or your photo", **{"me.jpg": photo})
        assert "color_at" in app.code[0].value
        check_python(app, capsys)
    for space in ("Eigenfaces", "Fisherfaces"):
        assert "me.jpg" in app.go("face_space", space=space).code[0].value
        check_python(app, capsys)


def test_the_switch_is_in_the_address_and_only_where_there_is_colour(app):
    assert are_coloured(app.go("mean_faces", face=2).html, "A face minus")[:2] == [True, True]
    app.toggle(key="colour").set_value(False)
    assert are_coloured(app.run().html, "A face minus")[:2] == [False, False]
    assert app.address["colour"] == "false" and "faces.images" in app.code[0].value
    assert set(are_coloured(app.go("dataset", dataset_tab="Faces").html, "00")) == {True}
    assert "colour" not in [toggle.key for toggle in app.go("start", data="att").toggle]


@pytest.mark.parametrize(
    ("limit", "images"), [(600_000, "faces.color_at((112, 92))"), (500_000, "faces.images")]
)
def test_the_limit_for_portraits_bounds_the_fit(app, limit, images, capsys):
    host.launch_as(host.Host(limits=replace(HOSTED, portrait_bytes=limit)))
    assert f"fit({images}," in app.go("reconstruct").code[0].value
    check_python(app, capsys)


def test_verdicts_show_the_probe_and_the_people_in_colour(app):
    assert are_coloured(app.go("identify").html, "The probe and")[0]
    app.upload("Your photo", **{"me.jpg": portrait_photo(5)})
    assert are_coloured(app.html, "The probe and")[:2] == [True, True]
    app.go("identify", identify_tab="Compare two", face1=3, face2=4)
    assert are_coloured(app.html, "The two faces") == [True, True]


def test_the_library_shows_a_probe_in_colour_and_judges_it_in_grey():
    faces, photo = eigendash.load("london")[:12], portrait_photo(20)
    gallery = Gallery(faces)
    (match,), (in_grey,) = gallery.identify(photo), gallery.stream(photo)
    assert match.record() == in_grey.record() and in_grey.framed.portrait is None
    for value in (match, gallery.compare(photo, portrait_photo(21)), gallery, faces):
        assert set(are_coloured(value._repr_html_(), "")) == {True}
    assert eigendash.figures.projection(eigendash.FaceSpace.fit(faces.color), faces).data


@pytest.mark.parametrize("positions", [[0], [0, 2], [0, 0, 0]], ids=["one", "two", "all alike"])
def test_the_colour_views_open_on_very_few_faces(dashboard, positions):
    faces = eigendash.load("london")[positions].with_labels("abc"[: len(positions)])
    app = dashboard("dataset").bring_faces(faces)
    for page, link in COLOUR_VIEWS:
        assert not app.go(page, **link).errors
    assert app.toggle(key="colour").value
