import http.client
import os
import subprocess
import sys
import sysconfig

import psutil
from playwright.sync_api import expect

from eigendash import Gallery
from tests.browser.driving import CAMERA, LOCAL, ROOT, Tab, launch, serving
from tests.photographs import album, jpeg


def test_own_photos_from_upload_to_camera_to_restart(playwright, visit, att, tmp_path):
    film = tmp_path / "camera.mjpeg"
    film.write_bytes(jpeg(att.images[310], size=(640, 480)))
    browser = launch(playwright, *CAMERA, f"--use-file-for-fake-video-capture={film}")
    with serving(LOCAL, tmp_path) as server:
        tab = Tab(browser, server.url).bring(album(att, {"Ada": 4, "Grace": 20}))
        tab.go("Identify").page.get_by_text("Camera", exact=True).click()
        video = tab.page.locator("video").element_handle()
        tab.page.wait_for_function("video => video.currentTime > 0.3", arg=video)
        expect(tab.click("Take a photo").verdict).to_have_text("Unknown")
        tab.page.get_by_label("Name", exact=True).fill("Zoe")
        tab.click("Enrol 1 face").page.get_by_text("Enrolled 1 face").wait_for()
        browser.close()

    with serving(LOCAL, tmp_path) as server:
        tab = visit(server).open("identify").upload(jpeg(att.images[311]) + bytes(20_000_000))
        expect(tab.page.get_by_role("combobox", name="Data set")).to_have_value("album")
        expect(tab.verdict).to_have_text("Zoe")
        assert "album" not in tab.page.url
        Gallery.update(tmp_path / "eigendash" / "album.eigendash", lambda g: g.rename("Zoe", "Zed"))
        expect(tab.verdict).to_have_text("Zed")


def test_it_listens_on_loopback_and_refuses_a_foreign_host(tmp_path):
    with serving(LOCAL, tmp_path) as server:
        sockets = psutil.Process(server.process.pid).net_connections()
        assert {s.laddr.ip for s in sockets if s.status == "LISTEN"} == {"127.0.0.1"}
        for name, status in (("localhost", 200), ("elsewhere.invalid", 400)):
            connection = http.client.HTTPConnection("127.0.0.1", server.port)
            connection.request("GET", "/", headers={"Host": f"{name}:{server.port}"})
            assert connection.getresponse().status == status


def test_a_wheel_starts_the_themed_app_from_any_folder(visit, tmp_path):
    uv, site = [sys.executable, "-m", "uv", "-q"], tmp_path / "venv"
    subprocess.run([*uv, "venv", "--python", sys.executable, site], check=True)
    subprocess.run([*uv, "build", "--wheel", "-o", tmp_path, ROOT], check=True)
    wheel = next(tmp_path.glob("*.whl"))
    subprocess.run([*uv, "pip", "install", "--python", site, "--no-deps", wheel], check=True)
    # The libraries are borrowed. The link to this checkout that lies among them is not followed.
    libraries = os.pathsep.join({sysconfig.get_path("purelib"), sysconfig.get_path("platlib")})
    command = [site / "bin" / "eigendash", *LOCAL[3:]]
    with serving(command, tmp_path, cwd=tmp_path, PYTHONPATH=libraries) as server:
        tab = visit(server, color_scheme="light").open("eigenfaces")
        expect(tab.page.get_by_test_id("stApp")).to_have_css(
            "background-color", "rgb(253, 252, 250)"
        )
        expect(tab.page.locator("canvas.face")).to_be_visible()
