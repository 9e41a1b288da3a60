import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.cluster import AgglomerativeClustering

from eigendash.grouping import clustering
from eigendash.grouping.clustering import cluster_faces, split_in_two
from eigendash.recognition.embedding import Embedder


def dot(a, b):
    return a @ b.T


class Simulated(Embedder):
    """Rows that score by their product, from photos that share their conditions a little."""

    def likeness(self, a, b):
        return dot(a, b)

    def conditions(self, a, b):
        return 0.3


def simulated(sizes, same, strangers=0.0, seed=0):
    """Rows whose pairs score about `same` within a person and `strangers` between people."""
    rng, people = np.random.default_rng(seed), np.repeat(np.arange(len(sizes)), sizes)
    camera, own, noise = (rng.normal(size=(n, 500)) for n in (1, len(sizes), len(people)))
    rows = strangers**0.5 * camera + (same - strangers) ** 0.5 * own[people]
    return (rows + (1 - same) ** 0.5 * noise) / 500**0.5, people


def partition(labels):
    return {tuple(np.flatnonzero(labels == label)) for label in set(labels)}


def clustered(rows, photos=None):
    photos = np.arange(len(rows)) if photos is None else np.array(photos)
    return set(map(tuple, cluster_faces(rows, Simulated(None), photos)))


@pytest.mark.parametrize(
    ("sizes", "same", "strangers"),
    [
        ([1], 0.3, 0),
        ([2], 0.3, 0),
        ([1, 1, 1], 0.5, 0.05),
        ([80], 0.3, 0),
        ([1] * 200, 0.5, 0.05),
        ([300, 200, 200, 100], 0.3, 0),
        ([10] * 8, 0.6, 0.17),  # These strangers score above the threshold for everyday photos.
    ],
)
def test_one_set_of_thresholds_serves_every_kind_of_pile(sizes, same, strangers):
    rows, people = simulated(sizes, same, strangers)
    assert clustered(rows) == partition(people)


def test_bursts_and_copies_do_not_hide_a_person_s_other_photos():
    rows, people = simulated([4, 4], 0.4)
    copies = 2 * clustering.NEIGHBOURS
    assert clustered(rows.repeat(copies, axis=0)) == partition(people.repeat(copies))


@given(st.integers(0, 999))
def test_at_one_threshold_it_is_average_linkage(seed):
    rows, _ = simulated([3, 3, 2, 1], 0.2, 0.1, seed)
    linkage = AgglomerativeClustering(
        None, metric="precomputed", linkage="average", distance_threshold=2 - 0.18
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(clustering._Thresholds, "for_merging", lambda *_: 0.18)
        assert clustered(rows) == partition(linkage.fit_predict(2 - dot(rows, rows)))


@given(st.lists(st.integers(0, 40), min_size=1, max_size=60))
def test_each_face_is_in_one_group_and_never_with_another_of_its_photo(photos):
    groups = clustered(simulated([len(photos)], 0.6)[0], photos)
    assert sorted(face for group in groups for face in group) == list(range(len(photos)))
    assert all(len({photos[face] for face in group}) == len(group) for group in groups)


def test_look_alikes_are_told_apart_by_appearing_together():
    rows, people = simulated([20, 20], 0.6, 0.35)
    assert len(clustered(rows)) == 1
    assert clustered(rows, [*range(20), *range(15, 35)]) == partition(people)


def test_a_mirror_does_not_cut_a_person_in_two():
    groups = clustered(simulated([60], 0.5)[0], [0, *range(59)])
    assert max(map(len, groups)) > 50


def test_a_group_splits_between_its_two_people():
    rows, _ = simulated([7, 3], 0.5)
    assert split_in_two(rows, range(10)) == [7, 8, 9]
    assert split_in_two(rows[[0, 0]], [0, 1]) == [1]
