"""The examples in the docs, run as written."""

import re
import shlex
from decimal import Decimal
from pathlib import Path

import pytest

import eigendash
from eigendash.cli.main import main
from eigendash.sources.photos.names.pattern import by_pattern
from tests.photographs import jpeg

DOCS = Path(__file__).parents[1] / "docs"


def examples(page, language):
    text = (DOCS / page).read_text("utf-8")
    found = re.findall(rf"^```{language}\n(.*?)^```", text, re.M | re.S)
    assert found
    return "".join(found)


def check_script(script, capsys):
    exec(script, {})
    promised = re.findall(r"print\(.*\)  # (.*)", script)
    assert promised
    assert capsys.readouterr().out.splitlines() == promised


def photograph(name, *faces):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(jpeg(*faces))


@pytest.fixture(autouse=True)
def home(att, tmp_path, monkeypatch):
    """The photos that the pages speak of."""
    monkeypatch.chdir(tmp_path)
    for i in (0, 2, 6, 40, 41, 42, 60, 61, 62):
        photograph(f"photos/{att.labels[i]}/{i}.jpg", att.images[i])
    singles = {"ada1": 200, "ada2": 204, "photo": 202, "zoe/1": 90, "new/1": 44, "new/2": 310}
    for name, i in singles.items():
        photograph(f"{name}.jpg", att.images[i])
    photograph("group.jpg", att.images[45], att.images[206])


@pytest.mark.parametrize("page", ["commands.md", "identifying.md", "evaluation.md", "notebooks.md"])
def test_the_commands_succeed(page, capsys):
    for line in examples(page, "sh").splitlines():
        program, *arguments = shlex.split(line)
        main(arguments)  # any status but 0 raises
        assert (program, bool(capsys.readouterr().out)) == ("eigendash", True)


def test_the_python_page_prints_what_it_promises(olivetti, monkeypatch, capsys):
    load = eigendash.load  # the set is the same, without its download
    monkeypatch.setattr(
        eigendash, "load", lambda name, **kw: olivetti if name == "olivetti" else load(name, **kw)
    )
    check_script(examples("python.md", "python"), capsys)


@pytest.mark.parametrize("page", ["evaluation.md", "notebooks.md", "shape.md"])
def test_a_page_prints_what_it_promises(page, capsys):
    check_script(examples(page, "python"), capsys)


def test_each_line_for_an_assignment_gives_its_answer():
    exec(examples("assignments.md", "python"), names := {})
    text = (DOCS / "assignments.md").read_text("utf-8")
    rows = re.findall(r"\? \| `(.*)` \| (.*) \|", text)
    assert len(rows) == text.count("? |") > 0
    for line, answer in rows:
        written = Decimal(answer.replace(",", ""))
        last_digit = 10.0 ** written.as_tuple().exponent
        assert eval(line, names) == pytest.approx(float(written), abs=0.6 * last_digit), line


def test_the_python_of_the_identifying_page_sorts_a_known_person():
    exec(examples("identifying.md", "python"), {})
    assert Path("by-person/s5/1.jpg").is_file() and Path("groups/s5/1.jpg").is_file()


def test_each_pattern_of_the_manual_finds_what_it_promises():
    rows = re.findall(
        r"^\| `'(.*)'` \| `(.*)` \| ([^ ,]+)", (DOCS / "sources.md").read_text("utf-8"), re.M
    )
    assert len(rows) == 6
    for pattern, path, name in rows:
        assert by_pattern(pattern, [path]) == [name]


def test_the_gallery_file_can_be_read_as_described(att, capsys):
    eigendash.Gallery(att, "eigenfaces").save("att.eigendash")
    check_script(examples("gallery-file.md", "python"), capsys)
