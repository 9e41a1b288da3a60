"""A class of 30 in Chromium: in one room, and each with a private gallery. Linux only.

The browsers share the server's cores, so the waits are longer than with 30 real phones.
`python -m benchmarks.rooms 5` runs it with five students.
"""

import asyncio
import sys
import time
from collections.abc import Awaitable, Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil
from PIL import Image, ImageOps
from playwright.async_api import BrowserContext, Page, async_playwright, expect

from benchmarks import sets
from benchmarks.classroom import CLASS, OWN_BROWSER, PATIENCE, megabytes
from benchmarks.harness import Row, duration, seconds, show
from eigendash import FaceSpace, Gallery
from eigendash.detection.framing import Framed
from eigendash.ui.hosting import host, rooms
from tests.browser.driving import Server, serving, streamlit_run
from tests.browser.programs import find_browser
from tests.photographs import london_photo

SECONDS_EACH = 2  # a class of 30 uploads within a minute
BROWSED = ["Mean Faces", "Eigenfaces", "Face Space", "Reconstruct"]
Class = dict[str, list[Path]]  # for each name, three photos to add and one to identify


def take_photos(folder: Path, students: int) -> Class:
    """Write 12 MP photos of the London people, with enough grain to be as large as a phone's."""
    grain = np.random.default_rng(0).integers(-9, 10, (3000, 4000, 1), np.int16)
    photos: Class = {}
    for person in range(students):
        name = f"Student {person + 1}"
        (folder / name).mkdir()
        photos[name] = [folder / name / f"{name}_{number}.jpg" for number in range(1, 5)]
        heads = [london_photo(2 * person + i).resize((2400, 2400)) for i in (0, 1)]
        for head, path in zip([*heads, *map(ImageOps.mirror, heads)], photos[name], strict=True):
            wall = Image.new("RGB", (4000, 3000), "silver")
            wall.paste(head, (800, 300))
            Image.fromarray((np.asarray(wall) + grain).clip(0, 255).astype(np.uint8)).save(
                path, quality=85
            )
    return photos


async def settle(page: Page) -> None:
    """Wait for the page's run to end. Any error on the page ends the benchmark."""
    await page.locator("[data-test-script-state=notRunning]").wait_for()
    await expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)


async def open_page(context: BrowserContext, url: str) -> Page:
    page = await context.new_page()
    await page.goto(url)
    await page.locator("h1").wait_for()
    return page


async def upload(page: Page, photos: list[Path], result: str) -> float:
    """Return the seconds from the end of the upload until the selector `result` is on show."""
    ended = []
    page.on("response", lambda got: got.request.method == "PUT" and ended.append(time.time()))
    await page.locator("input[type=file]:not([webkitdirectory])").first.set_input_files(photos)
    await page.locator(result).or_(page.get_by_test_id("stAlertContentError")).first.wait_for()
    shown = time.time()
    await settle(page)
    return shown - max(ended)


async def browse_and_identify(page: Page, name: str, photo: Path) -> bool:
    """Return whether the photo was given its own name."""
    for title in [*BROWSED, "Identify"]:
        await page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).click()
        await page.get_by_role("heading", name=title, level=1).wait_for()
        await settle(page)
    await upload(page, [photo], "text=Your photo is compared")
    return await page.locator(".ed-verdict strong").first.inner_text() == name


async def in_a_room(context: BrowserContext, url: str, photos: Class) -> list[tuple[Page, float]]:
    teacher = await open_page(context, f"{url}/room")
    await teacher.get_by_role("button", name="Open a room").click()
    link = await teacher.locator("code").inner_text()
    pages = []
    for name in photos:
        pages.append(page := await open_page(context, link))
        await page.get_by_label("Your name").fill(name)
        await page.get_by_text("I agree").click()
        await page.get_by_role("button", name="Join").click()
        await page.get_by_text("You have joined").wait_for()

    async def add(page: Page, name: str) -> float:
        return await upload(page, photos[name][:3], ".st-key-my-faces img >> nth=2")

    waits = await at_random_times(add, pages, list(photos))
    await teacher.get_by_text(f"{3 * len(photos)} photos").first.wait_for()
    return list(zip(pages, waits, strict=True))


