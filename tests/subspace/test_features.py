import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import correlate2d
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from eigendash.subspace import discriminant, filters, lighting
from eigendash.subspace.filters import Filters, working_shape
from eigendash.subspace.resample import posed, resize


@pytest.fixture(scope="module")
def faces(att):
    return np.log1p(resize(att.images[::20], working_shape(att.shape)))


@pytest.fixture(scope="module")
def learned(faces):
    return Filters.learn(faces)


def test_filters_are_orthonormal_and_blind_to_brightness(learned):
    for stage in (learned.first, learned.second):
        rows = stage.reshape(len(stage), -1)
        assert rows @ rows.T == pytest.approx(np.eye(len(rows)), abs=1e-5)
        assert rows.sum(axis=1) == pytest.approx(0, abs=1e-5)


def test_patterns_are_counted_as_plain_correlations_would_give_them(learned, faces):
    padded = np.pad(faces[0], 4, "edge")
    counts = np.zeros(filters.PATTERNS)
    for i, first in enumerate(learned.first):
        once = correlate2d(padded, first, "valid")
        signs = [correlate2d(once, second, "valid") > filters.FLAT for second in learned.second]
        patterns = sum(sign << bit for bit, sign in enumerate(np.int64(signs))) + (i << 8)
        counts += np.bincount(patterns.ravel(), minlength=len(counts))
    assert abs(learned._cells(faces[:1]).sum(axis=(0, 1, 2)) - counts[learned.bins]).sum() < 20


def test_a_face_has_the_same_histograms_in_any_company(learned, faces):
    alone = [learned.histograms(face[None])[0] for face in faces]
    assert np.array_equal(learned.histograms(faces), alone)


def test_the_mirror_image_is_derived_without_filtering_it(learned, faces, monkeypatch):
    monkeypatch.setattr(filters, "MIRROR", 1)
    assert np.vecdot(learned.histograms(faces), learned.histograms(faces[..., ::-1])).min() > 0.99


def test_histograms_have_unit_length_and_ignore_exposure(learned, faces):
    plain, brighter = learned.histograms(faces), learned.histograms(faces + np.float32(0.7))
    assert np.linalg.norm(plain, axis=1) == pytest.approx(1, abs=1e-4)
    assert np.vecdot(plain, brighter).min() > 0.99


def test_no_move_changes_nothing_and_a_turn_spares_the_rim(faces):
    assert posed(faces, 0, 0, 0) == pytest.approx(faces, abs=0.01)
    change = abs(posed(faces, 0.08, 0, 0) - faces)
    assert change[..., :3].mean() < change[..., 25:31].mean() / 2


def test_the_discriminant_approaches_fishers():
    random, owners = np.random.default_rng(0), np.arange(300) % 3
    rows = random.normal(size=(300, 70)) @ random.normal(size=(70, 70)) / 9
    rows = np.float32(rows + random.normal(size=(300, 70)) + random.normal(size=(3, 70))[owners])
    rows -= rows.mean(axis=0)
    matrix = discriminant.whitening(rows, owners, 1e-6)
    ours = rows @ matrix @ discriminant.fisher_directions(rows @ matrix, owners)[1].T
    theirs = LinearDiscriminantAnalysis().fit_transform(rows, owners)
    for a, b in zip(ours.T, theirs.T, strict=True):
        assert abs(np.corrcoef(a, b)[0, 1]) > 0.999


@given(st.integers(1, 12), st.integers(1, 9))
def test_the_discriminant_is_sound_with_one_photo_a_person(people, components):
    rows = np.random.default_rng(people).normal(size=(people, components)).astype(np.float32)
    matrix = discriminant.whitening(rows - rows.mean(axis=0), np.arange(people), 0.01)
    assert np.isfinite(matrix).all()
    assert np.linalg.matrix_rank(matrix) == components


def test_lighting_normalisation_undoes_exposure(att):
    dim = att.images[:3] // 2
    assert lighting.equalise(dim) == pytest.approx(lighting.equalise(dim * 2))
    assert lighting.tan_triggs(dim) == pytest.approx(lighting.tan_triggs(dim * 2), abs=0.05)
