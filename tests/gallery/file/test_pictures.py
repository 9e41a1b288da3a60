import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import eigendash
from eigendash import EigendashError, Gallery
from eigendash.errors import LimitError
from eigendash.faces.limits import HOSTED
from eigendash.faces.pictures import Compressed, Pictures
from eigendash.gallery.file import container, pictures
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
    return replace(faces, portraits=Pictures((portrait, *faces.portraits[1:])))


def test_portraits_come_back_with_little_loss_and_surrounds_with_none(london):
    faces = with_first(london, None)
    file = saved(faces)
    read = container.read_faces(file)
    assert read.digest == faces.digest and read.portraits[0] is None
    assert np.abs(read.color.astype(int) - faces.color).mean() < 2.5
    np.testing.assert_array_equal(read.surrounds, faces.surrounds)
    assert len(file) < faces.images.size + np.size(faces.surrounds)  # the grey pixels alone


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


def test_forgetting_removes_a_person_s_pictures_though_they_were_compressed_before(
    london, tmp_path
):
    (gallery := Gallery(london, "eigenfaces")).save(path := tmp_path / "g")
    for before in (Gallery.load(path), gallery):
        before.forget("002").save(path, overwrite=True)
        for each in (before.faces.portraits, before.faces.surrounds):
            kept = [file.data[-500:] in path.read_bytes() for file in each.compressed()]
            assert kept == [True, True, False, False, True, True]


def test_a_picture_is_compressed_once_for_all_the_sets_that_share_it(london):
    edited = london[1:].extend(london[:1]).with_labels("abcdef")
    assert edited.portraits.compressed()[-1] is london.portraits.compressed()[0]
    assert edited.surrounds.compressed()[-1] is london.surrounds.compressed()[0]


def test_a_saved_surround_is_found_without_decoding_the_others(london):
    broken = Compressed(b"no picture", (144, 144))
    faces = replace(london, surrounds=[broken, *london.surrounds[1:]])
    surrounds = container.read_faces(saved(faces)).surrounds
    assert surrounds.find(london.surrounds[3]) == 3
    assert surrounds.find(london.surrounds[3][::-1]) is None
    with pytest.raises(EigendashError, match="damaged"):
        surrounds[0]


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
        container.read(saved(with_first(london, Compressed(b"x", (2000, 9, 3)))), limits=HOSTED)
    file = saved(london)
    grey_bytes = london.images.size + np.array(london.surrounds).size
    for limit in ({"decode_bytes": london.color.size - 1}, {"faces_bytes": grey_bytes}):
        with pytest.raises(LimitError, match="more than the limit"):
            container.read(file, limits=replace(HOSTED, **limit))


def test_a_portrait_that_is_not_what_the_file_states_gives_a_message(london):
    whole, shape = london.portraits.compressed()[0].data, (224, 184, 3)
    grey = encoded(london.portraits[0][..., 0], "JPEG")
    for jpeg in (
        *(Compressed(data, shape) for data in (whole[:20], whole[:3000], grey, b"no picture")),
        Compressed(whole, (8, 8, 3)),
    ):
        faces = container.read_faces(saved(with_first(london, jpeg)))
        with pytest.raises(EigendashError, match="damaged"):
            faces.picture(0)


@pytest.mark.parametrize("kind", ["surround", "portrait"])
def test_an_index_that_disagrees_with_its_pictures_is_damage(kind, london, monkeypatch):
    arrays = pictures.to_arrays("surround", london.surrounds)
    arrays |= pictures.to_arrays("portrait", london.portraits)
    index, files = arrays[f"{kind}_index"], arrays[f"{kind}_files"]
    for lie in (
        *(
            {f"{kind}_index": other}
            for other in (index[1:], index[:, :3], index.ravel(), -1.0 * index)
        ),
        {f"{kind}_files": files[1:]},
        pictures.to_arrays(kind, london.portraits[1:]),
    ):
        monkeypatch.setattr(pictures, "to_arrays", lambda *_, lie=lie: arrays | lie)
        with pytest.raises(EigendashError, match="damaged"):
            container.read(saved(london))
