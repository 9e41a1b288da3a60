import io
import json
import os
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from threading import Event

import numpy as np
import psutil
from playwright.sync_api import expect

from eigendash import FaceSet, Gallery
from tests.browser.driving import ROOT, free_port, serving, wait_for
from tests.making import png
from tests.photographs import album, jpeg

FIRST_EXAMPLE = "s31"  # the verdict on the bundled faces, before any upload
NAMES = ["![x](/probe.png)", "<b>x</b><img src=/probe.png>", "=1+1", "../x", "Long" * 75]


def test_visitors_with_the_same_file_names_stay_apart(visit, hosted, att):
    one = visit(hosted).bring(album(att, {"Ada": 4, "Grace": 20})).go("Identify")
    two = visit(hosted).bring(album(att, {"Ada": 20, "Emmy": 6})).go("Identify")
    for tab, name in ((one, "Grace"), (two, "Ada")):
        tab.upload(jpeg(att.images[201])).page.get_by_text("Your photo is compared").wait_for()
        expect(tab.verdict).to_have_text(name)
    assert "Emmy" not in one.text
    assert "Grace" not in two.text + one.page.url + hosted.log
    expect(one.click("Remove my photos").verdict).to_have_text(FIRST_EXAMPLE)


def test_a_click_during_a_long_read_loses_nothing(visit, hosted, att):
    tab = visit(hosted).open("dataset", dataset_tab="Use your own photos")
    photos = album(att, {f"person {i}": i for i in range(15)}, photos=8)
    file = {"name": "a.zip", "mimeType": "application/zip", "buffer": photos}
    tab.page.locator("input[type=file]").first.set_input_files(file)
    # This looks in every frame. A locator looks only twice a second, and could miss the bar.
    tab.page.wait_for_function("document.querySelector('[role=progressbar]')")
    tab.page.get_by_text("Standardise each pixel").click()
    expect(tab.settled().page.get_by_text("faces of 15 people")).to_be_visible()


def test_a_large_upload_never_reaches_the_disk(visit, hosted, att):
    tab, done = visit(hosted).open("identify"), Event()
    photo = jpeg(att.images[62]) + np.random.default_rng(0).bytes(30_000_000)

    def watch():
        opened, process = set(), psutil.Process(hosted.process.pid)
        before = process.io_counters().write_chars
        while not done.wait(0.01):
            opened |= {file.path for file in process.open_files() if file.mode != "r"}
        return opened, process.io_counters().write_chars - before

    with ThreadPoolExecutor() as threads:
        watching = threads.submit(watch)
        try:
            expect(tab.upload(photo).verdict).to_have_text("s7")
        finally:
            done.set()
    opened, written = watching.result()
    assert {Path(path).name for path in opened if "__pycache__" not in path} <= {"log"}
    assert written < 10_000_000
    assert not (hosted.home / "eigendash").exists()


def test_names_stay_text_on_every_page(visit, hosted, att):
    faces = FaceSet.from_arrays(att.images[:50], np.repeat(NAMES, 10))
    tab = visit(hosted).bring(Gallery(faces).to_bytes(fitted=False), NAMES[0])
    for title in ("Mean Faces", "Dataset"):
        tab.go(title).until(lambda: all(name in tab.text for name in NAMES))
    for title in ("Eigenfaces", "Face Space", "Reconstruct", "Evaluate", "Identify"):
        tab.go(title)
    tab.until(lambda: any(f"truly {name}" in tab.text for name in NAMES))
    expect(tab.page.locator(".ytick").get_by_text("<b>x</b>").first).to_be_visible()
    tab.upload(b"nonsense", "![x](probe.png)").page.get_by_role("alert").get_by_text(
        "![x]("
    ).wait_for()
    assert not [url for url in tab.requests if "probe.png" in url]


def test_what_lies_about_its_size_is_refused_while_others_carry_on(visit, hosted):
    bomb = io.BytesIO()
    with zipfile.ZipFile(bomb, "w") as archive:
        for i in range(250):
            archive.writestr(f"{i}.png", b"x")
            archive.filelist[-1].file_size = 40_000_000
    tab = visit(hosted).open("identify").upload(png(60_000, 60_000))
    expect(tab.page.get_by_role("alert")).to_contain_text("limit")
    tab.click("Use your own photos").page.get_by_text("Bring photos as they are").wait_for()
    expect(tab.upload(bomb.getvalue()).page.get_by_role("alert")).to_contain_text("500 MB")
    expect(visit(hosted).open("identify").verdict).to_have_text(FIRST_EXAMPLE)


def docker_command(instruction):
    """The Dockerfile's command after this instruction, for this Python and on loopback."""
    lines = (ROOT / "Dockerfile").read_text("utf-8").splitlines()
    (line,) = [line for line in lines if line.startswith(instruction)]
    arguments = json.loads(line.removeprefix(instruction).replace("0.0.0.0", "127.0.0.1"))[1:]
    return [sys.executable, *arguments]


def test_the_docker_command_behind_nginx_on_a_sub_path(visit, nginx, att, tmp_path):
    sub_path = {"STREAMLIT_SERVER_BASE_URL_PATH": "faces"}
    with serving([*docker_command("CMD"), "--hosted", "--port"], tmp_path, **sub_path) as server:
        health = [
            part.replace("8501", str(server.port)) for part in docker_command("HEALTHCHECK CMD")
        ]
        subprocess.run(health, env=os.environ | sub_path, check=True)
        assert f"{server.url}/faces/" in server.log
        with behind_nginx(nginx, server) as url:
            teacher = visit(f"{url}/faces").open("room").click("Open a room")
            link = teacher.page.locator("code").inner_text()
            assert link.startswith(f"{url}/faces/room#join=")
            teacher.page.goto("about:blank")
            teacher.page.goto(link)
            teacher.page.get_by_text("0 members").wait_for()
            teacher.open("identify", data="att").upload(jpeg(att.images[62]) + bytes(3_000_000))
            expect(teacher.verdict).to_have_text("s7")
    requests = (tmp_path / "access.log").read_text()
    assert "GET /faces/room " in requests
    assert link.partition("=")[2] not in requests


@contextmanager
def behind_nginx(nginx, server):
    """Run nginx with the block that docs/hosting.md gives, and yield its address."""
    port, home = free_port(), server.home
    docs = (ROOT / "docs" / "hosting.md").read_text("utf-8")
    location = docs.split("```nginx")[1].split("```")[0].replace("8501", str(server.port))
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    (home / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {} http { access_log access.log;"
        + "".join(f"{kind}_temp_path {home}/{kind};" for kind in kinds)
        + f"server {{ listen 127.0.0.1:{port}; {location} }} }}"
    )
    proxy = subprocess.Popen([nginx, "-p", home, "-c", "nginx.conf", "-e", "stderr"])
    try:
        wait_for(port, proxy)
        yield f"http://127.0.0.1:{port}"
    finally:
        proxy.kill()
        proxy.wait()
