"""A real server on loopback, and a real browser's steps on it. The benchmarks use these too."""

import base64
import io
import os
import re
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
from PIL import Image
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from tests.browser.programs import find_browser

ROOT = Path(__file__).parents[2]
LOCAL = [sys.executable, "-m", "eigendash", "serve", "--no-browser", "--port"]
CAMERA = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]
DROPPABLE_CONNECTION = """
window.WebSocket = class extends WebSocket {
  constructor(...options) {
    super(...options);
    window.socket = this;
    if (window.asleep) this.close();
  }
};
"""
# A slider reports 200 ms after it has moved. The page's own clock keeps that order under any load.
REPORTED = "new Promise(done => setTimeout(() => setTimeout(done), 220))"
# A skeleton stands in for an element whose code is still on its way.
DRAWN = "[data-test-script-state=notRunning]:has(h1):not(:has([data-testid=stSkeleton]))"
PATIENCE = 60  # seconds

expect.set_options(timeout=1000 * PATIENCE)


def streamlit_run(script="app.py", *options):
    """The command of a host such as Community Cloud, but for its port."""
    settings = ["--server.address=127.0.0.1", "--server.headless=true", *options]
    return [sys.executable, "-m", "streamlit", "run", str(script), *settings, "--server.port"]


@dataclass
class Server:
    port: int
    process: subprocess.Popen
    home: Path

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def log(self):
        return (self.home / "log").read_text("utf-8")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(port, process):
    while process.poll() is None:
        with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.02)
    raise RuntimeError(f"{process.args} ended with status {process.returncode}.")


@contextmanager
def serving(command, home, cwd=ROOT, **variables):
    """A server whose user's folders, temporary ones too, all lie in `home`."""
    port = free_port()
    folders = {name: str(home) for name in ("HOME", "XDG_DATA_HOME", "TMPDIR")}
    with (home / "log").open("a") as log:
        process = subprocess.Popen(
            [*command, str(port)],
            cwd=cwd,
            env=os.environ | folders | variables,
            stdout=log,
            stderr=log,
        )
    try:
        wait_for(port, process)
        yield Server(port, process, home)
    finally:
        process.kill()
        process.wait()


def launch(playwright, *arguments):
    return playwright.chromium.launch(executable_path=find_browser(), args=list(arguments))


def difference(canvas, expected):
    """The mean difference between what a canvas shows and a picture, in levels."""
    url = canvas.evaluate("canvas => canvas.toDataURL()")
    drawn = Image.open(io.BytesIO(base64.b64decode(url.split(",")[1])))
    pixels = np.asarray(drawn.convert("RGB" if expected.ndim == 3 else "L"), int)
    return np.abs(pixels - expected).mean() if pixels.shape == expected.shape else np.inf


class Tab:
    """One visitor, who remembers every request and script error."""

    def __init__(self, browser, url, width=1440, **options):
        self.page = browser.new_page(**options)
        self.page.set_viewport_size({"width": width, "height": 900})
        self.page.emulate_media(reduced_motion="reduce")
        self.page.set_default_timeout(1000 * PATIENCE)
        self.url, self.requests, self.errors = url, [], []
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("websocket", self._follow)
        self._run = "ended"

    def _follow(self, socket):
        """Follow the runs on the wire, since the page looks idle until the server begins one."""

        def sent(frame):
            message = BackMsg.FromString(frame)
            if message.HasField("rerun_script") and not message.rerun_script.is_auto_rerun:
                self._run = "requested"

        def received(frame):
            message = ForwardMsg.FromString(frame)
            is_last = message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
            if message.HasField("new_session"):
                self._run = "running"
            elif message.HasField("script_finished") and is_last and self._run == "running":
                self._run = "ended"

        socket.on("framesent", sent)
        socket.on("framereceived", received)

    def until(self, is_true):
        """Wait for a condition that Playwright's own assertions cannot express."""
        deadline = time.monotonic() + PATIENCE
        while not is_true():
            assert time.monotonic() < deadline, self.text
            self.page.wait_for_timeout(20)

    def open(self, path="dataset", **link):
        """Load a page. Start, at the path "", is the dearest: it prepares all the others."""
        self.page.goto(f"{self.url}/{path}?{urlencode(link)}")
        return self.settled()

    def settled(self):
        """Wait until the server has answered all that was done so far, and the answer is drawn."""
        self.page.evaluate(REPORTED)
        self.until(lambda: self._run == "ended" and self.page.locator(DRAWN).count())
        assert not re.search("went wrong|encountered an error", self.text)
        assert not self.errors
        return self

    def go(self, title):
        self.page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).click()
        expect(self.page.locator("h1")).to_have_text(title)
        return self.settled()

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name).first.click()
        return self.settled()

    def join(self, name):
        """Fill in the form that a room's link leads to."""
        self.page.get_by_label("Your name").fill(name)
        if not self.page.get_by_role("checkbox", name="I agree").is_checked():
            self.page.get_by_text("I agree").click()
        return self.click("Join")

    def cut_connection(self):
        """Close the socket until `asleep` is unset. The page needs `DROPPABLE_CONNECTION`."""
        self.page.evaluate("asleep = true; socket.close()")
        expect(self.page.locator("[data-test-connection-state=CONNECTED]")).to_have_count(0)

    def upload(self, data, name="photo.jpg"):
        file = {"name": name, "mimeType": "application/octet-stream", "buffer": data}
        self.page.locator("input[type=file]").first.set_input_files(file)
        expect(self.page.locator(".chooser li")).to_have_count(0)
        return self.settled()

    def bring(self, data, name="album.zip"):
        """Load the page that takes one's own photos, and use the faces in this file."""
        self.open(dataset_tab="Use your own photos")
        self.page.get_by_text("Bring photos as they are").wait_for()
        self.upload(data, name).click("Use these faces")
        self.page.get_by_text("Every page now shows").wait_for()
        return self.settled()

    @property
    def verdict(self):
        return self.page.locator(".ed-verdict strong").first

    @property
    def text(self):
        return self.page.locator("body").inner_text()
