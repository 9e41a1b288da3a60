import re
from urllib.parse import parse_qs, urlsplit
from zipfile import ZipFile

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from eigendash import FaceSpace
from eigendash.types import clipped
from tests.browser.driving import difference
from tests.photographs import jpeg

# Where the scatter has drawn each thumbnail, in the order of drawing.
RECORD_THUMBNAILS = """
const draw = CanvasRenderingContext2D.prototype.drawImage;
CanvasRenderingContext2D.prototype.drawImage = function (image, ...at) {
    (window.thumbnails ??= []).push({slot: Math.round(at[1] / at[3]), x: at[4], y: at[5]});
    draw.call(this, image, ...at);
};"""


def assert_live_face(tab, expected):
    tab.until(lambda: difference(tab.page.locator("canvas.face"), clipped(expected)) < 2)
    expect(tab.page.locator(".live[aria-busy=true]")).to_have_count(0)


def download(tab, name):
    with tab.page.expect_download() as started:
        tab.page.get_by_role("button", name=name).first.click()
    return started.value.path()


def test_the_live_faces_agree_with_the_library_and_the_page(visit, hosted, att):
    tab, sizes = visit(hosted), []
    page, space = tab.page, FaceSpace.fit(att.images, standardize=True)
    page.on("websocket", lambda ws: ws.on("framereceived", lambda m: sizes.append(len(m))))
    tab.open("reconstruct", k=7, face=31, standardize="true")
    weights, slider = space.project(att.images), page.get_by_role("slider", name="Eigenfaces")
    expect(slider).to_be_in_viewport()
    assert_live_face(tab, space.reconstruct(weights[30, :7]))

    # A drag redraws before it is let go, which is when the server first hears of it.
    slider.evaluate("input => { input.value = 60; input.dispatchEvent(new Event('input')); }")
    assert_live_face(tab, space.reconstruct(weights[30, :60]))
    assert "k=7" in page.url
    slider.fill("300")
    rebuilt = space.reconstruct(weights[30, :300])
    assert_live_face(tab, rebuilt)
    error = np.sqrt(np.mean((rebuilt - att.images[30]) ** 2))
    expect(page.get_by_text(f"{error:.1f} grey levels")).to_have_count(2)

    # Another face keeps k, and the eigenfaces are not sent again.
    assert max(sizes) > 1_000_000
    tab.settled()
    sizes.clear()
    page.get_by_test_id("stNumberInputStepUp").click()
    expect(page.get_by_label("Face", exact=True)).to_have_value("32")
    assert_live_face(tab.settled(), space.reconstruct(weights[31, :300]))
    assert sum(sizes) < 300_000

    tab.click("Morph", role="tab").page.get_by_role("slider", name="Position").fill("25")
    assert_live_face(tab, space.reconstruct([0.75, 0.25] @ weights[[31, 200], :300]))

    tab.go("Eigenfaces").click("Chosen face")
    assert_live_face(tab, space.reconstruct(weights[31, :300]))
    for each in page.locator(".live").get_by_role("slider").all():
        each.fill("0")
    assert_live_face(tab.settled(), space.mean)
    page.get_by_role("slider", name="Eigenface 2", exact=True).fill("2")
    tab.settled().page.get_by_test_id("stNumberInputStepUp").click()
    mixed = space.reconstruct([0, 2 * space.eigenvalues[1] ** 0.5])
    assert_live_face(tab.settled(), mixed)
    page.get_by_text("Download", exact=True).click()
    assert np.loadtxt(download(tab, "mixture.csv"), delimiter=",") == pytest.approx(mixed, abs=0.01)
    assert np.load(download(tab, "eigenfaces.npy")).shape == (300, 112, 92)
    assert len(ZipFile(download(tab, "eigenfaces.zip")).namelist()) == 300


