"""The teaching pages in colour beside grey, and colour in the gallery file. Linux only."""

import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from playwright.sync_api import Browser, sync_playwright

from benchmarks import sets
from benchmarks.classroom import megabytes
from benchmarks.harness import Row, duration, seconds, show
from eigendash import FaceSet, Gallery, load
from eigendash.faces.pictures import Pictures
from tests.browser.driving import LOCAL, Tab, launch, serving
from tests.ui.views import COLOUR_VIEWS

VIEWS = [view for view in COLOUR_VIEWS if view[0] != "start"]  # Start also prepares Identify


def multiplied(faces: FaceSet, times: int) -> FaceSet:
    """Return the faces so many times over, each time a pixel further to the right."""
    copies = faces[np.tile(np.arange(len(faces)), times)]
    images = np.concatenate([np.roll(faces.images, i, axis=2) for i in range(times)])
    portraits = (np.roll(p, 2 * i, axis=1) for i in range(times) for p in faces.portraits)
    return replace(copies, images=images, portraits=Pictures(portraits))


def browse(browser: Browser, gallery: Path, *, colour: bool) -> tuple[float, str]:
    """Open every view on a new local server. Return the seconds, and the whole cost in words."""
    with serving([*LOCAL[:-1], str(gallery), "--port"], gallery.parent) as server:
        tab, received, weights = Tab(browser, server.url), [], []
        tab.page.on(
            "websocket",
            lambda socket: socket.on("framereceived", lambda f: received.append(len(f))),
        )
        tab.open("dataset", dataset_tab="A face as numbers")
        start = time.perf_counter()
        for page, link in VIEWS:
            received.clear()
            tab.open(page, **link, colour=str(colour).lower())
            weights.append(sum(received) / 1e6)
        taken, peak = time.perf_counter() - start, megabytes(server, "VmHWM")
        tab.page.close()
    sent = f"{np.median(weights):.2f} MB a view, and {max(weights):.1f} MB at most"
    return taken, f"{duration(taken)}, peak {peak:,.0f} MB, {sent}"


def pages(browser: Browser, name: str, faces: FaceSet, folder: Path) -> Row:
    (gallery := folder / "faces.eigendash").write_bytes(Gallery(faces).to_bytes(fitted=False))
    (slow, ours), (quick, grey) = (browse(browser, gallery, colour=on) for on in (True, False))
    job = f"{len(VIEWS)} views of {name} in colour, each loaded afresh"
    return Row(job, ours, f"in grey: {grey}", f"{slow / quick:.1f}x", "")


def file(name: str, faces: FaceSet) -> Row:
    def cost(faces: FaceSet) -> str:
        data = Gallery(faces).to_bytes()
        opening = seconds(lambda: Gallery.load(data, fitted=True), 3)
        return f"{len(data) / 1e6:.1f} MB, opens in {duration(opening)}"

    grey = replace(faces, portraits=Pictures())
    return Row(f"The gallery file of {name}", cost(faces), f"in grey: {cost(grey)}", "", "")


def run() -> Iterator[Row]:
    london = load("london")
    yield file("London", london)
    yield file("Georgia Tech", sets.georgia_tech())
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = launch(playwright)
        yield pages(browser, "London", london, Path(folder))
        yield pages(browser, "London ten times over", multiplied(london, 10), Path(folder))


if __name__ == "__main__":
    show(run())
