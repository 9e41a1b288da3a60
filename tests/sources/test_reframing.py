import numpy as np
import pytest

import eigendash
from eigendash import EigendashError
from eigendash.detection.framing import Framer
from eigendash.sources.photos.decode import decode
from tests.making import FACES, difference, encoded, resized, sent
from tests.photographs import jpeg

PEOPLE = range(0, 80, 10)
CROPPED = {f"s{i}/1.png": encoded(FACES[i]) for i in PEOPLE}
UNCROPPED = {f"s{i}/1.jpg": jpeg(FACES[i]) for i in PEOPLE}


@pytest.mark.parametrize(
    ("files", "options", "shape"),
    [
        (CROPPED, {"size": (46, 56)}, (56, 46)),
        (CROPPED, {"crop": "close"}, (72, 64)),
        (UNCROPPED, {"size": (48, 48)}, (48, 48)),
        (UNCROPPED, {"crop": "close", "size": (40, 40)}, (40, 40)),
    ],
)
def test_a_photo_is_framed_as_a_probe_just_as_it_was_loaded(files, options, shape):
    faces = sent(files, **options)
    assert faces.shape == shape
    framer = Framer.of(faces)
    probes = [framer.frame(decode(files[file]))[0].image.ravel() for file in faces.files]
    correlations = np.corrcoef(probes, faces.images.reshape(len(faces), -1))[:8, 8:]
    assert correlations.argmax(axis=1).tolist() == list(range(8))
    assert np.median(correlations.diagonal()) > 0.8


@pytest.mark.parametrize("sizes", [[(32, 32)], [(64, 64), (32, 32)]])
def test_a_full_size_crop_is_trimmed_as_the_gallerys_faces_were(sizes):
    files = CROPPED
    for size in sizes:
        files = {"saved": eigendash.Gallery(sent(files, size=size)).to_bytes(fitted=False)}
    gallery = eigendash.Gallery.load(files["saved"])
    doubled = [resized(FACES[i], 184, 224) for i in PEOPLE]
    for photos in (CROPPED.values(), doubled):
        faces = np.array([probe.faces[0].image for probe in gallery.read(photos)])
        assert difference(faces, gallery.faces.images) < 1


def test_a_close_crop_leaves_out_the_background():
    dark, light = (np.full((200, 200), level, np.uint8) for level in (0, 255))
    dark[44:156, 54:146] = light[44:156, 54:146] = FACES[0]
    files = {"dark.png": encoded(dark), "light.png": encoded(light)}
    first, second = sent(files, names="none", frame="detect", crop="close").images.astype(int)
    assert np.abs(first - second).mean() < 5


def test_duplicates_are_kept_on_request():
    files = {"Ada_1.png": encoded(FACES[0]), "Ada_2.png": encoded(FACES[0])}
    assert [item.code for item in sent(files).skipped] == ["duplicate"]
    kept = sent(files, keep_duplicates=True)
    assert (kept.people, kept.skipped) == ({"Ada": 2}, ())


@pytest.mark.parametrize("options", [{"size": (0, 5)}, {"size": 32}, {"size": (9, 2000)}])
def test_an_impossible_size_is_refused(options):
    with pytest.raises(EigendashError, match="size"):
        eigendash.load("att", **options)
