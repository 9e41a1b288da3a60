"""The dashboard in Chromium, beside a bare Streamlit page with one image and one Plotly chart.

A job is long if it shows a progress bar or a spinner. Its ratio is that of the time until it does.
On a busy machine, pass --cpu to time each step by the processor time of browser and server.
"""

import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import psutil
from playwright.sync_api import Browser, Locator, sync_playwright

from benchmarks.harness import DATA, Row, compile_package, duration, show
from eigendash import load
from tests.browser.driving import LOCAL, Tab, launch, serving, streamlit_run
from tests.photographs import jpeg

BARE = """
import numpy as np, plotly.graph_objects as go, streamlit as st

def page(title):
    st.title(title)
    st.image(np.random.default_rng(k).integers(0, 255, (112, 92), np.uint8))
    st.plotly_chart(go.Figure(go.Scatter(y=np.arange(400) ** 0.5 * k)))

k = st.sidebar.slider("Components, k", 1, 399, 40)
pages = [st.Page(lambda t=t: page(t), title=t, url_path=t) for t in ("Start", "Other")]
st.navigation(pages).run()
"""
PAGES = (
    *("Dataset", "Mean Faces", "PCA by Hand", "Eigenfaces", "Variance Explained"),
    *("Face Space", "Reconstruct", "Shape and Texture", "Identify", "Evaluate"),
)
IN_COLOUR = ("Mean Faces", "Eigenfaces", "Reconstruct")
READING = 5000  # milliseconds that a visitor spends on the first page
# From the next click or key until the script has ended and the page has stopped changing.
WATCH = """() => { window.taken = new Promise(done => {
    let start, last, progress;
    const begin = () => { if (!start) start = last = performance.now(); };
    for (const kind of ["pointerdown", "keydown"])
        addEventListener(kind, begin, {once: true, capture: true});
    const app = document.querySelector("[data-test-script-state]");
    const running = () => app.dataset.testScriptState !== "notRunning";
    const watcher = new MutationObserver(() => {
        last = performance.now();
        const busy = app.querySelector("[data-testid=stProgress], [data-testid=stSpinner]");
        if (busy) progress ??= last;
    });
    const attributeFilter = ["data-test-script-state"];
    watcher.observe(app, {subtree: true, childList: true, attributeFilter});
    const timer = setInterval(() => {
        if (!start || running() || performance.now() - last < 400) return;
        clearInterval(timer), watcher.disconnect();
        done([progress ?? last, last].map(time => (time - start) / 1000));
    }, 50);
})}"""
REDRAW = """slider => {
    const canvas = slider.getRootNode().querySelector("canvas.face"), start = performance.now();
    for (let i = 0; i < 200; i++) {
        slider.value = 1 + ((i * 37) % 100);  // within the eigenfaces that are loaded
        slider.dispatchEvent(new Event("input"));
        canvas.getContext("2d").getImageData(0, 0, 1, 1);
    }
    return (performance.now() - start) / 200 / 1000;
}"""


def processor_time() -> float:
    """Return the seconds that the browser and the servers have used, without Playwright's own."""
    total = 0.0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            if not process.name().startswith("node"):
                total += sum(process.cpu_times()[:4])  # with that of its ended children
    return total


class Timing(NamedTuple):
    """The seconds until a step shows its result or its progress, and until it has ended."""

    answered: float
    ended: float


def timed(tab: Tab, act: Callable[[], object]) -> Timing:
    tab.page.evaluate(WATCH)
    before = processor_time()
    act()
    elapsed = tab.page.evaluate("window.taken")
    return Timing(*([processor_time() - before] * 2 if "--cpu" in sys.argv else elapsed))


def link(tab: Tab, title: str) -> Locator:
    return tab.page.get_by_test_id("stSidebarNav").get_by_role("link", name=title)


def visit(tab: Tab, title: str) -> Timing:
    timed(tab, link(tab, "Start").click)
    return timed(tab, link(tab, title).click)


def slider(tab: Tab) -> Locator:
    return tab.page.get_by_test_id("stSidebar").get_by_role("slider")


def slide(tab: Tab) -> Timing:
    return timed(tab, partial(slider(tab).press, "ArrowRight"))


def in_turns(
    job: str, ours: Callable[[], Timing], bare: Callable[[], Timing], times: int = 5
) -> Row:
    answered, ended, _, theirs = np.median([(*ours(), *bare()) for _ in range(times)], axis=0)
    mine = f"progress after {duration(answered)}, " * int(answered < ended) + duration(ended)
    return Row(job, mine, duration(theirs), f"{answered / theirs:.1f}x", "at most 3x")


