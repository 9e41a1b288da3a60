"""The London set, which ships with the package as photos that are already aligned."""

from functools import cache
from zipfile import ZipFile

import numpy as np
from PIL import Image

from eigendash.detection.framing import Framed, Framer
from eigendash.faces.bundled import DATA
from eigendash.faces.faceset import FaceSet
from eigendash.faces.photo import Photo
from eigendash.faces.pictures import Pictures
from eigendash.faces.report import Note

ARCHIVE = DATA / "london.zip"
# Each photo just holds a surround, and its face has the size that a portrait gives it.
PHOTO_SIDE = 312
FACE_BOX = (66, 74, 180, 180)
CREDIT = Note(
    "The London faces are the Face Research Lab London Set, by Lisa DeBruine and Benedict Jones "
    "(2017), under CC BY 4.0. They were aligned and reduced.",
    "credit",
)


@cache
def london_faces() -> FaceSet:
    """Return the London set: 102 people in colour, each neutral and smiling."""
    with ZipFile(ARCHIVE) as archive:
        files = archive.namelist()
        faces = [_framed(Image.open(archive.open(file))) for file in files]
    return FaceSet(
        np.array([face.image for face in faces]),
        np.array([file.partition("/")[0] for file in files]),
        np.array(files),
        "detect",
        Pictures(face.surround for face in faces),
        notes=(CREDIT,),
        portraits=Pictures(face.portrait for face in faces),
    )


def _framed(image: Image.Image) -> Framed:
    photo = Photo(np.asarray(image.convert("L")), image.size, np.asarray(image))
    return Framer.detecting().frame_box(photo, FACE_BOX, alone=True)
