import zipfile

import numpy as np
import pytest
from PIL import Image
from sklearn.datasets import load_sample_image

import eigendash
from eigendash.detection import scan
from eigendash.detection.detect import _accepted, find_faces
from eigendash.detection.pose import Pose
from eigendash.sources.photos.decode import decode
from scripts.finder.scenes import round_things
from tests.making import FACES, resized
from tests.photographs import scene

SOME = FACES[[0, 40, 200, 310]]


def landscape(name):
    return Image.fromarray(load_sample_image(name)).convert("L")


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_a_photo_on_its_side_or_upside_down_is_turned(quarters):
    for face in SOME[:2]:
        photo = np.asarray(scene(face))
        (upright,) = find_faces(photo)
        (turned,) = find_faces(np.ascontiguousarray(np.rot90(photo, quarters)))
        assert turned.axis * 1j**quarters == pytest.approx(upright.axis, rel=0.05)


@pytest.mark.parametrize("side", ["left", "right", "top", "bottom"])
def test_a_face_that_the_edge_cuts_is_found(side):
    for face in SOME:
        photo = np.asarray(scene(face))
        (whole,) = find_faces(photo)
        x, y, reach = int(whole.centre.real), int(whole.centre.imag), int(0.3 * whole.size)
        parts = {
            "left": photo[:, x - reach :],
            "right": photo[:, : x + reach],
            "top": photo[y - reach :],
            "bottom": photo[: y + reach],
        }
        (cut,) = find_faces(np.ascontiguousarray(parts[side]))
        assert cut.axis == pytest.approx(whole.axis, rel=0.2)


def test_everybody_in_a_group_selfie_is_found():
    """The largest face is the photographer's, and the edge cuts it and one other."""
    places = [(-70, 330, 4), (1125, 200, 2.2), (350, 60, 1.6), (600, 80, 1.3), (120, 50, 1.2)]
    places += [(520, 420, 2.4), (850, 450, 2)]
    photo = landscape("china.jpg").resize((1280, 850))
    for face, (x, y, scale) in zip(FACES[::50], places, strict=False):
        photo.paste(Image.fromarray(resized(face, int(92 * scale), int(112 * scale))), (x, y))
    found = find_faces(np.asarray(photo))
    centres = [complex(x + 46 * scale, y + 66 * scale) for x, y, scale in places]
    nearest = [np.abs(np.subtract(centres, pose.centre)).argmin() for pose in found]
    assert nearest[0] == 0
    assert sorted(nearest) == list(range(len(places)))


def test_overlapping_and_leaning_heads_are_found_and_so_are_their_mirror_images():
    heads = eigendash.load("london").images[::29]
    places = [(250, 20, 1.5), (370, 0, 1.4), (490, 30, 1.5), (610, 10, 1.6)]
    places += [(330, 180, 2.2), (520, 200, 2.4), (-30, 130, 3.6)]
    photo = landscape("china.jpg").resize((800, 520))
    for i, (head, (x, y, scale)) in enumerate(zip(heads, places, strict=False)):
        head = Image.fromarray(resized(head, int(92 * scale), int(112 * scale))).convert("LA")
        head = head.rotate(20 * (i % 3 - 1), Image.Resampling.BICUBIC)
        photo.paste(head.convert("L"), (x, y), head)
    centres = [complex(x + 46 * scale, y + 60 * scale) for x, y, scale in places]
    found = [pose.centre for pose in find_faces(np.asarray(photo))]
    mirrored = [800 - pose.centre.conjugate() for pose in find_faces(np.fliplr(photo).copy())]
    for some in found, mirrored:
        assert sorted(np.abs(np.subtract(centres, c)).argmin() for c in some) == list(range(7))


@pytest.mark.parametrize("seed", [0, 1, 2, 15, 73])
def test_globes_and_clocks_behind_a_portrait_are_no_faces(seed):
    things = round_things(FACES, np.random.default_rng(seed)).clip(0, 255)
    photo = Image.fromarray(resized(np.uint8(things), 480, 480))
    photo.paste(Image.fromarray(FACES[0]), (194, 368))
    (face,) = find_faces(np.asarray(photo))
    assert face.distance(Pose(240 + 431j, 92)) < 0.2


def accepted_sizes(*candidates):
    """The sizes of the faces among candidates that lie apart, each a size and a score."""
    sizes, scores = np.transpose(candidates)
    poses = [Pose(1000 * i, size) for i, size in enumerate(sizes)]
    faces = _accepted(poses, scores, scan.size_prior(sizes, np.empty((480, 640))))
    return sorted(face.pose.size for face in faces)


def test_a_doubtful_face_never_becomes_the_subject_in_place_of_a_clear_one():
    assert accepted_sizes((110, 14), (300, 5)) == [110]
    assert accepted_sizes((110, 14), (300, 9)) == [110, 300]
    assert accepted_sizes((110, 14), (120, 5)) == [110, 120]
    assert accepted_sizes((300, 14), (110, 5)) == [110, 300]
    assert accepted_sizes((300, 5)) == [300]


def test_a_doubtful_face_is_believed_in_a_crowd():
    assert accepted_sizes((150, 14), (110, 3.5)) == [150]
    assert accepted_sizes(*[(150, 14)] * 4, (110, 3.5)) == [110, 150, 150, 150, 150]


def test_faces_are_placed_as_they_were_in_galleries_that_are_already_saved():
    saved = [Pose(243.3 + 268.3j, 229.7 - 1.7j), Pose(210.1 + 273.1j, 204 + 1.5j)]
    saved += [Pose(258.9 + 275.4j, 206.2 - 11.2j), Pose(262.7 + 248.5j, 243.1 - 3.7j)]
    for face, pose in zip(SOME, saved, strict=True):
        assert find_faces(np.asarray(scene(face)))[0].distance(pose) < 0.02


def test_leaving_out_the_plain_wall_changes_no_face(monkeypatch):
    noise = np.random.default_rng(0).normal(0, 2, (480, 640))
    photos = [np.uint8(noise + scene(face, size=(640, 480), scale=2)) for face in SOME]
    assert all(scan._detailed(photo)[2] < 0.6 for photo in photos)
    quick = [find_faces(photo) for photo in photos]
    monkeypatch.setattr(scan, "_detailed", lambda grey: (0, 0, 1, 1))
    for photo, (face,) in zip(photos, quick, strict=True):
        assert find_faces(photo)[0].distance(face) < 0.01


@pytest.mark.parametrize("shape", [(1, 1), (3, 500), (40, 40), (480, 640)])
def test_a_blank_picture_has_no_face(shape):
    assert find_faces(np.full(shape, 90, np.uint8)) == []


@pytest.mark.parametrize("name", ["china.jpg", "flower.jpg"])
def test_a_landscape_and_a_flower_have_no_face(name):
    assert find_faces(np.asarray(landscape(name))) == []


@pytest.mark.parametrize("name", ["heic/pug.heic", "avif/fox.profile0.8bpc.yuv420.avif"])
def test_a_dog_and_a_statue_of_a_fox_have_no_face(data, name):
    with zipfile.ZipFile(data / "formats.zip") as archive:
        assert find_faces(decode(archive.read(name), longest=600).grey) == []
