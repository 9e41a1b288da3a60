from dataclasses import replace

import pytest

from eigendash import EigendashError, Gallery
from eigendash.cli.galleries import forget
from eigendash.faces.report import Skipped
from eigendash.ui.hosting import cache
from eigendash.ui.hosting.history import MOST_BYTES, History
from tests.photographs import jpeg


def test_people_and_photos_are_renamed_and_removed(dashboard, local, folder, team):
    app = dashboard("dataset").bring(team=team).go("dataset", dataset_tab="Edit")
    app.type("New name", "Ada L").click("Rename 3 photos")
    app.find("multiselect", "Photos").set_value([1])
    app.run().click("Yes, remove")
    assert Gallery.load(folder / "team.eigendash").faces.people == {"Ada L": 2, "Grace": 3}
    app.click("Yes, remove").select("Person", "Grace").click("Yes, remove")
    assert len(Gallery.load(folder / "team.eigendash").faces) == 0
    app.go("identify").go("dataset", dataset_tab="Edit").click("Yes, delete")
    assert not list(folder.glob("*.eigendash"))


def test_a_face_from_a_group_is_enrolled_only_once_it_is_chosen(dashboard, att):
    app = dashboard("dataset", dataset_tab="Edit")
    app.upload("Photos of one", group=jpeg(att.images[40], att.images[200]))
    assert not [button for button in app.button if button.label.startswith("Enrol")]
    app.find("selectbox", "Which face").set_value(2)
    app.run().go("mean_faces").go("dataset").type("Name", "Zoe").click("Enrol 1 face")
    assert app.count_faces() == 401
    assert dashboard().count_faces() == 400


def test_faces_are_chosen_from_group_photos_on_several_pages(dashboard, att, monkeypatch):
    monkeypatch.setattr("eigendash.ui.panels.enrolling.GROUP_PHOTOS", 1)
    photos = {f"group{i}": jpeg(att.images[40 + i], att.images[200 + i]) for i in range(2)}
    app = dashboard("dataset", dataset_tab="Edit").upload("Photos of one", **photos)
    app.select("Which face", 2).go("dataset", **{"group-photos-page": 2}).select("Which face", 2)
    assert app.type("Name", "Zoe").click("Enrol 2 faces").count_faces() == 402


def test_a_hosted_fit_grows_with_an_enrolment_and_ends_with_a_removal(dashboard, att, embedded):
    app = dashboard("dataset").bring_faces(att.take([*range(5), *range(10, 15), *range(20, 25)]))
    app.go("identify").upload("Your photo", zoe=jpeg(att.images[200]))
    embedded.clear()
    assert "<strong>Zoe" in app.type("Name", "Zoe").click("Enrol 1 face").html
    assert set(embedded) == {1}
    with_zoe = app.gallery
    assert with_zoe in cache.results().owners()
    app.go("dataset", dataset_tab="Edit").select("Person", "Zoe").click("Yes, remove")
    assert with_zoe not in cache.results().owners()


@pytest.fixture
def path(folder):
    return folder / "faces.eigendash"


@pytest.fixture
def editor(dashboard, local, att):
    """The Edit tab of a local gallery of s1, s2 and s3, with s2 on show."""
    app = dashboard("dataset").bring_faces(att.take([0, 1, 2, 10, 11, 12, 20, 21, 22]))
    return app.go("dataset", dataset_tab="Edit").select("Person", "s2")


MEANWHILE = {
    "moved up": lambda gallery, att: gallery.forget("s1"),
    "given a photo": lambda gallery, att: gallery.enroll("s2", att.images[13]),
    "swapped": lambda g, att: g.rename("s2", "x").rename("s1", "s2").rename("x", "s1"),
}


@pytest.mark.parametrize("button", ["Yes, remove", "Rename 3 photos", "Yes, delete"])
@pytest.mark.parametrize("meanwhile", MEANWHILE)
def test_a_change_is_refused_if_the_gallery_changed(editor, path, att, meanwhile, button):
    editor.type("New name", "Zoe")
    Gallery.update(path, lambda gallery: MEANWHILE[meanwhile](gallery, att))
    before = path.read_bytes()
    assert editor.click(button).errors[0].startswith("Nothing was changed")
    assert path.read_bytes() == before


