"""A view survives Back, Forward, a reload and a fresh browser."""

import re

from playwright.sync_api import expect

SLOW_ANSWERS = """
window.WebSocket = class extends WebSocket {
  constructor(...options) {
    super(...options);
    this.addEventListener("message", (event) => {
      if (!window.held) return;
      event.stopImmediatePropagation();
      held.push(() => this.dispatchEvent(new MessageEvent("message", { data: event.data })));
    });
  }
};
window.release = () => { const all = held; held = null; all.forEach((deliver) => deliver()) };
"""


def slide(tab, name, value):
    tab.page.get_by_role("slider", name=name, exact=True).fill(value)
    return tab.settled()


def expect_sliders(tab, **values):
    for name, value in values.items():
        slider = tab.page.get_by_role("slider", name=re.compile(f"^{name.replace('_', ' ')}\\b"))
        expect(slider).to_have_value(value)
    tab.settled()


def choose_set(tab, title):
    tab.page.get_by_role("combobox", name="Data set").click()
    return tab.click(title, role="option")


def test_every_choice_is_restored(visit, hosted):
    tab = choose_set(visit(hosted).open("face_space"), "Handwritten digits")
    page = tab.page
    entries = page.evaluate("history.length")
    page.get_by_label("Picture", exact=True).fill("31")
    tab.click("3D", role="radio")  # this click also commits the number, so the two changes race

    slide(tab.go("PCA by Hand"), "Turn the axis", "70")
    slide(tab.go("Eigenpictures"), "Eigenpicture 2", "-1.5")
    choose_set(tab.go("Reconstruct"), "AT&T faces")
    slide(tab, "Eigenfaces, k", "100")
    expect_sliders(tab, Components="100")
    slide(tab.click("Morph", role="tab"), "Position", "20")
    last = page.url
    assert page.evaluate("history.length") == entries + 3

    page.go_back()
    expect_sliders(tab, Eigenpicture_2="-1.5", Components="40")
    expect(page.get_by_text("The handwritten digits are by")).to_be_visible()
    page.go_back()
    expect_sliders(tab, Turn="70")
    page.go_back()
    expect(page.get_by_label("z axis")).to_be_visible()
    expect(page.get_by_label("Picture", exact=True)).to_have_value("31")
    tab.settled().page.evaluate("history.go(3)")
    expect_sliders(tab, Position="20", Components="100")
    assert page.url == last

    page.reload()
    expect_sliders(tab, Position="20", Components="100")
    other = visit(hosted, fresh=True)
    other.page.goto(last)
    expect_sliders(other, Position="20", Components="100")
    expect(other.page.get_by_text("From s4")).to_be_visible()


def test_back_restores_a_change_that_was_answered_late(visit, hosted):
    tab = visit(hosted)
    tab.page.add_init_script(SLOW_ANSWERS)
    page = tab.open("pca_by_hand", k="7").page
    page.evaluate("held = []")
    page.get_by_role("slider", name="Turn the axis").fill("70")
    page.wait_for_function("held.length > 5")
    page.get_by_role("link", name="Mean Faces").click()
    page.evaluate("release()")
    expect(page.locator("h1")).to_have_text("Mean Faces")
    tab.settled().page.evaluate("held = []")
    page.get_by_text("Standardise each pixel").click()  # its answer comes after Back
    page.wait_for_function("held.length > 5")
    page.go_back()
    page.evaluate("release()")
    expect_sliders(tab, Turn="70", Components="7")
    assert page.url == f"{hosted.url}/pca_by_hand?k=7&angle=70"
    assert "default value" not in hosted.log


def test_a_link_holds_only_its_own_page_and_the_theme_holds_on_all(visit, hosted):
    tab = visit(hosted, fresh=True).open("pca_by_hand", k="7", angle="70")
    page, app = tab.page, tab.page.get_by_test_id("stApp")
    assert tab.go("Class Room").page.url == f"{hosted.url}/room?k=7"
    expect_sliders(tab.go("PCA by Hand"), Turn="70")
    # This is the order in which a busy browser applies a change of page.
    left = page.url
    page.locator("h1").click()
    page.evaluate("for (const url of ['?k=7', 'room?k=7']) history.pushState({}, '', url)")
    page.go_back()
    assert tab.settled().page.url == left
    page.get_by_test_id("stMainMenu").click()
    tab.click("Dark", role="menuitemradio")
    expect(app).to_have_css("color-scheme", "dark")
    tab.open("room")
    expect(app).to_have_css("color-scheme", "dark")


def test_a_join_link_works_where_the_host_frames_the_app(visit, hosted):
    tab = visit(hosted).open("room").click("Open a room")
    key = tab.page.locator("code").inner_text().partition("#")[2]
    page = visit(hosted).page
    outer = '<iframe src="/room" width="900" height="800"></iframe>'
    page.route("**/outer", lambda route: route.fulfill(body=outer, content_type="text/html"))
    page.goto(f"{hosted.url}/outer#{key}")
    page.frame_locator("iframe").get_by_text("You are invited").wait_for()
    assert page.url == f"{hosted.url}/outer"
    tab.click("Close the room").click("Yes, close the room")
