"""Visitors, and the budget of memory that they share."""

import secrets
import threading
import time
from dataclasses import dataclass, field

import streamlit as st

from eigendash.errors import LimitError
from eigendash.ui.hosting import cache, host, internals, rooms
from eigendash.ui.hosting.visitor_data import VisitorData

GRACE = 180  # seconds for which a visitor who has lost their connection may come back
SERVER_FULL = (
    "This server has no room for more photos just now. Try fewer, remove some of yours, or come "
    "back in a few minutes. On your own computer, eigendash has no such limit."
)


@dataclass(eq=False, repr=False)
class Visitor:
    """One browser tab, across its reloads.

    Attributes
    ----------
    key : str
        The secret by which the tab is recognised. Its first half is the browser's.
    sessions : set of str
        Streamlit's sessions for the tab. Each reload starts another.
    data : VisitorData
        All that the visitor has brought, apart from their faces in a class room.
    last_seen : float
        When the tab was last connected, by `time.monotonic`.
    last_used : str
        The key of the data set that the visitor last had open.
    invitation : str
        The key of the room whose join link the visitor has opened, if any.
    dismissed : set of str
        The digests of the suspicions about names that the visitor has dismissed.
    """

    key: str
    sessions: set[str] = field(default_factory=set)
    data: VisitorData = field(default_factory=VisitorData)
    last_seen: float = field(default_factory=time.monotonic)
    last_used: str = ""
    invitation: str = ""
    dismissed: set[str] = field(default_factory=set)

    @property
    def browser(self) -> str:
        """The secret that all tabs of the visitor's browser share."""
        return self.key[: len(self.key) // 2]

    @property
    def seat(self) -> str:
        """The key by which rooms know the visitor: the browser's, if they had it remembered."""
        return self.browser if rooms.of(self.browser) and not rooms.of(self.key) else self.key

    @property
    def room(self) -> rooms.Room | None:
        """The class room that the visitor teaches or has joined, if any."""
        return rooms.of(self.seat)

    @property
    def has_photos(self) -> bool:
        """Whether the server holds any photo of this visitor's."""
        return bool(self.data or ((room := self.room) and room.faces_of(self.seat)))

    def forget(self) -> None:
        """Discard the visitor's photos, in a room too, and all that was computed from them."""
        if (room := self.room) and room.faces_of(self.seat):
            room.remove_photos(self.seat)
        self._discard_data()
        self.end_lost_sessions()

    def end_lost_sessions(self) -> None:
        """Close the sessions that have no browser, since their last page may still hold faces."""
        with _lock:
            for session in list(self.sessions):
                if not internals.is_connected(session):
                    internals.end_session(session)
                    self.sessions.remove(session)

    def end_if_gone(self) -> None:
        """End the visit if the tab has been disconnected for `GRACE` seconds."""
        with _lock:
            if any(map(internals.is_connected, self.sessions)):
                self.last_seen = time.monotonic()
                self.end_lost_sessions()
            elif time.monotonic() - self.last_seen > GRACE:
                self._discard_data()
                self.end_lost_sessions()
                del _visitors[self.key]  # last, so that the next sweep repeats a step that failed

    def _discard_data(self) -> None:
        data, self.data = self.data, VisitorData()
        galleries = [store.read() for store in data.galleries.values()]
        cache.results().drop(*galleries, *data.uploads.values())


_visitors: dict[str, Visitor] = {}  # by key
_lock = threading.RLock()  # keeps a visit from being ended while its tab returns


def current() -> Visitor:
    """Return the visitor whose page is being drawn. A session that resumed none gets a new one."""
    return st.session_state.get("visitor") or resume(secrets.token_hex(32))


def resume(key: str) -> Visitor:
    """Give this session to the visitor with this key, who is new if nobody has it."""
    with _lock:
        visitor = st.session_state.visitor = _visitors.setdefault(key, Visitor(key))
        visitor.last_seen = time.monotonic()
        if internals.in_a_server():
            visitor.sessions.add(internals.session_id() or "")
    return visitor


def everybody() -> list[Visitor]:
    """Return all the visitors whose visit has not been ended."""
    return list(_visitors.values())


def drop_room_results(seat: str) -> None:
    """Discard all that the visitors in this seat hold which may show someone gone from a room."""
    for visitor in (each for each in everybody() if seat in (each.key, each.browser)):
        if not visitor.room:
            visitor.data.hand_over_uploads(rooms.DATASET, None)
        visitor.end_lost_sessions()


def allowance(me: Visitor, *, with_inboxes: bool = True) -> float:
    """Return how many more bytes a visitor may hold.

    A browser's tabs may hold half of what the others leave of the budget, so some is always left.
    """
    if (budget := host.current().visitors_bytes) is None:
        return float("inf")
    others, mine = cache.size_of([room.store for room in rooms.all_open()]), 0
    for each in everybody():
        size = cache.size_of(each.data) + (each.data.inbox.size if with_inboxes else 0)
        if each.browser == me.browser:
            mine += size
        else:
            others += size
    return (budget - others) / 2 - mine


def check_budget(new: object, replacing: object = None) -> None:
    """Raise a `LimitError` if keeping `new` in place of `replacing` would exceed the allowance."""
    if host.current().local:
        return
    # What is made of a file takes its place, and reading is what empties the inboxes.
    more = cache.size_of(new) - cache.size_of(replacing)
    if more > max(allowance(current(), with_inboxes=False), 0):
        raise LimitError(SERVER_FULL)
