"""Changes to a local gallery that another tab or a command is changing too."""

import pytest
from playwright.sync_api import expect

from eigendash import Gallery
from tests.browser.driving import LOCAL, serving


@pytest.fixture(scope="module")
def local(tmp_path_factory):
    with serving(LOCAL, tmp_path_factory.mktemp("local")) as server:
        yield server


@pytest.fixture
def path(local, att):
    path = local.home / "eigendash" / "class.eigendash"
    path.parent.mkdir(exist_ok=True)
    gallery = Gallery(att.take([0, 1, 2, 10, 11, 12, 20, 21, 22]), "eigenfaces")
    gallery.rename("s2", "Franklin").save(path, overwrite=True)
    return path


def choose(tab, box, option):
    tab.page.get_by_role("combobox", name=box, exact=True).click()
    return tab.click(option, "option")


def edit_franklin(tab):
    return choose(choose(tab.open(dataset_tab="Edit"), "Data set", "class"), "Person", "Franklin")


def ask_to_remove(tab, person):
    tab.page.get_by_text("Remove 3 photos", exact=True).click()
    expect(tab.page.get_by_text(f"Remove 3 photos of {person}")).to_be_visible()
    return tab.settled()


def test_a_confirmation_removes_nobody_once_another_tab_renamed_its_person(visit, local, path):
    one = visit(local)
    # The page looks for changes on a timer. Without it, the click always comes before the look.
    one.page.add_init_script("window.setInterval = () => 0")
    ask_to_remove(edit_franklin(one), "Franklin")
    two = edit_franklin(visit(local))
    two.page.get_by_label("New name").fill("Fra")
    Gallery.update(path, lambda gallery: gallery.forget("s1"))
    expect(two.page.get_by_text("Delete class, with 6 faces")).to_be_attached()
    two.page.get_by_label("New name").press_sequentially(
        "nk"
    )  # The half-typed name is still there.
    expect(two.click("Rename 3 photos").page.get_by_role("status")).to_contain_text(
        "of Franklin to Frank."
    )
    one.click("Yes, remove")
    expect(one.page.get_by_role("alert")).to_contain_text("class has been changed elsewhere")
    assert Gallery.load(path).faces.people == {"Frank": 3, "s3": 3}

    ask_to_remove(two, "Frank")
    Gallery.update(path, lambda gallery: gallery.forget("Frank"))
    expect(two.page.get_by_text("Yes, remove")).to_have_count(0)
    expect(two.page.get_by_role("combobox", name="Person")).to_have_value("")


def test_a_removal_is_undone_after_going_away_and_back(visit, local, path):
    before = Gallery.load(path).faces
    tab = ask_to_remove(edit_franklin(visit(local)), "Franklin").click("Yes, remove")
    expect(tab.page.get_by_text("Removed 3 photos of Franklin.", exact=True)).to_be_visible()
    assert Gallery.load(path).faces.people == {"s1": 3, "s3": 3}
    tab.go("Mean Faces").page.go_back()
    tab.click("Undo")
    expect(
        tab.page.get_by_text("Undid the removal of 3 photos of Franklin, in the gallery class.")
    ).to_be_visible()
    assert Gallery.load(path).faces.digest == before.digest
    with tab.page.expect_download() as download:
        tab.click("Download the gallery")
    assert download.value.suggested_filename == "class.eigendash"


def test_a_merge_is_undone_after_a_reload_and_only_in_its_own_tab(visit, local, path):
    before = Gallery.load(path).faces
    tab = edit_franklin(visit(local))
    tab.page.get_by_label("New name").fill("s3")
    tab.click("Rename 3 photos").page.get_by_text("who now has 6 photos").wait_for()
    assert "Undo takes back" not in visit(local).open(dataset_tab="Edit").text
    tab.go("Mean Faces").page.go_back()
    tab.settled().page.reload()
    expect(
        tab.page.get_by_text("the renaming of 3 photos of Franklin to s3, in the gallery class.")
    ).to_be_visible()
    tab.settled().click("Undo").page.get_by_text("Undid the renaming").wait_for()
    assert Gallery.load(path).faces.digest == before.digest
