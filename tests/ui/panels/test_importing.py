import numpy as np
import pytest

from eigendash.errors import AmbiguousError, Reading
from eigendash.gallery.gallery import Gallery
from eigendash.loading import Loader
from tests.making import npy
from tests.photographs import jpeg


@pytest.fixture
def importer(dashboard):
    return dashboard("dataset", dataset_tab="Use your own photos")


@pytest.fixture
def photos(att):
    return {f"ada_{i}.jpg": jpeg(att.images[i]) for i in (1, 2)}


def people(app):
    return app.session_state.visitor.data.draft.faces.people


def test_ambiguous_readings_are_offered_and_the_clicked_one_is_used(importer, photos, monkeypatch):
    readings = [
        Reading("Nobody is named", {"names": "none"}),
        Reading("Only <b>one</b>", {"exclude": ("ada_2.jpg",)}, (("ada_1.jpg", "ada"),)),
    ]

    def undecided(loader, options, progress, load=Loader.load):
        if not (options.names or options.exclude):
            raise AmbiguousError("Two readings fit.", hint="Use --names.", readings=readings)
        return load(loader, options, progress)

    monkeypatch.setattr(Loader, "load", undecided)
    importer.upload("Photos, a ZIP", **photos)
    assert "--names" not in importer.warning[0].value
    assert "Only &lt;b&gt;one" in importer.html
    assert "<td>ada_1.jpg<" in importer.html
    [button for button in importer.button if button.label == "Read it this way"][1].click()
    assert list(importer.run().session_state.visitor.data.draft.faces.files) == ["ada_1.jpg"]
    assert importer.find("text_input", "Leave out").value == "ada_2.jpg"


def test_a_table_that_is_not_utf_8_is_read_once_its_encoding_is_given(importer, photos):
    table = "file,name\nada_1.jpg,José\nada_2.jpg,Zoë\n".encode("cp1252")
    importer.upload("Photos, a ZIP", **photos, **{"names.csv": table})
    assert "encoding below" in importer.errors[0]
    assert "not a text encoding" in importer.type("Text enc", "nope").click("Read it ag").errors[1]
    importer.type("Text encoding", "cp1252").click("Read it again")
    assert people(importer) == {"José": 1, "Zoë": 1}


@pytest.mark.parametrize("name", ["names.csv", "labels.txt"])
def test_a_table_of_names_waits_for_its_photos(importer, photos, name):
    importer.upload("Photos, a ZIP", **{name: b"file,name\nada_1.jpg,Jo\nada_2.jpg,Zoe\n"})
    assert "add the photos" in importer.errors[0]
    assert people(importer.upload("Photos, a ZIP", **photos)) == {"Jo": 1, "Zoe": 1}


def test_a_hosted_visitor_cannot_name_a_table_on_the_server(importer, photos, tmp_path):
    (tmp_path / "names.csv").write_text("file,name\nada_1.jpg,Secret\nada_2.jpg,Secret\n")
    importer.upload("Photos, a ZIP", **photos)
    importer.type("Table or column", str(tmp_path / "names.csv")).click("Read it again")
    assert importer.session_state.visitor.data.draft.faces is None
    assert "Secret" not in importer.html + importer.errors[0]


def test_a_gallery_opened_by_its_quoted_path_keeps_its_method(local, importer, att, tmp_path):
    Gallery(att.take(range(4)), "eigenfaces").save(path := tmp_path / "my faces.eigendash")
    importer.type("Or the path", f'"{path}"').click("Open it")
    assert importer.session_state.visitor.data.draft.method.name == "eigenfaces"


def test_corrections_outlast_another_tab_and_more_photos(importer, photos, att):
    importer.upload("Photos, a ZIP", **photos).type("Name for face 1", " Augusta").run()
    importer.type("Name of the gallery", "Club").run().go("dataset", dataset_tab="Edit")
    importer.go("dataset", dataset_tab="Use your own photos")
    importer.upload("Photos, a ZIP", **{"abe_1.jpg": jpeg(att.images[200])})
    assert importer.click("Use these faces").gallery.faces.people == {"abe": 1, "Augusta": 2}
    assert "Club" in importer.selectbox(key="set").options


def test_the_readings_of_an_array_are_shown_as_pictures(importer):
    ramps = np.add.outer(np.arange(6), np.add.outer(4 * np.arange(20), 5 * np.arange(24)))
    importer.upload("Photos, a ZIP", **{"a.npy": npy(ramps.reshape(6, -1))})
    buttons = [button for button in importer.button if button.label == "Read it this way"]
    assert importer.html.count('alt="Some of its faces') == len(buttons) > 1
    buttons[0].click()
    assert importer.run().session_state.visitor.data.draft.faces.images.shape == (6, 20, 24)


def test_a_click_on_a_part_of_a_path_renames_at_once_without_reading_again(
    importer, att, monkeypatch
):
    own = {"Ada_Byron": 40, "Bob_Day": 310}
    files = {
        f"{name}/{name[0]}_{n}.jpg": jpeg(att.images[i + n])
        for name, i in own.items()
        for n in (1, 2)
    }
    importer.upload("Photos, a ZIP", **files)
    monkeypatch.setattr("eigendash.sources.photos.reading.decode", None)
    importer.button_group(f"name-words-{importer.session_state.visitor.data.draft.id}").set_value(
        [0]
    )
    assert list(people(importer.run())) == ["Ada", "Bob"]
    assert importer.find("text_input", "Pattern").value == "{name}_*/*"
    importer.button_group(f"name-level-{importer.session_state.visitor.data.draft.id}").set_value(
        "files"
    )
    assert list(people(importer.run())) == ["A", "B"]
    assert list(people(importer.type("Pattern", "*_{name}/*").click("Read it again"))) == [
        "Byron",
        "Day",
    ]


def test_an_uploaded_folder_of_camera_files_is_grouped_and_not_named_after_it(importer, att):
    files = {f"Holidays/IMG_100{n}.jpg": jpeg(att.images[40 + n]) for n in range(3)}
    files["Holidays/list.csv"] = b"place,day\nRome,Monday\n"
    draft = importer.upload("Photos, a ZIP", **files).session_state.visitor.data.draft
    assert draft.naming and not draft.readings and draft.faces is None
    assert "No names come from" in importer.html


def test_a_table_that_names_nobody_is_remarked_on_above_the_groups(importer, att):
    pile = {f"IMG_100{i}.jpg": jpeg(att.images[i]) for i in (1, 2)}
    importer.upload("Photos, a ZIP", **pile, **{"list.csv": b"Student,Class\nAda,7a\n"})
    assert importer.session_state.visitor.data.draft.naming
    assert "No names come from list.csv" in importer.html
