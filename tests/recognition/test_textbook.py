"""The options that assignments ask for give the answers of scikit-learn and NumPy."""

import numpy as np
import pytest
import scipy.linalg
from sklearn.decomposition import PCA, TruncatedSVD
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from eigendash import (
    EigendashError,
    FaceClassifier,
    FaceSet,
    FisherSpace,
    Gallery,
    Method,
    evaluate,
)

PERSON, PHOTO = np.divmod(np.arange(400), 10)


@pytest.fixture(scope="module")
def small(att):
    return FaceSet.from_arrays(att.images[:, ::4, ::4], att.labels)


def halves(faces, people=40):
    return (faces.take((people > PERSON) & part) for part in (PHOTO < 5, PHOTO >= 5))


def rows(faces):
    return faces.images.reshape(len(faces), -1).astype(float)


def ours(enrolled, probes, name, **options):
    model = FaceClassifier(name, **options).fit(enrolled.images, enrolled.labels)
    return model.predict(probes.images).tolist()


def theirs(enrolled, probes, components, *steps):
    pipeline = make_pipeline(PCA(components, svd_solver="full"), *steps)
    return pipeline.fit(rows(enrolled), enrolled.labels).predict(rows(probes)).tolist()


@pytest.mark.parametrize("people", [5, 40])
@pytest.mark.parametrize(("components", "neighbors"), [(0.5, 1), (0.95, 3), (12, 4), (3, 7)])
def test_shares_and_votes_are_those_of_scikit_learn(small, people, components, neighbors):
    enrolled, probes = halves(small, people)
    expected = theirs(enrolled, probes, components, KNeighborsClassifier(neighbors))
    options = {"components": components, "neighbors": neighbors}
    assert ours(enrolled, probes, "eigenfaces", **options) == expected


@pytest.mark.parametrize(
    ("people", "components", "discriminants"),
    [(40, 20, None), (40, 80, 10), (40, 0.9, 99), (40, 160, None), (40, 180, 20), (5, 15, None)],
)
def test_plain_fisherfaces_are_pca_then_lda(small, people, components, discriminants):
    enrolled, probes = halves(small, people)
    lda = LinearDiscriminantAnalysis(n_components=discriminants and min(discriminants, people - 1))
    expected = theirs(enrolled, probes, components, lda, KNeighborsClassifier(1))
    options = {"components": components, "discriminants": discriminants, "distance": "euclidean"}
    assert ours(enrolled, probes, "fisherfaces", regularization=0, **options) == expected


def test_plain_fisherfaces_collapse_at_n_minus_c_components_and_regularised_ones_do_not(small):
    enrolled, probes = halves(small)

    def accuracy(components, regularization):
        options = {"components": components, "regularization": regularization}
        names = ours(enrolled, probes, "fisherfaces", distance="euclidean", **options)
        return np.mean(names == probes.labels)

    assert accuracy(160, 0) < 0.5 < 0.8 < min(accuracy(40, 0), accuracy(160, 0.01))


def test_plain_fisherfaces_refuse_people_who_do_not_vary(small):
    copies = small.take([0, 0, 10, 10])
    with pytest.raises(EigendashError, match="no scatter within people"):
        FisherSpace.fit(copies, regularization=0)


@pytest.mark.parametrize(("components", "kept"), [(2, 2), (40, 4)])
def test_a_subspace_scores_the_error_of_each_persons_own_reconstruction(small, components, kept):
    enrolled, probes = halves(small, 6)
    model = FaceClassifier("eigenfaces", components, match="subspace")
    scores = model.fit(enrolled.images, enrolled.labels).decision_function(probes.images)
    for person, score in zip(model.classes_, scores.T, strict=True):
        own = PCA(kept, svd_solver="full").fit(rows(enrolled)[enrolled.labels == person])
        errors = rows(probes) - own.inverse_transform(own.transform(rows(probes)))
        assert -score == pytest.approx(np.linalg.norm(errors, axis=1), rel=1e-3)


