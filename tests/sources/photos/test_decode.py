import io
import struct
import zipfile
from types import SimpleNamespace

import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageOps
from PIL.PngImagePlugin import PngInfo

from eigendash import EigendashError
from eigendash.errors import LimitError
from eigendash.faces.limits import HOSTED, Limits
from eigendash.sources.photos.decode import decode
from eigendash.sources.photos.headers import prepare
from tests.making import FACES, difference, encoded, png, resized

pillow_heif.register_heif_opener()
FACE = FACES[0]
STRETCHED = (FACE - FACE.min()) / np.ptp(FACE) * 255


@pytest.fixture(scope="module")
def formats(data):
    with zipfile.ZipFile(data / "formats.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.parametrize("mode", ["L", "RGB"])
@pytest.mark.parametrize(
    "kind", ["JPEG", "PNG", "HEIF", "AVIF", "WEBP", "GIF", "BMP", "TIFF", "PPM"]
)
def test_each_format_is_told_by_its_content(kind, mode):
    photo = decode(
        encoded(Image.fromarray(FACE).convert(mode), kind, quality=90)
        if kind != "TIFF"
        else encoded(Image.fromarray(FACE).convert(mode), kind)
    )
    assert photo.size == (92, 112)
    assert difference(photo.grey, FACE) < 2.5


def test_a_jpegs_colours_are_pillows_and_its_grey_is_the_same_without_them():
    data = encoded(np.random.default_rng(0).integers(0, 256, (64, 48, 3), np.uint8), "JPEG")
    photo = decode(data, colour=True)
    assert np.abs(photo.colour - np.asarray(Image.open(io.BytesIO(data)), int)).max() <= 1
    assert np.array_equal(photo.grey, decode(data).grey)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF", "HEIF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_orientation_is_applied_once(kind, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    viewed = ImageOps.exif_transpose(Image.open(io.BytesIO(encoded(FACE, exif=exif))))
    photo = decode(encoded(np.dstack([FACE] * 3), kind, exif=exif.tobytes()), colour=True)
    assert photo.size == viewed.size
    assert photo.colour.shape == (*photo.grey.shape, 3)
    assert difference(photo.grey, np.asarray(viewed)) < 5


@pytest.mark.parametrize(
    ("kind", "values", "shown"),
    [
        ("PNG", FACE * np.uint16(257), FACE),
        ("TIFF", FACE * np.uint16(257), FACE),
        ("PPM", FACE * np.uint16(257), FACE),
        ("TIFF", FACE / np.float32(255), FACE),
        ("TIFF", FACE.astype(np.float32), FACE),
        ("PNG", FACE * np.uint16(16), STRETCHED),
        ("PNG", FACE + np.uint16(30_000), STRETCHED),
        ("TIFF", FACE / np.float32(25_500), STRETCHED),
        ("TIFF", FACE - np.float32(100), STRETCHED),
        ("TIFF", FACE * np.int32(100_000), STRETCHED),
    ],
)
def test_deep_grey_is_scaled_and_stretched_only_if_it_uses_little_range(kind, values, shown):
    assert difference(decode(encoded(values, kind)).grey, shown) < 0.5


@pytest.mark.parametrize(("gain", "shown"), [(257, FACE), (4, STRETCHED)])
def test_deep_colour_keeps_its_low_bytes(gain, shown):
    values = np.repeat(FACE * np.uint16(gain), 3, axis=1).astype(">u2")
    data = png(92, 112, 16, 2, b"".join(b"\0" + row.tobytes() for row in values))
    assert difference(decode(data).grey, shown) < 0.5


@pytest.mark.parametrize(("kind", "mode"), [("JPEG", "CMYK"), ("TIFF", "CMYK"), ("PNG", "P")])
def test_other_colour_modes(kind, mode):
    assert difference(decode(encoded(Image.fromarray(FACE).convert(mode), kind)).grey, FACE) < 4


@pytest.mark.parametrize("channels", [1, 3])
def test_pixels_under_transparency_stay_hidden(channels):
    alpha = np.full_like(FACE, 255)
    alpha[:20] = 0
    grey = decode(encoded(np.dstack([FACE] * channels + [alpha]))).grey
    assert (grey[:20] == 255).all()
    assert np.array_equal(grey[20:], FACE[20:])


@pytest.mark.parametrize("header", [b"P5\n92 112\n255\n", b"P5\n# by GIMP\n92 112\n255\n"])
def test_pgm_pixels_that_look_like_white_space_are_pixels(header):
    face = FACE.copy()
    face[0, :3] = 10
    assert np.array_equal(decode(header + face.tobytes()).grey, face)


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
def test_a_large_photo_is_reduced_but_states_its_full_size(kind):
    photo = decode(encoded(resized(FACE, 920, 1120), kind), longest=200)
    assert photo.size == (920, 1120)
    assert 200 <= len(photo.grey) < 400
    assert difference(resized(photo.grey, 92, 112), FACE) < 2


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "HEIF", "WEBP", "GIF", "BMP", "TIFF", "PPM"])
def test_half_a_photo_is_refused(kind):
    data = encoded(FACE, kind)
    with pytest.raises(EigendashError, match="cut short"):
        decode(data[: len(data) // 2])


@pytest.mark.parametrize(
    ("data", "reason"), [(b"", "empty"), (b"notes", "not a JPEG"), (b"%!PS-Adobe", "not a JPEG")]
)
def test_other_files_are_refused(data, reason):
    with pytest.raises(EigendashError, match=reason):
        decode(data)


def test_published_orientations_all_show_one_picture(formats):
    upright, *others = (
        decode(formats[f"exif/Portrait_{i}.jpg"], longest=200).grey for i in (1, 0, *range(2, 9))
    )
    assert max(difference(upright, other) for other in others) < 3


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("avif/kimono.avif", "avif/kimono.rotate90.avif"),
        ("avif/kimono.avif", "avif/kimono.mirror-horizontal.avif"),
        ("jpeg/pil_sample_rgb.jpg", "jpeg/pil_sample_cmyk.jpg"),
    ],
)
def test_published_pairs_show_one_picture(formats, first, second):
    assert difference(decode(formats[first]).grey, decode(formats[second]).grey) < 8


