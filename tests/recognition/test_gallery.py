import copy
import resource
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import eigendash
from eigendash import EigendashError, FaceSet, Gallery
from eigendash.errors import AmbiguousError
from eigendash.faces import container
from eigendash.faces.entries import Upload
from eigendash.faces.faceset import Skipped
from eigendash.figures.tiles import png
from eigendash.recognition import probes
from eigendash.recognition.recogniser import Recogniser
from eigendash.recognition.strangers import group_unknown

VERSION_1 = Path(__file__).with_name("version-1.eigendash")


@pytest.fixture(scope="module")
def faces(att):
    """Five photos each of s1 to s8."""
    return att.take([i for i in range(80) if i % 10 < 5])


@pytest.fixture(scope="module")
def gallery(faces):
    return Gallery.fit(faces)


@pytest.fixture(scope="module")
def plain(faces):
    return Gallery.fit(faces, "eigenfaces", components=20)


@pytest.fixture(scope="module")
def group(att):
    """A photo of s5, larger and on the right, and s1."""
    scene = Image.new("L", (900, 600), 70)
    scene.paste(Image.fromarray(att.images[6]).resize((184, 224)), (100, 200))
    scene.paste(Image.fromarray(att.images[45]).resize((276, 336)), (500, 120))
    return scene


@pytest.fixture
def no_fitting(monkeypatch):
    monkeypatch.setattr(Recogniser, "fit", lambda *_, **__: pytest.fail("fitted afresh"))


def records(gallery, photos):
    return [match.record() for match in gallery.identify(photos)]


def test_every_form_of_a_photo_gives_the_same_match(gallery, att, tmp_path):
    face, path = att.images[26], tmp_path / "probe.png"
    path.write_bytes(png(face))
    colour = np.dstack([face] * 3)
    forms = [path, str(path), png(face), Upload("u", png(face)), face, face / 255, colour]
    matches = gallery.identify([*forms, Image.fromarray(colour), face[None], tmp_path])
    assert [m.person for m in matches] == ["s3"] * 10
    assert all(np.array_equal(m.framed.image, face) for m in matches)
    assert matches[0].file == matches[-1].file == str(path)


def test_a_match_ranks_people_and_flags_an_enrolled_photo(gallery, att):
    fresh, enrolled = gallery.identify(att.images[[26, 20]], top=100)
    scores = [candidate.score for candidate in fresh.candidates]
    assert len(scores) == 8
    assert scores == sorted(scores, reverse=True)
    assert scores[0] > fresh.threshold
    assert (fresh.identical_to, enrolled.identical_to) == (None, "s3/1.pgm")
    assert "s3/1.pgm" in enrolled.message


def test_bad_photos_do_not_stop_a_batch_or_upset_its_order(gallery, att, tmp_path, monkeypatch):
    monkeypatch.setattr(probes, "BATCH", 3)
    blank = np.zeros((300, 400), np.uint8)
    bad = [b"", png(att.images[0])[:500], tmp_path / "absent", tmp_path, np.zeros(5), blank]
    matches = gallery.identify([att.images[6], *bad, att.images[26]])
    assert [m.verdict for m in matches] == ["known", *["error"] * 5, "no_face", "known"]
    assert [m.person for m in matches if m.candidates] == ["s1", "s3"]
    assert all(m.message for m in matches)


def test_a_group_photo_gives_a_match_a_face_largest_first(gallery, group):
    large, small = gallery.identify(group)
    assert (large.candidates[0].person, small.candidates[0].person) == ("s5", "s1")
    assert small.box[0] < 300 < large.box[0]


def test_enrolling_from_a_group_never_guesses(plain, group):
    with pytest.raises(AmbiguousError, match=r"2 faces.*face=N"):
        plain.enroll("Ada", group)
    with pytest.raises(EigendashError, match="no face 3"):
        plain.enroll("Ada", group, face=3)
    chosen = plain.enroll("Ada", group, face=2).faces.images[-1]
    assert np.array_equal(chosen, plain.identify(group)[1].framed.image)


def test_enrolling_adds_to_the_fit_and_leaves_the_old_gallery(gallery, att, monkeypatch):
    added, add = [], Recogniser.add
    monkeypatch.setattr(Recogniser, "add", lambda *a: added.append(a[-1]) or add(*a))
    grown = gallery.enroll("Ada", att.images[200:203]).enroll("Ada", att.images[203:205])
    assert added == []
    assert grown.identify(att.images[206])[0].person == "Ada"
    assert added == [5]
    assert "Ada" not in gallery.faces.people


def test_a_picture_counts_once_and_is_reported_under_another_name(plain, att):
    twice = plain.enroll("Ada", att.images[[200, 200]]).enroll("Ada", png(att.images[200]))
    assert twice.faces.people["Ada"] == 1
    with pytest.raises(EigendashError, match="already as Ada"):
        twice.enroll("Bob", att.images[200])


