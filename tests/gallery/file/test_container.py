import json
import tracemalloc
import zlib
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eigendash import EigendashError, FaceSet, Gallery
from eigendash.errors import LimitError
from eigendash.faces.faceset import Skipped
from eigendash.faces.limits import HOSTED, LOCAL, MB
from eigendash.gallery.file import container
from eigendash.gallery.file.container import MAGIC, PRELUDE, Contents

PIXELS = np.random.default_rng(0).integers(0, 256, (3, 6, 5), dtype=np.uint8)
FACES = FaceSet(
    PIXELS,
    np.array(["Ada", "李", ""]),
    np.array(["a.jpg", "b.jpg", "c.jpg"]),
    "detect",
    (PIXELS[0].repeat(2, 0), None, PIXELS[2].T),
    (Skipped("d.txt", "Not an image."),),
    ("A note.",),
)
FITTED = {"axes": np.float32([[1, 2], [3, 4]]).T, "scalar": np.array(0.5), "none": np.empty((0, 3))}
FILE = b"".join(container.encode(Contents(FACES, {"any": [1]}, FITTED))[0])


def split(data):
    end = PRELUDE.size + PRELUDE.unpack_from(data)[2]
    return json.loads(data[PRELUDE.size : end]), data[end:]


def joined(header, body):
    """A file whose header passes its checksum, whatever it says."""
    text = header if isinstance(header, bytes) else json.dumps(header).encode()
    return PRELUDE.pack(MAGIC, container.VERSION, len(text), zlib.crc32(text)) + text + body


def refused_in_little_memory(data, limits=LOCAL):
    tracemalloc.start()
    try:
        with pytest.raises(EigendashError, match="damaged"):
            container.read(data, limits=limits)
        assert tracemalloc.get_traced_memory()[1] < 5 * MB
    finally:
        tracemalloc.stop()


def test_everything_round_trips():
    contents = container.read(FILE)
    faces = contents.faces
    assert (faces.digest, faces.skipped, faces.notes) == (FACES.digest, FACES.skipped, FACES.notes)
    assert contents.settings == {"any": [1]}
    np.testing.assert_equal(tuple(faces.surrounds), tuple(FACES.surrounds))
    for name, array in FITTED.items():
        np.testing.assert_array_equal(contents.fitted[name], array, strict=True)


def test_a_gallery_is_known_by_its_content(tmp_path):
    (tmp_path / "any.name").write_bytes(FILE)
    (tmp_path / "not.eigendash").write_bytes(b"PK\x03\x04")
    assert container.is_gallery(FILE[:16])
    assert container.is_gallery(tmp_path / "any.name")
    for other in ("not.eigendash", "absent", "."):
        assert not container.is_gallery(tmp_path / other)


def test_any_changed_byte_and_any_cut_is_noticed():
    for at in range(len(FILE)):
        for data in (FILE[:at], FILE[:at] + bytes([FILE[at] ^ 4]) + FILE[at + 1 :]):
            with pytest.raises(EigendashError, match=r"damaged|newer"):
                container.read(data)
    with pytest.raises(EigendashError, match="damaged"):
        container.read(FILE + b"\0")


def test_faces_can_be_rescued_from_behind_a_damaged_fit():
    with pytest.raises(EigendashError, match="faces are whole"):
        container.read(FILE[:-3])
    assert container.read_faces(FILE[:-3]).digest == FACES.digest


def test_a_newer_format_asks_for_an_upgrade():
    with pytest.raises(EigendashError, match=r"format 3.*Upgrade"):
        container.read(MAGIC + b"\3" + FILE[len(MAGIC) + 1 :])


@pytest.mark.parametrize(
    "lie",
    [
        {"shape": [10**6, 10**4, 10**4]},
        {"shape": [3, -6, -5]},
        {"shape": [0, 10**30, 1], "crc32": 0},
        {"shape": [10**12, 0, 1], "crc32": 0},
        {"shape": [10**4000] * 100},
        {"dtype": "O"},
        {"dtype": "(1,,)u1"},
        {"dtype": "(1000000,1000)u1"},
    ],
)
def test_a_lie_about_an_array_is_refused_without_allocating(lie):
    header, body = split(FILE)
    header["arrays"][0] |= lie
    refused_in_little_memory(joined(header, body))


