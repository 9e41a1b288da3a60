"""The server's memory with many visitors in Chromium, and with all of LFW. Linux only."""

import asyncio
import re
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.async_api import Browser, Page, async_playwright, expect
from playwright.sync_api import sync_playwright

from benchmarks.harness import DATA, Row, show
from eigendash import load
from eigendash.ui.hosting.guards import SWEEP
from eigendash.ui.hosting.visitor import GRACE
from tests.browser.driving import LOCAL, Server, Tab, launch, serving, streamlit_run
from tests.browser.programs import find_browser
from tests.photographs import jpeg
from tests.ui.views import VIEWS

CLASS, VISITS = 30, 300
PATIENCE = 900_000  # milliseconds: thirty browsers share the server's cores
# The tabs share a browser for its cache of scripts. With this, each counts as a browser of its own.
OWN_BROWSER = """sessionStorage["eigendash-visitor"] ??=
    crypto.getRandomValues(new Uint8Array(64)).reduce((key, n) => key + (n % 10), "")"""


def megabytes(server: Server, kind: str) -> float:
    """Return the server's memory now ("VmRSS") or at its peak ("VmHWM")."""
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.findall(rf"{kind}:\s*(\d+)", status)[0]) * 1024 / 1e6


async def go_to(page: Page, title: str) -> None:
    await page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).click()
    await page.get_by_role("heading", name=title, level=1).wait_for()
    await page.locator("[data-test-script-state=notRunning]").wait_for()
    await expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)


async def visit(page: Page, url: str, titles: list[str], photo: bytes) -> bool:
    """Return whether the photo got a verdict, with no error on the way."""
    page.set_default_timeout(PATIENCE)
    await page.goto(url)
    for title in [*titles, "Identify"]:
        await go_to(page, title)
    file = {"name": "me.jpg", "mimeType": "image/jpeg", "buffer": photo}
    await page.locator("input[type=file]").first.set_input_files(file)
    await page.get_by_text("Your photo is compared").or_(page.get_by_role("alert")).first.wait_for()
    return await page.get_by_test_id("stAlertContentError").count() == 0


async def visit_together(browser: Browser, url: str, photos: list[bytes], titles: list[str]) -> int:
    """Make one visit for each photo, all at once, and return how many failed."""
    context = await browser.new_context()
    await context.add_init_script(OWN_BROWSER)
    pages = [await context.new_page() for _ in photos]
    visits = (visit(page, url, titles, photo) for page, photo in zip(pages, photos, strict=True))
    failures = (await asyncio.gather(*visits)).count(False)
    await context.close()
    return failures


async def many_visitors(server: Server) -> list[Row]:
    faces = load("att").images
    photos = [jpeg(face, size=(4000, 3000), scale=9) for face in faces[:: 400 // CLASS][:CLASS]]
    titles = [
        "Dataset",
        "Eigenfaces",
        "Variance Explained",
        "Face Space",
        "Reconstruct",
        "Evaluate",
    ]
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=find_browser())
        failures = await visit_together(browser, server.url, photos, titles)
        levels = []
        for done in range(CLASS, VISITS + 1, 10):
            if done > CLASS:
                failures += await visit_together(browser, server.url, photos[:10], [])
            if done in (VISITS // 3, VISITS):
                await asyncio.sleep(GRACE + 2 * SWEEP)
                levels.append(f"{megabytes(server, 'VmRSS'):.0f} MB after {done}")
    peak = megabytes(server, "VmHWM")
    job = f"{CLASS} visitors at once browse, and each identifies a 12 MP photo"
    return [
        Row(job, f"peak {peak:.0f} MB", "", f"{failures} errors in {VISITS} visits", "690 MB"),
        Row("Memory once visitors have left", ", ".join(levels), "", "", "level"),
    ]


def all_of_lfw(home: Path) -> Row:
    command = [*LOCAL[:-1], str(DATA / "lfw.zip"), "--port"]
    with serving(command, home) as server, sync_playwright() as playwright:
        tab, start = Tab(launch(playwright), server.url), time.perf_counter()
        tab.page.set_default_timeout(PATIENCE)
        for page, link in VIEWS:
            tab.open(page.removeprefix("start"), **link)
        tab.open("identify").upload(jpeg(load("att").images[0]))
        tab.page.get_by_text("Your photo is compared").wait_for()
        taken, peak = time.perf_counter() - start, megabytes(server, "VmHWM")
    job = f"All of LFW on all {len(VIEWS)} pages and tabs, with the default method fitted to it"
    return Row(job, f"peak {peak:,.0f} MB", "", f"{taken:.0f} s in all", "2 GB")


def run() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        yield all_of_lfw(Path(folder))
        with serving(streamlit_run(), Path(folder)) as server:
            yield from asyncio.run(many_visitors(server))


if __name__ == "__main__":
    show(run())
