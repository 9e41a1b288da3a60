import cv2
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import eigendash
from eigendash import AppearanceModel, FaceSpace
from eigendash.types import clipped
from tests.browser.driving import CAMERA, Tab, difference, launch

# A drag redraws before it is let go, which is when the server first hears of it.
DRAG = "(input, value) => { input.value = value; input.dispatchEvent(new Event('input')); }"
RECORD_STREAM = """
const ask = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
navigator.mediaDevices.getUserMedia = async (wish) => (window.stream = await ask(wish));"""


def expect_picture(tab, name, expected, within):
    tab.until(lambda: difference(tab.page.get_by_role("img", name=name), expected) < within)
    expect(tab.page.locator(".live[aria-busy=true]")).to_have_count(0)


def drag(tab, name, value):
    tab.page.get_by_role("slider", name=name).evaluate(DRAG, value)


def test_the_browser_warps_as_the_library_does(visit, hosted):
    model = AppearanceModel.fit(eigendash.load("london"))
    tab = visit(hosted).open("shape_and_texture", data="london", shape_tab="Morph", face=3, to=9)
    drag(tab, "Position", 30)
    expect_picture(tab, "The morph", model.morph(2, 8, 0.3), within=2)
    fade = tab.page.get_by_role("img", name="A cross-fade")
    assert 5 < difference(fade, model.morph(2, 8, 0.3)) < 255
    assert "t=30" not in tab.page.url
    with tab.page.expect_download() as started:
        tab.click("Save as GIF")
    assert Image.open(started.value.path()).n_frames > 20

    tab.click("Add a direction", role="tab").page.get_by_role("slider", name="Amount").fill("-80")
    frowning = model.move(2, model.direction(np.s_[1::2], np.s_[::2]), -0.8, texture=0.5)
    expect_picture(tab.settled(), "With the direction", frowning, within=2)
    tab.page.reload()
    expect(tab.page.get_by_role("slider", name="Amount")).to_have_value("-80")

    tab.settled().click("Take a face apart", role="tab")
    for name, value in (("Own shape", 50), ("Shape 2", 2), ("Own texture", 70), ("Texture 1", -1)):
        drag(tab, name, value)
    (shape, texture), shapes, textures = model.split(2), model.shape_space, model.texture_space
    shape = shape / 2 + shapes.reconstruct([0, 2 * shapes.eigenvalues[1] ** 0.5])
    texture = 0.7 * (texture - textures.mean) + textures.reconstruct(
        -(textures.eigenvalues[:1] ** 0.5)
    )
    expect_picture(tab, "Its texture", clipped(texture), within=2)
    expect_picture(tab, "Both together", model.render(shape, texture), within=2)


@pytest.fixture
def filmed(playwright, hosted, tmp_path, request):
    """A tab whose camera shows a set's 32nd face, twice its size, just where the guide is."""
    faces = eigendash.load(getattr(request, "param", "att"))
    frame = np.full((320, 480, 3), 200, np.uint8)
    frame[48:272, 148:332] = faces[31].color_at(faces.shape)[0].repeat(2, axis=0).repeat(2, axis=1)
    pixels = cv2.cvtColor(frame, cv2.COLOR_RGB2YUV_I420).tobytes()
    (feed := tmp_path / "feed.y4m").write_bytes(b"YUV4MPEG2 W480 H320 F30:1\nFRAME\n" + pixels)
    browser = launch(playwright, *CAMERA, f"--use-file-for-fake-video-capture={feed}")
    yield Tab(browser, hosted.url)
    browser.close()


def test_the_camera_is_rebuilt_in_the_browser_as_face_space_would(filmed, att):
    tab, page, sent = filmed, filmed.page, []
    space = FaceSpace.fit(att.images, standardize=True)
    weights = space.project(att.images[31])
    page.on("websocket", lambda socket: socket.on("framesent", sent.append))
    page.add_init_script(RECORD_STREAM)
    tab.open("reconstruct", reconstruct_tab="Live", k=20, standardize="true")
    start = page.get_by_role("button", name="Start the camera")
    start.wait_for()
    tab.settled().page.wait_for_load_state("networkidle")
    before = len(tab.requests), sum(map(len, sent))
    start.click()
    expect_picture(tab, "Your picture", att.images[31], within=3)
    headline = page.get_by_text("You in 20 numbers: ")
    shown = headline.inner_text().split(": ")[1].replace("−", "-").split(", ")[:4]
    assert list(map(float, shown)) == pytest.approx(weights[:4], abs=1.5)
    for k in (20, 90):
        drag(tab, "Eigenfaces", k)
        expect_picture(tab, "Rebuilt", clipped(space.reconstruct(weights[:k])), within=2)
    page.wait_for_timeout(500)
    assert len(tab.requests) == before[0] and sum(map(len, sent)) - before[1] < 500

    page.get_by_role("slider", name="Eigenfaces").fill("200")
    expect_picture(tab.settled(), "Rebuilt", clipped(space.reconstruct(weights[:200])), within=2)
    tab.click("Morph", role="tab")
    page.wait_for_function("stream.getTracks().every(track => track.readyState === 'ended')")


@pytest.mark.parametrize("filmed", ["london"], indirect=True)
def test_the_camera_the_sliders_and_the_gif_follow_the_colour_switch(filmed):
    tab, page, london = filmed, filmed.page, eigendash.load("london")
    images = london.color_at(london.shape)  # as a hosted server fits so many faces
    space = FaceSpace.fit(images, 20)
    rebuilt = clipped(space.reconstruct(space.project(images[31])))
    tab.open("reconstruct", data="london", reconstruct_tab="Live", k=20, face=32)
    page.get_by_role("button", name="Start the camera").click()
    page.get_by_text("You in 20 numbers: ").wait_for()
    expect_picture(tab, "Rebuilt", rebuilt, within=3)

    tab.open("reconstruct", data="london", k=20, face=32)
    expect_picture(tab, "Rebuilt", rebuilt, within=1)
    with page.expect_download() as started:
        tab.click("Save as GIF")
    assert np.ptp(np.asarray(Image.open(started.value.path()).convert("RGB")), axis=2).mean() > 10

    page.get_by_text("Fit in colour").click()
    expect(page.get_by_text("grey levels").first).to_be_visible()
    assert "colour=false" in tab.settled().page.url
    grey = FaceSpace.fit(london, 20)
    page.reload()
    expected = clipped(grey.reconstruct(grey.project(london.images[31])))
    expect_picture(tab.settled(), "Rebuilt", expected, within=1)
