import base64
import io

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from eigendash import FaceSpace
from eigendash.types import clipped
from tests.photographs import jpeg
from tests.ui.views import TABS


def canvas(tab):
    url = tab.page.locator("canvas.face").evaluate("canvas => canvas.toDataURL()")
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(url.split(",")[1]))).convert("L"), int)


def test_a_link_to_a_cold_server_restores_page_settings_and_face(visit, hosted):
    tab = visit(hosted).open("reconstruct", k=7, face=31, standardize="true")
    assert "s k = 7" in tab.text
    expect(tab.page.get_by_text("Original: s4")).to_be_visible()
    expect(tab.page.get_by_label("Standardise each pixel").first).to_be_checked()
    assert "k=7" in tab.go("Variance Explained").page.url


def test_every_page_fits_a_phone_has_text_alternatives_and_asks_no_other_host(visit, hosted):
    tab = visit(hosted, width=390, color_scheme="dark")
    for page in TABS:
        main = tab.open(page.removeprefix("start")).page.get_by_test_id("stMain")
        assert main.evaluate("main => main.scrollWidth <= main.clientWidth"), page
        if page != "start":
            main.get_by_text("The mathematics, and the Python").click()
            expect(main.locator(".katex").first).to_be_attached()
        expect(main.locator(".katex-error")).to_have_count(0)
        expect(main.locator("img:not([alt]), img[alt='']")).to_have_count(0)
    assert {
        url for url in tab.requests if not url.startswith((hosted.url, "data:", "blob:"))
    } == set()


def test_an_uploaded_photo_is_identified_and_lands_in_face_space(visit, hosted, att):
    tab = visit(hosted).open("identify").upload(jpeg(att.images[62], att.images[204], tilt=8))
    expect(tab.page.locator(".ed-scene span")).to_have_text(["1. s7 ◂", "2. s21"])
    expect(tab.go("Face Space").page.locator("figcaption").first).to_have_text("Your photo")


@pytest.mark.parametrize("standardize", [False, True])
def test_the_live_face_agrees_with_the_library_without_the_server(visit, hosted, att, standardize):
    tab = visit(hosted).open("reconstruct", face=12, standardize=str(standardize).lower())
    space = FaceSpace.fit(att.images, standardize=standardize)
    slider = tab.page.get_by_role("slider", name="Eigenfaces")
    expect(slider).to_be_in_viewport()
    tab.page.context.set_offline(True)
    for k in (0, 149, 9):
        slider.fill(str(k))
        slider.press("ArrowRight")
        expected = clipped(space.reconstruct(space.project(att.images[11])[: k + 1]))
        assert np.abs(canvas(tab) - expected).mean() < 2


def test_the_mixer_and_the_morph_agree_with_the_library(visit, hosted, att):
    space, tab = FaceSpace.fit(att.images, 40), visit(hosted).open("eigenfaces")
    tab.page.get_by_role("slider", name="Eigenface 2", exact=True).fill("2")
    mixed = space.reconstruct([0, 2 * space.eigenvalues[1] ** 0.5])
    assert np.abs(canvas(tab) - clipped(mixed)).mean() < 2
    tab.open("reconstruct", reconstruct_tab="Morph", to=50)
    halfway = space.reconstruct(space.project(att.images[[0, 49]]).mean(axis=0))
    assert np.abs(canvas(tab) - clipped(halfway)).mean() < 2


def test_choosing_a_point_shows_that_face(visit, hosted):
    tab = visit(hosted).open("face_space")
    tab.page.locator("canvas.cloud").click()
    expect(tab.page.locator("figcaption b").first).not_to_have_text("s1")
    assert "face=" in tab.settled().page.url


def test_own_photos_opens_its_tab_whichever_the_link_names(visit, hosted):
    tab = visit(hosted).open("dataset", dataset_tab="Edit").click("Use your own photos")
    expect(tab.page.get_by_text("Bring photos as they are")).to_be_visible()


def test_an_array_can_be_downloaded(visit, hosted, att):
    tab = visit(hosted).open("mean_faces")
    tab.page.get_by_text("Download", exact=True).click()
    with tab.page.expect_download() as download:
        tab.page.get_by_role("button", name="mean-face.npy").click()
    assert np.load(download.value.path()) == pytest.approx(att.images.mean(axis=0), abs=1e-3)


def test_a_chart_can_be_saved_as_a_picture(visit, hosted):
    charts = visit(hosted).open("variance_explained").page.get_by_test_id("stPlotlyChart")
    chart = charts.filter(visible=True).first  # the unseen one that loads Plotly may come first
    chart.hover()
    with chart.page.expect_download() as download:
        chart.get_by_role("button", name="Download plot").click()
    assert len(Image.open(download.value.path()).getcolors(10**6)) > 10


def test_another_face_is_rebuilt_without_sending_the_eigenfaces_again(visit, hosted, att):
    tab, sizes = visit(hosted), []
    tab.page.on("websocket", lambda ws: ws.on("framereceived", lambda m: sizes.append(len(m))))
    tab.open("reconstruct")
    assert max(sizes) > 1_000_000
    sizes.clear()
    tab.page.get_by_test_id("stNumberInputStepUp").click()
    expect(tab.page.get_by_label("Face", exact=True)).to_have_value("2")
    space = FaceSpace.fit(att.images, 40)
    expected = clipped(space.reconstruct(space.project(att.images[1])))
    assert np.abs(canvas(tab.settled()) - expected).mean() < 2
    assert sum(sizes) < 300_000


def test_a_live_picture_is_drawn_again_at_a_new_width(visit, hosted):
    page = visit(hosted).open("face_space").page
    sharp = "canvas => canvas.width === canvas.clientWidth * devicePixelRatio && canvas.width"
    before = page.locator("canvas.cloud").evaluate(sharp)
    page.set_viewport_size({"width": 1000, "height": 900})
    page.wait_for_timeout(500)
    assert 0 < page.locator("canvas.cloud").evaluate(sharp) < before
