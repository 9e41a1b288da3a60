"""Limits on the size of input."""

import math
import os
from dataclasses import dataclass

from eigendash.errors import LimitError

MB = 1_000_000
LARGEST_SIDE = 1024  # of a face, in pixels
_MOST_EXPANSION = 100  # photos hardly compress, and a table of pixels about tenfold
_ANY_EXPANSION = 500 * MB  # an archive may unpack to this much, however small it is


@dataclass(frozen=True)
class Limits:
    """Bounds that are checked before anything is decoded. None means no bound of our own.

    Each `check_` method raises a LimitError if its size in bytes, or its count, is too large.

    Parameters
    ----------
    photo_bytes, photo_pixels : int
        The size of one photo's file, and its pixels.
    decode_bytes : int or None
        The memory for decoding one photo or array file.
    sent_bytes, unpacked_bytes : int or None
        The size of one source's uploads, and of an archive's content.
    photos : int
        The number of photos in one source.
    faces_bytes : int or None
        The memory for one source's faces.
    portrait_bytes : int
        The memory for their colour portraits. Past it, faces are kept in grey alone.
    """

    photo_bytes: int = 200 * MB
    photo_pixels: int = 64_000_000
    decode_bytes: int | None = None
    sent_bytes: int | None = None
    unpacked_bytes: int | None = None
    photos: int = 1_000_000
    faces_bytes: int | None = None
    portrait_bytes: int = 250 * MB

    @property
    def entries(self) -> int:
        """The most entries in an archive. Each photo may come with a folder and system files."""
        return 4 * self.photos

    def check_photo_bytes(self, size: int) -> None:
        """Check the size of one photo's file."""
        _check(size, self.photo_bytes, "The file is larger than", "a photo. Save it smaller")

    def check_sent(self, size: int) -> None:
        """Check the total size of some uploads."""
        _check(size, self.sent_bytes, "The upload is larger than", "one set. Send fewer photos")

    def check_unpacked(self, size: int) -> None:
        """Check the total size of a source's files once unpacked."""
        _check(size, self.unpacked_bytes, "It unpacks to more than", "one set. Use fewer photos")

    def check_archive(self, packed: int, unpacked: int) -> None:
        """Check an archive's unpacked size, also against its packed size."""
        self.check_unpacked(unpacked)
        most = max(_ANY_EXPANSION, _MOST_EXPANSION * packed)
        _check(unpacked, most, "It unpacks to more than", "so small an archive. Unpack it first")

    def check_decoding(self, size: int) -> None:
        """Check the memory that reading one file needs."""
        most = self.decode_bytes or _memory()
        _check(size, most, "Reading it takes more than", "memory. Use fewer or smaller images")

    def check_faces(self, size: int) -> None:
        """Check the memory that a source's faces need."""
        most = self.faces_bytes or _memory()
        _check(size, most, "Its faces take more than", "memory. Use fewer or smaller photos")

    def check_photos(self, count: int) -> None:
        """Check the number of photos in a source."""
        if count > self.photos:
            raise LimitError(f"It holds more than the limit of {self.photos:,} photos. Use fewer.")

    def check_entries(self, count: int) -> None:
        """Check the number of files and folders in a source."""
        if count > self.entries:
            self.check_photos(count)


LOCAL = Limits()
HOSTED = Limits(
    photo_bytes=50 * MB,
    decode_bytes=250 * MB,
    sent_bytes=50 * MB,
    unpacked_bytes=500 * MB,
    photos=5_000,
    faces_bytes=100 * MB,
    portrait_bytes=30 * MB,
)


def _check(size: int, most: int | None, cause: str, remedy: str) -> None:
    if most is not None and size > most:
        what, advice = remedy.split(". ")
        limit = f"the limit of {most / MB:,.6g} MB for {what}"
        raise LimitError(f"{cause} {limit}: at least {math.ceil(size / MB):,} MB. {advice}.")


def _memory() -> int | None:
    """Return the machine's memory in bytes, if the system reports it."""
    if not hasattr(os, "sysconf"):
        return None
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // MB * MB