@pytest.mark.parametrize(
    "shapes", [np.ones((3, 10**6), "u1"), np.uint32([[1, 90], [0, 0], [9, 0]])]
)
def test_margins_of_senseless_sizes_are_refused_without_allocating(shapes):
    header, body = split(FILE)
    header["arrays"][1] |= {"dtype": shapes.dtype.str, "shape": shapes.shape}
    header["arrays"][1]["crc32"] = zlib.crc32(shapes)
    data = joined(header, body[: PIXELS.size] + shapes.tobytes() + body[PIXELS.size + 24 :])
    refused_in_little_memory(data, replace(LOCAL, photo_pixels=80**2))


def test_a_name_is_read_as_text_that_can_be_shown_and_has_a_limit():
    header, body = split(FILE)
    header["labels"][0] = "a\ud800"
    assert container.read(joined(header, body)).faces.labels[0] == r"a\ud800"
    header["labels"][0] = "a" * 5000
    with pytest.raises(LimitError, match="5,000 characters"):
        container.read(joined(header, body))
    with pytest.raises(LimitError, match="5,000 characters"):  # so no such file is ever written
        container.encode(Contents(replace(FACES, labels=header["labels"]), {}))


def test_limits_hold():
    with pytest.raises(LimitError, match="limit of 2 photos"):
        container.read(FILE, limits=replace(HOSTED, photos=2))
    with pytest.raises(LimitError, match="limit"):
        container.read(FILE, limits=replace(HOSTED, unpacked_bytes=100))
    with pytest.raises(LimitError, match="names"):
        container.read(joined(b"[" + b"[]," * 3 * MB + b"0]", b""), limits=HOSTED)
    with pytest.raises(EigendashError, match="damaged"):
        container.read(joined(b"[" * MB, b""), limits=HOSTED)
    vast = FaceSet(np.empty((0, 7000, 7000), np.uint8), np.array([]), np.array([]))
    with pytest.raises(LimitError, match="7,000x7,000"):
        container.read(b"".join(container.encode(Contents(vast, {}))[0]), limits=HOSTED)


@pytest.fixture(scope="module")
def real(att):
    faces = FaceSet.from_arrays(att.images[:30:5, ::4, ::4], att.labels[:30:5])
    file = Gallery.fit(faces, "eigenfaces").to_bytes()
    return lambda: (file, faces.images[0])  # Hypothesis would print the values themselves


ODD = st.sampled_from(
    [None, True, -1, 0, 1, 2**70, 0.5, float("nan"), "", "x", "<f8", "|b1", [], [[]], [1], {}]
)


@settings(max_examples=200)
@given(st.data())
def test_a_header_that_says_anything_gives_a_result_or_a_message(real, data):
    file, face = real()
    header, body = split(file)
    holder, key = header, data.draw(st.sampled_from(sorted(header)))
    while holder[key] and isinstance(holder[key], dict | list) and data.draw(st.integers(0, 5)):
        holder = holder[key]
        keys = sorted(holder) if isinstance(holder, dict) else range(len(holder))
        key = data.draw(st.sampled_from(keys))
    if data.draw(st.integers(0, 5)):
        holder[key] = data.draw(ODD)
    else:
        del holder[key]
    with suppress(EigendashError):
        gallery = Gallery.load(joined(header, body), limits=HOSTED, fitted=True)
        assert len(gallery.identify(face)) == 1


@settings(max_examples=60)
@given(st.data())
def test_fitted_arrays_of_any_shape_or_value_give_a_result(real, data):
    file, face = real()
    contents = container.read(file)
    name = data.draw(st.sampled_from(sorted(contents.fitted)))
    array = contents.fitted[name]
    spoilt = data.draw(
        st.sampled_from(
            [
                array.ravel()[1:],
                array.T,
                array[None],
                np.full(array.shape, np.nan),
                np.zeros(array.shape, bool),
                np.full(array.shape, -(10**9)),
            ]
        )
    )
    pieces, _ = container.encode(replace(contents, fitted={**contents.fitted, name: spoilt}))
    (match,) = Gallery.load(b"".join(pieces), fitted=True).identify(face)
    assert json.loads(json.dumps(match.record(), allow_nan=False))["verdict"] != "error"