def test_a_change_to_a_deleted_gallery_goes_to_no_other(editor, path, folder):
    path.unlink()
    assert "deleted in the meantime" in editor.click("Yes, remove").errors[0]
    assert not list(folder.glob("*.eigendash"))


def test_nobody_takes_the_place_of_a_removed_person(editor):
    assert editor.click("Yes, remove").find("selectbox", "Person").value is None
    assert "Yes, remove" not in [button.label for button in editor.button]


def test_a_removal_leaves_nothing_on_disk_and_can_be_undone(editor, path, folder):
    before = Gallery.load(path).faces
    assert editor.click("Yes, remove").said == "Removed 3 photos of s2."
    assert Gallery.load(path).faces.people == {"s1": 3, "s3": 3}
    written = {file.name for file in folder.iterdir() if file.stat().st_size}
    assert written == {path.name, "last-used"}
    editor.go("mean_faces").go("dataset", dataset_tab="Edit")
    assert editor.click("Undo").said == "Undid the removal of 3 photos of s2, in the gallery faces."
    assert Gallery.load(path).faces.digest == before.digest
    assert "Undo" not in [button.label for button in editor.button]


ELSEWHERE = {
    "forgotten": [lambda g: g.forget("s2")],
    "renamed": [lambda g: g.rename("s2", "Zoe")],
    "changed and changed back": [lambda g: g.rename("s1", "x"), lambda g: g.rename("x", "s1")],
}


@pytest.mark.parametrize("elsewhere", ELSEWHERE)
def test_nothing_is_undone_once_the_gallery_was_changed_elsewhere(editor, path, elsewhere):
    editor.find("multiselect", "Photos").set_value([1])
    editor.run().click("Yes, remove")
    for change in ELSEWHERE[elsewhere]:
        Gallery.update(path, change)
    before = path.read_bytes()
    assert "changed elsewhere" in editor.click("Undo").errors[0]
    assert path.read_bytes() == before
    assert not editor.session_state.visitor.data.history


def test_forgetting_a_person_whom_the_tab_removed_ends_its_undo(editor, path):
    editor.click("Yes, remove")
    with pytest.raises(EigendashError, match="s2 is not in this gallery"):
        forget(str(path), "s2")
    assert "changed elsewhere" in editor.click("Undo").errors[0]
    assert "s2" not in Gallery.load(path).faces.people


def test_a_later_change_does_not_revive_an_undo_of_a_forgotten_person(editor, path):
    editor.type("New name", "Zoe").click("Rename 3 photos").go("mean_faces")
    Gallery.update(path, lambda gallery: gallery.forget("Zoe"))
    editor.go("dataset", dataset_tab="Edit").select("Person", "s1").click("Yes, remove")
    assert "Undo" not in [button.label for button in editor.click("Undo").button]
    assert Gallery.load(path).faces.people == {"s1": 3, "s3": 3}


def test_undo_names_its_gallery_and_is_offered_for_no_other(editor):
    bar, key = (
        "Undo takes back the removal of 3 photos of s2, in the gallery faces.",
        editor.address["data"],
    )
    assert bar in editor.click("Yes, remove").html
    assert "Undo" not in [button.label for button in editor.go("dataset", data="att").button]
    assert bar in editor.go("dataset", data=key).html


def test_a_half_typed_name_outlives_a_page_and_is_cleared_once_used(editor):
    editor.type("New name", "Zo").run().go("mean_faces").go("dataset", dataset_tab="Edit")
    assert editor.find("selectbox", "Person").value == "s2"
    assert editor.find("text_input", "New name").value == "Zo"
    assert editor.click("Rename").click("Undo").find("text_input", "New name").value == ""


