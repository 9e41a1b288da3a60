import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import eigendash
from eigendash import EigendashError, Gallery
from eigendash.errors import LimitError
from eigendash.faces.limits import HOSTED
from eigendash.faces.portraits import Jpeg, Portraits
from eigendash.gallery.file import container, portraits, surrounds
from eigendash.gallery.file.container import Contents
from tests.making import encoded

# Three London faces (DeBruine and Jones 2017, CC BY 4.0), as each release that wrote version 1
# saved them: its default method, and the checksums of the images and the surrounds.
RELEASES = {
    "first": ("pcanet", 4215346181, 2148392542),
    "second": ("learned", 812546597, 1847141084),
}


@pytest.fixture(scope="module")
def london():
    return eigendash.load("london")[:6]


def saved(faces):
    return b"".join(container.encode(Contents(faces, {}))[0])


def with_first(faces, portrait):
    return replace(faces, portraits=Portraits((portrait, *faces.portraits[1:])))


def test_portraits_come_back_with_little_loss_in_no_more_room(london):
    faces = with_first(london, None)
    file = saved(faces)
    read = container.read_faces(file)
    assert read.digest == faces.digest and read.portraits[0] is None
    assert np.abs(read.color.astype(int) - faces.color).mean() < 2.5
    np.testing.assert_equal(read.surrounds, faces.surrounds)
    assert len(file) < len(saved(replace(faces, portraits=())))


def test_editing_and_saving_again_never_changes_a_portrait(london, tmp_path):
    Gallery(london[:4], "eigenfaces").save(path := tmp_path / "g")
    first = Gallery.load(path).faces.color
    for change in (
        lambda gallery: gallery.enroll("Ada", london[4:]),
        lambda gallery: gallery.rename("001", "Grace"),
        lambda gallery: gallery.forget("Ada"),
    ):
        Gallery.update(path, change)
        assert np.array_equal(eigendash.load(path).color[:4], first)


def test_forgetting_removes_the_colour(london, tmp_path):
    Gallery(london, "eigenfaces").save(path := tmp_path / "g")
    jpegs = Gallery.load(path).faces.portraits.jpegs()
    Gallery.update(path, lambda gallery: gallery.forget("002"))
    kept = [jpeg.data[-500:] in path.read_bytes() for jpeg in jpegs]
    assert kept == [True, True, False, False, True, True]


@pytest.mark.parametrize("release", RELEASES)
def test_a_version_1_file_opens_whole_and_takes_colour(release, london, tmp_path):
    old = Path(__file__).with_name(f"version-1-{release}-release.eigendash").read_bytes()
    assert container.PRELUDE.unpack_from(old)[1] == 1
    (path := tmp_path / "g").write_bytes(old)
    before = Gallery.load(path)
    assert before.identify(london[1])[0].candidates[0].person == "001"
    Gallery.update(path, lambda gallery: gallery.enroll("Ada", london[4]))
    after = Gallery.load(path)
    assert container.PRELUDE.unpack_from(path.read_bytes())[1] == 2
    assert after.faces.portraits.present == [3]
    for gallery in (before, after):
        faces = gallery.faces[:3]
        checksums = map(zlib.crc32, (faces.images, np.array(faces.surrounds)))
        assert (gallery.method.name, *checksums) == RELEASES[release]
        assert faces.labels.tolist() == ["001", "001", "002"]
        assert faces.files[2] == "002/neutral.png"
        assert faces.notes[0] == "Faces are found and aligned at 92x112."


def test_portraits_past_a_limit_are_refused_before_any_is_decoded(london):
    with pytest.raises(LimitError, match="2,000 pixels a side"):
        container.read(saved(with_first(london, Jpeg(b"x", (2000, 9, 3)))), limits=HOSTED)
    file = saved(london)
    grey_bytes = london.images.size + np.array(london.surrounds).size
    for limit in ({"decode_bytes": london.color.size - 1}, {"faces_bytes": grey_bytes}):
        with pytest.raises(LimitError, match="more than the limit"):
            container.read(file, limits=replace(HOSTED, **limit))


def test_a_portrait_that_is_not_what_the_file_states_gives_a_message(london):
    whole, shape = Jpeg.of(london.portraits[0]).data, (224, 184, 3)
    grey = encoded(london.portraits[0][..., 0], "JPEG")
    for jpeg in (
        *(Jpeg(data, shape) for data in (whole[:20], whole[:3000], grey, b"no picture")),
        Jpeg(whole, (8, 8, 3)),
    ):
        faces = container.read_faces(saved(with_first(london, jpeg)))
        with pytest.raises(EigendashError, match="damaged"):
            faces.picture(0)


def test_sizes_that_disagree_with_the_portraits_are_damage(london, monkeypatch):
    arrays = portraits.to_arrays(london.portraits)
    for name, array in arrays.items():
        monkeypatch.setattr(portraits, "to_arrays", lambda _: arrays | {name: array[1:]})  # noqa: B023
        with pytest.raises(EigendashError, match="damaged"):
            container.read(saved(london))


def test_packed_surrounds_hold_any_pixels_and_no_more_than_they_state(london, monkeypatch):
    for odd in ((None,) * 6, (np.zeros((900, 900), np.uint8),) * 6):
        read = container.read_faces(saved(replace(london, surrounds=odd)))
        np.testing.assert_equal(read.surrounds, odd)
    arrays = surrounds.to_arrays(london.surrounds, packed=True)
    shapes, packed = arrays.values()
    flat = np.frombuffer(zlib.compress(bytes(6 * 144 * 144), wbits=-15), np.uint8)
    for lie in (
        *({"packed_surrounds": data} for data in (packed[:-900], packed[::-1], flat)),
        *({"surround_shapes": other} for other in (shapes - 1, shapes + 1, 0 * shapes)),
    ):
        monkeypatch.setattr(surrounds, "to_arrays", lambda *_, lie=lie, **__: arrays | lie)
        with pytest.raises(EigendashError, match="damaged"):
            container.read(saved(london))
