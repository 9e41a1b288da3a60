"""The lesson runs with its answers and without them, and its checks catch wrong answers."""

import re
from pathlib import Path

import nbformat
import numpy as np
import pytest
import scipy.linalg
from nbclient import NotebookClient

from eigendash import EigendashError
from eigendash.teaching.lesson import Checker
from tests.photographs import jpeg

LESSON = Path(__file__).parents[1] / "examples" / "eigenfaces.ipynb"


def read():
    return nbformat.read(LESSON, as_version=4)


def exercises_and_answers(notebook):
    """Each exercise's cell, with the code of the answer that follows it."""
    for i, cell in enumerate(notebook.cells):
        if "exercise" in cell.metadata.get("tags", ()):
            yield cell, re.search(r"```python\n(.*)```", notebook.cells[i + 1].source, re.S)[1]


ANSWERS = {re.search(r"def (\w+)", code)[1]: code for _, code in exercises_and_answers(read())}


def test_it_is_kept_without_outputs():
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in read().cells)


def test_it_runs_in_jupyter_with_its_answers_and_a_students_photos(att, tmp_path):
    for i in (0, 2, 6, 40, 41, 42):
        (folder := tmp_path / "my-photos" / att.labels[i]).mkdir(parents=True, exist_ok=True)
        (folder / f"{i}.jpg").write_bytes(jpeg(att.images[i]))
    notebook = read()
    for cell, answer in exercises_and_answers(notebook):
        cell.source = answer
    NotebookClient(notebook, resources={"metadata": {"path": tmp_path}}).execute()

    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert not [output.text for output in outputs if output.get("name") == "stderr"]
    printed = "".join(output.get("text", "") for output in outputs)
    assert "10 of 10 exercises solved." in printed
    for claim in ("The same eigenvalues", "The SVD agrees", "The same ratios"):
        assert f"{claim}: True" in printed
    assert "The library agrees with you on 100.0%" in printed
    assert "Your eigenfaces: 2 of 2 probes right" in printed
    shown = "".join(output.get("data", {}).get("text/html", "") for output in outputs)
    assert "6 faces of 2 people" in shown


