"""The public face sets, loaded as a user would load them."""

import math
import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import numpy as np
import pandas as pd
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


def _found(file: str, wanted: Callable[[str], bool] = bool, **options: str) -> FaceSet:
    """Load some photos of an archive with every face found and aligned."""
    with TemporaryDirectory() as folder, ZipFile(DATA / file) as archive:
        photos = [name for name in archive.namelist() if not name.endswith("/")]
        archive.extractall(folder, filter(wanted, photos))
        return eigendash.load(folder, frame="detect", **options)


@cache
def held_out_lfw() -> FaceSet:
    """The fifth of LFW's people from whom nothing that ships was learned."""
    return _found(
        "lfw.zip", lambda name: name.endswith(".jpg") and is_held_out(name.split("/")[-2])
    )


def _found_fairface() -> FaceSet:
    return _found(
        "fairface.zip", lambda name: int(name.removesuffix(".jpg")) % 5 == 0, names="none"
    )


@cache
def fairface_groups() -> dict[str, FaceSet]:
    """The held-out fifth of FairFace, one photo a person, by its makers' labels."""
    faces = _found_fairface()
    faces = faces.with_labels(faces.files)
    labels = pd.read_csv(DATA / "fairface-groups.csv", index_col="file").loc[list(faces.files)]
    groups = labels.groupby(["race", "gender"]).indices | labels.groupby("age").indices
    return {
        key if isinstance(key, str) else ", ".join(key): faces.take(rows)
        for key, rows in groups.items()
    }


@cache
def jaffe() -> FaceSet:
    return _found("jaffe.zip")


@cache
def cropped_jaffe() -> FaceSet:
    return eigendash.load(DATA / "jaffe.zip")


@cache
def children() -> FaceSet:
    return _found("children.zip")


@cache
def women() -> FaceSet:
    return _found("vggface2-women.zip")


@cache
def men() -> FaceSet:
    return _found("vggface2-men.zip")


@cache
def london() -> FaceSet:
    return _found("london.zip")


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
