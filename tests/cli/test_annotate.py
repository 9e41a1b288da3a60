"""The copies that `identify --annotate` writes, and the files that it must leave alone."""

import errno
import io
import os
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageColor

import eigendash
from eigendash.cli.annotate import write_annotated
from eigendash.cli.folders import check_folder
from eigendash.figures import annotation, colours
from tests.photographs import jpeg, scene


@pytest.fixture(scope="module")
def gallery(att):
    return eigendash.Gallery.fit(att.take(range(50)), "eigenfaces")


@pytest.fixture
def annotate(gallery, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def annotate(folder, *sources):
        matches = gallery.identify(sources)
        write_annotated(folder, matches)
        return matches

    return annotate


def save(name, data):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(data)
    return name


def contents(folder="."):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_a_photo_stored_on_its_side_is_drawn_upright_with_a_box_on_each_face(annotate, att):
    upright, exif = scene(att.images[0], att.images[45]), Image.Exif()
    exif[0x0112] = 6
    upright.transpose(Image.Transpose.ROTATE_90).save("group.jpg", exif=exif)
    matches = annotate("out", "group.jpg")
    copy = Image.open("out/group.jpg")
    assert (len(matches), copy.size, dict(copy.getexif())) == (2, upright.size, {})
    for match in matches:
        x, y, width, height = match.box
        edge = copy.getpixel((x + 1, y + height // 2))
        assert edge == pytest.approx(ImageColor.getrgb(colours.VERDICTS[match.verdict]), abs=45)
        inside = (x + 10, y + 10, x + width - 10, y + height - 10)
        change = np.subtract(copy.convert("L").crop(inside), upright.crop(inside), dtype=int)
        assert np.abs(change).mean() < 3


def test_equal_names_from_folders_and_archives_each_get_a_copy_inside_the_folder(annotate, att):
    photo = jpeg(att.images[0], scale=1.5)
    with zipfile.ZipFile("c.zip", "w") as archive:
        for name in ("1.jpg", "1.JPEG", "notes.txt"):
            archive.writestr(name, b"text" if name.endswith("txt") else photo)
    annotate("out", save("a/1.jpg", photo), save("b/1.jpg", photo), "b", "c.zip", "missing.jpg")
    assert set(contents("out")) == {"a/1.jpg", "b/1.jpg", "c.zip/1.jpg", "c.zip/1-2.jpg"}

    with zipfile.ZipFile("up.zip", "w") as archive:
        archive.writestr("../../x.jpg", photo)
        archive.writestr("y.jpg", photo)
    before = set(contents())
    annotate("deep/out", "up.zip")
    assert [name.startswith("deep/out/") for name in set(contents()) - before] == [True, True]


def test_only_its_own_unedited_copies_are_replaced(annotate, att):
    original = jpeg(att.images[0], scale=1.5)
    for _ in range(2):
        annotate(".", save("me.jpg", original))
    assert (set(contents()), contents()["me.jpg"]) == ({"me.jpg", "me-2.jpg"}, original)

    before = contents()
    annotate(".", "me-2.jpg")  # a copy that is given as a photo counts as an original
    assert before.items() < contents().items()

    Image.open("me-2.jpg").rotate(180).save("me-2.jpg")
    edited = contents()["me-2.jpg"]
    annotate(".", "me.jpg")
    assert (contents()["me-2.jpg"], "me-3.jpg" in contents()) == (edited, True)


def test_a_full_disk_leaves_no_copy(annotate, att, monkeypatch):
    def fail(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    photos = [save(f"{i}.jpg", jpeg(att.images[i], scale=1.5)) for i in range(2)]
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(eigendash.EigendashError, match="is as it was"):
        annotate("out", *photos)
    assert not Path("out").exists()


def test_a_file_in_the_way_of_the_folder_is_refused(tmp_path):
    check_folder(str(tmp_path / "new/out"))
    (tmp_path / "new").touch()
    with pytest.raises(eigendash.EigendashError, match="not a folder"):
        check_folder(str(tmp_path / "new/out"))


@pytest.mark.parametrize("names", [("Мария", "Марфа"), ("李雷", "王芳"), ("محمد", "أحمد")])
def test_names_in_any_script_look_different(names, att):
    """Letters that a font lacks would all be drawn as the same empty box."""
    Image.fromarray(att.images[0]).save(photo := io.BytesIO(), "PNG")
    match = eigendash.Match("a.png", "known")
    first, second = (
        annotation.annotated(photo.getvalue(), [replace(match, person=name)]) for name in names
    )
    assert first.tobytes() != second.tobytes()
