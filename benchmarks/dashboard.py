"""The dashboard in Chromium, beside a bare Streamlit page with one image and one Plotly chart."""

import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, Locator, sync_playwright

from benchmarks.harness import Row, duration, show
from tests.browser.driving import Tab, launch, serving, streamlit_run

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
    *("Face Space", "Reconstruct", "Identify", "Evaluate"),
)
# From the next click or key until the script has ended and the page has stopped changing.
WATCH = """() => { window.taken = new Promise(done => {
    let start, last, ran;
    for (const kind of ["pointerdown", "keydown"])
        addEventListener(kind, () => start ??= performance.now(), {once: true, capture: true});
    const app = document.querySelector("[data-test-script-state]");
    const running = () => app.dataset.testScriptState !== "notRunning";
    const watcher = new MutationObserver(() => { last = performance.now(); ran ||= running(); });
    const attributeFilter = ["data-test-script-state"];
    watcher.observe(app, {subtree: true, childList: true, attributeFilter});
    const timer = setInterval(() => {
        if (!ran || running() || performance.now() - last < 400) return;
        clearInterval(timer), watcher.disconnect(), done((last - start) / 1000);
    }, 50);
})}"""
REDRAW = """slider => {
    const canvas = slider.getRootNode().querySelector("canvas.face"), start = performance.now();
    for (let i = 0; i < 200; i++) {
        slider.value = (i * 37) % slider.max;
        slider.dispatchEvent(new Event("input"));
        canvas.getContext("2d").getImageData(0, 0, 1, 1);
    }
    return (performance.now() - start) / 200 / 1000;
}"""


def timed(tab: Tab, act: Callable[[], object]) -> float:
    tab.page.evaluate(WATCH)
    act()
    return tab.page.evaluate("window.taken")


def link(tab: Tab, title: str) -> Locator:
    return tab.page.get_by_test_id("stSidebarNav").get_by_role("link", name=title)


def times(tab: Tab, title: str) -> list[float]:
    """Seconds for the first visit to a page, for a later one, and for a step of the slider."""
    visits = []
    for _ in range(4):
        timed(tab, link(tab, "Start").click)
        visits.append(timed(tab, link(tab, title).click))
    slider = tab.page.get_by_test_id("stSidebar").get_by_role("slider")
    steps = [timed(tab, partial(slider.press, "ArrowRight")) for _ in range(3)]
    return [visits[0], statistics.median(visits[1:]), statistics.median(steps)]


def cold_start(browser: Browser, script: Path | str, home: Path) -> float:
    start = time.perf_counter()
    with serving(streamlit_run(script), home) as server:
        page = browser.new_page()
        page.goto(server.url)
        page.get_by_test_id("stMain").locator("img").first.wait_for()
        taken = time.perf_counter() - start
        page.close()
    return taken


def beside(job: str, ours: list[float], bare: list[float]) -> Row:
    ratios = ", ".join(f"{a / b:.1f}x" for a, b in zip(ours, bare, strict=True))
    return Row(job, *(", ".join(map(duration, each)) for each in (ours, bare)), ratios, "1.5x")


def run() -> Iterator[Row]:
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        home, browser = Path(folder), launch(playwright)
        (bare := home / "bare.py").write_text(BARE)
        starts = [
            [cold_start(browser, script, home) for script in ("app.py", bare)] for _ in range(5)
        ]
        ours, theirs = ([statistics.median(each)] for each in zip(*starts, strict=True))
        yield beside("Cold start to the first face", ours, theirs)

        with serving(streamlit_run(bare), home) as server:
            tab = Tab(browser, server.url).open("Other")
            theirs = times(tab, "Other")
            tab.page.close()
        with serving(streamlit_run(), home) as server:
            tab = Tab(browser, server.url).open("dataset")
            for title in PAGES:
                yield beside(
                    f"{title}: first visit, later visit, slider", times(tab, title), theirs
                )
            redraw = (
                tab.go("Reconstruct").page.get_by_role("slider", name="Eigenfaces").evaluate(REDRAW)
            )
        ratio = f"{theirs[2] / redraw:.0f}x as quick"
        yield Row(
            "A live redraw", duration(redraw), f"st.slider: {duration(theirs[2])}", ratio, "10x"
        )


if __name__ == "__main__":
    show(run())
