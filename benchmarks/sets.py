"""The public face sets, loaded as a user would load them."""

import math
import re
from dataclasses import replace
from functools import cache
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import numpy as np
from PIL import Image

import eigendash
from benchmarks.harness import DATA
from eigendash import FaceSet
from scripts.lfw_split import is_held_out

FRONTAL = 12.5  # degrees


@cache
def att() -> FaceSet:
    return eigendash.load(DATA / "att.zip")


@cache
def olivetti() -> FaceSet:
    faces = eigendash.load(DATA / "olivettifaces.mat")
    return replace(faces, labels=np.array([f"s{i // 10 + 1}" for i in range(len(faces))]))


@cache
def georgia_tech() -> FaceSet:
    return eigendash.load(DATA / "georgia-tech.zip")


@cache
def yale_b() -> FaceSet:
    return eigendash.load(DATA / "yale-b.zip", exclude=["*Ambient*", "*.bad"])


@cache
def yale_a() -> FaceSet:
    return eigendash.load(DATA / "yale-a.zip")


@cache
def held_out_lfw() -> FaceSet:
    """The fifth of LFW's people from whom nothing that ships was learned, found and aligned."""
    with TemporaryDirectory() as folder, ZipFile(DATA / "lfw.zip") as archive:
        photos = [name for name in archive.namelist() if name.endswith(".jpg")]
        archive.extractall(folder, [name for name in photos if is_held_out(name.split("/")[-2])])
        return eigendash.load(folder, frame="detect")


def lfw() -> FaceSet:
    return eigendash.load(DATA / "lfw.zip")


def small_lfw() -> FaceSet:
    faces = lfw()
    images = np.array([Image.fromarray(face).resize((64, 64)) for face in faces.images])
    return replace(faces, images=images)


def multiplied(faces: FaceSet, count: int) -> FaceSet:
    """Return so many faces: these, then shifted and mirrored copies with people of their own."""
    copies = range(math.ceil(count / len(faces)))
    moved = [np.roll(faces.images, divmod(i // 2, 3), (1, 2))[..., :: (-1) ** i] for i in copies]
    labels = [f"{label}-{i}" for i in copies for label in faces.labels]
    return FaceSet.from_arrays(np.concatenate(moved)[:count], labels[:count])


def is_lit_from_the_front(file: str) -> bool:
    """`A+035E-20` in a Yale B name is the light's azimuth and elevation."""
    angles = re.findall(r"A([+-]\d+)E([+-]\d+)", file)[0]
    azimuth, elevation = (math.radians(int(angle)) for angle in angles)
    return math.cos(azimuth) * math.cos(elevation) >= math.cos(math.radians(FRONTAL))
