import gc
import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from eigendash.ui.hosting.cache import NEWEST, OVERHEAD, ResultCache, size_of

MB = 1_000_000


class Owner:
    pass


OWNERS = [Owner()]


def fill(cache, keys, size=MB, owners=OWNERS):
    for key in keys:
        cache.get(owners, key, lambda: np.zeros(size - OVERHEAD, np.uint8))


def kept(cache):
    return {key for key in [*range(20), "large"] if cache.has(OWNERS, key)}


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
    cache.get(OWNERS, 2, lambda: pytest.fail("computed again"))


def test_threads_that_ask_at_once_share_one_computation():
    cache, together = ResultCache(MB), threading.Barrier(4)

    def compute():
        threading.Event().wait(0.1)
        return object()

    def ask(_):
        together.wait()
        return cache.get(OWNERS, "key", compute)

    with ThreadPoolExecutor(4) as threads:
        assert len(set(threads.map(ask, range(4)))) == 1


def test_a_failed_computation_is_tried_again():
    cache = ResultCache(MB)
    with pytest.raises(ZeroDivisionError):
        cache.get(OWNERS, "key", lambda: 1 / 0)
    assert cache.get(OWNERS, "key", lambda: 2) == 2


def test_a_result_goes_with_any_of_its_owners():
    cache, gallery, upload = ResultCache(10 * MB), Owner(), Owner()
    fill(cache, [0])
    fill(cache, ["fit"], owners=[gallery])
    fill(cache, ["match"], owners=[gallery, upload])
    match = weakref.ref(cache.get([gallery, upload], "match", None))
    del upload
    gc.collect()
    cache.drop()
    assert match() is None and cache.has([gallery], "fit")
    cache.drop(gallery)
    assert cache.owners() == set(OWNERS)


def test_an_array_that_is_held_twice_counts_once(att):
    assert size_of([att.images, {"again": att.images.view()}]) == att.images.nbytes
    assert size_of(att) >= att.images.nbytes


def test_results_are_not_charged_for_faces_that_their_owner_holds(att):
    cache, keys = ResultCache(att.images.nbytes), range(NEWEST + 2)
    for key in keys:
        cache.get([att], key, lambda: [att.images])
    assert all(cache.has([att], key) for key in keys)