def page_rows(tab: Tab, bare: Tab, title: str) -> Iterator[Row]:
    switch, control = partial(visit, bare, "Other"), partial(slide, bare)
    yield in_turns(f"{title}: first visit", partial(visit, tab, title), switch, 1)
    yield in_turns(f"{title}: later visit", partial(visit, tab, title), switch)
    yield in_turns(f"{title}: components slider", partial(slide, tab), control)
    main = tab.page.get_by_test_id("stMain")
    if (steps := main.get_by_test_id("stNumberInputStepUp")).count():
        step = steps.first if title == "Evaluate" else steps.last
        yield in_turns(f"{title}: next number", partial(timed, tab, step.click), control, 3)
    if title == "Face Space":
        spaces = main.get_by_role("radiogroup").first.get_by_role("radio")
        for name in ("Fisherfaces", "The learned space", "Eigenfaces"):
            choose = spaces.filter(has_text=re.compile(f"^{name}")).click
            yield in_turns(f"{title}: by {name}", partial(timed, tab, choose), control, 1)
    if bars := main.get_by_role("tablist").all():
        tabs = bars[-1].get_by_role("tab")

        def show_tab(number: int) -> Timing:
            timed(tab, tabs.nth(0 if number else 1).click)
            return timed(tab, tabs.nth(number).click)

        for number, name in reversed(list(enumerate(tabs.all_inner_texts()))):
            if name == "NMF and ICA":  # only the first visit has to fit them
                yield in_turns(f"{title}: tab {name}, first", partial(show_tab, number), control, 1)
            yield in_turns(f"{title}: tab {name}", partial(show_tab, number), control, 3)
    # Every page meets the slider where a new visitor would.
    timed(tab, lambda: [slider(tab).press("ArrowLeft") for _ in range(5)])


def cold_start(browser: Browser, script: Path | str, home: Path) -> Timing:
    start = time.perf_counter()
    with serving(streamlit_run(script), home) as server:
        page = browser.new_page()
        page.goto(server.url)
        page.get_by_test_id("stMain").locator("img").first.wait_for()
        taken = time.perf_counter() - start
        page.close()
    return Timing(taken, taken)


def first_verdict_on_lfw(browser: Browser, home: Path, *, reads_start: bool) -> Row:
    """Time a first upload on a local server, whose Start page fits ahead while it is read."""
    with serving([*LOCAL[:-1], str(DATA / "lfw.zip"), "--port"], home) as server:
        tab = Tab(browser, server.url)
        if reads_start:
            tab.open("").page.wait_for_timeout(READING)
            tab.go("Identify")
        else:
            tab.open("identify")
        tab.verdict.wait_for()
        photo, start = jpeg(load("att").images[0]), time.perf_counter()
        tab.upload(photo).page.get_by_text("Your photo is compared").wait_for()
        taken = time.perf_counter() - start
        tab.page.close()
    way = "after reading Start" if reads_start else "straight from a link to Identify"
    return Row(f"A first upload to its verdict on all of LFW, {way}", duration(taken), "", "", "")


def run() -> Iterator[Row]:
    compile_package()
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        home, browser = Path(folder), launch(playwright)
        (script := home / "bare.py").write_text(BARE)
        starts = (partial(cold_start, browser, each, home) for each in ("app.py", script))
        yield in_turns("Cold start to the first face", *starts)

        with serving(streamlit_run(script), home) as other, serving(streamlit_run(), home) as ours:
            bare, tab = Tab(browser, other.url).open("Other"), Tab(browser, ours.url).open("")
            tab.page.wait_for_timeout(READING)
            ratios = []
            for row in (row for title in PAGES for row in page_rows(tab, bare, title)):
                ratios.append(float(row.result.removesuffix("x")))
                yield row
            yield Row(
                f"The median of these {len(ratios)}", "", "", f"{np.median(ratios):.1f}x", "1.7x"
            )
            live = tab.go("Reconstruct").page.get_by_role("slider", name="Eigenfaces")
            redraw, theirs = live.evaluate(REDRAW), np.median([slide(bare).ended for _ in range(5)])
            tab.open("", data="london").page.wait_for_timeout(READING)
            for row in (row for title in IN_COLOUR for row in page_rows(tab, bare, title)):
                yield replace(row, job=f"London in colour, {row.job}")
        ratio = f"{theirs / redraw:.0f}x as quick"
        yield Row("A live redraw", duration(redraw), f"st.slider: {duration(theirs)}", ratio, "10x")
        for reads_start in (True, False):
            yield first_verdict_on_lfw(browser, home, reads_start=reads_start)


if __name__ == "__main__":
    show(run())
