import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from eigendash.subspace.discriminant import group_means, reduce_groups


@given(st.lists(st.integers(1, 5), min_size=1, max_size=8))
def test_groups_of_any_sizes_in_any_order_are_reduced_as_a_loop_would(counts):
    random = np.random.default_rng(0)
    owners = random.permutation(np.repeat(range(len(counts)), counts))
    rows = random.normal(size=(len(owners), 3))
    groups = [rows[owners == owner] for owner in range(len(counts))]
    assert np.array_equal(reduce_groups(np.maximum, rows, owners), [g.max(axis=0) for g in groups])
    assert group_means(rows, owners) == pytest.approx(np.array([g.mean(axis=0) for g in groups]))
