"""What a gallery file holds of the method and its fit, and when a file may be replaced."""

import os
from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np

from eigendash import writing
from eigendash.errors import EigendashError
from eigendash.faces.faceset import FaceSet
from eigendash.gallery.file import container, serialise
from eigendash.gallery.file.container import Contents
from eigendash.recognition.methods import Method, MethodLike
from eigendash.recognition.recogniser import ClassicRecogniser, Recogniser


def contents_of(faces: FaceSet, method: Method, recogniser: Recogniser | None) -> Contents:
    """Gather all that goes into a gallery's file."""
    settings: dict[str, object] = {"method": {"name": method.name, **method.options}}
    if recogniser is None:
        return Contents(faces, settings)
    settings |= {"fit_version": serialise.VERSION, "fit_check": _answers(recogniser, faces)}
    return Contents(faces, settings, serialise.state_of(recogniser))


def method_of(contents: Contents, file: container.File, given: MethodLike | None) -> Method:
    """Return the method that a file states, with the function `given` if it is one from outside."""
    try:
        options = dict(contents.settings["method"])
        stated = Method.of(str(options.pop("name")), **options)
    except (KeyError, TypeError, ValueError) as error:
        raise EigendashError(
            f"{container.title(file)} has settings that this release does not know, and was left "
            "untouched. Upgrade eigendash, or make a new gallery of its faces with `eigendash fit`."
        ) from error
    if given is None:
        return stated
    if not stated.is_outside or not (method := Method.of(given)).is_outside:
        raise EigendashError(
            f"{container.title(file)} uses the method {stated.name}, not {Method.of(given).name}.",
            code="other_method",
            hint="`eigendash fit` or `with_method` makes a gallery with another method.",
        )
    return replace(method, match=stated.match)


def recogniser_of(contents: Contents, method: Method) -> Recogniser | None:
    """Return the stored fit, or None if this release must fit the faces again."""
    faces, arrays = contents.faces, dict(contents.fitted)
    if not arrays or contents.settings.get("fit_version") != serialise.VERSION:
        return None
    try:
        with np.errstate(invalid="raise", over="raise", divide="raise"):
            recogniser = serialise.from_state(arrays, faces, method)
            answers = _answers(recogniser, faces)
        alike = np.allclose(answers, contents.settings["fit_check"], rtol=0.01, atol=1e-4)
    except Exception:  # Arrays that are not this release's own can fail in any way.
        return None
    return recogniser if alike else None


def check_replaceable(path: str | PathLike[str], revisions: Mapping[Path, str] | None) -> None:
    """Refuse an existing file unless it is at one of these revisions. None allows any file."""
    writing.check_writable(path)
    if revisions is None or not os.path.exists(path):  # noqa: PTH110
        return
    if (seen := revisions.get(writing.real_path(path))) is None:
        raise EigendashError(
            f"{path} exists already. Choose another name, or replace it with --force "
            "or overwrite=True."
        )
    if container.read(path).revision != seen:
        raise EigendashError(
            f"{path} has changed since this gallery was loaded. Make the change with "
            "Gallery.update to keep both, or replace the file with overwrite=True."
        )


def _answers(recogniser: Recogniser, faces: FaceSet) -> list[float]:
    """Return some answers of a fit. Code that gives others from the same arrays must fit again."""
    face = np.roll(faces.images[:1], 1, axis=2)
    answers = []
    if isinstance(recogniser, ClassicRecogniser):
        by_person, _, residual = recogniser.model.score(face)
        answers += [by_person.max(), residual[0]]
    if templates := recogniser.templates:
        answers.append(templates.score(templates.embedder(face).rows).max())
    return np.nan_to_num(np.array(answers, np.float64)).tolist()
