"""Identifying framed faces and whole photos, and enrolling."""

import sys
import threading
import zipfile
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import cv2
import numpy as np
from sklearn.decomposition import PCA
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from benchmarks import sets
from benchmarks.fit import rows
from benchmarks.harness import DATA, Row, race, show
from eigendash import FaceClassifier, FaceSet, Gallery
from eigendash.types import Grey


def on_all_cores(work: Callable[[Any], object], items: Sequence[Any]) -> list[object]:
    with ThreadPoolExecutor(cv2.getNumberOfCPUs()) as threads:
        return list(threads.map(work, items))


def trained(model: Any, faces: FaceSet) -> Any:
    model.train(list(faces.images), np.unique(faces.labels, return_inverse=True)[1])
    return model


_THREAD = threading.local()


def haar_crops(data: bytes) -> list[Grey]:
    """OpenCV's usual recipe: read a photo, find its faces with a Haar cascade, and cut them out."""
    if not hasattr(_THREAD, "haar"):
        file = cv2.data.haarcascades + "haarcascade_frontalface_alt2.xml"
        _THREAD.haar = cv2.CascadeClassifier(file)
    grey = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_GRAYSCALE)
    least = max(30, max(grey.shape) // 45)  # the smallest face that we look for, or larger
    boxes = _THREAD.haar.detectMultiScale(grey, 1.1, 5, minSize=(least, least))
    return [cv2.resize(grey[y : y + h, x : x + w], (92, 112)) for x, y, w, h in boxes]


def eigenfaces() -> Iterator[Row]:
    enrolled = sets.att().take(range(0, 400, 2))
    probes = np.tile(sets.att().images[1::2], (5, 1, 1))
    ours = partial(Gallery.fit(enrolled, "eigenfaces").identify, probes)
    model = trained(cv2.face.LBPHFaceRecognizer.create(), enrolled)
    pipeline = make_pipeline(PCA(40), KNeighborsClassifier(1))
    pipeline.fit(rows(enrolled.images), enrolled.labels)
    job = "Identify 1,000 framed faces, eigenfaces"
    yield race(job, ours, {"OpenCV LBPH": lambda: on_all_cores(model.predict, probes)}, "2x")
    peer = {"scikit-learn": lambda: pipeline.predict(rows(probes))}
    classifier = FaceClassifier("eigenfaces").fit(enrolled.images, enrolled.labels)
    yield race(f"{job}, names alone", partial(classifier.predict, probes), peer, "2x", 15)


def default_method() -> Iterator[Row]:
    att, yale = sets.att(), sets.yale_b()
    for enrolled, probes, target in (
        (att.take(range(0, 400, 2)), att.images[1::2], "3x"),
        (yale.take(range(2400)), yale.images[::12, :, ::-1].copy(), "20x"),
    ):
        model = trained(cv2.face.LBPHFaceRecognizer.create(), enrolled)
        yield race(
            f"Identify {len(probes)} framed faces, {len(enrolled):,} enrolled",
            partial(Gallery.fit(enrolled).identify, probes),
            {"OpenCV LBPH": partial(on_all_cores, model.predict, probes)},
            target,
        )


def before_a_wall(face: Grey) -> bytes:
    """Return a 640x480 JPEG of this face before a plain wall, with a camera's noise."""
    photo = np.full((480, 640), 70.0)
    photo[100:380, 205:435] = cv2.resize(face, (230, 280), interpolation=cv2.INTER_CUBIC)
    photo += np.random.default_rng(0).normal(0, 1.5, photo.shape)
    return cv2.imencode(".jpg", photo.clip(0, 255).astype(np.uint8))[1].tobytes()


def in_a_wide_frame(square: bytes) -> bytes:
    """Return a square portrait as a 640x480 JPEG, with its wall continued to each side."""
    photo = cv2.imdecode(np.frombuffer(square, np.uint8), cv2.IMREAD_COLOR)
    photo = cv2.resize(photo, (480, 480), interpolation=cv2.INTER_AREA)
    photo = cv2.copyMakeBorder(photo, 0, 0, 80, 80, cv2.BORDER_REPLICATE)
    return cv2.imencode(".jpg", photo)[1].tobytes()


def photo_to_verdict() -> Iterator[Row]:
    enrolled = sets.georgia_tech().take(range(0, 748, 3))
    gallery, model = Gallery.fit(enrolled), trained(cv2.face.LBPHFaceRecognizer.create(), enrolled)

    def recipe(data: bytes) -> list[object]:
        return [model.predict(crop) for crop in haar_crops(data)]

    with zipfile.ZipFile(DATA / "georgia-tech.zip") as archive:
        small = [archive.read(name) for name in archive.namelist() if name.endswith("/02.jpg")]
    decoded = (cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR) for data in small[:8])
    large = [
        cv2.imencode(".jpg", cv2.resize(photo, (4000, 3000)))[1].tobytes() for photo in decoded
    ]
    plain = [before_a_wall(face) for face in sets.att().images[::10]]
    with zipfile.ZipFile(DATA / "london.zip") as archive:
        names = [name for name in archive.namelist() if name.endswith("smiling.jpg")]
        studio = [in_a_wide_frame(archive.read(name)) for name in names[:40]]
    for name, photos, target in (
        ("Georgia Tech photos", small, "4x"),
        ("heads before a wall", plain, "3x"),
        ("London's studio portraits", studio, "3x"),
        ("photos of 12 MP", large, "3x"),
    ):
        peer = {"OpenCV: read, Haar, LBPH": partial(on_all_cores, recipe, photos)}
        job = f"Photo to verdict, {len(photos)} {name}"
        yield race(job, partial(gallery.identify, photos), peer, target)
        peer = {"OpenCV: read, Haar, LBPH": lambda photos=photos: [recipe(p) for p in photos[:8]]}
        job = f"Photo to verdict, 8 {name}, one at a time"
        yield race(
            job, lambda photos=photos: [gallery.identify(p) for p in photos[:8]], peer, target
        )


def enrol() -> Iterator[Row]:
    faces = sets.yale_b()
    gallery, new = Gallery.fit(faces.take(range(2400))), faces.images[:5, :, ::-1].copy()
    grown = gallery.enroll("new", new).faces
    afresh = {"fitting afresh": partial(Gallery.fit, grown)}
    job = "Enrol one person into 2,400 faces"
    yield race(job, lambda: gallery.enroll("new", new).prepare(), afresh, "10x")


JOBS = (eigenfaces, default_method, photo_to_verdict, enrol)


def run() -> Iterator[Row]:
    return (row for job in JOBS for row in job())


if __name__ == "__main__":
    show(row for job in JOBS if job.__name__ in sys.argv[1:] or len(sys.argv) < 2 for row in job())
