import numpy as np
import pytest
from sklearn.datasets import load_digits

import eigendash
from eigendash import EigendashError
from eigendash.errors import AmbiguousError
from eigendash.faces.limits import LOCAL
from tests.making import (
    FACES,
    difference,
    mat,
    npy,
    npz,
    reasons,
    resized,
    sent,
    wall_with,
    written,
    zipped,
)

IMAGES = FACES[::10]
ROWS = IMAGES.reshape(40, -1)
TURNED = IMAGES.transpose(0, 2, 1).reshape(40, -1)
NAMES = [f"person {i // 2}" for i in range(40)]
NUMBERS = np.arange(40) // 2
STRETCHED = (IMAGES - IMAGES.min()) / np.ptp(IMAGES) * 255


@pytest.mark.parametrize(
    ("array", "layout"),
    [
        (ROWS, "rows"),
        (np.asfortranarray(ROWS), "rows"),
        (ROWS.T, "columns"),
        (TURNED, "rows-turned"),
        (TURNED.T, "columns-turned"),
        (IMAGES, "rows"),
        (IMAGES[:, ::-1], "rows-flipped"),
        (IMAGES.transpose(1, 2, 0), "columns"),
        (IMAGES.T, "columns-turned"),
        (IMAGES[..., None], "rows"),
        (ROWS[:, None], "rows"),
        (np.block([list(row) for row in IMAGES.reshape(5, 8, 112, 92)]), "sheet"),
        (np.stack([IMAGES] * 3, axis=-1), "rows"),
        (np.stack([IMAGES] * 3, axis=1), "rows"),
    ],
)
def test_any_layout_gives_upright_faces_and_is_named(array, layout):
    faces = sent({"faces.npy": npy(array)})
    assert np.array_equal(faces.images, IMAGES)
    assert f"in {layout} at 92x112" in faces.notes[0]


@pytest.mark.parametrize("size", [(32, 32), (47, 62), (64, 64), (23, 28)])
@pytest.mark.parametrize("count", [1, 5, 40])
def test_the_shape_is_found_for_few_or_small_faces(size, count):
    images = np.stack([resized(face, *size) for face in IMAGES[:count]])
    assert np.array_equal(sent({"a.npy": npy(images.reshape(count, -1))}).images, images)


def test_one_picture_is_one_face():
    assert np.array_equal(sent({"a.npy": npy(IMAGES[0])}).images, IMAGES[:1])


@pytest.mark.parametrize(
    ("array", "shown"),
    [
        (IMAGES / 255, IMAGES),
        (IMAGES.astype(">i4"), IMAGES),
        (IMAGES.astype(np.float16), IMAGES),
        (IMAGES * np.uint16(257), IMAGES),
        (IMAGES / IMAGES.max() * 1.0001, IMAGES / IMAGES.max() * 255),
        (IMAGES / 127.5 - 1, STRETCHED),
        (IMAGES / 100, STRETCHED),
    ],
)
def test_values_of_any_range_become_grey_levels(array, shown):
    assert difference(sent({"a.npy": npy(array)}).images, shown) < 0.5


@pytest.mark.parametrize("axis", [1, 3])
def test_flattened_colour_becomes_grey(axis):
    colour = np.stack([IMAGES, IMAGES * 0.8, IMAGES * 0.6], axis)
    faces = sent({"a.npy": npy(colour.reshape(40, -1))})
    assert difference(faces.images, IMAGES * 0.837) < 0.5


@pytest.mark.parametrize("digit", [None, *range(10)])
@pytest.mark.parametrize("side", [8, 32])
def test_a_stack_of_other_pictures_is_never_turned(digit, side):
    digits = load_digits()
    images = digits.images[:200] if digit is None else digits.images[digits.target == digit][:50]
    images = np.stack([resized(np.uint8(image * 15), side, side) for image in images])
    assert np.array_equal(sent({"a.npy": npy(images)}).images, images)


def test_each_suggestion_gives_the_pictures_and_the_first_is_upright():
    rng = np.random.default_rng(0)
    halves = np.stack([resized(rng.integers(0, 256, (6, 2), np.uint8), 16, 30) for _ in range(20)])
    images = np.concatenate([halves, halves[..., ::-1]], axis=2)
    files = {"a.npy": npy(np.c_[images.reshape(20, -1), np.arange(20) % 2])}
    with pytest.raises(AmbiguousError, match="--layout rows --shape 32x30") as question:
        sent(files)
    upright, turned, *_ = (sent(files, **reading.options) for reading in question.value.readings)
    assert np.array_equal(upright.images, images)
    assert np.array_equal(turned.images, images.swapaxes(1, 2))
    assert upright.people == {"0": 10, "1": 10}


