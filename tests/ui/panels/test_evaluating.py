import gc
import html
import re
import weakref
from itertools import groupby
from pathlib import Path

import pytest
from streamlit.delta_generator import DeltaGenerator

from eigendash import Gallery, Method
from eigendash.cli.main import main
from eigendash.ui.hosting import cache, host
from eigendash.ui.panels import evaluating
from eigendash.ui.panels.evaluating import FROM_FILES, PROTOCOLS
from tests.photographs import album
from tests.ui.test_pages import check_python


def files_for(protocol, att):
    if protocol == "probes":
        return album(att, {"s1": 0, "s3": 2})
    if protocol == "splits":
        rows = [f"1,{att.files[i]},{'probe' if i % 10 else 'enrolled'}" for i in range(80)]
        return "\n".join(["split,file,role", *rows]).encode()
    pairs = [(i, j) for i in range(80) for j in (i + 1, i + 13, i + 27) if j < 80]
    rows = [f"{att.files[i]},{att.files[j]},{int(i // 10 == j // 10)}" for i, j in pairs]
    return "\n".join(["file_a,file_b,same", *rows]).encode()


def rows_on_page(app, table):
    body = re.search(rf'<table aria-label="{table}">(.*?)</table>', app.html)[1]
    return [html.unescape(re.sub("<.*?>", " ", row)).split() for row in body.split("<tr>")[2:]]


@pytest.mark.parametrize("protocol", PROTOCOLS)
def test_the_page_its_python_and_the_command_give_the_same_figures(
    dashboard, local, att, tmp_path, monkeypatch, capsys, protocol
):
    faces = att.take([i for i in range(80) if protocol in ("splits", "pairs") or i % 10 > 4])
    app = dashboard().bring_faces(faces)
    monkeypatch.chdir(tmp_path)
    Gallery(faces, "eigenfaces").save("gallery.eigendash")
    app.go("evaluate", protocol=protocol, methods=["eigenfaces", "fisherfaces"])
    option = ["--protocol", protocol]
    if protocol in FROM_FILES:
        name = "given.zip" if protocol == "probes" else "given.csv"
        Path(name).write_bytes(files_for(protocol, att))
        app.upload("", **{name: Path(name).read_bytes()})
        option = [f"--{protocol}", name]
    app.go("evaluate", evaluate_tab="Differences")
    check_python(app, capsys)

    main(["evaluate", "gallery.eigendash", *option, "--method=eigenfaces", "--method=fisherfaces"])
    printed = [line.split() for line in capsys.readouterr().out.splitlines()]
    shown = rows_on_page(app, "Methods") + rows_on_page(app, "Differences")
    assert len(shown) >= 5
    assert [row for row in shown if row not in printed] == []


def test_uploaded_probes_are_listed_reported_on_and_cleared(dashboard, att):
    app = dashboard("evaluate", protocol="probes", methods=["eigenfaces"])
    probes = album(att, {"s1": 10, "s3": 20})  # The photos of s2 are filed under s1.
    app.upload("", **{"new.zip": probes, "broken.png": b"damaged"})
    assert "Uploaded: broken.png, new.zip" in app.html
    assert "Probes left out: broken.png" in app.html
    app.go("evaluate", shown="pixels")
    assert any("s1/" in row[0] for row in rows_on_page(app, "Mistakes"))
    (sent,) = map(weakref.ref, app.session_state.visitor.data.uploads.values())
    assert sent() in cache.results().owners()
    app.click("Clear")
    app._fragment_storage.clear()  # as a server does after each run, and AppTest does not
    gc.collect()
    assert sent() is None
    assert "Upload the file above" in app.info[0].value and "new.zip" not in app.html