def test_an_uncropped_photo_is_known_again_after_the_framing_has_moved(faces, att, group):
    gallery = Gallery(faces.take([0]), "eigenfaces").enroll("Ada", group, face=1)
    gallery = gallery.enroll("Bob", att.images[200:204])
    match = gallery.identify(group)[0]
    assert not np.array_equal(match.framed.image, gallery.faces.images[1])
    assert match.identical_to == "photo 1"
    assert gallery.enroll("Ada", group, face=1).faces.people["Ada"] == 1


def test_an_archive_and_more_files_than_can_be_open_are_read(plain, att, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("in/x.png", png(att.images[6]))
    (tmp_path / "b.png").write_bytes(png(att.images[6]))
    limit = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (150, limit[1]))
    try:
        matches = plain.identify([tmp_path / "a.zip", *[tmp_path / "b.png"] * 200])
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limit)
    assert matches[0].file == f"{tmp_path}/a.zip/in/x.png"
    assert [match.candidates[0].person for match in matches] == ["s1"] * 201


def test_a_named_photo_must_be_usable_but_a_folder_may_hold_others(plain, att, tmp_path):
    (tmp_path / "notes.txt").write_text("hello")
    with pytest.raises(EigendashError, match=r"notes\.txt"):
        plain.enroll("Ada", tmp_path)
    (tmp_path / "ada.png").write_bytes(png(att.images[200]))
    with pytest.raises(EigendashError, match=r"notes\.txt"):
        plain.enroll("Ada", [tmp_path / "ada.png", tmp_path / "notes.txt"])
    faces = plain.enroll("Ada", tmp_path).faces
    assert (faces.files[-1], faces.skipped[-1].file) == ("ada.png", "notes.txt")


def test_faces_without_names_match_by_file_and_can_be_named(faces):
    gallery = Gallery(replace(faces, labels=np.array([""] * 40)), "eigenfaces")
    assert gallery.identify(faces.images[5])[0].candidates[0].person == "s2/1.pgm"
    named = gallery.enroll("Ada", faces.images[5]).forget("s1/1.pgm").faces
    assert (len(named), named.people) == (39, {"Ada": 1})


def test_names_are_checked_and_an_accent_may_be_encoded_either_way(plain, att):
    with pytest.raises(EigendashError, match="blank"):
        plain.enroll("  ", att.images[200])
    with pytest.raises(EigendashError, match="Did you mean s1"):
        plain.forget("S1")
    both = plain.enroll("Zo\xeb", att.images[200]).enroll("Zoe\u0308", att.images[201])
    assert both.faces.people["Zo\xeb"] == 2


def test_renaming_needs_no_fit(gallery, att, no_fitting):
    (before,), (after,) = (
        g.identify(att.images[26]) for g in (gallery, gallery.rename("s3", "Ada"))
    )
    assert (after.person, after.candidates[0].score) == ("Ada", before.candidates[0].score)


def test_renaming_to_a_name_in_use_merges(plain):
    merged = plain.rename("s3", "s1")
    assert merged.faces.people["s1"] == 10
    assert list(merged.recogniser.people) == list(merged.faces.people)


def test_making_and_editing_fit_nothing(faces, att, no_fitting):
    edited = Gallery(faces).enroll("Ada", att.images[200]).forget("s1").remove([0])
    assert len(Gallery.load(edited.to_bytes(fitted=False)).faces) == 35


def test_threads_share_one_fit(faces):
    gallery = Gallery(faces, "eigenfaces")
    with ThreadPoolExecutor(4) as pool:
        assert len({id(r) for r in list(pool.map(lambda _: gallery.recogniser, range(4)))}) == 1


@pytest.mark.parametrize("method", ["eigenfaces", "pcanet"])
def test_forgetting_leaves_the_file_of_a_gallery_that_never_knew_them(faces, att, group, method):
    faces = faces.take(range(15))
    told = replace(faces, skipped=(Skipped("Ada/x", "Bad."),), notes=(*faces.notes, "Ada twice."))
    knew = Gallery(told, method).enroll("Ada", [Upload("Ada.png", png(att.images[200]))])
    knew = Gallery.load(knew.enroll("Ada", group, face=1).rename("Ada", "Eve").to_bytes())
    assert knew.forget("Eve").to_bytes() == Gallery(faces, method).to_bytes()


def test_forgetting_everybody_leaves_an_empty_gallery_to_enroll_in(faces, att, group):
    empty = Gallery.load(Gallery(faces.take([0]), "eigenfaces").forget("s1").to_bytes())
    assert empty.faces.images.shape == (0, 112, 92)
    with pytest.raises(EigendashError, match="empty"):
        empty.identify(att.images[0])
    again = empty.enroll("Ada", group, face=1)
    assert again.identify(att.images[46])[0].candidates[0].person == "Ada"


