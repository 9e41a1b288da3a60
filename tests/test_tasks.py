"""The README's commands, with the programs that they start replaced by a record of the calls."""

import os

import pytest

import tasks


@pytest.fixture
def calls(tmp_path, monkeypatch):
    made = []
    monkeypatch.setattr(tasks, "VENV", tmp_path)
    monkeypatch.setattr(tasks, "PYTHON", tmp_path / "python")
    monkeypatch.setattr(tasks.subprocess, "call", lambda words, cwd: made.append(words) or 0)
    return made


def test_the_libraries_are_installed_once_and_again_when_their_pins_change(calls, tmp_path):
    tasks.main("run", "--version")
    assert [words[1:3] for words in calls] == [
        ["-m", "venv"],
        ["-m", "pip"],
        ["pip", "install"],
        ["-m", "eigendash"],
    ]
    (tmp_path / "uv").touch()
    tasks.main("run")
    os.utime(tmp_path / "installed", (0, 0))
    tasks.main("run")
    assert [words[2] for words in calls[4:]] == ["eigendash", "install", "eigendash"]


def test_a_failed_installation_stops_and_is_tried_again(calls, tmp_path, monkeypatch):
    monkeypatch.setattr(tasks.subprocess, "call", lambda words, cwd: 3)
    with pytest.raises(SystemExit, match="3"):
        tasks.main("test")
    assert not list(tmp_path.iterdir())