def test_it_runs_as_handed_out_and_shows_what_its_text_says(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("plotly.io.show", lambda *arguments, **options: None)
    monkeypatch.setattr("plotly.io.templates.default", "plotly")  # the lesson changes it
    exec("\n".join(c.source for c in read().cells if c.cell_type == "code"), values := {})
    printed = capsys.readouterr().out
    assert (printed.count("Not done yet"), "0 of 10 exercises solved." in printed) == (10, True)

    right, *broken, enrolled, hidden = values["slips"].values()
    assert max(broken) < 0.3 < 0.9 < right < enrolled == hidden == 1
    assert np.abs(values["rebuild"](values["X"], 149) - values["X"]).max() < 0.5
    assert values["residuals"][:2].max() < values["residuals"][2:].min()
    assert np.mean(values["for_testing"] < values["threshold"]) > 0.2

    darkened = values["X_probes"] * np.tile(np.repeat([0.5, 1], 46), 112) - values["mean"]
    usual, without_three = (
        values["accuracy"](values["nearest_rows"](darkened @ U.T, values["A"] @ U.T))
        for U in (values["U"], values["all_eigenfaces"][3:43])
    )
    assert without_three < usual < right / 2


@pytest.fixture(scope="module")
def check():
    return Checker()


@pytest.mark.parametrize(
    ("name", "right", "wrong", "hint"),
    [
        ("centre", "axis=0", "", "Each pixel needs its own"),
        ("centre", "axis=0", "axis=1", "`A = X - mean` raised ValueError"),
        ("centre", "A = X - mean", "X -= mean; A = X", "changes its argument"),
        ("centre", "return mean, A", "", "must return `mean, A`"),
        ("small_eigenvectors", "[::-1]", "", "smallest eigenvalues"),
        ("small_eigenvectors", "[:, largest]", "[:, :k]", "same order"),
        ("small_eigenvectors", "[:, largest]", "[largest]", "`V` has the shape (5, 12)"),
        ("small_eigenvectors", "[:, largest]", "[:, largest].T", "rows for columns"),
        ("small_eigenvectors", "[:, largest]", "[largest].T", "You took rows"),
        ("small_eigenvectors", "[:, largest]", "[largest - 1].T", "with either sign"),
        ("small_eigenvectors", "A @ A.T", "A.T @ A", "covariance of the pixels"),
        ("small_eigenvectors", "A @ A.T / (len(A) - 1)", "np.cov(A)", "centres each row"),
        (
            "small_eigenvectors",
            "eigh(G)",
            "eig(G); return values[:k], vectors[:, :k]",
            "not sorted",
        ),
        ("eigenfaces_by_svd", " ** 2 / (len(A) - 1)", "", "Those are the singular values"),
        ("eigenfaces_by_svd", " / (len(A) - 1)", "", "n - 1 times too large"),
        ("eigenfaces_by_svd", "Rt[:k]", "Rt[:, :k].T", "transposed already"),
        ("eigenfaces_by_svd", "Rt[:k]", "L[:, :k].T", "left vectors"),
        ("fisherfaces", "[::-1]", "", "smallest ratios"),
        ("fisherfaces", "between = means", "between = np.unique(means, axis=0)", "once for each"),
        ("fisherfaces", "W - means", "W - W.mean(axis=0)", "total scatter"),
        ("fisherfaces", "eigh(S_B, S_W)", "eigh(np.linalg.inv(S_W) @ S_B)", "symmetric"),
        ("fisherfaces", "eigh(S_B, S_W)", "eigh(S_B)", "PCA of the people's means"),
        ("fisherfaces", "[:, largest].T", "[largest]", "rows for columns"),
        ("small_eigenvectors", "(len(A) - 1)", "len(A)", "n - 1 rather than n"),
        ("eigenfaces_from", "axis=1", "axis=0", "eigenfaces are the rows"),
        ("eigenfaces_from", "mixtures /", "mixtures #", "divide each row"),
        ("components_needed", " + 1", "", "one too few"),
        ("components_needed", " + 1", " + 1.0", "must be an integer"),
        ("project", "(X - mean)", "X", "not centred"),
        ("project", "- mean)", "- X.mean(axis=0))", "their own mean"),
        ("project", "return ", "return np.nan * ", "`W` has nan where the library has"),
        ("reconstruct", "mean + ", "", "Add `mean` back"),
        ("nearest", "((W - w) ** 2).sum(axis=1)", "(W - w).sum(axis=1) ** 2", "squared the sum"),
        ("nearest", "np.sqrt", "", "squared distance"),
        ("nearest", "argmin", "argmax", "where the library has"),
        ("choose_threshold", "quantile(distances, ", "quantile(distances, 1 - ", "most strangers"),
        ("choose_threshold", "quantile", "percentile", "from 0 to 100"),
    ],
)
def test_a_wrong_answer_fails_with_a_hint(check, name, right, wrong, hint, tmp_path, capsys):
    for code, solved in ((ANSWERS[name], True), (ANSWERS[name].replace(right, wrong), False)):
        (cell := tmp_path / "cell.py").write_text(code)  # a traceback reads its line from here
        exec(compile(code, cell, "exec"), {"np": np, "scipy": scipy, "check": check})
        assert (name in check.solved) == solved
    assert hint in capsys.readouterr().out


@pytest.mark.parametrize(
    ("name", "usual", "other"),
    [
        ("small_eigenvectors", "vectors[:, largest]", "-vectors[:, largest]"),
        ("small_eigenvectors", "eigh(", "eig("),
        ("eigenfaces_from", "V.T @ A", "-V.T @ A"),
        ("fisherfaces", "scipy.linalg.eigh(S_B, S_W)", "np.linalg.eig(np.linalg.inv(S_W) @ S_B)"),
        ("choose_threshold", "np.quantile(distances, share)", "np.sort(distances)[20]"),
    ],
)
def test_another_right_answer_passes(check, name, usual, other):
    assert usual in ANSWERS[name]
    check.solved.clear()
    exec(ANSWERS[name].replace(usual, other), {"np": np, "scipy": scipy, "check": check})
    assert check.solved == {name}


def test_a_renamed_function_is_refused(check):
    with pytest.raises(EigendashError, match="No exercise is called 'center'"):
        exec(ANSWERS["centre"].replace("centre", "center"), {"check": check})


def test_a_right_answer_by_eig_gives_real_numbers_to_the_later_cells(check):
    code = ANSWERS["fisherfaces"].replace(
        "scipy.linalg.eigh(S_B, S_W)", "scipy.linalg.eig(np.linalg.inv(S_W) @ S_B)"
    )
    exec(code, values := {"np": np, "scipy": scipy, "check": check})
    weights = np.random.default_rng(0).normal(size=(150, 40))
    ratios, directions = values["fisherfaces"](weights, np.arange(150) // 5, 29)
    assert np.isrealobj(ratios) and np.isrealobj(directions)


def test_a_shorter_lesson_counts_only_its_own_exercises(capsys):
    exec(ANSWERS["centre"], {"check": (check := Checker())})
    check.summary()
    assert capsys.readouterr().out.endswith("1 of 1 exercises solved.\n")
