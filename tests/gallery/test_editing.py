from dataclasses import replace

import numpy as np
import pytest

from eigendash import EigendashError, Gallery
from eigendash.errors import AmbiguousError
from eigendash.faces.faceset import Skipped
from eigendash.figures.tiles import png
from eigendash.gallery.enrolment import positions
from eigendash.recognition.embedding import Embedder
from eigendash.sources.entries import Upload


def test_enrolling_from_a_group_never_guesses(plain, group):
    with pytest.raises(AmbiguousError, match=r"2 faces.*face=N"):
        plain.enroll("Ada", group)
    with pytest.raises(EigendashError, match="no face 3"):
        plain.enroll("Ada", group, face=3)
    chosen = plain.enroll("Ada", group, face=2).faces.images[-1]
    assert np.array_equal(chosen, plain.identify(group)[1].framed.image)


def test_enrolling_adds_to_the_fit_and_leaves_the_old_gallery(gallery, att, monkeypatch):
    embedded, embed = [], Embedder._embed
    monkeypatch.setattr(Embedder, "_embed", lambda *a: embedded.append(len(a[1])) or embed(*a))
    grown = gallery.enroll("Ada", att.images[200:203]).enroll("Ada", att.images[203:205])
    assert embedded == []
    assert grown.identify(att.images[206])[0].person == "Ada"
    assert embedded == [5, 1]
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


@pytest.mark.parametrize("method", ["eigenfaces", "pcanet"])
def test_forgetting_leaves_the_file_of_a_gallery_that_never_knew_them(faces, att, group, method):
    faces = faces.take(range(15))
    told = replace(faces, skipped=(Skipped("Ada/x", "Bad."),), notes=(*faces.notes, "Ada twice."))
    knew = Gallery(told, method).enroll("Ada", [Upload("Ada.png", png(att.images[200]))])
    knew = Gallery.load(
        knew.enroll("Ada", group, face=1).rename("Ada", "Eve").to_bytes(), fitted=True
    )
    is_same = knew.forget("Eve").to_bytes() == Gallery(faces, method).to_bytes()
    assert is_same  # pytest would take many minutes to show how two files differ.


def test_forgetting_everybody_leaves_an_empty_gallery_to_enroll_in(faces, att, group):
    empty = Gallery.load(Gallery(faces.take([0]), "eigenfaces").forget("s1").to_bytes())
    assert empty.faces.images.shape == (0, 112, 92)
    with pytest.raises(EigendashError, match="empty"):
        empty.identify(att.images[0])
    again = empty.enroll("Ada", group, face=1)
    assert again.identify(att.images[46])[0].candidates[0].person == "Ada"


def test_other_names_and_other_methods_reuse_the_embeddings(gallery, monkeypatch):
    gallery.prepare()
    monkeypatch.setattr(Embedder, "_embed", lambda *_: pytest.fail("A face was embedded again."))
    for changed in (gallery.with_method("fisherfaces"), gallery.name_faces([0], "s2")):
        embeddings = changed.recogniser.templates.photos.rows
        assert np.array_equal(embeddings, gallery.recogniser.templates.photos.rows)
    assert changed.suspects().misfiled


def test_a_photo_is_found_by_the_end_of_its_path(faces):
    file = faces.files[1]
    for asked in (file, file.partition("/")[2], f"photos/{file}"):
        assert positions(faces, "s1", asked) == [1]
    for asked in ("", f"s2/{file.partition('/')[2]}"):
        with pytest.raises(EigendashError, match=f"Choose one of {faces.files[0]}, {file}"):
            positions(faces, "s1", asked)


def test_photos_with_one_file_name_can_be_told_apart(plain, att):
    uploads = [Upload("IMG_1.png", png(face)) for face in att.images[200:202]]
    faces = plain.enroll("José María", uploads[0]).enroll("José María", uploads[1]).faces
    assert list(faces.files[-2:]) == ["IMG_1.png", "IMG_1 (2).png"]
    assert positions(faces, "José María", "IMG_1.png") == [len(faces) - 2]
    with pytest.raises(EigendashError, match="has 2 photos named"):
        positions(faces, "José María", "phone/IMG_1.png")
    with pytest.raises(EigendashError, match="Did you mean José María"):
        positions(faces, "Jose")
