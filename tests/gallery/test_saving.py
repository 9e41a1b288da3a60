import copy
import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import eigendash
from eigendash import EigendashError, Gallery
from eigendash.faces.faceset import Skipped
from eigendash.figures.tiles import png
from eigendash.gallery.file import container, stored
from eigendash.gallery.file.serialise import from_state, state_of

VERSION_1 = Path(__file__).with_name("version-1.eigendash")


def records(gallery, photos):
    return [match.record() for match in gallery.identify(photos)]


def test_a_saved_or_copied_gallery_answers_alike_without_a_fit(gallery, att, tmp_path, no_fitting):
    gallery.save(tmp_path / "g")
    expected = records(gallery, att.images[5::40])
    assert records(Gallery.load(tmp_path / "g"), att.images[5::40]) == expected
    assert records(copy.deepcopy(gallery), att.images[5::40]) == expected


def test_saving_goes_on_from_a_loaded_file_but_never_over_unseen_work(plain, att, tmp_path):
    path = tmp_path / "g"
    path.write_bytes(plain.to_bytes())
    with pytest.raises(EigendashError, match="exists already"):
        plain.save(path)

    loaded = Gallery.load(path)
    first = loaded.enroll("Ada", att.images[200])
    first.save(path)
    first.enroll("Bob", att.images[210]).save(path)
    for stale in (loaded, first.forget("s1")):
        with pytest.raises(EigendashError, match="has changed"):
            stale.save(path)
    assert {"Ada", "Bob"} <= set(Gallery.load(path).faces.people)
    loaded.save(path, overwrite=True)
    assert "Ada" not in Gallery.load(path).faces.people


def test_no_path_of_this_machine_is_stored(att, tmp_path):
    for i in (0, 1, 10):
        (folder := tmp_path / "set" / att.labels[i]).mkdir(parents=True, exist_ok=True)
        (folder / f"{i}.png").write_bytes(png(att.images[i]))
    (tmp_path / "set" / "s1" / "broken.png").write_bytes(b"x")
    (tmp_path / "ada.png").write_bytes(png(att.images[200]))
    gallery = Gallery(eigendash.load(tmp_path / "set")).enroll("Ada", tmp_path / "ada.png")
    assert tmp_path.name.encode() not in gallery.to_bytes(fitted=False)


@pytest.mark.parametrize("change", ["version", "arrays", "meaning"])
def test_a_fit_that_this_release_cannot_use_is_made_again(plain, att, change):
    contents = container.read(plain.to_bytes())
    fitted = {name: a * 2 if a.dtype.kind == "f" else a for name, a in contents.fitted.items()}
    if change == "version":
        contents = replace(contents, settings={**contents.settings, "fit_version": -1})
    if change == "arrays":
        fitted = {"other": np.zeros(3)}
    file = b"".join(container.encode(replace(contents, fitted=fitted))[0])
    assert records(Gallery.load(file, fitted=True), att.images[5::40]) == records(
        plain, att.images[5::40]
    )


def test_a_version_1_file_opens_whole(att):
    gallery = Gallery.load(VERSION_1)
    faces, half = gallery.faces, att.images[:, ::2, ::2]
    assert np.array_equal(faces.images, half[[0, 1, 10, 11, 20]])
    assert faces.labels.tolist() == ["Ada", "Ada", "Zoë 李", "Zoë 李", ""]
    assert faces.files.tolist() == att.files[[0, 1, 10, 11, 20]].tolist()
    np.testing.assert_equal(tuple(faces.surrounds), (None,) * 4 + (np.pad(half[20], 8, "edge"),))
    assert (faces.frame, faces.notes) == ("keep", att.notes)
    assert faces.skipped == (Skipped("README", "This is not an image."),)
    assert gallery.method == eigendash.Method("eigenfaces", 3, "cosine", 0, "none", match="photo")
    assert gallery.identify(half[12])[0].candidates[0].person == "Zoë 李"


def test_the_fit_in_an_upload_is_not_believed(plain, faces, att):
    forged = Gallery.fit(faces.take(np.roll(range(40), 5)), plain.method).recogniser
    forged = from_state(state_of(forged), faces, plain.method)
    file = b"".join(container.encode(stored.contents_of(faces, plain.method, forged))[0])
    assert records(Gallery.load(file), att.images[5::40]) == records(plain, att.images[5::40])
    assert Gallery.load(file, fitted=True).identify(att.images[20])[0].candidates[0].person != "s3"


def test_a_pickled_gallery_keeps_its_sample(att):
    gallery = Gallery(att.take(range(20)), "eigenfaces", sample=5)
    assert pickle.loads(pickle.dumps(gallery)).sample == 5
