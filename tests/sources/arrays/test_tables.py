import bz2
import gzip
import io

import numpy as np
import pandas as pd
import pytest

from eigendash import EigendashError
from eigendash.errors import AmbiguousError
from tests.making import FACES, npy, resized, sent

IMAGES = np.stack([resized(face, 23, 28) for face in FACES[:60:5]])
NAMES = [name for name in ("Ada Byron", "José", "O'Neil, Pat", "李") for _ in range(3)]
NUMBERS = [str(i // 3) for i in range(12)]
FILES = [f"{i}.png" for i in range(12)]
SPACED = [" ".join(map(str, image.ravel())) for image in IMAGES]
BARE = pd.DataFrame(IMAGES.reshape(12, -1))
HEADED = BARE.add_prefix("pixel")
NAMED = HEADED.assign(label=NAMES)[["label", *HEADED]]
PLAIN = BARE.to_csv(header=False, index=False)
CLEAN = NAMED.to_csv(index=False)

UNNAMED_TABLES = {
    "plain": PLAIN,
    "header": HEADED.to_csv(index=False),
    "numbered header and index": BARE.to_csv(),
    "index alone": BARE.to_csv(header=False),
    "shuffled index": BARE.set_axis([7, 3, 9, 1, 0, 5, 11, 2, 8, 4, 6, 10]).to_csv(),
    "no corner": HEADED.to_csv(index_label=False),
    "floats": (BARE / 255).to_csv(header=False, index=False),
    "exponents": (BARE / 255).to_csv(sep=" ", float_format="%.18e", header=False, index=False),
    "decimal commas": (HEADED / 255).to_csv(sep=";", decimal=","),
    "quoted decimal commas": (HEADED / 255).to_csv(decimal=",", index=False),
    "a face a column": BARE.T.to_csv(),
    "trailing separators": PLAIN.replace("\n", ",\n"),
    "columns sorted as text": HEADED.sort_index(axis=1).to_csv(index=False),
}
NAMED_TABLES = {
    "clean": CLEAN.encode(),
    "BOM": CLEAN.encode("utf-8-sig"),
    "tabs": NAMED.to_csv(sep="\t").encode(),
    "a repeated header": (NAMED[:5].to_csv() + NAMED[5:].to_csv()).encode(),
    "R's row names": NAMED.to_csv(index_label=False, quoting=2).encode(),
    "measurements": NAMED.assign(age=31, height=1.7, img_name=FILES).to_csv().encode(),
    "CRLF and blank lines": CLEAN.replace("\n", "\r\n\r\n").encode(),
    "CR": CLEAN.replace("\n", "\r").encode(),
    "separator hint": f"sep=;\n{NAMED.to_csv(sep=';')}".encode(),
    "title and footnote": f"Faces, 2024\n,,,\n{CLEAN}Exported by the lab\n".encode(),
    "no header": NAMED.to_csv(header=False, index=False).encode(),
    "labels last": HEADED.assign(who=NAMES).to_csv().encode(),
    "files and labels": NAMED.set_axis([f"{i}.jpg" for i in range(12)]).to_csv().encode(),
    "labels as the header": BARE.T.set_axis(NAMES, axis=1).to_csv(index=False).encode(),
    "no-break space": CLEAN.replace("Ada B", "Ada\xa0B", 1).encode(),
    "curly apostrophe": CLEAN.replace("'", "\u2019", 1).encode(),
    "line break in a name": CLEAN.replace("Ada Byron", '"Ada\nByron"', 1).encode(),
}


@pytest.mark.parametrize("form", UNNAMED_TABLES)
def test_any_table_of_pixels_gives_the_same_faces(form):
    faces = sent({"a.csv": UNNAMED_TABLES[form].encode()})
    assert np.array_equal(faces.images, IMAGES)
    assert not faces.people


@pytest.mark.parametrize("form", NAMED_TABLES)
def test_any_table_with_names_gives_the_same_people(form):
    faces = sent({"a.csv": NAMED_TABLES[form]})
    assert np.array_equal(faces.images, IMAGES)
    assert faces.labels.tolist() == NAMES


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("first", [True, False])
@pytest.mark.parametrize("white", [1, 255])
def test_a_column_of_numbers_can_be_the_labels(header, first, white):
    table = HEADED * (white / 255)
    table.insert(0 if first else table.shape[1], "target", NUMBERS)
    faces = sent({"a.csv": table.to_csv(header=header, index=False).encode()})
    assert np.array_equal(faces.images, IMAGES)
    assert faces.labels.tolist() == NUMBERS


@pytest.mark.parametrize(
    ("columns", "labels"),
    [
        ({"name": NAMES, "pixels": SPACED}, NAMES),
        ({"age": 30, "label": NAMES, "img_name": FILES, "pixels": SPACED}, NAMES),
        ({"name": NAMES, "pixels": [str(image.ravel().tolist()) for image in IMAGES]}, NAMES),
        ({"emotion": NUMBERS, "pixels": SPACED, "Usage": "Training"}, [""] * 12),
        ({"nose_tip_x": [None, 4.5] * 6, "nose_tip_y": 7.25, "Image": SPACED}, [""] * 12),
        ({"pixels": SPACED}, [""] * 12),
    ],
)
def test_pixels_in_one_cell_as_kaggle_has_them(columns, labels):
    faces = sent({"a.csv": pd.DataFrame(columns).to_csv(index=False).encode()})
    assert np.array_equal(faces.images, IMAGES)
    assert faces.labels.tolist() == labels


def test_any_column_names_the_faces_on_request():
    files = {"a.csv": pd.DataFrame({"emotion": NUMBERS, "pixels": SPACED}).to_csv().encode()}
    assert "emotion" in sent(files).notes[-1]
    assert sent(files, labels="Emotion").labels.tolist() == NUMBERS


def test_workbooks_and_compressed_tables():
    NAMED.to_excel(book := io.BytesIO())
    data = CLEAN.encode()
    packed = {
        "a.xlsx": book.getvalue(),
        "a.csv.gz": gzip.compress(data),
        "a.csv.bz2": bz2.compress(data),
    }
    for name, content in packed.items():
        faces = sent({name: content})
        assert np.array_equal(faces.images, IMAGES)
        assert faces.labels.tolist() == NAMES


def test_a_workbook_with_faces_on_two_sheets_loses_neither():
    with pd.ExcelWriter(book := io.BytesIO()) as sheets:
        NAMED.to_excel(sheets, sheet_name="train")
        NAMED[:3].to_excel(sheets, sheet_name="test")
    with pytest.raises(EigendashError, match="sheets may hold faces: train, test"):
        sent({"a.xlsx": book.getvalue()})


def test_a_small_table_that_unpacks_huge_is_refused():
    with pytest.raises(EigendashError, match="limit"):
        sent({"a.csv.gz": gzip.compress(b"0," * 500_000) * 1000})


@pytest.mark.parametrize("encoding", ["utf-16", "gb18030"])
def test_text_that_is_not_utf8_needs_its_encoding_named(encoding):
    in_table = {"a.csv": CLEAN.encode(encoding)}
    in_labels = {"a.npy": npy(IMAGES), "labels.txt": "\n".join(NAMES).encode(encoding)}
    for files in (in_table, in_labels):
        with pytest.raises(EigendashError, match="--encoding"):
            sent(files)
        assert sent(files, encoding=encoding).labels.tolist() == NAMES


@pytest.mark.parametrize(("white", "stray"), [(255, 999), (255, -1), (1, 1.05), (1, 7)])
def test_one_stray_value_changes_no_other_pixel(white, stray):
    faces = sent({"a.csv": with_cell(HEADED * (white / 255), stray)})
    assert np.count_nonzero(faces.images != IMAGES) == 1
    assert f"{stray:g}" in faces.notes[1]


def with_cell(table, value):
    changed = table.astype(object)
    changed.iloc[2, 100] = value
    return changed.to_csv(index=False).encode()


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (with_cell(HEADED, ""), "Line 4 has no number in column 101"),
        (with_cell(HEADED, "#DIV/0!"), "Line 4 has no number in column 101"),
        (with_cell(HEADED, "1,2").replace(b'"', b""), "Line 4 has 645 cells"),
        ((PLAIN + ",".join(map(str, IMAGES.sum(axis=0).flat))).encode(), "totals"),
        (PLAIN[:-900].encode(), "Line 12 has no number"),
        (CLEAN.encode("cp1252", "replace"), "CSV UTF-8"),
        (CLEAN.partition("\n")[0].encode(), "no table of pixel values"),
        (b"", "no table of pixel values"),
        (b"1,2,3\n4,5,6\n", "--shape"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_faulty_table_names_its_fault(data, message):
    with pytest.raises(EigendashError, match=f"a.csv: .*{message}"):
        sent({"a.csv": data})


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("\n".join(NAMES), NAMES),
        ("\ufeff" + "\r\n\r\n".join(NAMES), NAMES),
        (pd.Series(NAMES).to_csv(), NAMES),
        (pd.Series(NAMES, name="Name").to_csv(sep=";"), NAMES),
        ("Class of 2024\n" + pd.Series(NAMES, name="person").to_csv(index=False), NAMES),
        (pd.DataFrame({"id": range(12), "age": 30, "name": NAMES}).to_csv(index=False), NAMES),
        (pd.DataFrame({"a": "x.jpg", "b": NAMES}).to_csv(header=False, index=False), NAMES),
        ("\n".join(f"{float(n):.18e}" for n in NUMBERS), NUMBERS),
        (" ".join(NUMBERS), NUMBERS),
        (",".join(NUMBERS), NUMBERS),
        (pd.Series(NUMBERS).to_csv(index=False), NUMBERS),
        ('"","x"\n' + "".join(f'"{i + 1}",{n}\n' for i, n in enumerate(NUMBERS)), NUMBERS),
        ("\n".join(["NA", *NUMBERS[1:]]), ["", *NUMBERS[1:]]),
    ],
)
def test_label_files_as_people_save_them(text, labels):
    assert sent({"a.npy": npy(IMAGES), "labels.csv": text.encode()}).labels.tolist() == labels


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n".join(NUMBERS[1:]), "11 labels for 12 faces"),
        ("\n".join([*NUMBERS, "3"]), "13 labels for 12 faces"),
        ("\n".join(["label", *NUMBERS[1:]]), "11 labels for 12 faces"),
        ("a,b\n" + "x,y\n" * 12, "could each hold the labels"),
        ("file\n" + "1.jpg\n" * 12, "no people"),
    ],
)
def test_labels_that_do_not_fit_are_never_shifted_or_guessed(text, message):
    with pytest.raises(EigendashError, match=message):
        sent({"a.npy": npy(IMAGES), "labels.csv": text.encode()})


