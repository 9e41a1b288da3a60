"""Set up a virtual environment in .venv, and run the dashboard or the tests in it, on any system.

python3 tasks.py run [ARGUMENT...]     the dashboard, or any other eigendash command
python3 tasks.py test [ARGUMENT...]    the tests; arguments go to pytest
python3 tasks.py install               only the set-up, with the tools for development
"""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def call(*command: object, folder: "Path | None" = ROOT) -> None:
    """Run a program, and stop with its status if it fails."""
    if status := subprocess.call([str(word) for word in command], cwd=folder):
        sys.exit(status)


def install(*, dev: bool) -> None:
    """Install the pinned libraries, unless that was done since they last changed."""
    done = VENV / ("installed-dev" if dev else "installed")
    changed = max((ROOT / name).stat().st_mtime for name in ("pyproject.toml", "requirements.txt"))
    if done.exists() and done.stat().st_mtime >= changed:
        return
    print(f"Installing the libraries in {VENV}", flush=True)
    if not PYTHON.with_stem("uv").exists():
        call(sys.executable, "-m", "venv", VENV)
        call(PYTHON, "-m", "pip", "install", "--quiet", "uv")
    options = "--quiet", "--compile-bytecode", "--python", PYTHON, "-r", "requirements.txt"
    call(PYTHON.with_stem("uv"), "pip", "install", *options, "-e", ".[dev]" if dev else ".")
    done.touch()


def main(task: str = "", *arguments: str) -> None:
    """Carry out one of the tasks that this file's docstring lists."""
    if task not in ("run", "test", "install"):
        sys.exit(__doc__)
    if sys.version_info < (3, 11):  # noqa: UP036 - this file is run before anything checks that
        sys.exit("eigendash needs Python 3.11 or later.")
    install(dev=task != "run")
    if task == "run":
        call(PYTHON, "-m", "eigendash", *arguments, folder=None)
    elif task == "test":
        call(PYTHON, "-m", "tests.browser.programs")
        os.environ["OPENBLAS_NUM_THREADS"] = "1"  # each worker has a core to itself
        workers = "-n", "auto", "--maxprocesses", 8, "--dist", "worksteal"
        call(PYTHON, "-m", "pytest", *workers, *arguments)


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit(130)
