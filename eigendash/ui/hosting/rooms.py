"""Class rooms: galleries in the server's memory that a teacher and students build together.

A visitor is known here by a key, their `seat`. It outlasts their visit, so a student whose
phone slept through half a lecture can still remove their photos.
"""

import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from eigendash.detection.framing import Framed
from eigendash.errors import EigendashError, LimitError
from eigendash.faces.duplicates import PictureIndex
from eigendash.faces.faceset import FaceSet
from eigendash.faces.people import name_key
from eigendash.faces.pictures import Pictures
from eigendash.types import Array
from eigendash.ui.hosting import host
from eigendash.ui.hosting.store import NO_FACES, Store
from eigendash.words import count

DATASET = "class"  # the key of a room's data set, which is the same in every room
LONGEST_NAME = 40  # characters, of a member's name and of a room's title
LIFETIME_HOURS = 6  # however busy a room is, so that students can be told when it ends

_rooms: dict[str, "Room"] = {}  # by key
_lock = threading.RLock()  # held during every change to the rooms


@dataclass(eq=False, repr=False)
class Room:
    """One class. Each method takes the seat of the acting visitor, and checks that they may act.

    Attributes
    ----------
    store : Store
        The class's name, and the members' faces in order of arrival.
    teacher : str
        The seat of the visitor who opened the room.
    on_removal : callable
        Called with the seat of each visitor who could see names or faces that were just removed.
    key : str
        The secret that the join link carries.
    id : str
        A random name that is no secret.
    members : dict
        The name of each visitor who has joined, by their seat. The teacher may join too.
    locked : bool
        Whether the teacher has stopped new members and new photos.
    removals : int
        How often members or faces have been removed. After each time, open pages are redrawn.
    opened, last_used : float
        When the room was opened, and when a page was last drawn in it, by `time.monotonic`.
    """

    store: Store
    teacher: str
    on_removal: Callable[[str], None]
    key: str = field(default_factory=lambda: secrets.token_urlsafe(16))
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    members: dict[str, str] = field(default_factory=dict)
    locked: bool = False
    removals: int = 0
    opened: float = field(default_factory=time.monotonic)
    last_used: float = field(default_factory=time.monotonic)
    _photos_received: int = 0

    @property
    def title(self) -> str:
        """The name of the class."""
        return self.store.title

    @property
    def faces(self) -> FaceSet:
        """The members' faces."""
        return self.store.read().faces

    def faces_of(self, seat: str) -> FaceSet:
        """Return the faces that this visitor has added."""
        faces = self.faces
        return faces.take(faces.labels == self.members.get(seat))

    def join(self, seat: str, name: str) -> None:
        """Make a visitor a member under `name`, which no other member may have in any spelling."""
        name, most = _tidy(name, "your name"), host.current().room_members
        with self._changing():
            if seat in self.members or of(seat) not in (None, self):
                raise EigendashError("You are in a room already.", code="in_a_room")
            self._check_unlocked()
            if len(self.members) >= most:
                raise LimitError(f"This room is full: its limit is {count(most, 'member')}.")
            if name_key(name) in map(name_key, self.members.values()):
                raise EigendashError(
                    "Somebody in this room has that name. Add an initial to yours or, if it is "
                    "you, go back to the tab in which you joined or ask the teacher to remove it.",
                    code="name_taken",
                )
            self.members = {**self.members, seat: name}  # a page may be reading the old dict

    def check_can_add(self, seat: str) -> None:
        """Raise an `EigendashError` unless this visitor may add one more face."""
        name, most = self._name_of(seat), host.current().room_photos
        self._check_unlocked()
        if self.faces.people.get(name, 0) >= most:
            raise LimitError(f"You have reached the limit of {count(most, 'photo')}. Remove one.")

    def add(self, seat: str, face: Framed) -> None:
        """Add a face under the visitor's own name. A picture that is in the room is refused."""
        with self._changing():
            self.check_can_add(seat)
            self._photos_received += 1
            # The class sees the names of files, so the name that it was uploaded under is not kept.
            name, file = self.members[seat], f"photo {self._photos_received}"
            faces = self.faces
            if (copy := PictureIndex.of(faces).find(face.image, face.surround)) is not None:
                who = "You have" if faces.labels[copy] == name else "Somebody else in the class has"
                raise EigendashError(
                    f"{who} added this photo already. Choose another.", code="duplicate"
                )
            gallery = self.store.read().enroll_faces(name, [face], [file])
            # As pixels, its portrait would take four times the memory of the rest of a face.
            compressed = Pictures(gallery.faces.portraits.compressed())
            gallery = gallery.with_faces(replace(gallery.faces, portraits=compressed))
            self.store.write(gallery, self.store.revision)

    def remove_photos(self, seat: str, file: str | None = None) -> None:
        """Remove the visitor's own face from `file`, or by default all of their faces."""
        with self._changing():
            unwanted = self.faces.labels == self._name_of(seat)
            if file is not None:
                unwanted &= self.faces.files == file
            self._remove(self.members, unwanted)

    def remove_member(self, seat: str, member: str) -> None:
        """Remove a member with their faces. Only the teacher may remove somebody else."""
        with self._changing():
            if seat != member:
                self._check_teacher(seat)
            name = self._name_of(member)
            others = {key: other for key, other in self.members.items() if key != member}
            self._remove(others, self.faces.labels == name)

    def lock(self, seat: str, locked: bool) -> None:
        """Stop new members and new photos, or allow them again. Only the teacher may."""
        with self._changing():
            self._check_teacher(seat)
            self.locked = locked

    def close(self, seat: str) -> None:
        """End the room, and forget its names, faces and results. Only the teacher may."""
        with self._changing():
            self._check_teacher(seat)
            del _rooms[self.key]
            self.store.title = ""
            self._remove({}, self.faces.named)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        with _lock:
            if self.key not in _rooms:
                raise EigendashError("This room has ended.", code="room_ended")
            yield

    def _remove(self, members: dict[str, str], unwanted: Array) -> None:
        """Keep only these members, and remove the faces that the mask `unwanted` marks."""
        viewers = {self.teacher, *self.members}
        self.members = members
        self.store.write(self.store.read().remove(unwanted), self.store.revision)
        self.removals += 1
        for seat in viewers:
            self.on_removal(seat)

    def _name_of(self, seat: str) -> str:
        if (name := self.members.get(seat)) is None:
            raise EigendashError("That person is no longer in this room.", code="not_a_member")
        return name

    def _check_teacher(self, seat: str) -> None:
        if seat != self.teacher:
            raise EigendashError("Only the teacher can do that.", code="not_the_teacher")

    def _check_unlocked(self) -> None:
        if self.locked:
            raise EigendashError("The teacher has stopped new entries.", code="room_locked")