def labelled(pixels, labels):
    files = {"faces.csv": pixels, "labels.csv": labels}
    return sent({name: table.to_csv(index=False).encode() for name, table in files.items()})


@pytest.mark.parametrize(
    ("heading", "keys"),
    [("file", FILES), ("id", range(100, 112)), ("", range(12)), ("key", [*"abcdefghijkl"])],
)
def test_a_label_table_is_joined_on_the_key_of_a_pixel_table(heading, keys):
    labels = pd.DataFrame({heading: keys, "label": NAMES}).iloc[::-1]
    pixels = HEADED.assign(**{heading: keys})[[heading, *HEADED]]
    assert labelled(pixels, labels).labels.tolist() == NAMES


def test_keys_that_are_missing_repeated_or_unrelated_are_reported():
    pixels, labels = HEADED.assign(file=FILES), pd.DataFrame({"file": FILES, "name": NAMES})
    faces = labelled(pixels, labels[1:])
    assert faces.labels.tolist() == ["", *NAMES[1:]]
    assert "0.png" in faces.notes[-1]
    with pytest.raises(EigendashError, match=r"0\.png is repeated"):
        labelled(pixels, labels.assign(file=[*FILES[:-1], "0.png"]))
    with pytest.raises(EigendashError, match="same keys"):
        labelled(pixels, labels.assign(file="x" + labels.file))


