import pytest

from eigendash import Gallery


@pytest.fixture
def checker(dashboard, local, att):
    """A gallery with a photo of s1 under s2, and with half of s3's photos under "Sam"."""
    gallery = Gallery(att.take([*range(5), *range(10, 15), *range(20, 26), *range(40, 45)]))
    muddled = gallery.name_faces([4], "s2").name_faces([13, 14, 15], "Sam")
    return dashboard("dataset").bring_faces(muddled.faces)


def test_each_suspicion_is_pointed_out_and_mended_by_its_button(checker, folder):
    assert "1 photo may be misfiled. 1 person may have two names." in checker.html
    assert "s1/5.pgm is filed under s2, but looks like s1" in checker.click("Check the names").html
    assert checker.click("Remove it").said == "Removed 1 photo of s2."
    checker.click("Undo")
    assert checker.click("Move it to s1").said == "Moved 1 photo of s2 to s1, who now has 5 photos."
    assert "No photo seems misfiled" in checker.click("Merge as Sam").html
    people = Gallery.load(folder / "faces.eigendash").faces.people
    assert people == {"s1": 5, "s2": 5, "Sam": 6, "s5": 5}


def test_a_photo_is_not_moved_to_a_name_that_has_changed_hands(checker, folder):
    checker.click("Check the names")
    path = folder / "faces.eigendash"
    Gallery.update(path, lambda gallery: gallery.rename("s1", "Ada").rename("s5", "s1"))
    before = path.read_bytes()
    assert checker.click("Move it to s1").errors[0].startswith("Nothing was changed")
    assert path.read_bytes() == before


def test_a_dismissed_suspicion_stays_away_after_an_edit_and_a_reload(checker, dashboard):
    checker.click("Check the names").click("They are two people")
    assert "two names" not in checker.click("Remove it").click("Undo").html
    assert "Nothing is left to check" in checker.click("The name is right").html
    reloaded = dashboard("dataset")
    assert "Sam" in reloaded.html
    assert "may be misfiled" not in reloaded.html
    reloaded.go("dataset", dataset_tab="Check the names").click("Show 2 dismissed suspicions")
    assert "1 photo may be misfiled. 1 person may have two names." in reloaded.html


def test_a_new_gallery_that_will_name_few_photos_says_so_at_once(checker, dashboard, att):
    assert not checker.app.warning
    single = dashboard("dataset").bring_faces(att.take(range(0, 80, 10)))
    assert "Most people have one photo" in single.app.warning[0].value
