"""Reading the files of a ZIP or tar archive in place, without unpacking any to disk."""

import io
import struct
import threading
import time
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from stat import S_ISLNK
from typing import IO, Any

from eigendash.errors import EigendashError
from eigendash.faces.limits import MB, Limits
from eigendash.sources.parsing import failing_with

HEAD = 512  # enough of a file's first bytes to tell what it is
_COMPRESSIONS = {b"\x1f\x8b": "gzip", b"BZh": "bz2", b"\xfd7zXZ\0": "lzma"}
_LINK = "This is a link, and links in an archive are not followed."
_DAMAGED = "Its copy in the archive is damaged. Pack it again."
_HELD = 64 * MB  # so much of a compressed tar is kept in memory while it is listed
_ENCRYPTED, _UTF8_NAME = 1 << 0, 1 << 11  # a ZIP member's flags
_UNICODE_PATH = 0x7075  # the extra field in which Info-ZIP and WinRAR repeat a name as UTF-8


@dataclass(frozen=True)
class Entry:
    """One file of a source, with `/` between the folders of its name.

    `read` returns its bytes, or raises an EigendashError. `position` is its offset in a tar, which
    is decompressed only once if read in that order. `modified` is in seconds since the epoch.
    """

    name: str
    size: int
    read: Callable[[], bytes]
    position: int = 0
    modified: float | None = None


def is_archive(head: bytes) -> bool:
    """Return whether a file's first HEAD bytes are those of a ZIP or a tar, compressed or not."""
    return _is_zip(head) or head[257:262] == b"ustar" or head.startswith(tuple(_COMPRESSIONS))


def check_encoding(encoding: str) -> None:
    """Raise an EigendashError unless Python knows a text encoding by this name."""
    try:
        "a".encode(encoding)
    except (LookupError, TypeError, ValueError):
        raise EigendashError(
            f"{encoding!r} is not a text encoding. Give one such as cp1252 or gbk.", code="encoding"
        ) from None


def members(file: IO[bytes], limits: Limits, encoding: str | None = None) -> list[Entry]:
    """List an archive's files, which can be read while `file` is open.

    `encoding` is that of any names whose encoding the archive does not state, by default UTF-8.
    """
    check_encoding(encoding := encoding or "utf-8")
    file.seek(0)
    head, size = file.read(HEAD), file.seek(0, io.SEEK_END)
    file.seek(0)
    with failing_with("This is not a whole ZIP or tar archive. Pack or copy it again."):
        if _is_zip(head):
            return list(_zip(file, size, limits, encoding))
        return list(_tar(file, head, size, limits, encoding))


def refuse(reason: str) -> bytes:
    """Raise an EigendashError. This serves as the `read` of an entry that cannot be read."""
    raise EigendashError(reason)


def _is_zip(head: bytes) -> bool:
    return head.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def _zip(file: IO[bytes], packed: int, limits: Limits, encoding: str) -> Iterator[Entry]:
    counter = _ZipDirectoryCounter(file, limits)
    archive = zipfile.ZipFile(counter)
    counter.is_listing = False
    limits.check_archive(packed, sum(info.file_size for info in archive.infolist()))
    lock = threading.Lock()

    @failing_with(_DAMAGED)
    def unpack(info: zipfile.ZipInfo) -> bytes:
        with lock:  # ZipFile counts its open members without a lock of its own
            member = archive.open(info)
        try:
            return member.read(info.file_size + 1)  # without a size, this ignores the stated one
        finally:
            with lock:
                member.close()

    for info in archive.infolist():
        read = partial(unpack, info)
        if S_ISLNK(info.external_attr >> 16):
            read = partial(refuse, _LINK)
        elif info.flag_bits & _ENCRYPTED:
            read = partial(refuse, "It is encrypted. Pack it without a password.")
        elif info.compress_type not in _zip_methods(limits):
            read = partial(refuse, "Its compression is not supported. Pack it with Deflate.")
        if not (name := _zip_name(info, encoding)).endswith(("/", "\\")):
            yield Entry(name, info.file_size, read, 0, time.mktime((*info.date_time, 0, 0, -1)))