def test_only_the_latest_snapshot_may_be_large(att):
    history = History()
    for _ in range(10):
        history.record("a removal", att.images.copy())
    assert MOST_BYTES - att.images.nbytes < cache.size_of(history.steps[:-1]) <= MOST_BYTES


def test_merges_and_a_removal_between_them_are_undone_in_turn(editor, path):
    blurred = Skipped("s2/9.pgm", "No face was found in it.", "no_face", "s2")
    before = Gallery.update(path, lambda g: g.with_faces(replace(g.faces, skipped=(blurred,))))
    editor.run().type("New name", "s3").click("Rename 3 photos")
    assert (
        editor.click("Undo").said
        == "Undid the renaming of 3 photos of s2 to s3, in the gallery faces."
    )
    assert Gallery.load(path).faces.skipped == (blurred,)
    editor.type("New name", "s3").click("Rename 3 photos")
    editor.select("Person", "s1").click("Yes, remove")
    editor.select("Person", "s3").type("New name", "Zoe").click("Rename 6 photos")
    editor.click("Undo").click("Undo").click("Undo")
    assert Gallery.load(path).faces.digest == before.faces.digest
    assert "Undo" not in [button.label for button in editor.button]


def test_a_name_is_respelt(editor, path):
    editor.type("New name", "S2").click("Rename 3 photos")
    assert list(Gallery.load(path).faces.people) == ["s1", "S2", "s3"]
    editor.click("Undo")
    assert list(Gallery.load(path).faces.people) == ["s1", "s2", "s3"]


def test_a_restored_person_gets_their_skipped_photos_back(editor, path):
    blurred = Skipped("s2/9.pgm", "No face was found in it.", "no_face", "s2")
    Gallery.update(path, lambda g: g.with_faces(replace(g.faces, skipped=(blurred,))))
    editor.run().click("Yes, remove")
    assert not Gallery.load(path).faces.skipped
    editor.click("Undo")
    assert Gallery.load(path).faces.skipped == (blurred,)


def test_deleting_a_gallery_can_be_undone(editor, path):
    before = Gallery.load(path).faces
    assert editor.click("Yes, delete").said == "Deleted the gallery faces, with 9 faces."
    assert not path.exists()
    assert editor.click("Undo").count_faces() == 9
    assert Gallery.load(path).faces.digest == before.digest


def test_a_hosted_removal_is_undone_in_the_copy_unless_all_photos_were_removed(dashboard, att):
    app = dashboard("dataset", dataset_tab="Edit").click("Yes, remove").click("Undo")
    assert app.gallery.faces.digest == att.digest
    app.click("Yes, remove").click("Remove my photos")
    assert "Undo" not in [button.label for button in app.button]


def test_each_change_says_exactly_what_it_did(editor, att):
    def rename(name):
        return editor.type("New name", name).click("Rename").said

    def enrol(*positions):
        editor.upload("Photos of one", **{f"p{i}": jpeg(att.images[i]) for i in positions})
        return editor.type("Name", "Ada").click("Enrol").said

    repeat = "Left out 1 photo that the gallery has already."
    assert rename("Zoe") == "Renamed 3 photos of s2 to Zoe."
    assert rename("Zoe") == "Nothing was changed: the name is Zoe already."
    assert rename("s3") == "Moved 3 photos of Zoe to s3, who now has 6 photos."
    assert enrol(40) == "Enrolled 1 face of Ada."
    assert enrol(40) == f"Nothing was added. {repeat}"
    assert enrol(40, 41) == f"Enrolled 1 face of Ada. {repeat}"
    assert (
        editor.click("Undo").said == "Undid the enrolment of 1 face of Ada, in the gallery faces."
    )


def test_a_damaged_gallery_can_be_deleted_unless_it_has_changed(editor, path):
    path.write_bytes(path.read_bytes()[:500])
    assert editor.run().errors
    path.write_bytes(path.read_bytes()[:400])
    assert editor.click("Yes, delete").errors[0].startswith("Nothing was changed")
    assert editor.click("Yes, delete").said == "Deleted the gallery faces."
    assert not path.exists()
