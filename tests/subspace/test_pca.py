import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.decomposition import PCA

from eigendash import EigendashError, FaceSpace, Gallery, load
from eigendash.subspace import pca, solvers


@st.composite
def stacks(draw):
    shape = draw(st.tuples(st.integers(2, 40), st.integers(1, 7), st.integers(2, 7)))
    return np.random.default_rng(draw(st.integers(0, 999))).integers(0, 256, shape, np.uint8)


def exact_eigenvalues(images):
    rows = images.reshape(len(images), -1).astype(float)
    return np.linalg.svd(rows - rows.mean(axis=0), compute_uv=False) ** 2 / (len(rows) - 1)


@given(stacks(), st.booleans())
def test_components_are_sorted_orthonormal_and_fixed_in_sign(images, standardize):
    space = FaceSpace.fit(images, standardize=standardize)
    assert 0 < space.n_components < len(images)
    assert np.all(np.diff(space.eigenvalues) <= 0)
    assert space.axes @ space.axes.T == pytest.approx(np.eye(space.n_components), abs=5e-3)
    assert np.all(space.axes.max(axis=1) >= -space.axes.min(axis=1))


@given(stacks(), st.booleans())
def test_all_components_give_the_faces_back(images, standardize):
    space = FaceSpace.fit(images, standardize=standardize)
    assert space.reconstruct(space.project(images)) == pytest.approx(images, abs=0.5)
    assert space.explained_variance_ratio.sum() == pytest.approx(1, abs=1e-4)


@given(stacks())
def test_weights_are_centred_and_uncorrelated_with_the_eigenvalues_as_variances(images):
    space = FaceSpace.fit(images)
    weights = space.project(images).astype(float)
    covariance = weights.T @ weights / (len(images) - 1)
    assert covariance == pytest.approx(np.diag(space.eigenvalues), abs=1e-3 * space.eigenvalues[0])


@given(stacks(), st.integers(1, 5))
def test_the_residual_is_what_reconstruction_leaves(images, k):
    space, probes = FaceSpace.fit(images, k), 255 - images
    left = (probes - space.reconstruct(space.project(probes))).reshape(len(probes), -1)
    assert space.residual(probes) == pytest.approx(np.linalg.norm(left, axis=1), abs=0.05)
    assert space.locate(probes)[1] == pytest.approx(space.residual(probes), abs=1)


@pytest.mark.parametrize("step", [1, 8], ids=["gram", "covariance"])
def test_agrees_with_scikit_learn(att, step):
    images = att.images[:, ::step, ::step]
    rows = images.reshape(400, -1).astype(float)
    ours, theirs = FaceSpace.fit(images, 20), PCA(20, svd_solver="full").fit(rows)
    assert ours.eigenvalues == pytest.approx(theirs.explained_variance_, rel=1e-4)
    assert ours.explained_variance_ratio == pytest.approx(
        theirs.explained_variance_ratio_, rel=1e-4
    )
    assert ours.axes == pytest.approx(theirs.components_, abs=1e-3)
    assert ours.project(images) == pytest.approx(theirs.transform(rows), abs=1)


@pytest.mark.parametrize("step", [1, 6], ids=["gram", "covariance"])
def test_the_block_solver_agrees_without_forming_a_square_matrix(att, monkeypatch, step):
    images = np.concatenate([att.images, att.images[:333, :, ::-1]])[:, ::step, ::step]
    whole = FaceSpace.fit(images).truncate(30)
    monkeypatch.setattr(solvers, "MAX_SQUARE_SIDE", 100)
    monkeypatch.setattr(solvers, "BLOCK", 500_000)
    found = FaceSpace.fit(images, 30)
    assert found.eigenvalues == pytest.approx(exact_eigenvalues(images)[:30], rel=1e-3)
    assert found.total_variance == pytest.approx(whole.total_variance, rel=1e-5)
    assert found.axes[:10] == pytest.approx(whole.axes[:10], abs=1e-3)


@given(st.integers(1, 12), st.integers(1, 130), st.sampled_from([0, 0.5, 1, 3]), st.integers(0, 99))
def test_a_few_components_are_right_however_the_spectrum_falls(k, rank, fall, seed):
    random = np.random.default_rng(seed)
    sizes = np.arange(1.0, rank + 1) ** -fall
    rows = (random.normal(size=(130, rank)) * sizes) @ random.normal(size=(rank, 150))
    found, exact = FaceSpace.fit(rows, k).eigenvalues, exact_eigenvalues(rows)
    assert len(found) >= (exact[:k] > 1e-5 * exact[0]).sum()
    assert found == pytest.approx(exact[: len(found)], rel=1e-4, abs=1e-6 * exact[0])


def test_fewer_components_are_a_slice_of_one_fit(att):
    whole = FaceSpace.fit(att.images)
    part = whole.truncate(10)
    assert np.shares_memory(part.eigenfaces, whole.eigenfaces)
    assert part.explained_variance_ratio == pytest.approx(whole.explained_variance_ratio[:10])


def test_constant_pixels_and_repeated_faces_give_no_nan_and_no_null_components(att):
    images = np.repeat(att.images[:30:10], 3, axis=0)
    images[:, 0] = 7
    space = FaceSpace.fit(images, standardize=True)
    assert space.n_components == 2
    assert np.isfinite(space.reconstruct(space.project(att.images[50]))).all()
    assert FaceSpace.fit(images[:3]).n_components == 0


