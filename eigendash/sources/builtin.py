"""The built-in sets. scikit-learn ships the digits, and downloads Olivetti and LFW."""

import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import redirect_stdout, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from eigendash.detection.cropped import fit_to
from eigendash.detection.framing import Framed
from eigendash.errors import EigendashError
from eigendash.faces.bundled import bundled_faces
from eigendash.faces.faceset import FaceSet
from eigendash.faces.limits import MB
from eigendash.faces.photo import Photo
from eigendash.faces.report import Note
from eigendash.progress import Progress
from eigendash.sources.entries import entries
from eigendash.sources.london import london_faces
from eigendash.sources.photos.found import PhotoFaces
from eigendash.sources.photos.reading import read_photos

BUILT_IN = ("att", "london", "digits", "olivetti", "lfw")
OFFLINE = ("att", "london", "digits")  # these are installed with eigendash and scikit-learn

_DIGITS_WHITE = 16  # each pixel counts the ink in a block of 4x4
_OLIVETTI_WHITE = 242  # scikit-learn divides the grey levels by their maximum
_LFW_WINDOW = np.s_[70:195, 78:172]  # scikit-learn's crop of the 250x250 photos
_LFW_MB = 243
_DIGITS_CREDIT = "The handwritten digits are by Alpaydin and Kaynak, as scikit-learn ships them."
_OLIVETTI_CREDIT = (
    "The Olivetti faces are by AT&T Laboratories Cambridge, as cropped by Sam Roweis."
)
_LFW_CREDIT = "Labeled Faces in the Wild is by Huang, Ramesh, Berg and Learned-Miller."
_DAMAGED = "Its copy in scikit-learn's data folder is damaged. Delete that, to download it again."
_one_download = threading.Lock()


def is_downloaded(name: str) -> bool:
    """Return whether a built-in set loads without the network."""
    if name == "olivetti":
        return (_data_folder() / "olivetti_py3.pkz").exists()
    return name in OFFLINE or (name == "lfw" and _lfw_photos().exists())


def load_built_in(name: str, progress: Progress) -> FaceSet:
    """Load one of BUILT_IN, downloading it first if necessary."""
    if name == "att":
        return bundled_faces()
    if name == "london":
        return london_faces()
    if name == "digits":
        return _digits()
    return _olivetti(progress) if name == "olivetti" else _lfw(progress)


def _data_folder() -> Path:
    """Return scikit-learn's data folder, without importing scikit-learn or creating it."""
    return Path(os.environ.get("SCIKIT_LEARN_DATA", "~/scikit_learn_data")).expanduser()


def _lfw_photos() -> Path:
    """Return LFW's archive while it exists, since its folder is incomplete until it is deleted."""
    home = _data_folder() / "lfw_home"
    archive = home / "lfw-funneled.tgz"
    return archive if archive.exists() else home / "lfw_funneled"


def _digits() -> FaceSet:
    from sklearn.datasets import load_digits

    digits = load_digits()
    return FaceSet(
        np.rint(digits.images * (255 / _DIGITS_WHITE)).astype(np.uint8),
        digits.target,
        np.array([f"{digit}/{i + 1}" for i, digit in enumerate(digits.target)]),
        notes=(Note(_DIGITS_CREDIT, "credit"),),
    )


def _olivetti(progress: Progress) -> FaceSet:
    from sklearn.datasets import fetch_olivetti_faces

    task = "Reading Olivetti" if is_downloaded("olivetti") else "Downloading Olivetti"
    bunch = _fetch(
        "olivetti", lambda: fetch_olivetti_faces(n_retries=1), lambda: progress(task, 0, 0)
    )
    labels = [f"s{person + 1}" for person in bunch.target]
    return FaceSet(
        np.rint(bunch.images * _OLIVETTI_WHITE).astype(np.uint8),
        np.array(labels),
        np.array([f"{label}/{i % 10 + 1}" for i, label in enumerate(labels)]),
        notes=(Note(_OLIVETTI_CREDIT, "credit"),),
    )


def _lfw(progress: Progress) -> FaceSet:
    if not is_downloaded("lfw"):
        from sklearn.datasets import fetch_lfw_people

        # Only the download is needed, so ask for one pixel of each face.
        pixel = (slice(0, 1), slice(0, 1))
        _fetch(
            "lfw",
            lambda: fetch_lfw_people(slice_=pixel, resize=None, n_retries=1),
            lambda: progress("Downloading LFW, in MB", min(_lfw_received(), _LFW_MB), _LFW_MB),
        )

    def crop(photo: Photo) -> list[Framed]:
        return [Framed(fit_to(photo.grey, (250, 250))[_LFW_WINDOW])]

    with _one_download, entries(_lfw_photos()) as found:
        photos = [entry for entry in found if entry.name.endswith(".jpg")]
        try:
            faces = PhotoFaces.gather(read_photos(photos, crop, progress=progress), "keep").faces
        except EigendashError as error:
            raise EigendashError(_DAMAGED) from error
    files = ["/".join(file.split("/")[-2:]) for file in faces.files]
    return replace(
        faces,
        labels=np.array([file.partition("/")[0] for file in files], object),
        files=np.array(files, object),
        notes=(Note(_LFW_CREDIT, "credit"),),
    )


def _lfw_received() -> int:
    with suppress(OSError):  # the file is renamed when it is whole
        parts = (_data_folder() / "lfw_home").glob("lfw-funneled.tgz*")
        return max((part.stat().st_size // MB for part in parts), default=0)
    return 0


def _fetch(name: str, fetcher: Callable[[], Any], report: Callable[[], None]) -> Any:
    """Run a fetcher on another thread, so that this one can report progress."""
    result: Future[Any] = Future()

    def run() -> None:
        try:
            with _one_download, redirect_stdout(sys.stderr):  # standard output is for results
                fetched = fetcher()
            result.set_result(fetched)
        except Exception as error:
            result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    report()
    while not wait([result], timeout=0.25).done:
        report()
    try:
        return result.result()
    except Exception as error:
        if is_downloaded(name):
            raise EigendashError(_DAMAGED) from error
        raise EigendashError(
            "It could not be downloaded. Check that this machine is online and has room in "
            "scikit-learn's data folder, or use att, which needs no download."
        ) from error
