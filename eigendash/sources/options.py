"""The choices that a user can make about how a source is read."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike

import numpy as np

from eigendash.errors import EigendashError
from eigendash.faces.limits import LARGEST_SIDE
from eigendash.sources.archives import check_encoding
from eigendash.sources.entries import Upload
from eigendash.sources.photos.names.pattern import check_names

FRAMES = ("auto", "keep", "detect")
CROPS = ("close",)
# Each face is a row or a column of the array (its first or its last axes, if there are more).
# Turned, its pixels run down the face and not across it. Flipped, it is stored upside down. A sheet
# is one picture, with the faces side by side.
LAYOUTS = (
    *("rows", "rows-turned", "columns", "columns-turned"),
    *("rows-flipped", "rows-turned-flipped", "columns-flipped", "columns-turned-flipped"),
    "sheet",
)


@dataclass(frozen=True)
class LoadOptions:
    """The options of `load` that every interface offers, checked on construction."""

    exclude: Sequence[str] = ()
    names: str | None = None
    frame: str = "auto"
    labels: str | PathLike[str] | Upload | None = None
    shape: tuple[int, int] | None = None
    layout: str | None = None
    encoding: str | None = None
    size: tuple[int, int] | None = None
    crop: str | None = None
    keep_duplicates: bool = False

    def __post_init__(self) -> None:
        globs = (self.exclude,) if isinstance(self.exclude, str) else tuple(self.exclude)
        object.__setattr__(self, "exclude", globs)
        for option, allowed in (("frame", FRAMES), ("layout", LAYOUTS), ("crop", CROPS)):
            if (value := getattr(self, option)) is not None and value not in allowed:
                raise EigendashError(
                    f"{option} must be one of {', '.join(allowed)}, not {value!r}."
                )
        if self.names is not None:
            check_names(self.names)
        if self.encoding is not None:
            check_encoding(self.encoding)
        for option in ("shape", "size"):
            if (value := getattr(self, option)) is not None:
                sides = np.asarray(value)
                if sides.shape != (2,) or sides.dtype.kind not in "iu" or sides.min() < 1:
                    raise EigendashError(f"{option} must be a (width, height), not {value!r}.")
                object.__setattr__(self, option, tuple(sides.tolist()))
        if self.size is not None and max(self.size) > LARGEST_SIDE:
            raise EigendashError(
                f"A side of size can be at most {LARGEST_SIDE:,} pixels, not {max(self.size):,}."
            )

    def refuse_array_options(self) -> None:
        """Raise an EigendashError if an option is set that only an array file can use."""
        for option in ("shape", "layout"):
            if getattr(self, option) is not None:
                raise EigendashError(
                    f"A {option} applies only to array files.",
                    code="array_option",
                    hint=f"--{option} is for array files, so leave it out.",
                )
