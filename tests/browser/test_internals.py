"""Class rooms, and each use of Streamlit's internals, on a real server that says what it holds.

Four uses are tested elsewhere: `run_as_main_script` and `moved_in_history` in test_pages.py,
`divert_uploads` in test_uploading.py, and `send_elements_together` in tests/ui/hosting.
"""

import json
import sys
import time
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect

from eigendash import Gallery
from tests.browser.driving import DROPPABLE_CONNECTION, PATIENCE, serving, streamlit_run
from tests.photographs import album, jpeg

WATCHED = [sys.executable, "-m", "tests.browser.watched", *streamlit_run()[3:]]


@pytest.fixture(scope="module")
def server(working_browser, tmp_path_factory):
    with serving(WATCHED, tmp_path_factory.mktemp("watched"), FAULT="sweep") as server:
        yield server


def held(server, **variables):
    """Set these environment variables in the server, and return what it holds."""
    report = server.home / "held.json"
    report.unlink(missing_ok=True)
    (server.home / "new").write_text(json.dumps(variables))
    (server.home / "new").replace(server.home / "request.json")
    deadline = time.monotonic() + PATIENCE
    while not report.exists():
        assert time.monotonic() < deadline, server.log
        time.sleep(0.05)
    return json.loads(report.read_text())


def wait_until_held(server, **expected):
    deadline = time.monotonic() + PATIENCE
    while not expected.items() <= (found := held(server)).items():
        assert time.monotonic() < deadline, str(found)
        time.sleep(0.5)


def send(tab, contents):
    files = [
        {"name": f"IMG_{number}.jpg", "mimeType": "image/jpeg", "buffer": content}
        for number, content in enumerate(contents)
    ]
    tab.page.locator("input[type=file]:not([webkitdirectory])").first.set_input_files(files)


def sees(tab, text):
    expect(tab.page.get_by_text(text).first).to_be_visible()
    return tab.settled()


def test_a_gallery_survives_a_reload_and_is_freed_when_its_visitor_leaves(visit, server, att):
    tab = visit(server).bring(album(att, {"Ada": 4, "Grace": 20})).click("Edit", "tab")
    sees(tab, "Download the gallery").page.reload()
    sees(tab, "Download the gallery")
    assert tab.page.evaluate("sessionStorage['eigendash-visitor']") not in "".join(tab.requests)

    # Between the making of a download and its fetching, other runs of pages must not free it.
    tab.page.evaluate("HTMLAnchorElement.prototype.click = function () { window.file = this.href }")
    tab.page.get_by_role("button", name="Download the gallery").click()
    address = tab.page.wait_for_function("window.file").json_value()
    other = visit(server)
    other.page.goto(tab.page.url)
    assert "Ada" not in sees(other, "not available here").text
    with urlopen(address) as file:
        assert Gallery.load(file.read()).faces.people == {"Ada": 3, "Grace": 3}

    wait_until_held(server, visitors=2, sessions=2, people=["Ada", "Grace"], uploaded=0)
    held(server, IMPATIENT="1")
    tab.page.close()
    wait_until_held(server, visitors=1, sessions=1, people=[], downloads=0, private_results=0)
    assert "Ada" not in server.log
    assert server.log.count("RuntimeError\n") == 3  # the sweep outlived these


