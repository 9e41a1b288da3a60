import numpy as np
import pytest

import eigendash
from eigendash.detection.framing import LONGEST, Framer
from eigendash.faces.photo import Photo
from eigendash.sources.photos.decode import decode
from tests.making import encoded, wall_with
from tests.photographs import jpeg


def frame(data, framer=None):
    return (framer or Framer.detecting()).frame(decode(data, longest=LONGEST))


def likeness(a, b):
    return np.corrcoef(a[30:100, 16:76].ravel(), b[30:100, 16:76].ravel())[0, 1]


@pytest.mark.parametrize("tilt", [-30, -15, 15, 30])
def test_a_tilted_face_comes_out_upright(att, tilt):
    for face in att.images[[0, 40, 200, 310]]:
        (upright,), (tilted,) = frame(jpeg(face)), frame(jpeg(face, tilt=tilt, size=(600, 600)))
        assert tilted.angle - upright.angle == pytest.approx(tilt, abs=4)
        assert likeness(upright.image, tilted.image) > 0.85


def test_every_face_is_found_largest_first(att):
    boxes = [face.box for face in frame(jpeg(*att.images[[0, 40, 200]]))]
    assert [x // 400 for x, *_ in boxes] == [0, 1, 2]


def test_a_box_is_in_the_full_size_photo_and_framing_repeats(att):
    photo = jpeg(att.images[0], size=(4000, 3000), scale=12)
    (first,), (second,) = frame(photo), frame(photo)
    x, y, width, height = first.box
    assert (x + width / 2, y + height / 2) == pytest.approx((130 + 552, 110 + 750), abs=130)
    assert np.array_equal(first.image, second.image)


def test_a_scene_is_framed_as_a_cropped_set_is_and_a_crop_is_left_alone(att):
    framer = Framer.of(att)
    assert likeness(frame(jpeg(att.images[60], tilt=10), framer)[0].image, att.images[60]) > 0.5
    black = np.zeros(att.shape, np.uint8)
    assert np.array_equal(framer.frame(Photo(black, (92, 112)))[0].image, black)


def test_a_box_placed_by_hand_gives_the_face_that_was_found(att):
    photo = decode(jpeg(att.images[40]))
    (found,) = Framer.detecting().frame(photo)
    placed = Framer.detecting().frame_box(photo, found.box, found.angle)
    assert likeness(found.image, placed.image) > 0.98
    with pytest.raises(eigendash.EigendashError, match="covers none"):
        Framer.detecting().frame_box(photo, (900, 900, 50, 50))


@pytest.mark.parametrize("face", [0, 40, 200, 310])
def test_a_roughly_drawn_box_is_aligned_as_a_found_face_is(att, face):
    photo = decode(jpeg(att.images[face], tilt=12, size=(600, 600)))
    (found,) = Framer.detecting().frame(photo)
    x, y, width, height = found.box
    drawn = (x + width // 12, y - height // 6, width * 6 // 5, height * 5 // 4)
    aligned = Framer.detecting().frame_box(photo, drawn, align=True)
    assert likeness(found.image, aligned.image) > 0.95
    assert aligned.angle == pytest.approx(found.angle, abs=2)
    assert likeness(found.image, Framer.detecting().frame_box(photo, drawn).image) < 0.8


def test_a_box_around_no_face_is_cut_as_it_was_drawn(att):
    box = (10, 10, 90, 90)
    assert Framer.detecting().frame_box(decode(jpeg(att.images[0])), box, align=True).box == box


def test_a_surround_keeps_nothing_of_a_neighbours_face(att):
    wall = wall_with((att.images[0], 2, 100), (att.images[40], 2, 270))
    faces = frame(encoded(wall))
    left, right = sorted(faces, key=lambda face: face.box)
    assert (left.surround[60:100, -15:] == 128).all() and (right.surround[60:100, :15] == 128).all()
    assert all((face.surround[40:110, 35:110] != 128).mean() > 0.9 for face in faces)


def tinted(grey):
    return Photo(grey, grey.shape[::-1], np.dstack([grey, grey // 2, grey // 3]))


def test_a_portrait_is_the_frame_in_colour_at_twice_the_detail(att):
    grey = decode(jpeg(att.images[0], tilt=15, size=(2000, 2000), scale=8)).grey
    (face,) = Framer.detecting().frame(tinted(grey))
    halved = face.portrait.reshape(112, 2, 92, 2, 3).mean(axis=(1, 3))
    assert np.abs(halved - tinted(face.image).colour).mean() < 1.5
    (stored_as_rgb,) = Framer.detecting().frame(Photo(grey, (2000, 2000), np.dstack([grey] * 3)))
    assert stored_as_rgb.portrait is None


def test_a_cropped_photo_is_its_own_portrait(att):
    photo = tinted(att.images[0])
    assert np.array_equal(Framer.of(att).frame(photo)[0].portrait, photo.colour)


def test_a_portrait_keeps_nothing_of_a_neighbours_face(att):
    wall = decode(encoded(wall_with((att.images[0], 2, 100), (att.images[40], 2, 270)))).grey
    left, right = sorted(Framer((112, 128)).frame(tinted(wall)), key=lambda face: face.box)
    assert (left.portrait[90:150, -15:] == 128).all() and (right.portrait[90:150, :15] == 128).all()


def test_a_face_that_is_boxed_by_hand_keeps_nothing_of_a_neighbours_either(att):
    wall = decode(encoded(wall_with((att.images[0], 2, 100), (att.images[40], 2, 270)))).grey
    framer = Framer((112, 128))
    left = min(framer.frame(tinted(wall)), key=lambda face: face.box)
    boxed = framer.frame_box(tinted(wall), left.box)
    assert (boxed.portrait[90:150, -15:] == 128).all() and (
        boxed.surround[60:100, -15:] == 128
    ).all()
    assert (boxed.portrait[60:180, 70:190] != 128).mean() > 0.9