def test_published_formats_have_the_size_that_a_viewer_shows(formats):
    names = [n for n in formats if n.endswith((".png", ".webp", ".mpo", "arrow.heic"))]
    assert len(names) > 150
    for name in names:
        photo = decode(formats[name])
        viewed = ImageOps.exif_transpose(Image.open(io.BytesIO(formats[name])))
        assert photo.size == photo.grey.shape[::-1] == viewed.size, name


@pytest.mark.parametrize("progressive", [False, True])
def test_a_jpeg_that_lacks_only_its_end_marker_is_whole(progressive):
    data = encoded(FACE, "JPEG", progressive=progressive)
    assert np.array_equal(decode(data[:-2]).grey, decode(data).grey)
    with pytest.raises(EigendashError, match="cut short"):
        decode(data[:-200])


def test_a_png_with_megabytes_of_metadata_is_whole():
    xmp = PngInfo()
    xmp.add_itxt("XML:com.adobe.xmp", "x" * 3_000_000, zip=True)
    for metadata in ({"pnginfo": xmp}, {"icc_profile": bytes(3_000_000)}):
        assert np.array_equal(decode(encoded(FACE, **metadata)).grey, FACE)


def test_a_deep_tiff_in_which_zero_is_white_is_no_negative():
    data = encoded((255 - FACE) * np.uint16(257), "TIFF")
    black_is_zero, white_is_zero = (struct.pack("<HHIH", 262, 3, 1, value) for value in (1, 0))
    assert data.count(black_is_zero) == 1
    assert np.array_equal(decode(data.replace(black_is_zero, white_is_zero)).grey, FACE)


@pytest.mark.parametrize(("kind", "each"), [("PNG", 6), ("WEBP", 18), ("HEIF", 10)])
def test_the_decoding_budget_is_checked_from_the_header(kind, each, monkeypatch):
    image = Image.fromarray(FACE).convert("RGB")
    data, cost = encoded(image, kind), each * FACE.size
    assert decode(data, limits=Limits(decode_bytes=cost), colour=True).size == (92, 112)
    monkeypatch.setattr(
        type(Image.open(io.BytesIO(data))), "load", lambda _: pytest.fail("decoded")
    )
    with pytest.raises(LimitError, match="to decode"):
        decode(data, limits=Limits(decode_bytes=cost - 1))


def test_a_jpeg_past_the_budget_passes_when_it_can_be_decoded_reduced():
    data, limits = encoded(resized(FACE, 920, 1120), "JPEG"), Limits(decode_bytes=500_000)
    assert decode(data, limits=limits, longest=200).size == (920, 1120)
    with pytest.raises(LimitError, match="to decode"):
        decode(data, limits=limits)


@pytest.mark.parametrize(("size", "bits"), [((5712, 4284), 8), ((4032, 3024), 10)])
def test_an_iphones_heic_is_within_the_hosted_budget_in_colour(size, bits):
    data = encoded(Image.fromarray(FACE).convert("RGB"), "HEIF")
    header = SimpleNamespace(
        size=size, format="HEIF", mode="RGB", tile=[], info={"bit_depth": bits}
    )
    assert 200e6 < prepare(header, data, HOSTED, 1, colour=True) <= HOSTED.decode_bytes
