import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from eigendash.ui.hosting.cache import NEWEST, OVERHEAD, ResultCache, size_of

MB = 1_000_000


def fill(cache, keys, size=MB, owner=""):
    for key in keys:
        cache.get(owner, key, lambda: np.zeros(size - OVERHEAD, np.uint8))


def kept(cache):
    return {key for _, key in set(cache.keys())}


def test_past_the_budget_the_least_recently_used_results_go():
    cache = ResultCache(10 * MB)
    fill(cache, [*range(10), 0, 10, 11])
    assert kept(cache) == {0, *range(3, 12)}


def test_one_large_result_evicts_several_small_ones():
    cache = ResultCache(20 * MB)
    fill(cache, range(20))
    fill(cache, ["large"], 8 * MB)
    assert kept(cache) == {*range(8, 20), "large"}


def test_one_pages_results_stay_even_if_they_exceed_the_budget():
    cache = ResultCache(MB)
    fill(cache, range(NEWEST + 2), 2 * MB)
    assert kept(cache) == set(range(2, NEWEST + 2))
    cache.get("", 2, lambda: pytest.fail("computed again"))


def test_threads_that_ask_at_once_share_one_computation():
    cache, together = ResultCache(MB), threading.Barrier(4)

    def compute():
        threading.Event().wait(0.1)
        return object()

    def ask(_):
        together.wait()
        return cache.get("", "key", compute)

    with ThreadPoolExecutor(4) as threads:
        assert len(set(threads.map(ask, range(4)))) == 1


def test_a_failed_computation_is_tried_again():
    cache = ResultCache(MB)
    with pytest.raises(ZeroDivisionError):
        cache.get("", "key", lambda: 1 / 0)
    assert cache.get("", "key", lambda: 2) == 2


def test_dropping_an_owner_also_drops_what_is_still_being_computed():
    cache = ResultCache(10 * MB)
    fill(cache, ["hers"], owner="ada")
    fill(cache, ["other"], owner="grace")
    cache.get("ada", "slow", lambda: cache.drop("ada"))
    assert cache.keys() == {("grace", "other")}


def test_an_array_that_is_held_twice_counts_once(att):
    assert size_of([att.images, {"again": att.images}]) == att.images.nbytes
    assert size_of(att) >= att.images.nbytes


def test_results_are_not_charged_for_faces_that_are_kept_anyway(att):
    cache, keys = ResultCache(att.images.nbytes), range(NEWEST + 2)
    cache.exempt(att.images)
    for key in keys:
        cache.get("", key, lambda: [att.images])
    assert cache.keys() == {("", key) for key in keys}
