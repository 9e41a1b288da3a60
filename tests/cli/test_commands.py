import csv
import io
import json
import subprocess
import sys
from dataclasses import fields
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from eigendash import FaceSet, FaceSpace, FisherSpace, Gallery, Method
from eigendash.figures.tiles import png
from eigendash.loading import LoadOptions

NAMES = [
    *("![x](/probe.png)", "<b>x</b>", "[red]x", "=1+1", "../x", "/tmp/x", "李" * 300),
    *("Ada", "ada", "-x", "عائشة", 'a,"b"', "\x1b[2Jx\ny"),
]


def photo(name, face):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(png(face))
    return name


def table(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


@pytest.fixture(scope="module")
def fitted(att):
    return Gallery(att.take([i for i in range(60) if i % 10 < 5])).to_bytes()


@pytest.fixture
def team(run, fitted):
    Path("team").write_bytes(fitted)
    return Path("team")


@pytest.fixture
def folder(run, att):
    for i in (0, 1, 2, 10, 11, 12):
        photo(f"photos/{att.labels[i]}/{i}.png", att.images[i])
    Path("photos/s1/broken.png").write_bytes(b"x")
    return "photos"


@pytest.fixture
def odd(run, att):
    faces = FaceSet.from_arrays(att.images[: 10 * len(NAMES) : 10], NAMES)
    Gallery(faces, "eigenfaces").save("odd")
    return "odd"


def test_inspect_gives_the_documented_record(run, folder, att):
    done = run("inspect", folder, "--json", "--exclude", "12.png", "--standardize")
    record = json.loads(done.out)
    space = FaceSpace.fit(att.images[[0, 1, 2, 10, 11]], standardize=True)
    assert record.pop("explained_variance_ratio") == pytest.approx(space.explained_variance_ratio)
    assert record.pop("singular_values") == pytest.approx(space.singular_values)
    assert [(s["file"], bool(s["reason"] and s["code"])) for s in record.pop("skipped")] == [
        ("s1/broken.png", True)
    ]
    assert record == {"images": 5, "people": {"s1": 3, "s2": 2}, "height": 112, "width": 92}
    assert done.status == 0


def test_inspect_in_words_and_of_a_single_photo(run, att):
    assert "40  0.789" in run("inspect", "att").out
    assert "1 face" in run("inspect", photo("IMG_0001.png", att.images[0])).out


def test_fit_names_the_people_and_overwrites_nothing_unasked(run, folder):
    done = run("fit", folder, "-o", "g", "--method", "eigenfaces", "--components", 3)
    assert (done.status, done.out.split()[:4]) == (0, ["3", "s1", "3", "s2"])
    assert "broken.png" in done.err
    assert Gallery.load("g").method.components == 3

    refused = run("fit", "no such source", "-o", "g")  # so it refuses before it reads
    assert (refused.status, refused.out) == (1, "")
    assert "--force" in refused.err
    assert run("fit", "g", "-o", "g", "--method", "fisherfaces", "--force").status == 0
    assert Gallery.load("g").method.name == "fisherfaces"


def test_enroll_identify_forget(run, team, att):
    photos = [photo(f"ada/{i}.png", att.images[i]) for i in range(200, 204)]
    probe = photo("probe.png", att.images[204])
    assert run("enroll", team, "Ada", *photos).status == 0
    assert run("identify", team, probe).out.startswith("probe.png: Ada\n")

    before = team.read_bytes()
    again, other = run("enroll", team, "Ada", "ada"), run("enroll", team, "Bob", photos[0])
    assert (again.status, other.status, team.read_bytes()) == (0, 1, before)
    assert "counts once" in again.err
    assert "already as Ada" in other.err

    assert [run("forget", team, "Ada").status for _ in range(2)] == [0, 1]
    assert run("identify", team, probe).out.startswith("probe.png: unknown\n")


def test_enroll_takes_the_usable_photos_and_asks_about_a_group(run, team, att):
    pair = np.pad(np.hstack(att.images[[6, 45]].repeat(2, 1).repeat(2, 2)), 150, "edge")
    done = run("enroll", team, "Ada", photo("a.png", att.images[200]), photo("pair.png", pair))
    assert (done.status, Gallery.load(team).faces.people["Ada"]) == (1, 1)
    assert "--face N" in done.err
    assert run("enroll", team, "Ada", "pair.png", "--face", 2).status == 0
    assert Gallery.load(team).faces.people["Ada"] == 2


def test_identify_gives_a_record_for_every_photo_as_it_was_given(run, team, att):
    photo("in/2.png", att.images[26])
    photo("in/10.png", att.images[300])
    photo("blank.png", np.zeros((300, 400), np.uint8))
    done = run("identify", team, "./in/", "--json", "./blank.png", "--top", 2)
    records = json.loads(done.out)
    assert (done.status, done.err) == (0, "")
    assert [(r["file"], r["verdict"], r["person"], len(r["candidates"])) for r in records] == [
        ("./in/2.png", "known", "s3", 2),
        ("./in/10.png", "unknown", None, 2),
        ("./blank.png", "no_face", None, 0),
    ]
    assert " ".join(records[0]) == "file verdict person likely box candidates message"

    done = run("identify", team, "absent.png", "in", "--csv")
    assert done.status == 1
    assert [row["verdict"] for row in table(done.out)] == ["error", "known", "unknown"]


def test_a_broken_photo_in_a_folder_is_a_failure_and_a_readme_is_not(run, team, folder):
    Path("photos/s2/README").write_text("hello")
    places = ("photos/s1", "photos/s2", "photos/s2/README")
    assert [run("identify", team, place).status for place in places] == [1, 0, 1]


def test_enroll_notices_a_forgotten_name(run, team, att):
    photos = [photo(f"{i}.png", att.images[i]) for i in (200, 201)]
    assert run("enroll", team, *photos).status == 2


def test_compare_with_and_without_a_gallery(run, team, att):
    a, b, c = (photo(f"{i}.png", att.images[i]) for i in (200, 204, 310))
    assert run("compare", a, b).out.startswith("The same person.")
    done = run("compare", a, c, "--gallery", team, "--json")
    record = json.loads(done.out)
    assert (done.status, record["same"], record["files"]) == (0, False, [a, c])
    assert record["score"] < record["threshold"]
    assert run("compare", a, "absent.png", "--gallery", team).status == 1


@pytest.mark.parametrize(
    "call",
    [
        "nonsense",
        "fit att",
        "fit att -o g --method magic",
        "fit att -o g --components 0",
        "inspect att --shape 64",
        "inspect att --names magic",
        "identify g p --json --csv",
        "identify g p --strangers 5",
        "identify g p --strangers nan",
        "identify g p --strangers few",
        "compare one",
        "compare one two three",
        "serve --port 70000",
        "fit att -o --force",
        "inspect att --exclude --json",
        "inspect att --stand",
        "inspect att --encoding klingon",
        "--port 8000",
        "--",
    ],
)
def test_a_wrong_call_exits_with_2(run, call):
    done = run(*call.split())
    assert (done.status, done.out) == (2, "")
    assert "Error: " in done.err


@pytest.mark.parametrize(
    "spoil", [lambda b: b[:-9], lambda b: b[:12] + b"\7" + b[13:], bytes.upper]
)
def test_a_damaged_or_newer_gallery_is_left_untouched(run, team, att, spoil):
    team.write_bytes(data := spoil(team.read_bytes()))
    probe = photo("p.png", att.images[200])
    for call in (["enroll", team, "Ada", probe], ["forget", team, "s1"], ["identify", team, probe]):
        done = run(*call)
        assert (done.status, done.out, team.read_bytes()) == (1, "", data)
        assert done.err.startswith("Error: team ")


def test_a_missing_gallery_is_not_created(run):
    assert "eigendash fit" in run("enroll", "team", "Ada", "p.png").err
    assert not list(Path().iterdir())


def test_names_stay_text(run, odd, att):
    lines = run("inspect", odd).out.splitlines()[1 : 1 + len(NAMES)]
    assert [line[9:] for line in lines] == [*NAMES[:-1], r"\x1b[2Jx\ny"]
    probes = [photo(f"{i}.png", att.images[10 * i]) for i in range(len(NAMES))]
    records = json.loads(run("identify", odd, *probes, "--json").out)
    assert [record["candidates"][0]["person"] for record in records] == NAMES
    rows = table(run("identify", odd, *probes, "--csv").out)
    assert [row["closest"] for row in rows] == [f"'{n}" if n[0] in "=-" else n for n in NAMES]
    assert run("forget", odd, "--", "-x").out.startswith("Forgot -x.")


def test_export_holds_the_face_space(run, att):
    assert run("export", "att", "-o", "a/b", "--components", 5, "--standardize").status == 0
    space = FaceSpace.fit(att.images, 5, standardize=True)
    with np.load("a/b/space.npz") as saved:
        rebuilt = np.tensordot(saved["weights"], saved["eigenfaces"], 1) * saved["scale"]
        expected = space.reconstruct(space.project(att.images))
        np.testing.assert_allclose(rebuilt + saved["mean"], expected, atol=0.1)
        assert saved["labels"].tolist() == att.labels.tolist()
    spectrum, weights = (table(Path(f"a/b/{n}.csv").read_text()) for n in ("spectrum", "weights"))
    assert [float(row["eigenvalue"]) for row in spectrum] == pytest.approx(space.eigenvalues)
    assert float(weights[7]["w2"]) == pytest.approx(space.project(att.images[7])[1], rel=1e-3)
    assert np.abs(Image.open("a/b/people/002-s2.png") - att.images[10:20].mean(0)).max() < 0.51
    picture = np.ravel(Image.open("a/b/eigenfaces/001.png"))
    assert np.corrcoef(picture, space.axes[0])[0, 1] > 0.999


def test_export_adds_the_fisherfaces_if_asked(run, att):
    assert (
        run("export", "att", "-o", "out", "--discriminants", 3, "--regularization", 0).status == 0
    )
    space = FisherSpace.fit(att, 40, 3, regularization=0)
    values = [float(row["eigenvalue"]) for row in table(Path("out/fisherfaces.csv").read_text())]
    assert values == pytest.approx(space.eigenvalues)
    with np.load("out/fisherfaces.npz") as saved:
        np.testing.assert_allclose(saved["weights"], space.project(att), atol=1e-5)


def test_no_name_steers_an_export_or_collides_in_it(run, odd):
    before = set(Path().rglob("*"))
    assert run("export", odd, "-o", "out").status == 0
    assert all(path.parts[0] == "out" for path in set(Path().rglob("*")) - before)
    listed = [row["mean_face"] for row in table(Path("out/people.csv").read_text("utf-8"))]
    assert sorted(map(str, Path("out/people").iterdir())) == [f"out/{name}" for name in listed]
    assert len({name.casefold() for name in listed}) == len(NAMES)


def test_export_replaces_its_own_files_and_no_others(run, folder):
    Path("out").mkdir()
    Path("out/mine.txt").write_text("mine")
    assert "other files" in run("export", folder, "-o", "out").err
    assert run("export", folder, "-o", "out", "--components", 2).status == 0
    assert len(list(Path("out/eigenfaces").iterdir())) == 2

    Path("out/weights.csv").write_text("my edits")
    done = run("export", folder, "-o", "out")
    assert (done.status, Path("out/weights.csv").read_text()) == (1, "my edits")
    assert "weights.csv" in done.err
    assert "lies in the source" in run("export", folder, "-o", "photos/out").err
    assert run("export", folder, "-o", "out/mine.txt").status == 1
    assert Path("out/mine.txt").read_text() == "mine"


def test_identifying_loads_no_heavy_library(run, team, att):
    command = ["-X", "importtime", "-m", "eigendash", "identify", team, photo("p", att.images[6])]
    done = subprocess.run([sys.executable, *command], capture_output=True, text=True, check=True)
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "numpy" in loaded
    heavy = {"streamlit", "plotly", "pandas", "sklearn", "scipy", "rich", "filelock", "pydantic"}
    assert not loaded & heavy


def test_the_version_and_the_help_are_results(run):
    assert run("--version").out == f"eigendash {version('eigendash')}\n"
    overview, fitting = run("-h"), run("fit", "--help")
    assert (overview.status, fitting.status) == (0, 0)
    assert "Say who each face in some photos is." in overview.out
    assert f"By default {Method().name}" in " ".join(fitting.out.split())


@pytest.mark.parametrize("command", ["serve", "inspect", "fit", "evaluate", "export"])
def test_every_option_of_load_is_an_option_of_the_commands_that_read_a_source(run, command):
    text = run(command, "--help").out
    flags = [f"--{field.name.replace('_', '-')} " for field in fields(LoadOptions)]
    assert [flag for flag in flags if flag not in text] == []


def test_wildcards_that_no_shell_expanded_name_their_files(run, team, att):
    files = [photo(name, att.images[6]) for name in ("p[1] 2", "p[1] 10", "q")]
    records = json.loads(run("identify", team, "p[1]*", "--json").out)
    assert [record["file"] for record in records] == files[:2]
    assert run("identify", team, "r*").status == 1


def test_a_forgotten_picture_does_not_stay_under_another_name(run, att):
    faces = FaceSet.from_arrays(att.images[[0, 1, 10, 0]], ["Ada", "Ada", "Bob", "Bob"])
    for name in ("all", "one"):
        Gallery(faces, "eigenfaces").save(name)
    assert "removed too: face 4 (Bob)" in run("forget", "all", "Ada").err
    assert np.array_equal(Gallery.load("all").faces.images, att.images[[10]])
    assert (
        "stay in the gallery: face 1 (Ada)" in run("forget", "one", "Bob", "--photo", "face 4").err
    )
    assert Gallery.load("one").faces.people == {"Ada": 2, "Bob": 1}