async def in_private(context: BrowserContext, url: str, photos: Class) -> list[tuple[Page, float]]:
    pages = [
        await open_page(context, f"{url}/dataset?dataset_tab=Use+your+own+photos") for _ in photos
    ]

    async def add(page: Page, name: str) -> float:
        wait = await upload(page, photos[name][:3], "text=Use these faces")
        await page.get_by_role("button", name="Use these faces").click()
        await page.get_by_text("Every page now shows").wait_for()
        return wait

    return list(zip(pages, await at_random_times(add, pages, list(photos)), strict=True))


async def at_random_times(
    add: Callable[[Page, str], Awaitable[float]], pages: list[Page], names: list[str]
) -> list[float]:
    async def later(delay: float, page: Page, name: str) -> float:
        await asyncio.sleep(delay)
        return await add(page, name)

    delays = np.random.default_rng(0).uniform(0, SECONDS_EACH * len(pages), len(pages))
    return await asyncio.gather(*map(later, delays, pages, names))


async def lesson(
    server: Server, photos: Class, arrive: Callable[..., Awaitable], who: str
) -> list[Row]:
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=find_browser())
        context = await browser.new_context()
        await context.add_init_script(OWN_BROWSER)
        context.set_default_timeout(PATIENCE)
        pages, waits = zip(*await arrive(context, server.url, photos), strict=True)
        probes = [paths[3] for paths in photos.values()]
        named = await asyncio.gather(*map(browse_and_identify, pages, photos, probes))
    size = np.mean([path.stat().st_size for path in probes]) / 1e6
    processor = sum(psutil.Process(server.process.pid).cpu_times()[:2])
    return [
        Row(
            f"{len(photos)} {who} each add three 12 MP photos of {size:.1f} MB",
            f"faces shown after {max(waits):.1f} s at most",
            "",
            f"median {np.median(waits):.1f} s",
            "5 s",
        ),
        Row(
            f"Then all at once open {len(BROWSED)} pages and identify a fourth",
            f"peak {megabytes(server, 'VmHWM'):.0f} MB",
            "",
            f"no errors, {sum(named)} named rightly, {processor:.0f} s of server CPU in all",
            "690 MB",
        ),
    ]


def server_work(students: int) -> Row:
    """Time the server's own work for a room of any size, with no browsers and framed photos."""
    host.launch_as(host.Host(room_members=students))
    faces, room = sets.held_out_lfw(), rooms.open_room("Class", "teacher", lambda _: None)
    start = time.perf_counter()
    for position in range(3 * students):
        student = f"Student {position // 3}"
        if student not in room.members:
            room.join(student, student)
        room.add(student, Framed(faces.images[position], (0, 0, 1, 1), faces.surrounds[position]))
    adding = (time.perf_counter() - start) / len(room.faces)
    space = seconds(lambda: FaceSpace.fit(room.faces.images), 3)
    sample = host.current().fit_sample
    verdict = seconds(lambda: Gallery(room.faces, sample=sample).identify(faces.images[-1]), 3)
    room.close("teacher")
    host.launch_as(None)
    fits = f"face space {duration(space)}, first verdict {duration(verdict)}"
    return Row(f"A room of {students} x 3", f"{duration(adding)} to add a face", "", fits, "")


def run(students: int = CLASS) -> Iterator[Row]:
    yield from map(server_work, (students, 10 * students))
    lessons = {"students in a room": in_a_room, "visitors with private galleries": in_private}
    with TemporaryDirectory() as folder:
        photos = take_photos(Path(folder), students)
        for who, arrive in lessons.items():
            with serving(streamlit_run(), Path(folder)) as server:
                yield from asyncio.run(lesson(server, photos, arrive, who))


if __name__ == "__main__":
    show(run(*map(int, sys.argv[1:])))