def open_room(title: str, teacher: str, on_removal: Callable[[str], None]) -> Room:
    """Open a room and return it. `teacher` and `on_removal` are as in `Room`."""
    store = Store(_tidy(title, "the name of the class"), NO_FACES, withheld=True)
    room = Room(store, teacher, on_removal)
    most = host.current().rooms
    with _lock:
        if of(teacher):
            raise EigendashError("You are in a room already.", code="in_a_room")
        if len(_rooms) >= most:
            raise LimitError(f"This server has its limit of {count(most, 'room')} open. Try later.")
        _rooms[room.key] = room
    return room


def find(key: str) -> Room | None:
    """Return the open room whose join link carries this key, if there is one."""
    return _rooms.get(key)


def of(seat: str) -> Room | None:
    """Return the room that the visitor in this seat teaches or has joined, if any."""
    return next((r for r in all_open() if seat == r.teacher or seat in r.members), None)


def all_open() -> list[Room]:
    """Return every open room."""
    return list(_rooms.values())


def close_expired() -> None:
    """Close the rooms that have been idle for too long, or have reached their lifetime."""
    idle_seconds, now = 60 * host.current().room_idle_minutes, time.monotonic()
    with _lock:
        for room in all_open():
            if now - room.last_used > idle_seconds or now - room.opened > 3600 * LIFETIME_HOURS:
                room.close(room.teacher)


def _tidy(name: str, what: str) -> str:
    """Return a name without stray spaces or invisible characters, which could disguise a copy."""
    name = " ".join("".join(filter(str.isprintable, word)) for word in name.split()).strip()
    if not name_key(name):
        raise EigendashError(f"Type {what}.", code="blank")
    if len(name) > LONGEST_NAME:
        raise LimitError(f"Shorten {what} to {LONGEST_NAME} characters.")
    return name