def test_numberings_from_0_and_from_1_are_not_joined():
    labels = pd.DataFrame({"id": range(1, 13), "name": NAMES})
    assert labelled(HEADED.reset_index(), labels).labels.tolist() == NAMES


def test_a_label_table_is_joined_on_a_list_of_files_in_the_array():
    labels = pd.DataFrame({"file": FILES, "name": NAMES})[::-1].to_csv(index=False).encode()
    faces = sent({"a.npy": npy(IMAGES), "files.npy": npy(FILES), "labels.csv": labels})
    assert faces.labels.tolist() == NAMES
    assert not faces.skipped


def test_a_shuffled_list_is_read_as_it_stands_only_if_the_faces_fit_that():
    table = pd.DataFrame({"name": np.repeat([*"abcdef"], 10)}).sample(frac=1, random_state=0)
    labels = {"labels.csv": table.to_csv().encode()}
    assert sent({"a.npy": npy(FACES[table.index])} | labels).labels.tolist() == table.name.tolist()
    files = {"a.npy": npy(FACES[:60])} | labels
    with pytest.raises(AmbiguousError, match="not in order") as question:
        sent(files)
    by_key, by_row = (sent(files, **each.options).labels for each in question.value.readings)
    assert (by_key.tolist(), by_row.tolist()) == (sorted(table.name), table.name.tolist())
