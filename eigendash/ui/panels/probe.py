"""The photo that a visitor brings to a page, or else a held-out example."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import TypeVar

import streamlit as st

from eigendash.detection.framing import Framed
from eigendash.detection.pose import Shape
from eigendash.gallery.match import NO_FACE
from eigendash.sources.entries import Upload
from eigendash.ui.dataset import OpenDataset
from eigendash.ui.hosting import host, resources
from eigendash.ui.hosting.uploaded import Uploaded
from eigendash.ui.uploaded_photo import UploadedPhoto
from eigendash.ui.widgets import controls, downloads, show, text, uploads
from eigendash.words import count

T = TypeVar("T")
SHARED = "probe"  # the key of the chooser whose photo all pages share


@dataclass(frozen=True, eq=False)
class ChosenProbe:
    """The face that a page probes with.

    Attributes
    ----------
    dataset : OpenDataset
        The faces to compare it with. For a held-out example, they do not include it.
    framed : Framed
        The face.
    file : str
        The name of its photo.
    truth : str or None
        Who a held-out example shows. It is None for the visitor's own photo.
    number : int
        An example's position among those held out.
    upload : Uploaded or None
        The upload that holds the visitor's own photo.
    """

    dataset: OpenDataset
    framed: Framed
    file: str
    truth: str | None = None
    number: int = 0
    upload: Uploaded[UploadedPhoto] | None = None

    @property
    def photo(self) -> UploadedPhoto | None:
        """The visitor's own photo, or None for a held-out example."""
        return photo_of(self.upload)

    @property
    def provenance(self) -> str:
        """A sentence that says which faces the probe is compared with."""
        faces = count(len(self.dataset.faces), "face")
        if self.photo:
            return f"Your photo is compared with all {faces}."
        return f"This photo is held out: the fit to the other {faces} never saw it."

    def cached(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Return the result of `compute`, which `key`, the face and the data set determine."""
        if self.upload:
            return self.dataset.cached((self.framed, key), compute, self.upload)
        return self.dataset.cached(("example", self.framed.image.tobytes(), key), compute)


def chooser(
    dataset: OpenDataset, key: str = SHARED, label: str = "Your photo"
) -> Uploaded[UploadedPhoto] | None:
    """Draw a chooser and a camera for one photo, and return what they hold.

    The photo belongs to no data set, so it stays when another is chosen.
    """

    def read(sent: list[Upload]) -> list[UploadedPhoto]:
        with resources.few_at_a_time():
            photo = UploadedPhoto.read(sent[0], dataset.framer, host.current().limits)
        photo.framing = dataset.framing
        return [photo]

    upload = uploads.chooser(label, key, None, camera=True, read=read)
    if (photo := photo_of(upload)) and photo.framing != dataset.framing:
        with resources.few_at_a_time():
            photo.frame_again(dataset.framer)
        photo.framing = dataset.framing
    return upload


def photo_of(upload: Uploaded[UploadedPhoto] | None) -> UploadedPhoto | None:
    """Return a chooser's photo, or None if it is empty or its upload failed."""
    return upload.items[0] if upload and upload.items else None


def of_upload(dataset: OpenDataset, upload: Uploaded[UploadedPhoto] | None) -> ChosenProbe | None:
    """Return the chosen face of a chooser's photo as a probe, or None if there is no such face."""
    if (photo := photo_of(upload)) and photo.face:
        return ChosenProbe(dataset, photo.face, photo.file, upload=upload)
    return None


def python_face(photo: UploadedPhoto, variable: str, colour: Shape | None = None) -> str:
    """Return a line of Python that gives `variable` the pixels of the photo's chosen face.

    They are grey unless `colour` gives a size. A face that no file of the visitor's would give
    again is offered as a download instead.
    """
    assert photo.face
    if photo.face in photo.found and photo.file != uploads.CAMERA:
        found = f"read({photo.file!r})[0].faces[{photo.found.index(photo.face)}]"
        pixels = f"color_at({colour})" if colour else "image"
        return f"{variable} = eigendash.Gallery(faces).{found}.{pixels}"
    downloads.array(variable, photo.face.color_at(colour) if colour else photo.face.image)
    return f'{variable} = np.load("{variable}.npy")  # from Download, below'


def uploaded(dataset: OpenDataset) -> ChosenProbe | None:
    """Draw a chooser, and return the face of the visitor's photo that was chosen on Identify."""
    upload = chooser(dataset, label="Or your photo")
    if photo := photo_of(upload):
        if not photo.faces:
            text.warning(f"{NO_FACE} You can mark it by hand on Identify.")
        elif len(photo.faces) > 1:
            text.footnote(f"The photo shows {len(photo.faces)} faces. Choose another on Identify.")
    return of_upload(dataset, upload)


def example(dataset: OpenDataset) -> ChosenProbe:
    """Draw a control for the held-out examples, and return the chosen one."""
    probes = dataset.holdout.probes
    if not len(probes):
        show.needs("There are too few photos to hold one out as an example. Upload a photo.")
    number = controls.whole_number(
        st.number_input,
        "Or a held-out example",
        "example",
        most=len(probes),
        default=dataset.holdout.typical + 1,
        help="These photos are set aside from the data set. Some show people who are not enrolled.",
    )
    i = number - 1
    framed = Framed(probes.images[i], portrait=probes.portraits[i])
    return ChosenProbe(dataset.without_holdout, framed, probes.files[i], probes.identities[i], i)


def privacy() -> None:
    """Say where an uploaded photo goes."""
    if host.current().local:
        text.footnote("Your photo stays on this computer, and is not saved unless you enrol it.")
    else:
        text.footnote(
            "Your photo goes to this server's memory, never to its disk or to other visitors. It "
            "is gone when you remove it, or within five minutes of your leaving."
        )
