"""A real server on loopback, and a real browser's steps on it. The benchmarks use these too."""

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

from playwright.sync_api import expect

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

expect.set_options(timeout=60_000)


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


class Tab:
    """One visitor, who remembers every request and script error."""

    def __init__(self, browser, url, width=1440, **options):
        self.page = browser.new_page(**options)
        self.page.set_viewport_size({"width": width, "height": 900})
        self.page.emulate_media(reduced_motion="reduce")
        self.page.set_default_timeout(60_000)
        self.url, self.requests, self.errors = url, [], []
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))

    def open(self, path="dataset", **link):
        """Load a page. Start, at the path "", is the dearest: it prepares all the others."""
        self.page.goto(f"{self.url}/{path}?{urlencode(link)}")
        self.page.locator("h1").wait_for()
        return self.settled()

    def settled(self):
        self.page.wait_for_timeout(250)
        self.page.locator("[data-test-script-state=notRunning]").wait_for()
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
