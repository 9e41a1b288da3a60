"""Uncropped photos, made from the bundled faces."""

import io
import zipfile

import numpy as np
from PIL import Image

from eigendash.sources import london


def scene(*faces, size=None, scale=2.5, tilt=0):
    """These faces side by side on a plain wall, each smaller than the last."""
    picture = Image.new("L", size or (100 + 400 * len(faces), 500), 70)
    for place, face in enumerate(faces):
        sides = np.rint(np.multiply(face.shape[::-1], scale * (1 - place / 5))).astype(int)
        head = Image.fromarray(face).resize(sides.tolist(), Image.Resampling.BICUBIC)
        head = head.rotate(-tilt, Image.Resampling.BICUBIC, expand=True, fillcolor=70)
        picture.paste(head, (130 + 400 * place, 110))
    return picture


def jpeg(*faces, **options):
    file = io.BytesIO()
    scene(*faces, **options).convert("RGB").save(file, "JPEG", quality=90)
    return file.getvalue()


def london_photo(position):
    """One of the London set's colour photos, which shows a head with a margin."""
    with zipfile.ZipFile(london.ARCHIVE) as archive:
        return Image.open(io.BytesIO(archive.read(archive.namelist()[position])))


def portrait_photo(position):
    """That photo on a plain wall, as a JPEG file."""
    wall, file = Image.new("RGB", (640, 480), (200, 200, 200)), io.BytesIO()
    wall.paste(london_photo(position), (150, 80))
    wall.save(file, "JPEG", quality=90)
    return file.getvalue()


def album(att, people, photos=3):
    """A ZIP with a folder for each name, of the bundled person with the number given for it."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, person in people.items():
            for i in range(photos):
                archive.writestr(f"album/{name}/{i}.jpg", jpeg(att.images[10 * person + i]))
    return file.getvalue()
