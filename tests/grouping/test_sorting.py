import pytest

import eigendash
from eigendash.grouping.sorting import Sorting
from tests.grouping.piles import ADA, GRACE, STRANGER

FACES = [*range(ADA, ADA + 5), *range(GRACE, GRACE + 3), STRANGER]


@pytest.fixture(scope="module")
def grouping(att):
    return eigendash.group(att.take(FACES))


@pytest.fixture
def sorting(grouping):
    return Sorting(grouping)


def members(sorting):
    return {number: sorted(group.faces) for number, group in sorting.groups.items()}


def test_a_wrong_merge_is_split_again(sorting):
    found = members(sorting)
    assert found == {1: [0, 1, 2, 3, 4], 2: [5, 6, 7], 3: [8]}
    sorting.name(1, "Ada")
    sorting.name(2, " ADA")
    assert sorting.faces().people == {"Ada": 8}
    sorting.name(2, "")
    sorting.merge(2, 1)
    sorting.split(1)
    sorting.drop([0, 8])
    assert members(sorting) == {1: [1, 2, 3, 4], 4: [5, 6, 7]}
    assert list(sorting.faces().labels) == ["Ada"] * 4 + [""] * 3


def test_an_edit_of_a_group_that_is_gone_does_nothing(sorting):
    sorting.merge(3, 2)
    merged = sorting.groups
    sorting.merge(3, 1)
    sorting.merge(1, 3)
    sorting.move([0], 3)
    sorting.name(3, "Zoe")
    sorting.split(3)
    assert sorting.groups == merged


def test_a_name_is_suggested_until_it_is_refused(sorting):
    sorting.move([0])
    sorting.name(1, "Ada")
    sorting.move([1])
    assert list(sorting.groups) == [1, 4, 5, 2, 3]
    assert sorting.suggestions() == {4: "Ada"}
    sorting.refuse(4, "Ada")
    assert sorting.suggestions(["", "", "", "", "", "Grace", "", "", ""]) == {2: "Grace"}


def test_edits_and_numbers_outlast_the_arrival_of_more_photos(sorting, att):
    sorting.name(1, "Ada")
    sorting.drop([8])
    for _ in range(2):
        sorting = Sorting(eigendash.group(att.take([ADA + 5, GRACE + 3, *FACES])), sorting)
    assert members(sorting) == {1: [2, 3, 4, 5, 6], 2: [1, 7, 8, 9], 4: [0]}
    assert sorting.faces().people == {"Ada": 5}
    assert list(sorting.suggestions().values()) == ["Ada"]
