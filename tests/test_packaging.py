"""What an installation gets: the declared libraries, their pinned versions and every data file."""

import ast
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
DECLARED = [Requirement(line) for line in PROJECT["dependencies"]]


def files_in(*folders):
    found = (path for folder in folders for path in (ROOT / folder).rglob("[!.]*"))
    return [path for path in found if path.is_file() and "__pycache__" not in path.parts]


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_every_library_that_the_source_imports_is_declared():
    source = [ROOT / "app.py", *(p for p in files_in("eigendash", "pages") if p.suffix == ".py")]
    imported = {name for path in source for name in imported_by(path)}
    libraries = imported - sys.stdlib_module_names - {"eigendash"}
    assert "numpy" in libraries
    declared, providers = {canonicalize_name(r.name) for r in DECLARED}, packages_distributions()
    providers = {name: providers.get(name, [name]) for name in libraries}  # h5py may be absent
    missing = {
        name for name in libraries if declared.isdisjoint(map(canonicalize_name, providers[name]))
    }
    assert not missing


@pytest.mark.parametrize("system", ["linux", "darwin", "win32"])
def test_the_pinned_versions_are_within_the_declared_ranges(system):
    def applies(requirement):
        return not requirement.marker or requirement.marker.evaluate({"sys_platform": system})

    lines = (ROOT / "requirements.txt").read_text("utf-8").splitlines()
    pins = filter(applies, map(Requirement, lines))
    pinned = {pin.name: str(pin.specifier).removeprefix("==") for pin in pins}
    for wanted in filter(applies, DECLARED):
        assert pinned[canonicalize_name(wanted.name)] in wanted.specifier


def test_the_wheel_holds_every_file_of_the_package_and_the_app(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        shipped = {name for name in wheel.namelist() if name.startswith("eigendash/")}
    app = [ROOT / "app.py", ROOT / ".streamlit/config.toml", *files_in("pages")]
    expected = {path.relative_to(ROOT).as_posix() for path in files_in("eigendash")}
    expected |= {f"eigendash/_app/{path.relative_to(ROOT).as_posix()}" for path in app}
    assert shipped == expected