def test_a_class_builds_a_room_and_closing_it_forgets_everything(visit, server, att):
    held(server, IMPATIENT="")
    teacher = visit(server, fresh=True).open("room")
    teacher.page.get_by_text("Only I use this device").click()
    teacher.settled().click("Open a room")
    link = teacher.page.locator("code").inner_text()
    key = link.partition("#join=")[2]

    ada, grace = visit(server, width=390), visit(server)
    ada.page.add_init_script(DROPPABLE_CONNECTION)
    for tab, name, first in ((ada, "Ada", 40), (grace, "Grace", 200)):
        tab.page.goto(link)
        sees(tab, "a small colour picture of your face")
        if tab is grace:
            tab.join("ada")
            sees(tab, "Somebody in this room has that name")
        tab.join(name)
        send(sees(tab, "You have joined"), map(jpeg, att.images[first : first + 3]))
        expect(tab.page.locator(".st-key-my-faces img")).to_have_count(3)
    sees(teacher, "2 members and 6 photos")

    ada.page.reload()
    sees(ada, "You have joined as Ada")
    held(server, IMPATIENT="1")
    with ada.page.expect_file_chooser() as dialog:
        ada.page.get_by_role("button", name="Choose files").click()
    ada.cut_connection()  # her phone sleeps until her visit has ended
    wait_until_held(server, visitors=2)
    held(server, IMPATIENT="")
    dialog.value.set_files(
        {"name": "IMG_9.jpg", "mimeType": "image/jpeg", "buffer": jpeg(att.images[43])}
    )
    ada.page.evaluate("asleep = false")
    wait_until_held(server, visitors=3)
    expect(ada.page.locator(".st-key-my-faces img")).to_have_count(4)
    sees(teacher, "2 members and 7 photos")
    sees(ada, "You have joined as Ada").page.locator(".st-key-my-faces button").first.click()
    sees(teacher, "2 members and 6 photos")
    assert "Grace" not in ada.text
    assert ada.page.evaluate("document.documentElement.scrollWidth") <= 390
    ada.click("Who is near whom").page.locator("canvas").first.wait_for()
    expect(ada.page.get_by_role("button", name="Save picture")).to_have_count(0)
    send(grace.go("Identify"), [jpeg(att.images[44])])
    expect(grace.verdict).to_have_text("Ada")

    outsider = visit(server)
    outsider.page.goto(grace.page.url)
    assert "Ada" not in sees(outsider, "not available here").text
    teacher.click("Stop new entries")
    outsider.go("Class Room").page.goto(link)
    sees(outsider, "has stopped new entries")

    teacher.page.get_by_role("combobox", name="Remove a member").click()
    teacher.click("Grace", "option").click("Remove them and their photos")
    assert "Ada" not in sees(grace, "the teacher has removed you").text
    wait_until_held(server, people=["Ada"], downloads=0)
    grace.click("Remove my photos")  # the one that she brought to Identify

    ada.page.close()  # her session still holds the page that she had open
    teacher.page.evaluate("sessionStorage.clear()")  # as in a new tab
    again = teacher.open("room")
    sees(again, "1 member and 3 photos").go("Mean Faces").page.go_back()
    again.page.reload()
    assert "Our class" not in visit(server).open("room").text
    again.click("Close the room").click("Yes, close the room")
    sees(outsider, "room has ended")
    wait_until_held(server, rooms=0, people=[], private_results=0, uploaded=0)

    seen = [url for tab in (teacher, ada, grace, outsider) for url in [*tab.requests, tab.page.url]]
    assert len(key) >= 22
    assert not [url for url in seen if key in url]
    assert not any(secret in server.log for secret in (key, "Ada", "Grace", "IMG_"))
    written = {path.name for path in server.home.rglob("*") if path.is_file()}
    assert written <= {"log", "held.json", "machine_id_v4"}


def test_files_wait_for_room_or_are_refused_before_they_take_any(visit, server):
    held(server, IMPATIENT="1")
    wait_until_held(server, visitors=0)
    held(server, EIGENDASH_VISITORS_MB="2", IMPATIENT="")
    tab = visit(server).open("identify", identify_tab="Many photos")
    send(tab, [bytes(1_200_000), *(bytes([fill]) * 400_000 for fill in range(4))])
    sees(tab, "Uploaded: IMG_1.jpg, IMG_2.jpg, IMG_3.jpg, IMG_4.jpg")
    sees(tab, "IMG_0.jpg was not used. This server has no room")
    found = held(server, EIGENDASH_VISITORS_MB="")
    assert found["uploaded"] == 0
    assert 800_000 <= found["most_uploaded"] <= 1_000_000


def test_a_mismatch_stops_a_hosted_server_before_its_first_page(visit, tmp_path):
    with serving(WATCHED, tmp_path, FAULT="attribute") as server:
        tab = visit(server)
        tab.page.goto(server.url)
        server.process.wait(PATIENCE)
        assert "cannot protect visitors' photos" in server.log
        expect(tab.page.locator("h1")).to_have_count(0)
