import zipfile
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import eigendash
from eigendash import EigendashError
from eigendash.detection import cropped
from eigendash.detection.framing import Framer
from eigendash.faces.limits import HOSTED
from eigendash.loading import Loader, LoadOptions
from eigendash.sources.entries import Upload
from eigendash.sources.photos import reading
from tests.making import FACES, difference, encoded, photos, reasons, resized, sent, wall_with

CROPS = photos(*(f"Ada/{i}.png" for i in range(4)), *(f"Grace/{i}.png" for i in range(4)))
SCENES = {f"p{i}/1.png": encoded(wall_with((FACES[10 * i], 2, 100 + 60 * i))) for i in range(3)}


def test_crops_keep_their_pixels_and_the_note_says_so():
    faces = sent(CROPS)
    assert faces.frame == "keep"
    assert np.array_equal(faces.images, FACES[:8])
    assert "kept at 92x112" in faces.notes[0]


def test_crops_of_other_sizes_and_proportions_are_never_stretched():
    wider = np.pad(FACES[9], ((0, 0), (10, 10)), mode="edge")
    faces = sent(CROPS | {"Z/1": encoded(resized(FACES[8], 138, 168)), "Z/2": encoded(wider)})
    assert difference(faces.images[8:], FACES[8:10]) < 1
    assert "another size" in faces.notes[-1]


def test_an_uncropped_photo_among_crops_is_framed_like_them_and_keeps_its_place():
    faces = sent(CROPS | {"Ada/9.png": encoded(wall_with((FACES[3], 2.5, 200)))})
    assert faces.files[4] == "Ada/9.png"
    assert difference(faces.images[4], FACES[3]) < difference(FACES[20], FACES[3])


def test_uncropped_photos_of_any_size_are_framed_alike():
    tall = wall_with((FACES[0], 3, 40), size=(400, 900))
    faces = sent(SCENES | {"p0/2.png": encoded(tall)})
    assert (faces.frame, len(faces)) == ("detect", 4)
    assert all(surround is not None for surround in faces.surrounds)
    assert difference(faces.images[0], faces.images[1]) < 10


def test_a_photo_with_no_face_or_no_plain_subject_is_skipped():
    doubtful = {
        "q/wall.png": wall_with(),
        "q/pair.png": wall_with((FACES[0], 2, 50), (FACES[10], 2, 350)),
        "q/main.png": wall_with((FACES[30], 3, 20), (FACES[10], 1.3, 420)),
    }
    faces = sent(SCENES | {name: encoded(grey) for name, grey in doubtful.items()})
    assert "No face" in reasons(faces)["q/wall.png"]
    assert "2 faces" in reasons(faces)["q/pair.png"]
    assert faces.files[-1] == "q/main.png"
    assert "the largest was taken" in faces.notes[-1]


def test_somebody_in_the_foreground_is_not_taken_for_the_folders_person():
    ada, bob = FACES[40:44], FACES[310:314]
    files = {
        f"{name}/{n}.png": encoded(wall_with((own[n], 2, 100)))
        for name, own in (("Ada", ada), ("Bob", bob))
        for n in range(3)
    }
    both = encoded(wall_with((bob[3], 2.5, 20), (ada[3], 1.4, 400)))
    faces = sent(files | {"Ada/both.png": both, "Bob/both.png": both})
    alone = sent({"a.png": encoded(wall_with((ada[3], 1.4, 400)))}, frame="detect").images[0]
    assert difference(faces.images[3], alone) < 10 < difference(faces.images[7], alone)
    assert "a smaller face was taken" in faces.notes[-1] and "1, such as Ada/" in faces.notes[-1]


