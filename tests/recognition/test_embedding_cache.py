import numpy as np

from eigendash.recognition.embedding_cache import EmbeddingCache

FACES = np.arange(24, dtype=np.uint8).reshape(6, 2, 2)


def sums(faces):
    return np.sum(faces, axis=1), np.sum(faces, axis=(1, 2))


def test_each_face_is_embedded_once_in_whatever_order_it_is_asked_for():
    cache, asked = EmbeddingCache(), []
    for positions in ([3, 1], [0, 1, 2], [2, 2], [5, 4, 3, 2, 1, 0]):
        found = cache.results("sums", lambda x: asked.extend(x) or sums(x), FACES[positions])
        np.testing.assert_equal(found, sums(FACES[positions]))
    assert len(asked) == len(FACES)


def test_it_keeps_no_second_copy_of_a_whole_set_and_no_trace_of_a_removed_face():
    def shares(cache, rows):
        kept = cache._functions["sums"].values()
        return [np.shares_memory(row, rows) for row, _ in kept]

    cache = EmbeddingCache()
    cache.results("sums", sums, FACES[:4])
    rows, _ = cache.results("sums", sums, FACES)
    assert shares(cache, rows) == [True] * 6
    assert shares(cache.of(FACES[1:]), rows) == [False] * 5