def test_a_saved_or_copied_gallery_answers_alike_without_a_fit(gallery, att, tmp_path, no_fitting):
    gallery.save(tmp_path / "g")
    expected = records(gallery, att.images[5::40])
    assert records(Gallery.load(tmp_path / "g"), att.images[5::40]) == expected
    assert records(copy.deepcopy(gallery), att.images[5::40]) == expected


def test_saving_goes_on_from_a_loaded_file_but_never_over_unseen_work(plain, att, tmp_path):
    path = tmp_path / "g"
    path.write_bytes(plain.to_bytes())
    with pytest.raises(EigendashError, match="exists already"):
        plain.save(path)

    loaded = Gallery.load(path)
    first = loaded.enroll("Ada", att.images[200])
    first.save(path)
    first.enroll("Bob", att.images[210]).save(path)
    for stale in (loaded, first.forget("s1")):
        with pytest.raises(EigendashError, match="has changed"):
            stale.save(path)
    assert {"Ada", "Bob"} <= set(Gallery.load(path).faces.people)
    loaded.save(path, overwrite=True)
    assert "Ada" not in Gallery.load(path).faces.people


def test_no_path_of_this_machine_is_stored(att, tmp_path):
    for i in (0, 1, 10):
        (folder := tmp_path / "set" / att.labels[i]).mkdir(parents=True, exist_ok=True)
        (folder / f"{i}.png").write_bytes(png(att.images[i]))
    (tmp_path / "set" / "s1" / "broken.png").write_bytes(b"x")
    (tmp_path / "ada.png").write_bytes(png(att.images[200]))
    gallery = Gallery(eigendash.load(tmp_path / "set")).enroll("Ada", tmp_path / "ada.png")
    assert tmp_path.name.encode() not in gallery.to_bytes(fitted=False)


@pytest.mark.parametrize("change", ["version", "arrays", "meaning"])
def test_a_fit_that_this_release_cannot_use_is_made_again(plain, att, change):
    contents = container.read(plain.to_bytes())
    fitted = {name: a * 2 if a.dtype.kind == "f" else a for name, a in contents.fitted.items()}
    if change == "version":
        contents = replace(contents, settings={**contents.settings, "fit_version": -1})
    if change == "arrays":
        fitted = {"other": np.zeros(3)}
    file = b"".join(container.encode(replace(contents, fitted=fitted))[0])
    assert records(Gallery.load(file), att.images[5::40]) == records(plain, att.images[5::40])


def test_a_version_1_file_opens_whole(att):
    gallery = Gallery.load(VERSION_1)
    faces, half = gallery.faces, att.images[:, ::2, ::2]
    assert np.array_equal(faces.images, half[[0, 1, 10, 11, 20]])
    assert faces.labels.tolist() == ["Ada", "Ada", "Zoë 李", "Zoë 李", ""]
    assert faces.files.tolist() == att.files[[0, 1, 10, 11, 20]].tolist()
    np.testing.assert_equal(faces.surrounds, (None,) * 4 + (np.pad(half[20], 8, "edge"),))
    assert (faces.frame, faces.notes) == ("keep", att.notes)
    assert faces.skipped == (Skipped("README", "This is not an image."),)
    assert gallery.method == eigendash.Method("eigenfaces", 3, "cosine", 0, "none", match="photo")
    assert gallery.identify(half[12])[0].candidates[0].person == "Zoë 李"


def test_comparing_needs_two_faces_but_no_enrolment(gallery, att):
    assert gallery.compare(att.images[200], png(att.images[204])).same
    assert not gallery.compare(att.images[200], att.images[310]).same
    for other in (b"", np.zeros((112, 92), np.uint8), np.zeros((300, 400), np.uint8)):
        with pytest.raises(EigendashError, match="photo 2"):
            gallery.compare(att.images[200], other)


def test_unknown_faces_are_grouped_by_person(gallery, att):
    chosen = [200, 26, 310, 204, 311, 240, 202]
    matches = gallery.identify([*att.images[chosen], b""])
    assert group_unknown(gallery.recogniser, matches) == [[0, 3, 6], [2, 4]]
    assert group_unknown(gallery.recogniser, matches[:2]) == []


@pytest.mark.parametrize("options", [{"top": 0}, {"strangers": 0}, {"strangers": 5}])
def test_senseless_options_are_refused(plain, att, options):
    with pytest.raises(EigendashError, match=next(iter(options))):
        plain.identify(att.images[0], **options)


def test_only_a_face_set_makes_a_gallery(att):
    with pytest.raises(EigendashError, match="FaceSet"):
        Gallery.fit(att.images)
    assert Gallery(FaceSet.from_arrays(att.images[:2])).method.name == "pcanet"