def test_face_space_chooses_what_is_clicked_and_places_a_photo(visit, hosted, att):
    tab = visit(hosted)
    tab.page.add_init_script(RECORD_THUMBNAILS)
    page = tab.open("face_space").page
    cloud, chosen = page.locator("canvas.cloud"), page.locator("figcaption").first
    page.wait_for_function("window.thumbnails?.length > 10")
    for which in (3, 7):
        # Near its corner, other faces' points are closer than the thumbnail's own.
        thumbnail = page.evaluate(f"thumbnails.at(-{which})")
        cloud.click(position={"x": thumbnail["x"] + 3, "y": thumbnail["y"] + 3})
        expect(chosen).to_contain_text(f"face {thumbnail['slot'] + 1}\nchosen")
        tab.settled()
    tab.click("Zoom in").until(lambda: "camera=1.5" in page.url)

    tab.upload(jpeg(att.images[62]))
    expect(chosen).to_contain_text("Your photo")
    expect(page.locator("figcaption b").nth(1)).to_have_text("s7")
    page.get_by_text("Download", exact=True).click()
    assert download(tab, "named-weights.csv").read_bytes().startswith(b"\xef\xbb\xbffile,person,")

    sharp = "canvas.width === canvas.clientWidth * devicePixelRatio"
    before = cloud.evaluate("canvas => canvas.width")
    page.set_viewport_size({"width": 1000, "height": 900})
    page.wait_for_function(
        f"canvas => {sharp} && canvas.width < {before}", arg=cloud.element_handle()
    )


def test_a_link_to_the_scatter_shows_the_same_part_of_it_on_a_phone(visit, hosted):
    def camera():
        return [float(n) for n in parse_qs(urlsplit(tab.page.url).query)["camera"][0].split()]

    tab = visit(hosted).open("face_space", space="Fisherfaces")
    cloud = tab.page.locator("canvas.cloud")
    cloud.drag_to(cloud, source_position={"x": 100, "y": 100}, target_position={"x": 400, "y": 100})
    tab.settled().page.get_by_text("Thumbnails").click()
    tab.page.wait_for_url(re.compile(r"camera=[^&]*(\+|%20)0(&|$)"))
    assert 1 < camera()[1] < 5  # standard deviations, where 300 pixels would leave a phone's screen

    phone = visit(hosted, width=390)
    phone.page.goto(tab.page.url)
    expect(phone.page.get_by_label("Thumbnails")).not_to_be_checked()
    coloured_pixels = """canvas => canvas.getContext("2d")
        .getImageData(0, 0, canvas.width, canvas.height).data
        .filter((red, i, all) => i % 4 === 0 && Math.abs(red - all[i + 2]) > 60).length"""
    phone.until(lambda: phone.page.locator("canvas.cloud").evaluate(coloured_pixels) > 1000)


def test_every_page_fits_a_phone_has_text_alternatives_and_asks_no_other_host(visit, hosted):
    tab = visit(hosted, width=390, color_scheme="dark").open(methods="eigenfaces")
    page, main = tab.page, tab.page.get_by_test_id("stMain")
    for link in page.get_by_test_id("stSidebarNav").locator("a").all()[::-1]:
        link.dispatch_event("click")  # the sidebar is folded away
        expect(link).to_have_attribute("aria-current", "page")
        title = tab.settled().page.locator("h1").inner_text()
        assert main.evaluate("main => main.scrollWidth <= main.clientWidth"), title
        if title not in ("eigendash", "Class Room"):
            main.get_by_text("The mathematics, and the Python").click()
            expect(main.locator(".katex").first).to_be_attached()
        expect(main.locator(".katex-error, img:not([alt]), img[alt='']")).to_have_count(0)
        if title == "Eigenfaces":
            main.evaluate("main => main.scrollTo(0, 0)")
            sliders = main.locator(".live").get_by_role("slider")
            expect(sliders).to_have_count(13)
            for slider in sliders.all():
                expect(slider).to_be_in_viewport()
        if title == "Variance Explained":
            chart = tab.click("new faces", role="tab").page.get_by_test_id("stPlotlyChart").last
            chart.locator(".legend").wait_for()
            chart.hover()
            toolbar, legend = (
                chart.locator(part).first.bounding_box() for part in (".modebar", ".legend")
            )
            assert toolbar["y"] + toolbar["height"] <= legend["y"] + 1
            with page.expect_download() as saved:
                chart.get_by_role("button", name="Download plot").click()
            assert len(Image.open(saved.value.path()).getcolors(10**6)) > 10
    assert not [url for url in tab.requests if not url.startswith((hosted.url, "data:", "blob:"))]


def test_what_start_loads_ahead_does_not_show(visit, hosted):
    page = visit(hosted).open("").page
    expect(page.locator(".js-plotly-plot .main-svg").first).to_be_attached()
    expect(page.get_by_test_id("stNumberInput")).to_be_attached()
    expect(
        page.get_by_text("Unseen").or_(page.locator(".main-svg")).filter(visible=True)
    ).to_have_count(0)
