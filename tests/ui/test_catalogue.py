from dataclasses import replace
from types import SimpleNamespace

import numpy as np

from eigendash import Gallery, Method
from eigendash.loading import LoadOptions
from eigendash.ui import catalogue
from eigendash.ui.dataset import OpenDataset
from eigendash.ui.hosting import gallery_folder, guards, host
from tests.photographs import jpeg


def test_a_local_gallery_is_enrolled_into_and_kept(dashboard, local, folder, att, team):
    app = dashboard().bring(team=team).go("identify")
    assert "<strong>Unknown" in app.upload("Your photo", me=jpeg(att.images[310])).html
    app.type("Name", "Zoe").click("Enrol 1 face")
    assert "<strong>Zoe" in app.upload("Your photo", me=jpeg(att.images[311])).html
    assert Gallery.load(folder / "team.eigendash").faces.people == {"Ada": 3, "Grace": 3, "Zoe": 1}
    assert "team" in dashboard().selectbox(key="set").options


def test_a_second_upload_replaces_no_gallery(dashboard, local, folder, team):
    dashboard().bring(team=team).bring(team=team)
    assert len(list(folder.glob("*.eigendash"))) == 2


def test_the_hosts_faces_are_shown_but_not_handed_out(dashboard, monkeypatch, tmp_path, att):
    Gallery(att.take(range(20))).save(tmp_path / "class.eigendash")
    monkeypatch.setenv("EIGENDASH_SOURCE", str(tmp_path / "class.eigendash"))
    app = dashboard("dataset")
    assert (app.count_faces(), len(app.get("download_button"))) == (20, 0)
    app.go("dataset", dataset_tab="Edit").upload("Photos of one", me=jpeg(att.images[200]))
    app.type("Name", "Zoe").click("Enrol 1 face")
    copy = OpenDataset.of(*next(iter(app.session_state.visitor.data.galleries.items())))
    assert np.array_equal(Gallery.load(catalogue.as_file(copy)).faces.labels, ["Zoe"])


def test_a_link_starts_no_download(dashboard):
    app = dashboard()
    assert len(app.selectbox(key="set").options) == 4
    assert app.go("dataset", data="olivetti").find("button", "Download it")
    assert app.go("dataset", data="lfw").count_faces() == 400


def test_a_local_dashboard_reopens_on_the_gallery_last_used(dashboard, local, team):
    app = dashboard("dataset").bring(team=team)
    assert dashboard("dataset").count_faces() == 6
    app.select("Data set", "att")
    assert dashboard("dataset").count_faces() == 400


def embed(faces):
    return faces[:, ::8, ::8].reshape(len(faces), -1) - 128.0


def test_the_launchers_method_serves_every_data_set(dashboard, folder, att):
    method, faces = Method.of(embed), att.take(range(30))
    host.launch_as(replace(host.Host.on_this_computer(None, LoadOptions()), method=method))
    folder.mkdir()
    for title, saved_with in {"outside": method, "plain": Method("eigenfaces")}.items():
        Gallery(faces, saved_with).save(path := folder / f"{title}.eigendash")
        app = dashboard("dataset").go("identify", data=gallery_folder.key_of(path))
        assert not app.errors
        assert any("method from outside" in each.value for each in app.markdown)
        app.go("dataset", dataset_tab="Edit").click("Yes, remove")
        edited = Gallery.load(path)
        assert (len(edited.faces), edited.method.name) == (20, saved_with.name)


def test_a_source_that_cannot_be_read_is_explained_to_the_host_alone(
    dashboard, monkeypatch, caplog
):
    monkeypatch.setenv("EIGENDASH_SOURCE", "no/such/folder")
    monkeypatch.setattr(guards, "internals", SimpleNamespace(in_a_server=lambda: True))
    monkeypatch.setattr(guards, "install", lambda: None)
    assert dashboard("dataset").errors == ["The host's faces could not be read\\."]
    assert caplog.text.count("EIGENDASH_SOURCE cannot be read. no/such/folder") == 1
