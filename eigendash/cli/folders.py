"""What the commands that write a folder of photos check and say about it."""

import os
from collections.abc import Iterable, Sequence

from eigendash.errors import EigendashError
from eigendash.writing import real_path


def check_folder(folder: str) -> None:
    """Refuse, before the long work, a folder that cannot be made or written to."""
    path = real_path(folder)
    nearest = next(place for place in (path, *path.parents) if os.path.exists(place))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise EigendashError(
            f"{folder} cannot be written: {nearest} is not a folder that allows writing. "
            "Choose another place."
        )


def warn_of_nesting(folders: Iterable[str], sources: Sequence[str]) -> list[str]:
    """Return a sentence for each folder that lies inside one of the sources."""
    return [
        f"{folder} lies in {source}. Move it, or its copies will be read as photos."
        for folder in folders
        for source in sources
        if real_path(folder).is_relative_to(real_path(source))
    ]