def test_progress_shows_before_the_first_fit_and_not_for_a_cached_result(dashboard, monkeypatch):
    events, real_evaluate = [], evaluating.evaluate
    monkeypatch.setattr(DeltaGenerator, "progress", lambda *_: events.append("bar"))

    def watched(faces, methods, **options):
        result = real_evaluate(faces, methods, **options)
        events.extend(result)
        return result

    app = dashboard("evaluate", methods=["eigenfaces"])
    monkeypatch.setattr(evaluating, "evaluate", watched)
    events.clear()
    app.go("evaluate", enrolled=7).run()
    assert [event for event, _ in groupby(events)] == ["bar", "pixels", "bar", "eigenfaces"]


def test_a_hosted_sample_is_declared_and_its_python_gives_its_figure(dashboard, capsys):
    app = dashboard("evaluate", methods=["eigenfaces"])
    assert not app.warning
    app.go("evaluate", protocol="random", repeats=20)
    assert "of the 20 splits" in app.warning[0].value
    check_python(app, capsys)


def test_a_hosted_link_to_leave_one_out_says_why_it_cannot_run(dashboard):
    app = dashboard("evaluate", protocol="leave-one-out")
    assert app.selectbox(key="protocol").value == "leave-one-out"
    assert "only 11 of the 400 photos" in app.errors[0] and "Accuracy" not in app.words


def test_the_strangers_tab_needs_strangers(dashboard, att):
    app = dashboard().bring_faces(att[:60]).go("evaluate", methods=["eigenfaces"])
    assert "Strangers" not in [tab.label for tab in app.tabs]
    app.go("evaluate", protocol="strangers", repeats=1, evaluate_tab="Strangers")
    assert [row[0] for row in rows_on_page(app, "Verdicts")] == ["pixels", "eigenfaces"]


def test_a_link_sets_the_options_of_both_methods(dashboard, capsys):
    options = {"share": 0.9, "neighbors": 3, "fisher-k": 20, "fisher-distance": "euclidean"}
    options |= {"discriminants": 4, "regularization": 0.0, "protocol": "k-fold", "shuffle": "true"}
    app = dashboard("evaluate", methods=["eigenfaces", "fisherfaces"], folds=2, **options)
    check_python(app, capsys)
    code = app.code[0].value
    assert "components=0.9, neighbors=3" in code and "folds=2, seed=0" in code
    assert "components=20, distance='euclidean', discriminants=4, regularization=0.0" in code
    assert "most accurate with" in app.go("evaluate", evaluate_tab="By two settings").words
    assert not app.go("evaluate", nearest="subspace", evaluate_tab="By one setting").errors


def test_on_digits_the_page_speaks_of_no_face(dashboard):
    app = dashboard("evaluate", data="digits", protocol="k-fold", folds=2, methods=["fisherfaces"])
    labels = [f"{box.label} {box.options}" for box in app.main.selectbox]
    said = " ".join([app.words, *labels, *(tab.label for tab in app.tabs)])
    assert "10 digits" in said and not re.findall(r"(?i)\b(?:faces?|photos?|person|people)\b", said)


def thumbnails(faces):
    return faces[:, ::8, ::8].reshape(len(faces), -1) - 128.0


def test_the_launchers_embedding_is_offered_and_its_python_runs(dashboard, capsys):
    method = Method.of(thumbnails, match="photo")
    host.launch_as(host.Host(method=method))
    app = dashboard("evaluate", methods=[method.name])
    assert [row[0] for row in rows_on_page(app, "Methods")] == ["pixels", method.name]
    check_python(app, capsys)


def test_a_method_that_only_a_file_names_is_not_offered(dashboard, att):
    gallery = Gallery(att.take(range(20)), Method("absent:embed")).to_bytes(fitted=False)
    app = dashboard().bring(faces=gallery).go("evaluate", methods=["absent:embed", "eigenfaces"])
    assert [row[0] for row in rows_on_page(app, "Methods")] == ["pixels", "eigenfaces"]


def test_eigenfaces_leave_the_mean_face_in_if_the_sidebar_does(dashboard, capsys):
    app = dashboard("evaluate", methods=["eigenfaces"], center=False, k=3)
    assert "center=False" in app.code[0].value
    check_python(app, capsys)
    assert not app.go("identify", method="eigenfaces").errors
