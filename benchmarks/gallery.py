"""Open a saved gallery and identify one photo, each as a whole process."""

import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import cv2
import numpy as np

import eigendash
from benchmarks.harness import DATA, Row, process, race, show

OPENCV = """
import sys, cv2
model = cv2.face.EigenFaceRecognizer_create()
model.read(sys.argv[1])
grey = cv2.imread(sys.argv[2], cv2.IMREAD_GRAYSCALE)
if grey.shape != (112, 92):
    haar = cv2.CascadeClassifier(cv2.data.haarcascades + "haarcascade_frontalface_alt2.xml")
    x, y, w, h = max(haar.detectMultiScale(grey, 1.1, 5, minSize=(30, 30)), key=lambda b: b[2])
    grey = cv2.resize(grey[y : y + h, x : x + w], (92, 112))
print(model.predict(grey))
"""


def run() -> Iterator[Row]:
    for title, archive, probe in (
        ("AT&T", "att.zip", "att_faces/s1/10.pgm"),
        ("Georgia Tech", "georgia-tech.zip", "gt_db/s01/01.jpg"),
    ):
        with TemporaryDirectory() as temporary, ZipFile(DATA / archive) as photos:
            folder = Path(temporary)
            photo = photos.extract(probe, folder)
            faces = eigendash.load(DATA / archive, exclude=[probe])
            eigendash.Gallery.fit(faces).save(folder / "gallery")

            # Each side has its default settings. OpenCV writes text unless it is asked for base64.
            model = cv2.face.EigenFaceRecognizer.create()
            model.train(list(faces.images), np.unique(faces.labels, return_inverse=True)[1])
            model.write(str(folder / "text.xml"))
            model.write(str(folder / "base64.yml?base64"))
            ours = process(
                [sys.executable, "-m", "eigendash", "identify", folder / "gallery", photo]
            )
            for name, file in (("XML", "text.xml"), ("base64", "base64.yml")):
                peer = process([sys.executable, "-c", OPENCV, folder / file, photo])
                job = f"Open a gallery and identify a photo, whole process: {title}"
                yield race(job, ours, {f"OpenCV Eigen, saved as {name}": peer}, "3x")


if __name__ == "__main__":
    show(run())
