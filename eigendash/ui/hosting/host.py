"""Whether the dashboard is local or hosted, and what its host allows."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path

from eigendash.errors import EigendashError
from eigendash.faces.limits import HOSTED, LOCAL, MB, Limits
from eigendash.loading import BUILT_IN, LoadOptions
from eigendash.recognition.methods import Method
from eigendash.recognition.projection import SAMPLE
from eigendash.sources.builtin import OFFLINE


@dataclass(frozen=True)
class Host:
    """The server's settings. The defaults are those of a hosted server.

    Attributes
    ----------
    local : bool
        Whether the visitor owns this computer. Only the launcher can turn it on.
    on_network : bool
        Whether the launcher listens on all of this computer's IPv4 addresses.
    source, options : str or None, LoadOptions
        The faces that the server opens on, and how to read them.
    built_in : tuple of str
        The built-in data sets on offer.
    share_source : bool
        Whether visitors may download the source's faces.
    limits : Limits
        The bounds on what a visitor sends.
    visitors_bytes : int or None
        The memory for all visitors' photos together. None is no bound.
    cache_bytes : int
        The memory for cached results.
    fit_sample : int
        The most faces that a fit learns from, since its memory grows with them.
    method : Method or None
        The method that every data set is identified with, if the launcher names one.
    rooms : int
        The most class rooms that may be open at once. With 0 there are none.
    room_members, room_photos : int
        The most members of one room, and the most photos of one member.
    room_idle_minutes : int
        How long a room that nobody uses stays open.
    """

    local: bool = False
    on_network: bool = False
    source: str | None = None
    options: LoadOptions = field(default_factory=LoadOptions)
    built_in: tuple[str, ...] = (*OFFLINE, "olivetti")
    share_source: bool = False
    limits: Limits = HOSTED
    visitors_bytes: int | None = 160 * MB
    cache_bytes: int = 120 * MB
    fit_sample: int = 1000
    method: Method | None = None
    rooms: int = 20
    room_members: int = 100
    room_photos: int = 5
    room_idle_minutes: int = 60

    @classmethod
    def on_this_computer(cls, source: str | None, options: LoadOptions) -> "Host":
        """Return the settings of a local dashboard that opens on `source`, read with `options`."""
        return cls(
            local=True,
            source=source,
            options=options,
            built_in=BUILT_IN,
            share_source=True,
            limits=LOCAL,
            visitors_bytes=None,
            cache_bytes=500 * MB,
            fit_sample=SAMPLE,
        )

    @classmethod
    def from_environment(cls) -> "Host":
        """Return the hosted settings that the EIGENDASH_ variables give."""
        env = os.environ

        def number(name: str, default: int | None, unit: int = MB) -> int:
            if not (value := env.get(f"EIGENDASH_{name}", "")):
                return default or 0
            if not value.isdecimal():
                raise EigendashError(f"The host must set EIGENDASH_{name} to a whole number.")
            return int(value) * unit

        allowed = env.get("EIGENDASH_DOWNLOADS", "olivetti").replace(",", " ").split()
        visitors_bytes = number("VISITORS_MB", cls.visitors_bytes)
        return cls(
            source=env.get("EIGENDASH_SOURCE") or None,
            built_in=tuple(name for name in BUILT_IN if name in (*OFFLINE, *allowed)),
            share_source=env.get("EIGENDASH_SHARE_SOURCE") == "1",
            limits=replace(
                HOSTED,
                sent_bytes=number("SENT_MB", HOSTED.sent_bytes),
                unpacked_bytes=number("UNPACKED_MB", HOSTED.unpacked_bytes),
                photos=number("PHOTOS", HOSTED.photos, unit=1),
                faces_bytes=visitors_bytes // 2,
            ),
            visitors_bytes=visitors_bytes,
            cache_bytes=number("CACHE_MB", cls.cache_bytes),
            rooms=number("ROOMS", cls.rooms, unit=1),
            room_members=number("ROOM_MEMBERS", cls.room_members, unit=1),
            room_photos=number("ROOM_PHOTOS", cls.room_photos, unit=1),
            room_idle_minutes=number("ROOM_IDLE_MINUTES", cls.room_idle_minutes, unit=1),
        )

    @property
    def folder(self) -> Path | None:
        """The folder in which galleries are kept, or None on a hosted server."""
        from platformdirs import user_data_path

        return user_data_path("eigendash", appauthor=False) if self.local else None


_launched: Host | None = None


def launch_as(host: Host | None) -> None:
    """Fix the settings of this process. None returns to reading the environment."""
    global _launched
    _launched = host


def current() -> Host:
    """Return the settings that the launcher gave, or else those of the environment."""
    return _launched or Host.from_environment()
