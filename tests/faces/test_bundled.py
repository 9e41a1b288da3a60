from zipfile import ZipFile

import numpy as np

import eigendash
from eigendash.detection.framing import Framer
from eigendash.sources.london import ARCHIVE
from eigendash.sources.photos.decode import decode


def test_the_bundled_faces_are_the_originals_but_for_a_few_levels(att, data):
    original = eigendash.load(data / "att.zip")
    assert list(att.labels) == list(original.labels)
    difference = np.abs(att.images.astype(int) - original.images)
    assert difference.max() <= 3
    assert np.count_nonzero(difference) < 1000


def test_the_london_faces_are_framed_as_their_photos_would_be(data):
    london = eigendash.load("london")
    assert (len(london.people), london.color.shape) == (102, (204, 224, 184, 3))
    assert ARCHIVE.stat().st_size <= 4_000_000 and "CC BY 4.0" in london.notes[0]
    errors = []
    with ZipFile(data / "london.zip") as archive:
        for position in range(0, 204, 33):
            photo = decode(archive.read(london.files[position]), colour=True)
            face = Framer.of(london).frame(photo)[0]
            pairs = (face.image, london.images[position]), (face.portrait, london.color[position])
            errors.append([np.abs(new.astype(int) - old).mean() for new, old in pairs])
    assert np.median(errors, axis=0).max() < 4  # A few faces settle at either of two sizes.