def test_nothing_is_clipped(att):
    space = FaceSpace.fit(att.images, 5)
    far = space.reconstruct([-30 * np.sqrt(space.eigenvalues[0])])
    assert space.eigenfaces.min() < 0
    assert far.min() < 0
    assert space.project(far)[0] == pytest.approx(-30 * np.sqrt(space.eigenvalues[0]), rel=1e-4)


@pytest.mark.parametrize("images", [[], [1, 2], [[["a"]]], [[[np.nan]], [[1.0]]]])
def test_what_is_no_stack_of_faces_is_refused(images):
    with pytest.raises(EigendashError):
        FaceSpace.fit(images)


@pytest.mark.parametrize("center", [True, False])
@pytest.mark.parametrize("step", [1, 8], ids=["gram", "covariance"])
def test_singular_values_and_vectors_are_numpys(att, step, center):
    rows = att.images[::2, ::step, ::step].reshape(200, -1).astype(float)
    _, values, axes = np.linalg.svd(rows - center * rows.mean(axis=0), full_matrices=False)
    space = FaceSpace.fit(rows, center=center)
    assert space.n_components == min(200 - center, rows.shape[1])
    assert space.singular_values == pytest.approx(values[: space.n_components], rel=1e-3)
    assert abs(space.axes[:20]) == pytest.approx(abs(axes[:20]), abs=1e-3)
    assert space.reconstruct(space.project(rows[:9])) == pytest.approx(rows[:9], abs=0.1)
    assert FaceSpace.fit(rows, 5, center=center).singular_values == pytest.approx(values[:5], 1e-4)


@pytest.mark.parametrize("share", [0.3, 0.95, 0.99])
def test_a_share_keeps_as_many_components_as_scikit_learn(att, monkeypatch, share):
    rows = att.images[:, ::4, ::4].reshape(400, -1)
    expected = PCA(share).fit(rows).n_components_
    assert FaceSpace.fit(rows, share).n_components == expected
    monkeypatch.setattr(pca, "affordable_components", lambda _: 20)  # as for a large set
    assert FaceSpace.fit(rows, share).n_components == expected


@pytest.mark.parametrize("wanted", [0, -1, 1.0, 2.5, "3", float("nan")])
def test_components_that_are_neither_a_count_nor_a_share_are_refused(att, wanted):
    with pytest.raises(EigendashError, match="share"):
        FaceSpace.fit(att, wanted)


def test_a_face_set_its_images_and_its_rows_are_interchangeable(att):
    faces = att.take(range(30))
    forms = faces, faces.images, faces.images.reshape(30, -1)
    expected = FaceSpace.fit(faces.images, 5).project(faces.images)
    for fitted in forms:
        space = FaceSpace.fit(fitted, 5)
        for given_as in forms:
            assert space.project(given_as) == pytest.approx(expected)
        for one in (faces.images[3], faces.images[3].ravel()):
            assert space.project(one) == pytest.approx(expected[3], abs=0.01)
    with pytest.raises(EigendashError, match="shape"):
        FaceSpace.fit(faces, 5).project(faces.images[0].T)


def test_colour_faces_come_back_in_colour_even_when_covered(att):
    images = np.stack(np.split(att.images[:60, ::4, ::4], 3), axis=-1)
    space, visible = FaceSpace.fit(images), np.indices(images.shape[1:3])[0] > 5
    assert space.eigenfaces.shape == (19, *images.shape[1:])
    assert space.reconstruct(space.project(images)) == pytest.approx(images, abs=0.5)
    estimate = space.reconstruct(space.project_visible(images[0] * visible[..., None], visible))
    assert estimate == pytest.approx(images[0], abs=1)


def test_olivetti_reference_figures(olivetti):
    space = FaceSpace.fit(olivetti.images)
    standardised = FaceSpace.fit(olivetti.images, 40, standardize=True)
    assert standardised.explained_variance_ratio.sum() == pytest.approx(0.8509939, abs=2e-6)
    assert space.explained_variance_ratio[:40].sum() == pytest.approx(0.8506851, abs=2e-6)
    assert [space.components_for(share) for share in (0.85, 0.9, 0.95)] == [40, 66, 123]
    error = np.sqrt(np.mean(space.truncate(40).residual(olivetti.images) ** 2) / 4096)
    assert error == pytest.approx(12.980, abs=1e-3)


def test_att_reference_figures(data):
    att = load(data / "att.zip")
    space = FaceSpace.fit(att.images)
    assert space.explained_variance_ratio[:40].sum() == pytest.approx(0.7894504, abs=2e-6)
    assert [space.components_for(share) for share in (0.85, 0.9, 0.95)] == [68, 111, 190]
    assert space.eigenvalues == pytest.approx(exact_eigenvalues(att.images)[:399], rel=1e-4)


@pytest.mark.parametrize(("name", "right"), [("olivetti", 171), ("att", 177)])
def test_distance_is_the_sum_of_squares_and_gives_the_reference_accuracy(request, name, right):
    faces, first = request.getfixturevalue(name), np.arange(400) % 10 < 5
    recogniser = Gallery.fit(faces.take(first), "eigenfaces", components=40).recogniser
    closest = recogniser.people[recogniser.score(faces.images[~first]).by_person.argmax(axis=1)]
    assert (closest == faces.labels[~first]).sum() == right
