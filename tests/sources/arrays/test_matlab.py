"""MATLAB files as courses hand them out, and damaged or oversized ones on a hosted server."""

import io
import struct
import sys
import zlib

import numpy as np
import pytest

from eigendash import EigendashError
from eigendash.errors import LimitError
from eigendash.faces.limits import HOSTED, LOCAL
from tests.making import FACES, mat, resized, sent

h5py = pytest.importorskip("h5py", reason="h5py has no wheel for this Python")

IMAGES = np.stack([resized(face, 23, 28) for face in FACES[:120:5]])
COLUMNS = IMAGES.T.reshape(-1, 24)
NUMBERS = np.arange(24) // 2 + 1
NAMES = [f"José {number}" for number in NUMBERS]


def cells(values):
    array = np.empty(len(values), object)
    array[:] = list(values)
    return array


def version_73(write):
    with h5py.File(file := io.BytesIO(), "w", userblock_size=512) as root:
        write(root)
    return b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM" + file.getvalue()[128:]


def plain_73(root):
    root["faces"], root["gnd"] = IMAGES.swapaxes(1, 2), NUMBERS[None] * 1.0


def struct_73(root):
    for field, values in (("img", IMAGES), ("name", NAMES)):
        references = root.create_dataset(f"db/{field}", (24, 1), h5py.ref_dtype)
        for i, value in enumerate(values):
            codes = np.uint16([[*map(ord, value)]]) if field == "name" else value
            item = root.create_dataset(f"#refs#/{field}{i}", data=codes.T)
            item.attrs["MATLAB_class"] = np.bytes_("char" if field == "name" else "uint8")
            references[i] = item.ref


RECORDS = np.array(list(zip(IMAGES, NAMES, strict=True)), [("img", object), ("name", object)])
STACKS = cells([stack.transpose(1, 2, 0) for stack in IMAGES.reshape(12, 2, 28, 23)])
FORMS = {
    "fea and gnd": (mat(True, fea=COLUMNS.T * 1.0, gnd=NUMBERS[:, None] * 1.0), NUMBERS),
    "X and l": (mat(X=COLUMNS, l=NUMBERS), NUMBERS),
    "faces of each person": (mat(faces=COLUMNS, nfaces=[2] * 12, m=23, n=28, person=12), NUMBERS),
    "a cell of pictures": (mat(faces=cells(IMAGES), names=cells(NAMES)), NAMES),
    "a cell of stacks": (mat(facedat=STACKS, dirnames=cells(NAMES[::2])), NAMES),
    "a struct array": (mat(db=RECORDS), NAMES),
    "a cell of structs": (mat(db=cells([{"img": i, "who": n} for i, n in RECORDS])), NAMES),
    "7.3": (version_73(plain_73), NUMBERS),
    "a struct array in 7.3": (version_73(struct_73), NAMES),
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_faces(form):
    data, labels = FORMS[form]
    faces = sent({"a.mat": data}, HOSTED if "struct array" in form else LOCAL)
    assert np.array_equal(faces.images, IMAGES)
    assert faces.labels.tolist() == list(map(str, labels))


def test_a_small_file_that_would_fill_memory_is_refused():
    data = mat(db={"inner": cells([1.0] * 7)})
    size = struct.pack("<ii", 1, 7)
    assert data.count(size) == 1
    body = zlib.compress(data.replace(size, struct.pack("<ii", 1, 1 << 28))[128:])
    vast = version_73(lambda root: root.create_dataset("x", (1 << 15, 1 << 15), "u1", chunks=True))
    for upload in (data[:128] + struct.pack("<II", 15, len(body)) + body, vast):
        with pytest.raises(LimitError):
            sent({"a.mat": upload})


def test_damage_that_can_crash_the_parser_gets_a_message():
    data = mat(faces=COLUMNS)
    tag = struct.pack("<II", 2, COLUMNS.size)
    assert data.count(tag) == 1
    with pytest.raises(EigendashError, match="Save it again"):
        sent({"a.mat": data.replace(tag, struct.pack("<II", 14, COLUMNS.size))})


def test_a_file_cannot_make_the_server_read_another(tmp_path):
    (raw := tmp_path / "private.bin").write_bytes(IMAGES.tobytes())
    (other := tmp_path / "private.mat").write_bytes(version_73(plain_73))

    def write(root):
        root.create_dataset("stored", IMAGES.shape, "u1", external=[(raw, 0, IMAGES.size)])
        root["linked"] = h5py.ExternalLink(other, "faces")

    with pytest.raises(EigendashError, match="no array of pixels"):
        sent({"a.mat": version_73(write)}, LOCAL)


def test_without_h5py_only_version_73_is_refused(monkeypatch):
    monkeypatch.setitem(sys.modules, "h5py", None)
    assert len(sent({"a.mat": FORMS["X and l"][0]}, LOCAL)) == 24
    with pytest.raises(EigendashError, match=r"needs h5py.*-v7"):
        sent({"a.mat": FORMS["7.3"][0]}, LOCAL)
