import io

import pandas as pd
import pytest

from eigendash import EigendashError
from eigendash.sources.entries import Entry
from eigendash.sources.photos.names.lists import names_from_tables
from eigendash.sources.tables.labels import LabelChoice

FILES = [f"photos/{i:03}.png" for i in range(12)]
NAMES = [name for name in ("Ada Byron", "José", "O'Neil, Pat", "李") for _ in range(3)]
TABLE = pd.DataFrame({"file": FILES, "name": NAMES}).iloc[::-1]
CLEAN = TABLE.to_csv(index=False)


def entry(data, name="people.csv"):
    data = data.encode() if isinstance(data, str) else data
    return Entry(name, len(data), lambda: data)


def found(*tables, files=FILES, **options):
    return names_from_tables(files, tables, LabelChoice(**options))


def names_from_table(table, files):
    return names_from_tables(files, [], LabelChoice(table, table.name))


FORMS = {
    "clean": CLEAN,
    "no header": TABLE.to_csv(index=False, header=False),
    "an index": TABLE.to_csv(sep=";"),
    "no corner": TABLE.set_index("file").to_csv(index_label=False),
    "names first": TABLE[["name", "file"]].to_csv(index=False),
    "other columns": TABLE.assign(age=30, emotion="glad", x=1.5, y=7).to_csv(index=False),
    "another language": TABLE.to_csv(index=False, header=["Datei", "Schüler"]),
    "a title": f"Class of 2024\n\n{CLEAN}",
    "bare file names": CLEAN.replace("photos/", ""),
    "numbers as Excel leaves them": TABLE.assign(file=range(11, -1, -1)).to_csv(index=False),
    "Windows paths": CLEAN.replace("photos/", "C:\\Me\\Photos\\"),
    "spaces": "\n".join(f"{file} {name}" for file, name in TABLE.to_numpy()),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_table_names_photos_whatever_its_order_and_form(form):
    assert found(entry(FORMS[form])).names == NAMES
    assert names_from_table(entry(FORMS[form]), FILES).names == NAMES


def test_a_workbook_names_photos():
    TABLE.to_excel(book := io.BytesIO(), index=False)
    assert found(entry(book.getvalue(), "class.xlsx")).names == NAMES


def test_keys_that_are_missing_on_either_side_are_listed():
    labels = found(entry(CLEAN.replace("011.png", "099.png")))
    assert labels.names == [*NAMES[:-1], ""]
    assert "011.png" in labels.notes[1] and "099.png" in labels.notes[2]


def test_a_key_with_two_names_or_two_photos_is_refused():
    with pytest.raises(EigendashError, match=r"000.png is repeated, with the names Ada Byron, Bob"):
        found(entry(CLEAN + "000.png,Bob\n"))
    with pytest.raises(EigendashError, match=r"could mean a/1.png, b/1.png"):
        found(entry("file,name\n1.png,Ada\n"), files=["a/1.png", "b/1.png"])


def test_each_folder_may_have_its_own_table():
    tables = entry("1.png,Ada", "a/labels.csv"), entry("1.png,Bob", "b/labels.csv")
    assert found(*tables, files=["a/1.png", "b/1.png"]).names == ["Ada", "Bob"]


def test_people_who_share_a_name_stay_apart():
    files = ["1.png", "2.png", "3.png"]
    split = "file,First name,Surname\n1.png,Sam,Lee\n2.png,Sam,Lee\n3.png,Sam,Roy"
    numbered = "file,student_id,name\n1.png,7,Sam\n2.png,7,Sam\n3.png,8,Sam"
    assert found(entry(split), files=files).names == ["Sam Lee", "Sam Lee", "Sam Roy"]
    assert found(entry(numbered), files=files).names == ["Sam (7)", "Sam (7)", "Sam (8)"]


@pytest.mark.parametrize(
    "columns", [{"emotion": "glad"}, {"x": 3, "y": 4}, {"role": "probe"}, {"beauty": 2.5}, {}]
)
def test_a_table_of_other_things_names_nobody(columns):
    assert not found(entry(TABLE[["file"]].assign(**columns).to_csv(index=False), "data.csv")).names


def test_text_in_another_encoding_needs_its_name_but_a_readme_does_not():
    table = entry(CLEAN.replace("李", "Li").encode("cp1252"), "class.csv")
    with pytest.raises(EigendashError, match=r"class.csv: .*--encoding"):
        found(table)
    assert found(table, encoding="cp1252").names[3] == "José"
    assert not found(entry("café".encode("cp1252"), "README.txt")).names


def test_a_bare_list_serves_only_where_the_order_is_plain():
    names = entry("\n".join(NAMES), "labels.txt")
    assert names_from_table(names, FILES).names == NAMES
    with pytest.raises(EigendashError, match="None of its columns lists the photos"):
        names_from_table(names, [f"{i}.png" for i in range(12)])
