import json
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from eigendash.cli.main import main

QUICK = ("evaluate", "att", "--exclude", "s??/*", "--method", "eigenfaces")


@pytest.fixture(autouse=True)
def own_imports(monkeypatch):
    """Undo what `--method module:name` does to this process."""
    monkeypatch.setattr(sys, "path", sys.path.copy())
    yield
    sys.modules.pop("mine", None)


def test_classifiers_from_outside_run_beside_ours_and_go_into_the_report(run):
    Path("mine.py").write_text("from sklearn.neighbors import *\nknn = KNeighborsClassifier(5)")
    mine, theirs = "mine:knn,n_neighbors=1", "sklearn.svm:SVC,C=0.5"
    options = ("--protocol", "strangers", "--repeats", 1, "--report", "report.html", "--json")
    record = json.loads(run(*QUICK, "--method", mine, "--method", theirs, *options).out)["methods"]
    assert record[mine]["mistakes"] == record["pixels"]["mistakes"]
    assert record[theirs]["method"]["classifier"] == "SVC(C=0.5)"
    assert theirs in Path("report.html").read_text("utf-8")


def test_an_embedding_goes_from_the_flag_to_a_gallery_and_is_never_imported_by_the_file(run, att):
    Path("mine.py").write_text("def embed(f): return f[:, ::4, ::4].reshape(len(f), -1) - 128.0")
    Image.fromarray(att.images[12]).save("probe.png")
    mine = ("--method", "mine:embed")
    assert "mine:embed   100.0 %" in run(*QUICK, *mine, "--protocol", "first").out
    assert run("fit", "att", "--exclude", "s??/*", "-o", "g", *mine).status == 0
    del sys.modules["mine"]
    refused = run("identify", "g", "probe.png")
    assert (refused.status, "--method mine:embed" in refused.err) == (1, True)
    assert run("inspect", "g").status == 0 and "mine" not in sys.modules
    (match,) = json.loads(run("identify", "g", "probe.png", "--json", *mine).out)
    assert match["candidates"][0]["person"] == "s2"
    classifier = run("fit", "att", "-o", "h", "--method", "sklearn.svm:SVC")
    assert (classifier.status, "is a classifier" in classifier.err) == (2, True)


def test_it_prints_the_reference_figure_beside_the_baseline(run):
    done = run("evaluate", "att", "--method", "eigenfaces", "--protocol", "first")
    assert done.status == 0
    assert [line.split()[:2] for line in done.out.splitlines()[3:5]] == [
        ["pixels", "90.0"],
        ["eigenfaces", "88.5"],
    ]


def test_vary_gives_a_curve_or_a_grid(run):
    options = ("--method", "fisherfaces", "--protocol", "k-fold", "--folds", 2, "--json")
    record = json.loads(run(*QUICK, *options, "--vary", "neighbors=3,1").out)
    one, three = record["against_neighbors"]["eigenfaces"]
    assert (record["splits"], one["at"], three["at"]) == (2, 1, 3)
    assert one["accuracy"] == record["methods"]["eigenfaces"]["accuracy"]
    both = ("--vary", "components=5,0.9", "--vary", "discriminants", "--report", "report.html")
    grid = json.loads(run(*QUICK, *options, *both).out)["grid"]
    assert {point["discriminants"] for point in grid["points"]} == {1, 2, 3, 5, 8}
    assert "fisherfaces against components and discriminants" in Path("report.html").read_text(
        "utf-8"
    )


def test_json_holds_the_options_the_strangers_and_the_curves(run):
    options = ("--protocol", "strangers", "--repeats", 2, "--train-per-person", 3, "--curves")
    done = run(*QUICK, "--method", "eigenfaces,components=5,window", *options, "--json")
    record, variant = json.loads(done.out), "eigenfaces (components=5, window=True)"
    assert list(record["methods"]) == ["pixels", "eigenfaces", variant]
    assert len(record["methods"][variant]["accuracy_by_split"]) == record["splits"] == 2
    assert 0 < record["methods"][variant]["strangers"]["curve"]["right"][-1] <= 1
    assert [point["at"] for point in record["against_photos"]["pixels"]] == [1, 2, 3]
    assert record["against_components"]["eigenfaces"][-1]["at"] == 14


