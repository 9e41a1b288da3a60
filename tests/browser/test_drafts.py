"""What a visitor has typed outlives a rerun, another tab of the page, and a reload."""

import io
import zipfile

from playwright.sync_api import expect

from tests.grouping.piles import snapshots
from tests.photographs import album, jpeg

IMPORT = "Use your own photos"


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def type_in(tab, label, text):
    tab.page.get_by_label(label, exact=True).click()
    tab.page.keyboard.type(text, delay=60)


def leave_and_return(tab):
    """Yield after a visit to another tab of the page, and again after a reload."""
    yield tab.click("Faces", "tab").click(IMPORT, "tab")
    tab.page.reload()
    yield tab.settled()


def test_names_typed_in_a_row_straight_after_an_upload_are_all_kept(visit, hosted, att):
    tab = visit(hosted).open(dataset_tab=IMPORT).upload(zipped(snapshots(att)), "summer.zip")
    names = {f"Name of group {i}": name for i, name in enumerate(["Ada", "Ada Byron", "Zoë"], 1)}
    for label, name in names.items():
        type_in(tab, label, name)
    expect(tab.page.get_by_text("Named so far: 8 faces of 3 people.")).to_be_visible()
    for _ in leave_and_return(tab):
        for label, name in names.items():
            expect(tab.page.get_by_label(label)).to_have_value(name)
    tab.click("Undo")
    expect(tab.page.get_by_label("Name of group 3")).to_have_value("")
    tab.click("Use these faces").page.get_by_text("Left out 1 face without a name").wait_for()
    expect(tab.page.locator(".ed-strips b")).to_have_text(["Ada", "Ada Byron"])


def test_names_typed_in_a_row_for_unknown_faces_are_all_enrolled(visit, hosted, att):
    tab = visit(hosted).bring(album(att, {"Emmy": 6, "Mary": 20})).go("Identify")
    tab.click("Many photos", "tab").upload(zipped(snapshots(att)), "summer.zip")
    type_in(tab, "Name of group 1", "Ada")
    type_in(tab, "Name of group 2", "Grace Hopper")
    tab.click("Enrol the named faces").page.get_by_text("Enrolled 7 faces of 2 people.").wait_for()
    expect(tab.page.locator("figcaption b").get_by_text("Grace Hopper")).to_have_count(3)


def test_corrected_names_and_the_title_are_kept(visit, hosted, att):
    tab = (
        visit(hosted).open(dataset_tab=IMPORT).upload(album(att, {"Ada": 4, "Grace": 20}), "a.zip")
    )
    page = tab.page

    page.get_by_label("Name for face 1").fill("Augusta")
    type_in(tab, "Name of the gallery", " team")
    page.reload()  # at once, while the field still has the focus
    for _ in leave_and_return(tab):
        expect(page.get_by_label("Name for face 1")).to_have_value("Augusta")
        expect(page.get_by_label("Name of the gallery")).to_have_value("a team")
    tab.click("Discard this upload").page.get_by_text("will be lost").wait_for()
    page.keyboard.press("Escape")
    page.get_by_label("Name for face 4").fill("Hopper")
    tab.click("Use these faces")
    expect(page.locator(".ed-strips b")).to_have_text(["Augusta", "Hopper"])
    expect(page.get_by_role("combobox", name="Data set")).to_have_value("a team")


def test_a_half_typed_name_is_kept_and_enter_submits_it(visit, hosted, att):
    tab = visit(hosted).open(dataset_tab="Edit").upload(jpeg(att.images[200][:, ::-1]))
    type_in(tab, "Name", "Zo")
    tab.page.reload()
    type_in(tab.settled(), "Name", "ë\n")
    expect(tab.page.get_by_text("Enrolled 1 face of Zoë.")).to_be_visible()
