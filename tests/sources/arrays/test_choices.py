"""Class lists, workbooks and coursework files: read rightly, or with a question that helps."""

import io
import struct

import numpy as np
import openpyxl
import pandas as pd
import pytest
from sklearn.datasets import load_digits

import eigendash
from eigendash import EigendashError
from eigendash.errors import AmbiguousError
from eigendash.faces.limits import LOCAL
from tests.making import FACES, difference, encoded, mat, npy, npz, photos, resized, sent, written

FILES = [f"IMG_{i}.png" for i in range(4)]
PHOTOS = photos(*FILES)
NAMES = ["Ada", "Bob", "Cleo", "Dev"]
SURNAMES = ["Wu", "Wu", "Koch", "Meier"]
FULL = [f"{given} {family}" for given, family in zip(NAMES, SURNAMES, strict=True)]
TWO_WUS = ["Wu (5)", "Wu (6)", "Koch", "Meier"]
CLASSES = ["7a", "7b"] * 2
IMAGES = np.stack([resized(face, 23, 28) for face in FACES[:120:2]])
BY_PERSON = IMAGES.reshape(12, 5, 28, 23)
PEOPLE = [str(1 + i // 5) for i in range(60)]


def class_list(**columns):
    return pd.DataFrame({"Photo": FILES, **columns}).to_csv(index=False).encode()


def workbook(hidden=(), **sheets):
    book = openpyxl.Workbook()
    book.active["Z99"].fill = openpyxl.styles.PatternFill("solid", "FF0000")
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows:
            sheet.append(list(row))
    book.save(file := io.BytesIO())
    return file.getvalue()


def rows_of(names):
    return [("file", "name"), *zip(FILES, names, strict=False)]


def answers(files, **options):
    """The names that each reading of a question gives."""
    with pytest.raises(AmbiguousError) as question:
        sent(files, **options)
    readings = question.value.readings
    assert all(reading.options["labels"] in str(question.value) for reading in readings)
    return [sent(files, **reading.options).labels.tolist() for reading in readings]


@pytest.mark.parametrize(
    ("columns", "names", "place"),
    [
        ({"Student": NAMES, "Age": 12, "Sex": [*"fmfm"]}, NAMES, "column Student"),
        ({"No": [1, 2, 3, 4], "Élève": NAMES, "Classe": "7a"}, NAMES, "column Élève"),
        ({"Class": CLASSES, "Student name": NAMES}, NAMES, "column Student name"),
        ({"Surname": SURNAMES, "First name": NAMES}, FULL, "columns First name and Surname"),
        ({"Name": SURNAMES, "Pupil ID": [5, 6, 7, 8]}, TWO_WUS, "column Name"),
        ({"Name": SURNAMES, "id": [5, 6, 7, 8]}, SURNAMES, "column Name"),
        ({"Pupil": NAMES, "Email": [f"{n}@example.org" for n in NAMES]}, NAMES, "column Pupil"),
        ({"person_id": [5, 6, 7, 8]}, [*"5678"], "column person_id"),
        ({"subject": [7, 7, 8, 9]}, [*"7789"], "column subject"),
    ],
)
def test_the_one_column_that_can_name_people_does_and_is_noted(columns, names, place):
    faces = sent(PHOTOS | {"list.csv": class_list(**columns)})
    assert faces.labels.tolist() == names
    assert f"Names come from list.csv, {place}." in faces.notes
    assert not faces.skipped


@pytest.mark.parametrize(
    ("columns", "first"),
    [
        ({"Class": CLASSES, "Student": NAMES}, NAMES),
        ({"Vorname": NAMES, "Name": SURNAMES}, FULL),
        ({"Student name": NAMES, "Teacher name": SURNAMES}, NAMES),
        ({"Child": NAMES, "Parent name": FULL}, NAMES),
        ({"Class name": CLASSES, "Student": NAMES}, NAMES),
        ({"Student": NAMES, "Subject": ["Art", "Maths"] * 2}, NAMES),
    ],
)
def test_several_columns_are_a_question_with_the_likeliest_first(columns, first):
    files = PHOTOS | {"list.csv": class_list(**columns)}
    for options in ({}, {"labels": "list.csv"}):
        given = answers(files, **options)
        assert given[0] == first
        assert all(column in given for column in columns.values())


def listed_pupils(heading, value, path="IMG_{p}{n}.png"):
    """Two photos each of six people, and a list with one more column."""
    files = {
        path.format(p=p, n=n, name=[*NAMES, "Eve", "Finn"][p]): p for p in range(6) for n in "01"
    }
    table = pd.DataFrame({"Photo": list(files), heading: map(value, files.values())})
    pictures = {file: encoded(FACES[10 * p + i % 2]) for i, (file, p) in enumerate(files.items())}
    return pictures | {"list.csv": table.to_csv(index=False).encode()}


@pytest.mark.parametrize("cells", [["yes", "no"], ["7a", "7b", "7c"]])
def test_a_lone_column_whose_names_hold_several_people_is_a_question(cells):
    files = listed_pupils("Anything", lambda p: cells[p % len(cells)])
    with pytest.raises(AmbiguousError, match=r"column Anything.*several people") as question:
        sent(files)
    assert [list(sent(files, **each.options).people) for each in question.value.readings] == [
        [],
        cells,
    ]


@pytest.mark.parametrize("heading", ["Class", "Caption"])
def test_a_lone_column_never_silently_overrules_names_in_the_paths(heading):
    files = listed_pupils(heading, lambda p: f"7{'abc'[p % 3]}", "{name}/{n}.png")
    with pytest.raises(AmbiguousError, match="the paths give other names") as question:
        sent(files)
    first, second = (sent(files, **each.options) for each in question.value.readings)
    assert (list(first.people)[:4], list(second.people)) == (NAMES, ["7a", "7b", "7c"])


def test_a_question_about_columns_offers_the_paths_too():
    files = photos(*map("{}/{}".format, NAMES, FILES))
    with pytest.raises(AmbiguousError, match="--names paths gives 4 people") as question:
        sent(files | {"list.csv": class_list(glasses=[*"ynyn"], beard=[*"yynn"])})
    assert question.value.readings[-1].options == {"names": "paths"}


def test_a_lone_column_that_the_faces_fit_or_that_may_hold_classes_needs_no_question():
    for path in ("IMG_{p}{n}.png", "s{p}/{n}.png"):
        assert list(sent(listed_pupils("Schüler", "abcdef".__getitem__, path)).people) == [
            *"abcdef"
        ]
    assert sent(listed_pupils("class", lambda p: "ab"[p % 2])).people == {"a": 6, "b": 6}


def test_a_photo_with_a_blank_name_is_listed():
    faces = sent(PHOTOS | {"list.csv": class_list(Name=["", *NAMES[1:]])})
    assert "Left unnamed, having no name in the label table: IMG_0.png." in faces.notes


def test_a_column_that_is_asked_for_always_wins(tmp_path):
    written(tmp_path / "in", PHOTOS)
    (table := tmp_path / "list.csv").write_bytes(class_list(name=NAMES, pose=CLASSES))
    assert eigendash.load(tmp_path / "in", labels=f"{table}:Pose").labels.tolist() == CLASSES
    with pytest.raises(EigendashError, match=r"column team was not found.*name, pose"):
        eigendash.load(tmp_path / "in", labels=f"{table}:team")


def test_a_list_of_the_people_that_photos_are_named_after_does_not_rename_them():
    table = pd.DataFrame({"Name": NAMES, "Class": CLASSES}).to_csv(index=False).encode()
    faces = sent(photos(*(f"{name}.png" for name in NAMES)) | {"list.csv": table})
    assert faces.labels.tolist() == NAMES


@pytest.mark.parametrize(
    ("name", "data", "why"),
    [
        ("list.csv", b"Student,Class\nAda,7a\n", "None of its columns lists the photos"),
        ("list.csv", class_list(x=[1, 2, 1, 2], y=[3, 3, 4, 4]), "names people: x, y"),
        ("labels.csv", class_list(pose=[*"abcd"], dim=[True, False] * 2), "people: pose, dim"),
        ("list.csv", class_list(name="", group=CLASSES), "names people: name, group"),
        ("list.xls", b"\xd0\xcf\x11\xe0", "Save it as .xlsx"),
        ("list.csv", b"", "empty"),
    ],
)
def test_a_table_among_photos_that_is_not_used_gets_a_note(name, data, why):
    faces = sent(PHOTOS | {name: data})
    assert [note for note in faces.notes if name in note and why in note]
    assert not faces.skipped


def test_hidden_empty_and_unrelated_sheets_never_count():
    book = workbook(["old"], old=rows_of(SURNAMES), about=[["Spring term"]], now=rows_of(NAMES))
    faces = sent(PHOTOS | {"list.xlsx": book, "~$list.xlsx": b"lock"})
    assert faces.labels.tolist() == NAMES
    assert "Names come from list.xlsx, sheet now, column name." in faces.notes
    book = workbook(about=[["Spring", "term"], ["by", "Ms Wu"]], who=[[p] for p in PEOPLE])
    assert sent({"a.npy": npy(IMAGES), "labels.xlsx": book}).labels.tolist() == PEOPLE


def test_sheets_add_up_and_those_that_disagree_are_a_question():
    halves = workbook(a=rows_of(NAMES)[:3], b=rows_of(NAMES)[3:])
    assert sent(PHOTOS | {"list.xlsx": halves}).labels.tolist() == NAMES
    both = workbook(a=rows_of(NAMES), b=rows_of(SURNAMES))
    assert answers(PHOTOS | {"list.xlsx": both}) == [NAMES, SURNAMES]


def test_a_merged_cell_names_each_of_its_rows():
    index = pd.MultiIndex.from_product([NAMES, range(2)], names=["name", "photo"])
    pd.DataFrame(IMAGES[:8].reshape(8, -1), index).to_excel(book := io.BytesIO())
    faces = sent({"a.xlsx": book.getvalue()})
    assert np.array_equal(faces.images, IMAGES[:8])
    assert faces.labels.tolist() == np.repeat(NAMES, 2).tolist()


@pytest.mark.parametrize(
    "array",
    [
        BY_PERSON,
        BY_PERSON.transpose(2, 3, 1, 0),
        BY_PERSON.reshape(12, 5, -1),
        BY_PERSON.transpose(2, 3, 1, 0).reshape(-1, 5, 12, order="F"),
        np.stack([BY_PERSON] * 3, axis=-1),
    ],
    ids=lambda array: str(array.shape),
)
def test_an_axis_of_people_names_them(array):
    faces = sent({"a.mat": mat(pose=array)}, LOCAL)
    assert np.array_equal(faces.images, IMAGES)
    assert faces.labels.tolist() == PEOPLE


def test_three_photos_of_each_person_are_not_taken_for_colour():
    three = sent({"a.npy": npy(BY_PERSON[:, :3].transpose(2, 3, 1, 0))})
    assert list(three.people.values()) == [3] * 12
    colour = np.stack([IMAGES, IMAGES * 0.8, IMAGES * 0.6]).transpose(2, 3, 0, 1)
    for array in (colour, colour.reshape(-1, 60, order="F")):
        assert difference(sent({"a.npy": npy(array)}).images, IMAGES * 0.837) < 0.5


@pytest.mark.parametrize("options", [{}, {"shape": (32, 30)}])
def test_961_columns_may_be_a_class_and_32_by_30_pixels(options):
    images = np.stack([resized(face, 32, 30) for face in FACES[:120:2]])
    table = np.c_[images.reshape(60, -1), np.arange(60) // 30]
    faces = sent({"a.npy": npy(table)}, **options)
    assert np.array_equal(faces.images, images)
    assert faces.people == {"0": 30, "1": 30}


def test_a_blank_corner_is_not_taken_for_the_class_column():
    digits = load_digits()
    faces = sent({"a.npy": npy(np.c_[digits.data, digits.target][:100])})
    assert faces.labels.tolist() == list(map(str, digits.target[:100]))


def test_a_picture_is_cut_into_tiles_on_request():
    sheet = np.block([list(row) for row in BY_PERSON])
    assert np.array_equal(sent({"a.gif": encoded(sheet, "GIF")}, layout="sheet").images, IMAGES)
    with_margin = {"a.png": encoded(np.pad(sheet, (0, 2)))}
    assert np.array_equal(sent(with_margin, layout="sheet", shape=(23, 28)).images, IMAGES)


def test_any_variable_names_the_faces_on_request():
    files = {"a.npz": npz(X=IMAGES, y=PEOPLE, pose=np.arange(60) % 5)}
    assert sent(files).labels.tolist() == PEOPLE
    assert len(sent(files, labels="pose").people) == 5


def test_labels_of_a_matlab_class_that_cannot_be_read_get_a_reason():
    def element(kind, data):
        return struct.pack("<II", kind, len(data)) + data + bytes(-len(data) % 8)

    texts = b"".join(element(1, text) for text in (b"labels", b"MCOS", b"categorical"))
    categorical = element(14, element(6, struct.pack("<II", 17, 0)) + texts + mat(x=1)[128:])
    faces = sent({"a.mat": mat(faces=IMAGES) + categorical}, LOCAL)
    assert np.array_equal(faces.images, IMAGES)
    assert [note for note in faces.notes if "cannot be read: labels." in note]
