import io
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from eigendash import load
from eigendash.detection.framing import Framer
from eigendash.errors import LimitError
from eigendash.faces.limits import HOSTED
from eigendash.sources.entries import Upload
from eigendash.sources.photos.decode import decode
from eigendash.ui.hosting.cache import size_of
from eigendash.ui.hosting.host import Host
from eigendash.ui.uploaded_photo import UploadedPhoto
from tests.photographs import jpeg


def test_a_photo_whose_colours_are_past_the_limit_is_still_read(att):
    upload, limits = Upload("me.jpg", jpeg(att.images[0])), replace(HOSTED, decode_bytes=2_000_000)
    with pytest.raises(LimitError):
        decode(upload.data, limits=limits, colour=True)
    assert UploadedPhoto.read(upload, Framer.detecting(), limits).face


def test_faces_keep_their_numbers_and_none_is_marked_twice(att):
    framer = Framer.detecting()
    photo = UploadedPhoto.read(Upload("us.jpg", jpeg(*att.images[[0, 10, 20]])), framer, HOSTED)
    first, _, third = photo.found
    photo.drop(1)
    assert (list(photo.faces), photo.chosen) == ([2, 3], 2)
    photo.place(framer.frame_box(photo.decoded, third.box, align=True), 2)
    assert list(photo.faces) == [2]
    photo.place(framer.frame_box(photo.decoded, first.box, align=True))
    assert (list(photo.faces), photo.chosen) == ([1, 2], 1)
    photo.reset()
    assert not photo.is_corrected


def test_thirty_colour_photos_from_phones_fit_in_a_hosted_server():
    portrait, file = load("london").picture(0), io.BytesIO()
    Image.fromarray(portrait).resize((1500, 2000)).save(file, "JPEG")
    photo = UploadedPhoto.read(Upload("me.jpg", file.getvalue()), Framer.detecting(), HOSTED)
    assert 30 * size_of(photo) < Host().visitors_bytes
    assert np.abs(photo.decoded.colour - np.asarray(Image.open(file), int)).mean() < 2
