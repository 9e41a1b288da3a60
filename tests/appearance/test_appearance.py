import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import eigendash
from eigendash import AppearanceModel, EigendashError, FaceSet, sharpness
from eigendash.appearance.warping import inverse, resized, then, warp

SMILING, NEUTRAL = np.s_[1::2], np.s_[::2]
INNER = np.s_[50:200, 35:150]


@pytest.fixture(scope="module")
def london():
    return eigendash.load("london")


@pytest.fixture(scope="module")
def model(london):
    return AppearanceModel.fit(london[:60])


def error(first, second):
    return np.abs(first.astype(float) - second)[INNER].mean()


def smooth_flow(seed, size):
    return resized(np.random.default_rng(seed).normal(0, size, (4, 4, 2)).astype("f4"), (56, 46))


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.integers(0, 10**6))
def test_a_flow_and_its_inverse_cancel(seed):
    flow = smooth_flow(seed, 0.03)
    assert np.abs(then(inverse(flow), flow)).max() < np.abs(flow).max() / 50


def test_the_mean_is_half_as_sharp_again_in_colour_and_in_grey(model, london, att):
    plain = model.average(aligned=False)
    assert np.abs(plain - london.color[:60].mean(axis=0)).max() <= 0.51
    assert sharpness(model.mean) > 1.5 * sharpness(plain)
    grey = AppearanceModel.fit(att[::10]).mean
    assert sharpness(grey) > 1.5 * sharpness(att.images[::10].mean(axis=0))


def test_sharpness_is_the_mean_squared_gradient_of_the_inner_face(att):
    down, across = np.gradient(att.images[0].astype(float))
    assert sharpness(att.images[0]) == pytest.approx((down**2 + across**2)[28:94, 18:74].mean())


@pytest.mark.parametrize("seed", range(3))
def test_a_known_warp_of_a_new_face_is_found(model, london, seed):
    face, flow = london.color[100 + 2 * seed], smooth_flow(seed, 0.012)
    before, after = model.split(face).shape, model.split(warp(face, flow)).shape
    missed = (then(after, flow) - before)[14:48, 10:36]
    assert np.abs(missed).mean() < 0.4 * np.abs(flow[14:48, 10:36]).mean()


def test_a_picture_is_split_as_the_same_face_of_the_set_is(model, london):
    assert model.split(london.color[7]).shape == pytest.approx(model.split(7).shape, abs=1e-3)
    assert model.split(london.images[7]).texture.shape == model.mean.shape


def test_shape_and_texture_give_the_face_back(model):
    assert error(model.render(*model.split(3)), model.picture(3)) < 2
    weights = model.project(3)
    errors = [error(model.reconstruct(weights[:k]), model.picture(3)) for k in (0, 10, 40)]
    assert errors[0] > errors[1] > errors[2]


def test_a_morph_ends_on_its_faces_and_is_sharper_than_a_cross_fade(model):
    first, second = model.picture(2), model.picture(8)
    assert error(model.morph(2, 8, 0), first) < 0.5 and error(model.morph(2, 8, 1), second) < 0.5
    assert error(model.morph(2, 8, 0.3), model.morph(8, 2, 0.7)) < 0.1
    assert sharpness(model.morph(2, 8, 0.5)) > 1.1 * sharpness(first / 2 + second / 2)


def test_the_smile_leads_from_the_neutral_mean_to_the_smiling_one(model):
    neutral, smiling = model.average(NEUTRAL), model.average(SMILING)
    smile = model.direction(SMILING, NEUTRAL)
    assert error(model.move(neutral, smile), smiling) < error(neutral, smiling) / 2
    assert error(model.move(4, smile, 0), model.picture(4)) < 0.5


def test_a_borrowed_smile_makes_other_peoples_mean_smile(model, london):
    others = AppearanceModel.fit(FaceSet.from_arrays(london.images[100:180:2]))
    smile = others.borrow(model.direction(SMILING, NEUTRAL), model.mean)
    smiling = np.mean([others.split(face).texture for face in london.images[101:180:2]], axis=0)
    change = (smiling - others.mean)[70:100, 25:67].ravel()
    assert np.corrcoef(change, smile.texture[70:100, 25:67].ravel())[0, 1] > 0.5


def test_a_random_face_follows_its_seed_and_its_spread(model):
    assert np.array_equal(model.random_face(1), model.random_face(1))
    assert error(model.random_face(1), model.random_face(2)) > 5
    assert error(model.random_face(1, spread=0), model.mean) < 0.5


def test_a_sample_is_fitted_and_the_other_faces_still_work(att):
    sampled = AppearanceModel.fit(att[:21], sample=11)
    assert np.array_equal(sampled.mean, AppearanceModel.fit(att[:21:2]).mean)
    assert np.abs(sampled.morph(1, 3, 0) - att.images[1].astype(int)).mean() < 0.5


@pytest.mark.parametrize("size", [(1, 1), (1, 92), (8, 8), (300, 2), (600, 500)])
@pytest.mark.parametrize("count", [1, 3])
def test_faces_of_any_size_and_number_give_pictures(size, count):
    images = np.random.default_rng(0).integers(256, size=(count, *size), dtype=np.uint8)
    model = AppearanceModel.fit(FaceSet.from_arrays(images))
    drawn = model.morph(0, -1, 0.5), model.random_face(), model.reconstruct(model.project(0))
    assert {picture.shape for picture in drawn} == {model.mean.shape}
    assert max(model.mean.shape) == min(max(size), 256)


def test_mistakes_are_named(model, att):
    for mistake, message in (
        (lambda: AppearanceModel.fit(att.images), "needs a FaceSet"),
        (lambda: model.morph(0, 60, 0.5), "no face 60"),
        (lambda: model.split(att.images[:5]), "height, width"),
        (lambda: model.average([]), "no faces"),
    ):
        with pytest.raises(EigendashError, match=message):
            mistake()


def test_a_model_of_three_faces_still_aligns_new_ones(london):
    few, new = AppearanceModel.fit(london[:6:2]), london.color[100:200:4]
    textures = [few.split(face).texture for face in new]
    assert sharpness(np.mean(textures, axis=0)) > 2 * sharpness(new.mean(axis=0))
