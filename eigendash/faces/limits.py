"""How much input is accepted."""

from dataclasses import dataclass

MB = 1_000_000


@dataclass(frozen=True)
class Limits:
    """Bounds that are checked before anything is decoded. None is no bound."""

    photo_bytes: int = 200 * MB
    photo_pixels: int = 64_000_000
    decode_bytes: int | None = None
    sent_bytes: int | None = None
    unpacked_bytes: int | None = None
    photos: int = 1_000_000


LOCAL = Limits()
HOSTED = Limits(
    photo_bytes=50 * MB,
    decode_bytes=250 * MB,
    sent_bytes=50 * MB,
    unpacked_bytes=500 * MB,
    photos=5_000,
)
