import os
from pathlib import Path

import pytest
from hypothesis import settings

import eigendash

settings.register_profile("quick", max_examples=30, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")

DATA = Path(os.environ.get("EIGENDASH_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))


@pytest.fixture(scope="session")
def data():
    """The folder of public face sets, which may not be redistributed with the project."""
    if not DATA.is_dir():
        reason = "the public face sets are absent; EIGENDASH_TEST_DATA names their folder"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    return DATA


@pytest.fixture(scope="session")
def att():
    return eigendash.load("att")


@pytest.fixture(scope="session")
def olivetti(data):
    faces = eigendash.load(data / "olivettifaces.mat")
    return eigendash.FaceSet.from_arrays(faces.images, [f"s{i // 10 + 1}" for i in range(400)])
