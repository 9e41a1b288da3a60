"""The data sets that all visitors share: the built-in ones, and the source that the host names."""

from pathlib import Path

from eigendash.errors import EigendashError
from eigendash.faces.limits import LOCAL
from eigendash.gallery.file import container
from eigendash.gallery.gallery import Gallery
from eigendash.loading import BUILT_IN, load
from eigendash.progress import Progress, silent
from eigendash.recognition.methods import Method
from eigendash.sources import builtin
from eigendash.ui.hosting import guards, host, resources
from eigendash.ui.hosting.store import Store

SOURCE = "source"  # the key of the host's source, unless that is a built-in set
TITLES = {
    "att": "AT&T faces",
    "olivetti": "Olivetti faces",
    "lfw": "Labeled Faces in the Wild",
    "london": "London faces, in colour",
    "digits": "Handwritten digits",
}

_loaded: dict[tuple[str, str | None], Store] = {}  # by key and by the host's source


def titles() -> dict[str, str]:
    """Return the title of each shared data set on offer, by key. The host's source comes first."""
    return {key: _title(key) for key in (source_key(), *host.current().built_in) if key}


def source_key() -> str | None:
    """Return the key of the source that the host names, or None if there is none."""
    source = host.current().source
    if source is None or (source in BUILT_IN and not Path(source).exists()):
        return source
    return SOURCE


def must_download(key: str) -> bool:
    """Return whether opening this data set would start a download."""
    return key in BUILT_IN and key != source_key() and not builtin.is_downloaded(key)


def store(key: str, progress: Progress = silent) -> Store:
    """Return the store of a shared data set. It is read once, for the first visitor who asks."""
    origin = key, host.current().source
    if origin not in _loaded:
        with resources.one_at_a_time():
            if origin not in _loaded:
                read = _read_source if key == source_key() else _read_built_in
                _loaded[origin] = read(key, progress)
    return _loaded[origin]


def _title(key: str) -> str:
    settings = host.current()
    name = Path(settings.source or "").resolve().name if settings.local else "Published faces"
    return TITLES.get(key, name)


def _read_built_in(key: str, progress: Progress) -> Store:
    return Store(TITLES[key], builtin.load_built_in(key, progress=progress))


def _read_source(key: str, progress: Progress) -> Store:
    settings = host.current()
    source = settings.source or ""
    try:
        faces = load(source, **vars(settings.options), limits=LOCAL, progress=progress)
    except EigendashError as error:
        if settings.local:
            raise
        # The cause names a path on the server, so only the host's log gets it.
        guards.log_once(f"EIGENDASH_SOURCE cannot be read. {error}")
        raise EigendashError("The host's faces could not be read.") from error
    withheld = key == SOURCE and not settings.share_source
    is_gallery = Path(source).is_file() and container.is_gallery(Path(source))
    method = Gallery.load(source, fitted=False).method if is_gallery else Method()
    return Store(_title(key), faces, method, withheld=withheld)