def _zip_name(info: zipfile.ZipInfo, encoding: str) -> str:
    if info.flag_bits & _UTF8_NAME:
        return info.orig_filename
    raw, extra = info.orig_filename.encode("cp437"), info.extra  # as `zipfile` decoded it
    while len(extra) >= 4:
        kind, length = struct.unpack_from("<HH", extra)
        field, extra = extra[4 : 4 + length], extra[4 + length :]
        # The field is stale if the name has changed since, which its checksum shows.
        if kind == _UNICODE_PATH and field[:5] == struct.pack("<BI", 1, zlib.crc32(raw)):
            return _decoded(field[5:], "utf-8")
    return _decoded(raw, encoding)


def _decoded(name: bytes, encoding: str) -> str:
    try:
        return name.decode(encoding)
    except UnicodeError:
        shown = name[:100].decode("ascii", "backslashreplace")
        raise EigendashError(
            f"Its file names, such as {shown}, are not {encoding.upper()} text.",
            code="encoding",
            hint="Name their encoding with --encoding: an old ZIP from Windows may use cp850 "
            "(Western Europe), cp437 (United States), cp866 (Russian) or gbk (Chinese).",
        ) from None


def _zip_methods(limits: Limits) -> tuple[int, ...]:
    """Return the allowed compressions. `zipfile` cannot bound what bzip2 or LZMA unpacks to."""
    unbounded = (zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA) if limits.unpacked_bytes is None else ()
    return zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, *unbounded


class _Stream(io.BufferedIOBase):
    """A wrapper around a seekable file, whose subclasses check what a parser reads."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream = stream

    def seek(self, offset: int, whence: int = 0) -> int:
        return self._stream.seek(offset, whence)

    def tell(self) -> int:
        return self._stream.tell()

    def seekable(self) -> bool:
        return True


class _ZipDirectoryCounter(_Stream):
    """A stream that refuses too many entries before `zipfile` builds an object for each."""

    def __init__(self, stream: IO[bytes], limits: Limits) -> None:
        super().__init__(stream)
        self._limits, self.is_listing = limits, True

    def read(self, size: int | None = -1) -> bytes:
        data = self._stream.read(-1 if size is None else size)
        if self.is_listing:  # the whole directory comes in one read
            self._limits.check_entries(data.count(b"PK\x01\x02"))
        return data


class _TarHeaders(_Stream):
    """A stream that bounds what `tarfile` reads, since it trusts each header's stated length."""

    def __init__(self, stream: IO[bytes], budget: int) -> None:
        super().__init__(stream)
        self._budget = budget

    def read(self, size: int | None = -1) -> bytes:
        if size is None or not 0 <= size <= min(self._budget, 1 << 16):
            raise EigendashError("The archive's headers are past the limit. Pack it as a ZIP.")
        self._budget -= size
        return self._stream.read(size)


def _tar(
    file: IO[bytes], head: bytes, packed: int, limits: Limits, encoding: str
) -> Iterator[Entry]:
    import tarfile

    codec = next((name for magic, name in _COMPRESSIONS.items() if head.startswith(magic)), None)
    stream = import_module(codec).open(file) if codec else file
    lock = threading.Lock()

    @failing_with(_DAMAGED)
    def unpack(offset: int, size: int) -> bytes:
        with lock:
            stream.seek(offset)
            return stream.read(size)

    archive: Any = tarfile.TarFile(
        fileobj=_TarHeaders(stream, 2048 * limits.entries), encoding="ascii"
    )
    count = 0
    while info := archive.next():
        count += 1
        limits.check_entries(count)
        # The size is known before the file is decompressed, which is the slow part.
        limits.check_archive(packed, archive.offset)
        if codec == "lzma":  # its dictionary may grow as large as all that it has unpacked
            limits.check_decoding(2 * archive.offset if limits.decode_bytes else 0)
        if info.size < 0:
            raise ValueError("negative size")
        name = info.name  # a pax header's is text already, and any other keeps its bytes
        if "path" not in info.pax_headers or info.pax_headers.get("hdrcharset") == "BINARY":
            name = _decoded(name.encode("utf-8", "surrogateescape"), encoding)
        archive.members.clear()
        archive.pax_headers.clear()
        read = partial(unpack, info.offset_data, info.size)
        if info.issym() or info.islnk():
            yield Entry(name, 0, partial(refuse, _LINK))
        elif info.isreg() and not info.issparse():
            if codec and archive.offset <= _HELD:  # a small archive is then unpacked only once
                read = partial(bytes, read())
            yield Entry(name, info.size, read, info.offset_data, info.mtime)