def tinted(grey):
    return encoded(np.dstack([grey, grey, grey // 2]))


@pytest.mark.parametrize("scene", [lambda face: face, lambda face: wall_with((face, 2, 100))])
def test_colour_is_kept_while_there_is_room_for_it(scene):
    files = {f"p{i}/1.png": tinted(scene(FACES[10 * i])) for i in range(3)}
    faces = sent(files)
    assert faces.color[..., 2].mean() < 0.6 * faces.color[..., 0].mean()
    assert (
        eigendash.Gallery(faces).enroll("Bo", tinted(scene(FACES[50]))).faces.picture(3).ndim == 3
    )
    grey = sent(files, limits=replace(HOSTED, portrait_bytes=1000))
    assert grey.color is None and np.array_equal(grey.images, faces.images)
    assert "too many photos to keep their colour" in grey.notes[-1]


def test_no_photo_is_decoded_or_searched_twice(monkeypatch):
    calls = Counter()

    def count(module, name):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *a, **k: calls.update([name]) or real(*a, **k))

    count(reading, "decode")
    count(cropped, "find_faces")
    files = SCENES | {"p0/large.png": encoded(wall_with((FACES[1], 3, 40), size=(1400, 900)))}
    loader = Loader([Upload(name, data) for name, data in files.items()])
    assert len(loader.load(LoadOptions()).people) == 3
    assert not loader.load(LoadOptions(names="none")).people
    assert len(loader.every_face(LoadOptions()).faces) == 4
    assert calls == {"decode": 4, "find_faces": 4}


def test_a_source_that_has_grown_is_searched_only_for_its_new_photos(monkeypatch):
    wide = [encoded(wall_with((FACES[10 * i], 3, 40), size=(1100, 500)), "BMP") for i in range(3)]
    uploads, searched = [Upload(f"p{i}/1.bmp", data) for i, data in enumerate(wide)], {}
    Loader(uploads[1:], searched=searched).load(LoadOptions())
    decoded, real = [], reading.decode
    monkeypatch.setattr(
        reading, "decode", lambda data, **k: decoded.append(data) or real(data, **k)
    )
    grown = Loader(uploads, searched=searched).load(LoadOptions())
    assert decoded == wide[:1]
    afresh = eigendash.load(uploads)
    assert np.array_equal(grown.images, afresh.images) and grown.people == afresh.people


def test_a_systems_litter_among_uploaded_probes_is_no_photo(att):
    uploads = [Upload("new/.DS_Store", b"\0\0\0\1Bud1"), Upload("new/1.png", encoded(FACES[0]))]
    assert [probe.file for probe in eigendash.Gallery(att).read(uploads)] == ["new/1.png"]


def test_the_framing_can_be_overruled():
    assert sent(SCENES, frame="keep").shape == (480, 640)
    assert sent(CROPS, frame="detect", names="folders").frame == "detect"
    with pytest.raises(EigendashError, match="--frame keep"):
        sent({"wall.png": encoded(wall_with())})


def test_probes_are_framed_as_another_set_is(att):
    small = eigendash.FaceSet.from_arrays([resized(face, 69, 84) for face in att.images[:20]])
    assert sent(SCENES, framer=Framer.of(small)).images.shape == (3, 84, 69)


def test_the_same_picture_counts_once_whatever_its_format():
    faces = sent(CROPS | {"Ada/0 copy.bmp": encoded(FACES[1], "BMP")})
    assert len(np.unique(faces.images, axis=0)) == len(faces) == 8
    assert reasons(faces) == {"Ada/1.png": "It is the same picture as Ada/0 copy.bmp."}


def test_the_same_picture_under_two_names_is_reported():
    faces = sent(CROPS | {"Grace/9.png": CROPS["Ada/0.png"]})
    assert "Ada/0.png (Ada) and Grace/9.png (Grace)" in faces.notes[-1]


def test_unnamed_faces_go_by_their_files():
    faces = sent(photos("IMG_0001.png", "IMG_0002.png"))
    assert not faces.people
    assert faces.identities.tolist() == ["IMG_0001.png", "IMG_0002.png"]


def test_att_as_published(data, att):
    faces = eigendash.load(data / "att.zip")
    assert faces.labels.tolist() == att.labels.tolist()
    assert difference(faces.images, att.images) < 0.01
    assert list(reasons(faces)) == ["att_faces/README"]


def test_yale_a_as_published(data):
    faces = eigendash.load(data / "yale-a.zip")
    assert (len(faces), len(faces.people), faces.frame) == (156, 15, "detect")


def test_yale_b_as_published(data):
    faces = eigendash.load(data / "yale-b.zip")
    assert (len(faces.people), faces.shape) == (38, (192, 168))
    assert sum(file.endswith(".pgm") and "Ambient" not in file for file in faces.files) == 2414
    assert sum("640x480" in item.reason for item in faces.skipped) == 28


def test_georgia_tech_as_published(data):
    faces = eigendash.load(data / "georgia-tech.zip", exclude=["0[2-9].jpg", "1?.jpg"])
    assert (len(faces), len(faces.people), faces.frame) == (50, 50, "detect")
    assert [item.file[-4:] for item in faces.skipped] == [".jbf"]


def test_lfw_in_one_flat_folder_gives_the_people_of_its_folders(data):
    with zipfile.ZipFile(data / "lfw.zip") as archive:
        paths = [name for name in archive.namelist() if name.endswith(".jpg")][:200]
        faces = sent({path.split("/")[-1]: archive.read(path) for path in paths})
    assert faces.shape == (160, 160)
    assert sorted(faces.labels) == sorted(path.split("/")[-2] for path in paths)


def test_head_and_shoulders_photos_among_crops_match_themselves():
    crops = {f"p{i // 10}/{i}.png": encoded(resized(FACES[i], 276, 336)) for i in range(0, 60, 5)}
    loose = encoded(wall_with((FACES[70], 2.2, 100), size=(400, 480)))
    faces = sent(crops | {"q/1.png": loose})
    assert difference(resized(faces.images[-1], 92, 112), FACES[70]) < 30
    (probe,) = eigendash.Gallery(faces).read(loose)
    assert difference(probe.faces[0].image, faces.images[-1]) < 8


def test_a_contact_sheet_is_not_advised_to_load_as_one_face():
    sheet = FACES.reshape(20, 20, 112, 92)[:, :, ::2, ::2].transpose(0, 2, 1, 3).reshape(1120, -1)
    with pytest.raises(EigendashError, match="contact sheet") as refusal:
        sent({"sheet.gif": encoded(sheet, "GIF")})
    assert "--frame" not in str(refusal.value)


def test_a_skipped_photo_has_a_code_and_its_person():
    (item,) = sent(SCENES | {"p1/wall.png": encoded(wall_with())}).skipped
    assert (item.file, item.code, item.person) == ("p1/wall.png", "no_face", "p1")
