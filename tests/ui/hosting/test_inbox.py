import pytest
from hypothesis import given
from hypothesis import strategies as some

from eigendash.sources.entries import Upload
from eigendash.ui.hosting.inbox import OVERHEAD, Inbox, Piece


@given(some.binary(max_size=40), some.integers(1, 15), some.integers(1, 3))
def test_a_file_arrives_once_and_whole_however_often_its_pieces_do(content, step, times):
    inbox = Inbox()
    for offset in range(0, len(content) or 1, step):
        assert not inbox.unread("box")
        piece = Piece("id", "box", "a.jpg", len(content), offset)
        for _ in range(times):
            assert inbox.add(piece, content[offset : offset + step])
            assert inbox.size == len(content) + OVERHEAD
    assert inbox.unread("box") == {"id": Upload("a.jpg", content)}
    inbox.free("id")
    assert inbox.add(piece, content[offset:]) and not inbox


@pytest.mark.parametrize(("size", "offset"), [(10, 6), (10, -1), (99, 4)])
def test_a_piece_that_does_not_fit_frees_its_file(size, offset):
    inbox = Inbox()
    inbox.add(Piece("id", "box", "a.jpg", 10, 0), bytes(4))
    assert not inbox.add(Piece("id", "box", "a.jpg", size, offset), bytes(7 if size > 10 else 1))
    assert inbox.size == 0


@pytest.mark.parametrize("header", ["photo.jpg", "[]", '["id","box","a.jpg","1",0]', "[" * 5000])
def test_other_headers_describe_no_piece(header):
    assert Piece.parse(header) is None
