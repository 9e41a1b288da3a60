import errno
import os
import stat
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

import pytest

from eigendash import EigendashError, writing
from tests.disks import contents

BEFORE = {"a": b"old a", "b": b"old b", "mine": b"mine"}
FILES = {"a": [b"new ", b"a"], "x/c": [b"c"]}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, data in BEFORE.items():
        Path(name).write_bytes(data)


def refuse_renames(monkeypatch, turns):
    """Fail these renames, counted from 0, as Windows does while a file is open."""
    replace, turn = Path.replace, count()

    def refusing(source, target):
        if next(turn) in turns:
            raise PermissionError(errno.EACCES, "Access is denied")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", refusing)


def test_a_folder_is_made_with_its_parents():
    writing.write_folder("p/q", FILES)
    made = {"p": False, "p/q": False, "p/q/a": b"new a", "p/q/x": False, "p/q/x/c": b"c"}
    assert contents() == BEFORE | made


def test_a_folder_that_exists_keeps_its_other_files():
    writing.write_folder(".", FILES)
    assert contents() == BEFORE | {"a": b"new a", "x": False, "x/c": b"c"}


@pytest.mark.parametrize("target", [".", "p/q"])
def test_a_folder_that_cannot_be_finished_changes_nothing(target):
    def full():
        yield b"half"
        raise OSError(errno.ENOSPC, "No space left")

    with pytest.raises(EigendashError, match="Free some space"):
        writing.write_folder(target, FILES | {"b": full()})
    assert contents() == BEFORE


def test_an_interrupt_leaves_no_draft():
    def interrupted():
        yield b"half"
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        writing.write_file("a", interrupted())
    assert contents() == BEFORE


def test_a_file_that_windows_holds_open_briefly_is_waited_for(monkeypatch):
    monkeypatch.setattr(writing, "IN_USE_SECONDS", 60)
    refuse_renames(monkeypatch, {0, 1, 2})
    writing.write_file("a", [b"new"])
    assert contents() == BEFORE | {"a": b"new"}


def test_a_file_that_stays_open_gets_the_right_advice(monkeypatch):
    monkeypatch.setattr(writing, "IN_USE_SECONDS", 0.05)
    refuse_renames(monkeypatch, range(10**6))
    with pytest.raises(EigendashError, match="Close any program that has it open"):
        writing.write_file("a", [b"new"])
    assert contents() == BEFORE


def test_writers_at_the_same_time_never_mix_their_content():
    def write(letter):
        writing.write_file("a", [bytes([letter]) * 10_000] * 20)
        data = Path("a").read_bytes()
        return len(data), len(set(data))

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(write, range(20))) == {(200_000, 1)}


def test_links_and_permissions_are_kept_and_a_new_file_gets_the_usual_ones():
    Path("link").symlink_to("a")
    Path("a").chmod(0o640)
    for name in ("link", "new"):
        writing.write_file(name, [b"new"])
    assert (Path("link").is_symlink(), Path("a").read_bytes()) == (True, b"new")
    assert stat.S_IMODE(Path("a").stat().st_mode) == 0o640
    assert Path("new").stat().st_mode == Path("mine").stat().st_mode


def test_only_the_drafts_of_the_given_files_are_removed():
    others = {".a.csv.draft": b"", ".a.csv.0123456789ab.draft": b""}
    for name in (".a.draft", ".a.0123456789ab.draft", *others):
        Path(name).touch()
    writing.remove_drafts([Path("a")])
    assert contents() == BEFORE | others


def test_a_device_is_never_replaced():
    with pytest.raises(EigendashError, match="not a file"):
        writing.check_writable(os.devnull)


@pytest.mark.parametrize(
    ("name", "safe"),
    [
        ("Zoë 1.jpg", "Zoë 1.jpg"),
        ("../a:b?.jpg", "__a_b_.jpg"),
        ("end. ", "end_"),
        ("nul.jpg", "_nul.jpg"),
        ("", "_"),
        ("李" * 300 + ".heic", "李" * 60 + ".heic"),
    ],
)
def test_a_safe_name_suits_every_system(name, safe):
    assert writing.safe_name(name) == safe
