import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.metrics.pairwise import cosine_similarity

from eigendash import FaceSpace, Holdout, load
from eigendash.teaching import factorisations, similarity


@pytest.mark.parametrize("block", [7, 200, 10_000])
def test_the_extreme_pairs_are_those_of_the_whole_matrix(monkeypatch, block):
    monkeypatch.setattr(similarity, "BLOCK", block)
    monkeypatch.setattr(similarity, "MOST_SHOWN", 9)
    weights, labels = np.random.default_rng(0).normal(size=(41, 5)), np.arange(41) % 3
    found, whole = similarity.Similarities.of(weights, labels), cosine_similarity(weights)
    assert found.matrix == pytest.approx(whole[np.ix_(found.shown, found.shown)])
    assert labels[found.shown].tolist() == sorted(labels[found.shown])
    pairs = [(whole[i, j], i, j) for i, j in zip(*np.triu_indices(41, 1), strict=True)]
    assert (*found.most, *found.least) == pytest.approx((*max(pairs), *min(pairs)))


def test_the_share_between_people_runs_from_mixed_to_apart():
    points = np.array([[0.0, 1], [0, 1], [4, 3], [4, 3]])
    assert similarity.between_people(points, np.array([*"aabb"])) == pytest.approx(1)
    assert similarity.between_people(points, np.array([*"abab"])) == pytest.approx(0)


def test_ica_has_the_error_of_pca_and_nmf_no_less(att):
    images = att.images[::4, ::4, ::4]
    rows = images.reshape(100, -1).astype(float)
    reference = PCA(6, svd_solver="full").fit(rows)
    least = np.sqrt(np.mean((reference.inverse_transform(reference.transform(rows)) - rows) ** 2))
    pca, nmf, ica = (getattr(factorisations, name)(images, 6) for name in ("pca", "nmf", "ica"))
    assert (pca.error, ica.error) == pytest.approx((least, least), rel=1e-4)
    assert least < nmf.error < 1.2 * least
    assert nmf.patterns.min() >= 0 > ica.patterns.min()


def test_held_out_errors_are_measured_in_colour_for_a_colour_space():
    holdout = Holdout.of(load("london")[:8])
    space = FaceSpace.fit(holdout.enrolled.color)
    _, enrolled, probes = holdout.errors(space)
    expected = np.sqrt(np.mean(space.residual(holdout.probes.color) ** 2) / space.mean.size)
    assert (enrolled[-1], probes[-1]) == pytest.approx((0, expected), abs=0.05)
