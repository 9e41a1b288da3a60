"""Every chosen file is used, or named with a reason, whatever the network does."""

import pytest
from playwright.sync_api import expect

from tests.browser.driving import DROPPABLE_CONNECTION
from tests.photographs import jpeg


class Network:
    """A tab's uploads. Those of files called slow hang, and those of files called lost fail."""

    def __init__(self, page):
        self.hanging, self.is_mended = [], False
        page.route("**/upload_file/**", self.handle)

    def handle(self, route):
        header = b"" if self.is_mended else route.request.post_data_buffer[:500]
        if b"slow" in header:
            self.hanging.append(route)
        elif b"lost" in header:
            route.abort()
        else:
            route.continue_()

    def mend(self):
        self.is_mended = True
        for route in self.hanging:
            route.continue_()


@pytest.fixture
def photo(att, tmp_path):
    def write(name, face, size=0):
        (path := tmp_path / name).write_bytes(jpeg(att.images[face]))
        with path.open("ab") as file:
            file.truncate(max(size, file.tell()))
        return path

    return write


def choose(tab, *paths):
    tab.page.locator("input[type=file]").first.set_input_files(paths)


def test_selfies_that_are_slow_lost_or_too_large_take_no_others_with_them(visit, hosted, photo):
    teacher = visit(hosted).open("room").click("Open a room")
    ada = visit(hosted, width=390)
    page, network = ada.page, Network(ada.page)
    page.goto(teacher.page.locator("code").inner_text())
    ada.settled().join("Ada")
    faces, errors = page.locator(".st-key-my-faces img"), page.get_by_test_id("stAlertContentError")

    troubled = photo("slow.jpg", 40, 1_200_000), photo("lost.jpg", 41)
    choose(ada, *troubled, photo("film.mov", 42, 60_000_000), photo("good.jpg", 43))
    expect(faces).to_have_count(1)
    expect(errors).to_contain_text("film.mov was not used. The upload is larger than the limit")
    expect(page.get_by_text("lost.jpg: The connection failed. Trying again.")).to_be_visible()
    choose(ada, photo("later.jpg", 44))
    expect(faces).to_have_count(2)

    ada.click("The class's mean face")  # what is on its way arrives while she looks elsewhere
    network.mend()
    teacher.page.get_by_text("1 member and 4 photos").wait_for()
    page.go_back()
    expect(faces).to_have_count(4)
    expect(page.locator(".chooser li")).to_have_count(0)

    network.is_mended = False
    choose(ada, photo("slow one.jpg", 46))
    ada.click("Cancel").page.get_by_text("one.jpg was not used. You cancelled it.").wait_for()
    choose(ada, photo("slow again.jpg", 45))
    page.get_by_text("slow again.jpg: Sending").wait_for()
    page.reload()
    expect(errors).to_contain_text(["film.mov", "again.jpg was not used. The page was reloaded"])
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    teacher.click("Close the room").click("Yes, close the room")


def test_a_file_that_is_chosen_while_the_socket_is_cut_is_sent_later(visit, hosted, photo):
    tab = visit(hosted)
    tab.page.add_init_script(DROPPABLE_CONNECTION)
    page = tab.open("identify").page
    with page.expect_file_chooser() as dialog:
        page.get_by_role("button", name="Choose a file").click()
    tab.cut_connection()
    dialog.value.set_files(photo("me.jpg", 62))
    page.get_by_text("me.jpg: It will be sent when the connection is back").wait_for()
    page.evaluate("asleep = false")
    page.get_by_text("Uploaded: me.jpg").wait_for()
    expect(tab.verdict).to_have_text("s7")

    drop = """chooser => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File(["text"], "notes.txt"));
        chooser.dispatchEvent(new DragEvent("drop", {dataTransfer}));
    }"""
    page.locator(".chooser").evaluate(drop)
    page.get_by_text("notes.txt was not used").wait_for()
    expect(tab.verdict).to_have_count(0)
