"""The files that a visitor's browser sends, from their first piece until a page has read them."""

import io
import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple, Self
from urllib.parse import unquote

from eigendash.sources.entries import Upload

PIECE_BYTES = 500_000  # so few that no web server writes a request to its disk
LOCAL_PIECE_MB = 16  # more is quicker, where the disk is the user's own
OVERHEAD = 1000  # bytes that a file takes beyond its content, so that empty files count too


class Piece(NamedTuple):
    """What the browser says of the bytes in one request. None of it can be trusted."""

    id: str  # the browser's random name for the file
    box: str  # the chooser that the file was put into
    name: str
    size: int  # of the whole file
    offset: int

    @classmethod
    def parse(cls, header: str) -> Self | None:
        """Return the piece that a request's file name describes, or None if it describes none."""
        with suppress(ValueError, RecursionError):
            match json.loads(unquote(header)):
                case [str(file_id), str(box), str(name), int(size), int(offset)]:
                    return cls(file_id, box, name, size, offset)
        return None


@dataclass
class _Incoming:
    first: Piece
    content: io.BytesIO = field(default_factory=io.BytesIO)


class Inbox:
    """One visitor's files that are on their way or unread. It is falsy when empty.

    The web server's thread adds to it while a page's thread reads from it.
    """

    __slots__ = ("_incoming", "_unread", "_whole", "reading")  # `size` alone measures an inbox

    def __init__(self) -> None:
        self._incoming: dict[str, _Incoming] = {}
        self._unread: dict[str, tuple[str, Upload]] = {}
        self._whole: set[str] = set()
        self.reading = threading.Lock()  # a new run of a page can start before the last has ended

    def __bool__(self) -> bool:
        return bool(self._incoming or self._unread)

    def __contains__(self, file_id: str) -> bool:
        return file_id in self._incoming or file_id in self._whole

    @property
    def size(self) -> int:
        """The bytes that the files take, or will once they are whole."""
        sizes = [each.first.size for each in list(self._incoming.values())]
        sizes += [len(file.data) for _, file in list(self._unread.values())]
        return sum(sizes) + OVERHEAD * len(sizes)

    def add(self, piece: Piece, data: bytes) -> bool:
        """Add a piece, which may be a repeat. Return False if its file must be sent afresh."""
        if piece.id in self._whole:
            return True
        file = self._incoming.pop(piece.id, None) or _Incoming(piece)
        if not 0 <= piece.offset <= min(file.content.tell(), file.first.size - len(data)):
            return False
        file.content.seek(piece.offset)
        file.content.write(data)
        if file.content.tell() < file.first.size:
            self._incoming[piece.id] = file
        else:
            whole = Upload(file.first.name, file.content.getvalue())
            self._unread[piece.id] = file.first.box, whole
            self._whole.add(piece.id)
        return True

    def has_received(self, file_id: str) -> bool:
        """Return whether all of this file has arrived, even if it has been read since."""
        return file_id in self._whole

    def unread(self, box: str) -> dict[str, Upload]:
        """Return the whole files that wait for this chooser, by id, in order of arrival."""
        return {key: file for key, (to, file) in list(self._unread.items()) if to == box}

    def free(self, *file_ids: str) -> None:
        """Free these files, whether they are whole or not."""
        for file_id in file_ids:
            self._incoming.pop(file_id, None)
            self._unread.pop(file_id, None)
