import zipfile

import numpy as np
import pytest

import eigendash
from eigendash.detection.framing import Framer
from eigendash.recognition.embedding import Embedder
from eigendash.recognition.learned import space
from eigendash.recognition.learned.training_people import learned_from
from scripts.lfw_split import is_held_out


@pytest.fixture(scope="module")
def embed(att):
    placement = Framer.of(att).placement
    return lambda faces: space.learned_space().embed(faces, placement)[0]


def test_the_statistics_are_small_and_hold_only_numbers():
    files = list(space.STATISTICS.parent.glob("*.np[yz]"))
    assert 1e6 < sum(file.stat().st_size for file in files) < 10e6
    with np.load(space.STATISTICS) as arrays:
        assert {arrays[name].dtype for name in arrays} == {np.dtype(np.float16)}


def test_no_centre_is_one_person_s_template():
    # A face has unit length, and the mean of n unrelated ones about 1 / √n.
    assert np.linalg.norm(space.learned_space().arrays["centres"], axis=1).max() < 0.6


def test_a_mirror_and_a_dimmer_light_leave_a_face_far_closer_than_another_photo(att, embed):
    faces = att.images[::10]
    rows, other_photos = embed(faces), embed(att.images[1::10])
    usual = np.median(space.paired_likeness(rows, other_photos))
    for changed in (faces[:, :, ::-1].copy(), faces // 2):
        assert np.quantile(space.paired_likeness(rows, embed(changed)), 0.1) > usual


def test_a_template_of_one_photo_is_that_photo(att, embed):
    rows = embed(att.images[:3])
    assert space.templates(rows, np.arange(3)) == pytest.approx(rows, abs=1e-6)


@pytest.mark.parametrize("grey", [20, 230])
@pytest.mark.parametrize("rows", [slice(38, 62), slice(66, 106)], ids=["sunglasses", "mask"])
def test_a_cover_that_two_people_share_does_not_make_them_one(att, embed, rows, grey):
    covered = att.images[::10].copy()
    covered[:, rows, 12:80] = grey
    rows = embed(covered)
    needed = Embedder(None).pair_threshold(space.conditions(rows[:, None], rows), 0.01)
    assert (space.likeness(rows, rows) > needed)[np.triu_indices(40, 1)].mean() <= 0.02


def test_the_training_people_are_known_and_the_held_out_ones_are_not(data):
    with zipfile.ZipFile(data / "lfw.zip") as archive:
        people = {name.split("/")[-2] for name in archive.namelist() if name.endswith(".jpg")}
    held_out = set(filter(is_held_out, people))
    assert len(held_out) / len(people) == pytest.approx(0.2, abs=0.02)
    assert learned_from(held_out) == []
    assert len(learned_from(people)) > 0.99 * len(people - held_out)


def test_people_are_named_in_everyday_photos_and_strangers_are_not(data, tmp_path):
    with zipfile.ZipFile(data / "lfw.zip") as archive:
        sixths = [name for name in archive.namelist() if name.endswith("_0006.jpg")]
        for sixth in [name for name in sixths if is_held_out(name.split("/")[-2])][:24]:
            for number in range(1, 7):
                archive.extract(sixth.replace("_0006", f"_000{number}"), tmp_path)
    faces = eigendash.load(tmp_path, frame="detect")
    is_known = np.isin(faces.labels, list(faces.people)[:8])
    enrolled = is_known & np.array([file[-5] in "123" for file in faces.files])
    gallery = eigendash.Gallery(faces.take(enrolled))
    named = np.array([match.person for match in gallery.identify(faces.images)])
    assert (named == faces.labels)[is_known & ~enrolled].mean() > 0.5
    assert np.not_equal(named, None)[~is_known].mean() <= 0.02