def test_a_shape_given_as_height_by_width_is_obeyed_and_remarked_on():
    for array in (ROWS, IMAGES):
        faces = sent({"a.npy": npy(array)}, shape=(112, 92))
        assert np.array_equal(faces.images, IMAGES.swapaxes(1, 2))
        assert "width first, as in 92x112" in faces.notes[1]


def test_the_detector_tells_which_way_up_whole_photos_are():
    scenes = np.stack([wall_with((face, 2, 40 * i))[::2, ::2] for i, face in enumerate(IMAGES[:6])])
    for stored in (scenes, scenes.swapaxes(1, 2)):
        assert np.array_equal(sent({"a.npy": npy(stored.reshape(6, -1))}).images, scenes)


def test_the_advice_for_python_objects_works():
    table = np.c_[ROWS[:4].astype(object), NAMES[:4]]
    with pytest.raises(EigendashError, match=r"array.astype\(str\)"):
        sent({"a.npy": npy(table)})
    faces = sent({"a.npy": npy(table.astype(str))})
    assert np.array_equal(faces.images, IMAGES[:4])
    assert faces.labels.tolist() == NAMES[:4]


def test_of_two_likely_variables_the_user_chooses():
    files = {"a.npz": npz(X=ROWS, a=NUMBERS, b=NUMBERS // 2)}
    with pytest.raises(AmbiguousError, match="--labels") as question:
        sent(files)
    assert [len(sent(files, **each.options).people) for each in question.value.readings] == [20, 10]


def test_doubt_is_a_question_that_options_answer():
    noise = np.random.default_rng(0).integers(0, 256, (30, 480), np.uint8)
    with pytest.raises(AmbiguousError, match=r"--layout .* --shape"):
        sent({"a.npy": npy(noise)})
    assert np.array_equal(sent({"a.npy": npy(noise)}, shape=(20, 24)).images.ravel(), noise.ravel())
    chosen = sent({"a.npy": npy(noise)}, shape=(5, 6), layout="columns")
    assert np.array_equal(chosen.images[0].ravel(), noise[:, 0])
    with pytest.raises(AmbiguousError, match="do not divide into faces of 7x7"):
        sent({"a.npy": npy(noise)}, shape=(7, 7))


@pytest.mark.parametrize(
    ("files", "labels"),
    [
        ({"a.npz": npz(images=IMAGES, labels=NAMES)}, NAMES),
        ({"a.npz": npz(arr_0=ROWS, arr_1=NUMBERS)}, NUMBERS),
        ({"a.npz": npz(data=ROWS, images=IMAGES, target=NUMBERS)}, NUMBERS),
        ({"a.npz": npz(X=ROWS, y=np.array(NAMES, "S"))}, NAMES),
        ({"a.npz": npz(X=ROWS, y=np.eye(20)[NUMBERS])}, NUMBERS),
        ({"a.npz": npz(X=ROWS, shape=[112, 92])}, [""] * 40),
        ({"a.npz": npz(images=IMAGES, target=NUMBERS, target_names=NAMES[::2])}, NAMES),
        ({"a.npy": npy(ROWS), "a_target.npy": npy(NUMBERS * 1.0)}, NUMBERS),
        ({"a.zip": zipped({"a/x.npy": npy(ROWS), "a/y.txt": "\n".join(NAMES)})}, NAMES),
        ({"a.mat": mat(fea=TURNED * 1.0, gnd=NUMBERS[:, None])}, NUMBERS),
        ({"a.mat": mat(True, faces=TURNED.T, names=np.array(NAMES, object), n=40)}, NAMES),
        ({"a.mat": mat(faces=IMAGES.transpose(1, 2, 0), who=np.array(NAMES))}, NAMES),
        ({"a.mat": mat(db={"pixels": ROWS, "label": NUMBERS})}, NUMBERS),
        ({"a.npz": npz(X=ROWS, y=np.r_[np.nan, NUMBERS[1:]])}, ["", *NUMBERS[1:]]),
        ({"a.npy": npy(np.c_[ROWS, NUMBERS])}, NUMBERS),
        ({"a.npy": npy(np.c_[NUMBERS, TURNED / 255].T)}, NUMBERS),
        ({"a.mat": mat(X=TURNED.T, Y=np.eye(20)[NUMBERS].T)}, NUMBERS),
        ({"a.mat": mat(X=TURNED.T, id=NUMBERS + 1, names=NAMES[::2])}, NAMES),
        ({"no extension": mat(faces=ROWS)}, [""] * 40),
    ],
)
def test_labels_come_with_the_pixels(files, labels):
    faces = sent(files, LOCAL)
    assert np.array_equal(faces.images, IMAGES)
    assert faces.labels.tolist() == list(map(str, labels))


def test_of_two_sets_in_one_file_the_other_is_listed():
    data = npz(trainX=ROWS[:30], trainY=NUMBERS[:30], testX=ROWS[30:], testY=NUMBERS[30:])
    faces = sent({"a.npz": data})
    assert (len(faces), faces.labels[-1]) == (30, "14")
    assert list(reasons(faces)) == ["testX.npy", "testY.npy"]
    assert sent({"a.npz": data}, exclude=["train*"]).labels[0] == "15"


@pytest.mark.parametrize("name", ["labels.txt", "faces_labels.csv", "target.csv", "y.csv"])
def test_a_label_file_beside_the_array_is_found(tmp_path, name):
    written(tmp_path, {"faces.npy": npy(ROWS), name: "\n".join(NAMES).encode()})
    for source in (tmp_path, tmp_path / "faces.npy"):
        faces = eigendash.load(source)
        assert faces.labels.tolist() == NAMES
        assert faces.notes[-1] == f"Names come from {name}."
    assert not eigendash.load(tmp_path, names="none").people


def test_of_two_label_files_neither_is_guessed(tmp_path):
    lists = {"labels.txt": "\n".join(NAMES).encode(), "names.txt": b"other\n" * 40}
    source = written(tmp_path, {"faces.npy": npy(ROWS)} | lists) / "faces.npy"
    with pytest.raises(AmbiguousError, match=r"(?s)labels.txt.*names.txt") as question:
        eigendash.load(source)
    first, second = (eigendash.load(source, **each.options) for each in question.value.readings)
    assert (first.labels.tolist(), second.people) == (NAMES, {"other": 40})


@pytest.mark.parametrize("other", [NAMES, NAMES[::2]], ids=["the same", "too short"])
def test_a_second_label_file_that_disputes_nothing_needs_no_question(other):
    lists = {"labels.txt": NAMES, "names.txt": other}
    files = {name: "\n".join(names).encode() for name, names in lists.items()}
    assert sent({"a.npy": npy(ROWS)} | files).labels.tolist() == NAMES


def test_faces_can_be_found_in_an_array_of_photos():
    scenes = np.stack([wall_with((face, 2, 100)) for face in IMAGES[:2]] + [wall_with()])
    faces = sent({"a.npz": npz(x=scenes, y=[7, 8, 9])}, frame="detect")
    assert (faces.frame, faces.labels.tolist()) == ("detect", ["7", "8"])


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.npy": npy(np.array([{}], object))}, "Python objects"),
        ({"a.npy": npy(ROWS)[:-1]}, "not a whole NumPy file"),
        ({"a.npy": npy(ROWS * np.nan)}, "missing or infinite"),
        ({"a.npy": npy(NAMES)}, "no array of pixels"),
        ({"a.npy": b"words"}, "not a whole NumPy file"),
        ({"a.npz": npz(x=ROWS, y=NUMBERS[1:])}, "39 labels for 40 faces"),
        ({"a.mat": mat(x=ROWS)[:5000]}, "not a whole MATLAB file"),
        ({"a.mat": b"MATLAB 7.3".ljust(124) + b"\0\2IM"}, "not a whole MATLAB file"),
    ],
)
def test_unusable_arrays_get_a_message(files, message):
    with pytest.raises(EigendashError, match=message):
        sent(files)


def test_olivetti_as_published_and_as_r_writes_it(data, olivetti):
    from scipy.io import loadmat

    columns = loadmat(data / "olivettifaces.mat")["faces"]
    assert np.array_equal(olivetti.images, columns.T.reshape(400, 64, 64).transpose(0, 2, 1))
    header = ",".join(['""', *(f'"V{i + 1}"' for i in range(400))])
    lines = (f'"{i + 1}",{",".join(map(str, row))}' for i, row in enumerate(columns.tolist()))
    faces = sent({"faces.csv": "\n".join([header, *lines]).encode()})
    assert np.array_equal(faces.images, olivetti.images)
    assert not faces.people
