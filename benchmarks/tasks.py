"""Whole tasks that a user waits for, such as a first gallery or one more photo."""

import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import cv2
import numpy as np

import eigendash
from benchmarks import sets
from benchmarks.harness import DATA, Row, duration, race, seconds, show
from benchmarks.identify import haar_crops, on_all_cores, trained
from eigendash import Gallery
from eigendash.types import Array, Grey

# The command line, which then prints Linux's figure for its peak memory in kB.
MEASURED = """
import atexit, pathlib
from eigendash.cli.main import main
status = pathlib.Path("/proc/self/status")
atexit.register(lambda: print(status.read_text().split("VmHWM:")[1].split()[0]))
main()
"""


def first_gallery(folder: Path) -> Iterator[Row]:
    with ZipFile(DATA / "georgia-tech.zip") as archive:
        wanted = [f"gt_db/s{person}/0{i}.jpg" for person in range(31, 41) for i in range(1, 6)]
        archive.extractall(folder / "ten", wanted)
        probe = archive.read("gt_db/s31/09.jpg")

    def recipe() -> None:
        files = sorted((folder / "ten").rglob("*.jpg"))
        crops = on_all_cores(lambda file: haar_crops(file.read_bytes()), files)
        found = [
            (own[0], int(f.parent.name[1:])) for own, f in zip(crops, files, strict=True) if own
        ]
        model = cv2.face.LBPHFaceRecognizer.create()
        model.train([crop for crop, _ in found], np.array([person for _, person in found]))
        model.predict(haar_crops(probe)[0])

    yield race(
        "A new gallery of 10 people x 5 photos, from the folder to the first verdict",
        lambda: Gallery(eigendash.load(folder / "ten")).identify(probe),
        {"OpenCV: read, Haar, LBPH": recipe},
        "2x",
    )


def one_more_photo(folder: Path) -> Iterator[Row]:
    georgia = sets.georgia_tech()
    faces = georgia.take([i for i, file in enumerate(georgia.files) if file[-6:-4] <= "05"][:200])
    with ZipFile(DATA / "georgia-tech.zip") as archive:
        photo = archive.read("gt_db/s07/09.jpg")
    gallery, model = Gallery.fit(faces), trained(cv2.face.LBPHFaceRecognizer.create(), faces)

    def update(file: str) -> None:
        model.update(haar_crops(photo)[:1], np.array([6]))
        model.write(str(folder / file))

    for name, file in (("XML", "text.xml"), ("base64", "base64.yml?base64")):
        yield race(
            "Enrol one photo into 40 people x 5, and save",
            lambda: gallery.enroll("s07", photo).save(folder / "gallery", overwrite=True),
            {f"OpenCV: read, Haar, LBPH's update, saved as {name}": partial(update, file)},
            "2x",
        )
    size = (folder / "gallery").stat().st_size
    yield Row("That gallery's file, of 201 faces", f"{size / 1e6:.1f} MB", "", "", "12 MB")


def sorting(folder: Path) -> Iterator[Row]:
    """Run `identify --sort` as a whole process, on 75 photos and on ten times as many."""
    Gallery.fit(sets.georgia_tech()[::3]).save(gallery := folder / "georgia.eigendash")
    with ZipFile(DATA / "georgia-tech.zip") as archive:
        names = [name for name in archive.namelist() if name.endswith(".jpg")]
        for photos in (names[::10], names):
            archive.extractall(pile := folder / str(len(photos)), photos)
            command = [sys.executable, "-c", MEASURED, "identify", gallery, pile, "--sort"]
            start = time.perf_counter()
            done = subprocess.run([*command, f"{pile}-sorted"], check=True, capture_output=True)
            taken, peak = time.perf_counter() - start, int(done.stdout.split()[-1]) * 1024 // 10**6
            yield Row(
                f"`identify --sort` on {len(photos)} photos", duration(taken), f"{peak} MB", "", ""
            )


def all_of_lfw(_folder: Path) -> Iterator[Row]:
    faces = sets.lfw()
    taken = seconds(lambda: Gallery(faces).identify(faces.images[0]), 1)
    yield Row("The first verdict on all of LFW, once it is loaded", duration(taken), "", "", "")


def thumbnails(faces: Grey) -> Array:
    """An embedding that costs almost nothing, so that the time measured is our own."""
    rows = faces[:, ::4, ::4].reshape(len(faces), -1).astype(np.float32)
    return rows - rows.mean(axis=1, keepdims=True)


def outside_method(_folder: Path) -> Iterator[Row]:
    att = sets.att()
    sizes = {"400": att, "4,000": sets.multiplied(att, 4000)}
    jobs = {
        "A gallery with an outside embedding, fitted and 100 faces identified": lambda size: (
            Gallery(sizes[size], thumbnails).identify(att.images[:100])
        ),
        "`evaluate` with an outside embedding": lambda size: eigendash.evaluate(
            sizes[size], thumbnails, baseline=False
        ),
    }
    for job, run_at in jobs.items():
        small, large = (seconds(partial(run_at, size), 3) for size in sizes)
        yield Row(f"{job}: 400 faces", duration(small), f"4,000: {duration(large)}", "", "")


JOBS = {
    job.__name__: job
    for job in (first_gallery, one_more_photo, sorting, all_of_lfw, outside_method)
}


def run(names: tuple[str, ...] = ()) -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        for name in names or JOBS:
            yield from JOBS[name](Path(folder))


if __name__ == "__main__":
    show(run(tuple(sys.argv[1:])))