def test_fisherfaces_solve_the_generalised_eigenproblem(small):
    faces = small.take(range(100))
    pca = PCA(30, svd_solver="full").fit(rows(faces))
    weights = pca.transform(rows(faces))
    means = weights.reshape(10, 10, 30).mean(axis=1).repeat(10, axis=0)
    values, vectors = scipy.linalg.eigh(means.T @ means, (weights - means).T @ (weights - means))
    space = FisherSpace.fit(faces, 30, regularization=0)
    assert space.eigenvalues == pytest.approx(values[::-1][:9], rel=1e-3)
    expected = np.abs(weights @ vectors[:, ::-1][:, :9])
    assert np.abs(space.project(faces)) == pytest.approx(expected, abs=2e-3)
    fewer = FisherSpace.fit(faces, 30, 2, regularization=0)
    assert fewer.fisherfaces == pytest.approx(space.fisherfaces[:2], abs=1e-7)


@pytest.mark.parametrize(
    "method",
    [
        Method("eigenfaces", 0.9, neighbors=3),
        Method("eigenfaces", 2, match="subspace"),
        Method("fisherfaces", 20, "euclidean", discriminants=4, regularization=0),
        Method("pcanet", discriminants=3, regularization=0.1),
    ],
    ids=lambda method: method.name,
)
@pytest.mark.parametrize("photos", [1, 30])
def test_a_saved_gallery_keeps_the_options_and_their_answers(att, method, photos):
    enrolled, probes = att.take(range(0, 2 * photos, 2)), att.take(range(1, 60, 4))
    gallery = Gallery.load(Gallery.fit(enrolled, method).to_bytes())
    assert gallery.method == method
    closest = [match.candidates[0].person for match in gallery.identify(probes)]
    assert closest == ours(enrolled, probes, method)


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("eigenfaces", {"components": 1.5}, "share between 0 and 1"),
        ("eigenfaces", {"neighbors": 0}, "at least 1"),
        ("eigenfaces", {"discriminants": 3}, "only for: fisherfaces, pcanet"),
        ("eigenfaces", {"neighbors": 3, "match": "mean"}, "match=photo"),
        ("eigenfaces", {"match": "subspace", "distance": "cosine"}, "no other distance"),
        ("fisherfaces", {"regularization": float("nan")}, "at least 0"),
        ("fisherfaces", {"match": "subspace"}, "only for: eigenfaces"),
        ("learned", {"neighbors": 3}, "no meaning for learned"),
    ],
)
def test_an_option_that_cannot_act_is_refused(name, options, message):
    with pytest.raises(EigendashError, match=message):
        Method(name, **options)


@pytest.mark.parametrize("components", [14, 15, 40])
def test_the_eigenfaces_of_a_few_photos_are_made_of_those_alone(small, components):
    enrolled, _ = halves(small, 3)
    model = FaceClassifier("eigenfaces", components).fit(enrolled, enrolled.labels)
    expected = PCA(14, svd_solver="full").fit(rows(enrolled)).transform(rows(small))
    assert model.transform(small) == pytest.approx(expected, abs=0.5)


def test_uncentred_eigenfaces_match_in_the_space_of_a_plain_svd(small):
    enrolled, probes = halves(small)
    reference = make_pipeline(TruncatedSVD(3, algorithm="arpack"), KNeighborsClassifier(1))
    expected = reference.fit(rows(enrolled), enrolled.labels).predict(rows(probes)).tolist()
    assert ours(enrolled, probes, "eigenfaces", components=3, center=False) == expected
    assert ours(enrolled, probes, "eigenfaces", components=3) != expected

    result = evaluate(small, Method("eigenfaces", 3, center=False), folds=5, baseline=False)
    folds = cross_val_score(reference, rows(small), small.labels, cv=5)
    assert result["eigenfaces"].accuracy_by_split == pytest.approx(folds)


def test_an_uncentred_subspace_passes_through_zero(small):
    enrolled, probes = halves(small, 6)
    model = FaceClassifier("eigenfaces", 2, match="subspace", center=False)
    scores = model.fit(enrolled, enrolled.labels).decision_function(probes)
    axes = np.linalg.svd(rows(enrolled[:5]), full_matrices=False)[2][:2]
    errors = np.linalg.norm(rows(probes) - rows(probes) @ axes.T @ axes, axis=1)
    assert -scores[:, 0] == pytest.approx(errors, rel=1e-3)
