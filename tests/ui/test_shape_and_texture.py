import io
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import eigendash
from eigendash import Gallery
from eigendash.ui.widgets import downloads
from tests.making import encoded
from tests.ui.test_pages import check_python
from tests.ui.views import TABS

PAGE = "shape_and_texture"


@pytest.fixture
def offered(monkeypatch):
    """What each download button would give, by its file's name."""
    files = {}
    monkeypatch.setattr(
        downloads, "button", lambda _, file, content, **more: files.update({file: content})
    )
    return files


@pytest.fixture
def class_of_six(dashboard, tmp_path, monkeypatch):
    """An app with a visitor's own colour faces, whose Python can be run."""
    monkeypatch.chdir(tmp_path)
    faces = eigendash.load("london")[:12]
    Path("faces.eigendash").write_bytes(Gallery(faces).to_bytes(fitted=False))
    return dashboard("dataset").bring_faces(faces)


def test_a_direction_opens_on_londons_smile_wherever_that_fits(dashboard):
    app = dashboard(PAGE, data="london", shape_tab="Add a direction")
    assert "towards = np.array(['smiling' in" in app.code[0].value
    assert "away = np.array(['neutral' in" in app.code[0].value
    assert "model.borrow" in app.go(PAGE, data="att").code[0].value
    assert "DeBruine" in app.words
    assert "towards = (faces.identities == '0')" in app.go(PAGE, data="digits").code[0].value


def test_the_means_are_the_same_with_the_warp_off(class_of_six, capsys):
    for aligned in (True, False):
        check_python(class_of_six.go(PAGE, aligned=aligned, whom=[2]), capsys)
        plain, other = (
            line.split("# ")[1] for line in class_of_six.code[0].value.splitlines()[-2:]
        )
        assert (plain != other) == aligned


def test_every_tab_with_a_face_takes_the_visitors_photo(class_of_six, offered, capsys):
    photo = np.pad(eigendash.load("london").picture(50), ((99, 99), (99, 99), (0, 0)), "edge")
    app = class_of_six.go(PAGE, shape_tab="Morph", direction="Between two groups")
    app.upload("Or your photo", **{"me.png": encoded(photo)})
    for tab in TABS[PAGE]["shape_tab"][1:5]:
        assert "face.npy" in app.go(PAGE, shape_tab=tab).code[0].value
        Path("face.npy").write_bytes(offered["face.npy"]())
        check_python(app, capsys)


@pytest.mark.parametrize(
    ("page", "link", "file"),
    [
        (PAGE, {"shape_tab": "Take a face apart"}, "modes.gif"),
        (PAGE, {"shape_tab": "Morph"}, "morph.gif"),
        (
            PAGE,
            {"shape_tab": "Add a direction", "direction": "Between two groups"},
            "direction.gif",
        ),
        ("reconstruct", {"reconstruct_tab": "Build a face"}, "rebuilding.gif"),
        ("reconstruct", {"reconstruct_tab": "Morph"}, "morph.gif"),
    ],
)
def test_each_animation_saves_as_a_gif(class_of_six, offered, page, link, file):
    class_of_six.go(page, **link)
    assert Image.open(io.BytesIO(offered[file]())).n_frames >= 20
