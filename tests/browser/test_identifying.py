"""Uploads, and faces picked on the photo by mouse, keyboard and touch."""

import pytest
from playwright.sync_api import expect

from eigendash import Gallery, load
from eigendash.sources.entries import Upload
from tests.browser.driving import LOCAL, serving
from tests.making import encoded
from tests.photographs import album, jpeg, scene

WIDTH = 900  # of a photo of two faces
GRACE = (545, 160), (715, 335)  # a careless box about its second face


@pytest.fixture(scope="module")
def server(tmp_path_factory, att):
    home = tmp_path_factory.mktemp("identifying")
    faces = load([Upload("team.zip", album(att, {"Ada": 4, "Grace": 20}))])
    Gallery(faces).save(home / "team.eigendash")
    with serving([*LOCAL[:4], str(home / "team.eigendash"), *LOCAL[4:]], home) as server:
        yield server


@pytest.fixture(scope="module")
def group(att):
    return jpeg(att.images[44], att.images[204])


def on_screen(photo, *points):
    photo.scroll_into_view_if_needed()
    frame = photo.bounding_box()
    scale = frame["width"] / WIDTH
    return [{"x": frame["x"] + x * scale, "y": frame["y"] + y * scale} for x, y in points]


def drag(page, start, end):
    page.mouse.move(**start)
    page.mouse.down()
    page.mouse.move(**end, steps=3)
    page.mouse.up()


def distance(box, other):
    return max(abs(box[side] - other[side]) for side in box) / other["width"]


def test_faces_are_picked_by_mouse_and_by_keyboard(visit, server, group):
    tab = visit(server).open("identify").upload(group, "group.jpg")
    page, labels = tab.page, tab.page.locator(".box")
    expect(labels).to_have_text(["Ada", "Grace"])
    found = labels.last.bounding_box()
    labels.last.click()
    expect(tab.verdict).to_have_text("Grace")
    page.get_by_role("button", name="Drop this face").click()
    expect(labels).to_have_text(["Ada"])
    expect(tab.settled().verdict).to_have_text("Ada")

    for _ in range(2):  # the second box is on the same face, which is not counted twice
        drag(page, *on_screen(page.locator(".photo"), (520, 120), (735, 350)))
        tab.settled()
        expect(labels).to_have_text(["Ada", "Grace"])
    expect(tab.verdict).to_have_text("Grace")
    assert distance(labels.last.bounding_box(), found) < 0.05

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)
        expect(tab.settled().page.locator(".draft")).to_have_count(0)

    page.get_by_label("Align boxes").uncheck()
    labels.last.focus()
    press("ArrowRight", "ArrowRight", "Enter")
    assert distance(labels.last.bounding_box(), found) == pytest.approx(0.2, abs=0.05)
    page.get_by_label("Align boxes").check()
    labels.last.focus()
    press("Delete")
    expect(labels).to_have_text(["Ada"])
    press("Delete")
    expect(tab.verdict).to_have_text("No face")
    expect(page.get_by_role("button", name="Add a box")).to_be_focused()
    press("Enter", "Shift+ArrowRight", "Shift+ArrowRight", "ArrowRight", "Enter")
    expect(labels).to_have_text(["Grace"])
    assert distance(labels.last.bounding_box(), found) < 0.05

    page.get_by_role("button", name="Find the faces again").click()
    expect(labels).to_have_text(["Ada", "Grace"])
    tab.go("Mean Faces").page.go_back()
    expect(page.get_by_text("Uploaded: group.jpg")).to_be_visible()


def test_a_face_is_picked_by_touch_on_compare_two(visit, server, group):
    tab = visit(server, width=390, has_touch=True, is_mobile=True)
    tab.open("identify", identify_tab="Compare two", face2=4).upload(group)
    page, boxes = tab.page, tab.page.locator(".box")
    expect(tab.verdict).to_have_text("No match")
    boxes.last.tap()
    expect(tab.verdict).to_have_text("The same person")
    page.get_by_role("button", name="Drop this face").tap()
    expect(tab.verdict).to_have_text("No match")

    start, end = on_screen(tab.settled().page.locator(".photo"), *GRACE)
    screen = page.context.new_cdp_session(page)
    for kind, points in (("touchStart", [start]), ("touchMove", [end]), ("touchEnd", [])):
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    expect(tab.verdict).to_have_text("The same person")
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth <= main.clientWidth")


def test_a_name_at_the_photos_edge_is_not_cut(visit, server, att):
    corner = scene(att.images[44]).crop((0, 0, 350, 372))
    page = visit(server).open("identify").upload(encoded(corner)).page
    expect(page.locator(".box")).to_have_text(["Ada"])
    photo, label = (page.locator(part).bounding_box() for part in (".photo", ".box span"))
    for start, length in (("x", "width"), ("y", "height")):
        assert -1 < label[start] - photo[start] < photo[length] - label[length] + 1