def test_saved_splits_give_the_same_scores_and_no_file_is_replaced_unasked(run):
    first = run(*QUICK, "--seed", 3, "--save-splits", "splits.csv", "--save-scores", "scores.csv")
    scores = Path("scores.csv").read_text()
    again = (*QUICK, "--splits", "splits.csv", "--save-scores", "scores.csv")
    refused = run(*again)
    assert (refused.status, Path("scores.csv").read_text()) == (1, scores)
    assert "--force" in refused.err
    assert run(*again, "--force").out.splitlines()[1:] == first.out.splitlines()[1:]


def test_a_folder_of_probes_may_hold_strangers(run, att):
    for person, photo in (("s1", 9), ("s2", 19), ("Ada", 299)):
        Path(f"new/{person}").mkdir(parents=True)
        Image.fromarray(att.images[photo]).save(f"new/{person}/later.png")
    done = run(*QUICK, "--exclude", "*/10.pgm", "--probes", "new")
    assert "0 of 2" in done.out and "Strangers named" in done.out
    assert "probed as strangers: Ada" in done.err


@pytest.mark.parametrize(
    ("options", "status", "cause"),
    [
        (("--protocol", "first", "--splits", "x"), 2, "either --protocol or --splits"),
        (("--protocol", "leave-one-out", "--repeats", 3), 2, "--repeats has no meaning"),
        (("--protocol", "loo"), 2, "leave-one-out"),
        (("--method", "eigenfaces,colour=red"), 2, "Unknown option 'colour'"),
        (("--method", "absent:embed"), 2, "No module named 'absent'"),
        (("--method", "mine.py:embed"), 2, "as module:name"),
        (("--method", "math:pi"), 2, "neither an embedding"),
        (("--method", "sklearn.svm:SVC,colour=red"), 2, "colour"),
        (("--save-scores", "a", "--report", "a"), 2, "a file each"),
        (("--pairs", "x", "--curves"), 2, "--curves"),
        (("--protocol", "random", "--folds", 3), 2, "--folds has no meaning"),
        (("--vary", "colour"), 2, "cannot be varied"),
        (("--vary", "neighbors=1,x"), 2, "not 'x'"),
        (("--vary", "photos", "--vary", "drop"), 2, "two options"),
        (("--train-per-person", 10), 1, "at most 9"),
        (("--names", "none"), 1, "two named people"),
        (("--pairs", "absent.txt"), 1, "absent.txt"),
        (("--save-scores", "nowhere/scores.csv"), 1, "folder that exists"),
    ],
)
def test_a_mistake_gets_its_cause_and_no_result(run, options, status, cause):
    done = run(*QUICK, *options)
    assert (done.status, done.out) == (status, "")
    assert cause in done.err


def test_a_table_of_splits_that_is_not_utf_8_needs_its_encoding(run, att):
    rows = ["file,role"]
    for i in (0, 1, 2, 10, 11, 12):
        file = f"{'José' if i < 10 else 'Zoë'}/{i}.png"
        Path("photos", file).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(att.images[i]).save(Path("photos", file))
        rows.append(f"{file},{'enrolled' if i % 10 else 'probe'}")
    Path("splits.csv").write_text("\n".join(rows), "cp1252")
    call = ("evaluate", "photos", "--method", "eigenfaces", "--splits", "splits.csv")
    refused = run(*call)
    assert (refused.status, "--encoding" in refused.err) == (1, True)
    assert run(*call, "--encoding", "cp1252", "--save-splits", "saved.csv").status == 0
    assert "José/0.png" in Path("saved.csv").read_text("utf-8")


def test_probes_are_read_and_cut_as_the_enrolled_faces_are(att, tmp_path, capsys):
    faces, enrolled = att.take(range(60)), np.arange(60) % 10 < 5
    for name, part in {"all": faces, "a": faces.take(enrolled), "b": faces.take(~enrolled)}.items():
        upside_down = part.images[:, ::-1].reshape(len(part), -1)
        np.savez(tmp_path / name, images=upside_down, labels=part.labels.astype(str))
    options = ["--size", "32x32", "--shape", "92x112", "--layout", "rows-flipped"]
    options += ["--method", "pixels", "--json"]

    def pixels(source, *design):
        main(["evaluate", str(tmp_path / source), *design, *options])
        return json.loads(capsys.readouterr().out)["methods"]["pixels"]

    apart = pixels("a.npz", "--probes", str(tmp_path / "b.npz"))
    assert apart["roc"] == pixels("all.npz", "--protocol", "first")["roc"]
