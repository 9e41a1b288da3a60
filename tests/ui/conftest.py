import json
import re
import secrets
from html import unescape
from pathlib import Path

import pytest
from streamlit.testing.v1 import AppTest

from eigendash.gallery.gallery import Gallery
from eigendash.loading import LoadOptions
from eigendash.recognition.embedding import Embedder
from eigendash.ui import shell
from eigendash.ui.hosting import host
from eigendash.ui.hosting.inbox import Piece
from tests.photographs import album

ROOT = Path(__file__).parents[2]


class Dashboard:
    """One visitor's app. Every step checks that nothing went wrong unexpectedly."""

    def __init__(self, page="start", **link):
        self.app = AppTest.from_file(ROOT / "app.py", default_timeout=120)
        self.app.run()
        self.go(page, **link)

    def __getattr__(self, name):
        return getattr(self.app, name)

    def go(self, page, **link):
        """Open a page with these changes to the address. A list is joined by commas."""
        self.app.switch_page(f"pages/{page}.py")
        for key, value in link.items():
            text = ",".join(map(str, value)) if isinstance(value, list) else str(value)
            self.address[key] = text.lower() if isinstance(value, bool) else text
        self.run()
        drawn = {tab.label for tab in self.app.tabs if tab.children}
        assert {tab.label for tab in self.app.tabs} & set(map(str, link.values())) <= drawn
        return self

    def run(self):
        for fold in ("mathematics", "downloads"):
            self.app.session_state[fold] = True
        self.app.run()
        assert not self.app.exception
        assert shell.UNEXPECTED not in self.errors
        return self

    def find(self, kind, label):
        """Return the first element with this very label, or else the first that begins with it."""
        found = [each for each in getattr(self.app, kind) if each.label.startswith(label)]
        return min(found, key=lambda each: each.label != label)

    def click(self, label):
        self.find("button", label).click()
        return self.run()

    def type(self, label, value):
        self.find("text_input", label).set_value(value)
        return self

    def select(self, label, value):
        self.find("selectbox", label).set_value(value)
        return self.run()

    def count_faces(self):
        return int(self.go("dataset", dataset_tab="Faces").metric[0].value)

    def upload(self, label, **files):
        """Put files into the inbox of the chooser with this label, as its browser would."""
        box = next(each["box"] for each in self.choosers if each["label"].startswith(label))
        for name, data in files.items():
            piece = Piece(secrets.token_hex(), box, name, len(data), 0)
            self.app.session_state.visitor.data.inbox.add(piece, data)
        return self.run()

    def bring(self, **files):
        self.go("dataset", dataset_tab="Use your own photos").upload("Photos, a ZIP", **files)
        return self.click("Use these faces")

    def bring_faces(self, faces):
        return self.bring(faces=Gallery(faces).to_bytes(fitted=False))

    @property
    def gallery(self):
        """The one gallery that a hosted visitor has."""
        (store,) = self.app.session_state.visitor.data.galleries.values()
        return store.read()

    @property
    def choosers(self):
        components = [each.proto for each in self.app.get("bidi_component")]
        return [json.loads(each.json) for each in components if "chooser" in each.component_name]

    @property
    def address(self):
        return self.app.session_state["address"]

    @property
    def said(self):
        """The confirmation at the top of the page, as it is shown."""
        return self.app.success[0].value.replace("\\", "")

    @property
    def errors(self):
        return [error.value for error in self.app.error]

    @property
    def words(self):
        """The text of the page, without its mathematics and its Python."""
        metrics = [f"{metric.label} {metric.value}" for metric in self.app.metric]
        messages = [each.value for each in (*self.app.info, *self.app.warning, *self.app.caption)]
        return " ".join([unescape(re.sub("<[^>]*>", " ", self.html)), *metrics, *messages])

    @property
    def html(self):
        return "\n".join(element.proto.body for element in self.app.main.get("html"))


@pytest.fixture
def dashboard(monkeypatch):
    monkeypatch.setattr("eigendash.ui.prefetch.start", lambda dataset: None)  # it takes seconds
    return Dashboard


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The user's data folder. The app is hosted, and must leave it alone, unless a test says."""
    monkeypatch.setattr("platformdirs.user_data_path", lambda *_, **__: tmp_path / "data")
    monkeypatch.setenv("SCIKIT_LEARN_DATA", str(tmp_path / "sklearn"))
    monkeypatch.setattr("eigendash.ui.hosting.visitor._visitors", {})
    yield tmp_path / "data"
    host.launch_as(None)


@pytest.fixture
def embedded(monkeypatch):
    """The number of faces in each batch that has been embedded."""
    sizes, embed = [], Embedder._embed

    def counting(self, images):
        sizes.append(len(images))
        return embed(self, images)

    monkeypatch.setattr(Embedder, "_embed", counting)
    return sizes


@pytest.fixture
def team(att):
    return album(att, {"Ada": 4, "Grace": 20})


@pytest.fixture
def local():
    host.launch_as(host.Host.on_this_computer(None, LoadOptions()))
