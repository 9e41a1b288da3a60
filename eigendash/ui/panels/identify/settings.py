"""The Identify page's settings: the method, and how many strangers may get a name."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from eigendash.gallery.match import Match
from eigendash.recognition.calibration import DEFAULT_STRANGERS
from eigendash.recognition.methods import METHODS, Method
from eigendash.recognition.recogniser import ClassicRecogniser
from eigendash.recognition.scores import Scores
from eigendash.ui import snippets
from eigendash.ui.dataset import OpenDataset
from eigendash.ui.hosting import host
from eigendash.ui.panels import method_options
from eigendash.ui.panels.probe import ChosenProbe
from eigendash.ui.widgets import controls, text

SHARES = (0.0001, 0.001, 0.01, 0.05, 0.1, 0.25)
METHOD_HELP = (
    "**eigenfaces** compares weights in face space. **fisherfaces** uses the directions that tell "
    "the enrolled people apart. **pcanet** applies PCA to small patches. **learned** uses a face "
    "space that was fitted beforehand to other people. Whichever ranks the people, that space "
    "decides whether the closest one gets a name."
)
OUTSIDE = "outside"  # A file may name such a method, and its text must stay out of the address.


@dataclass(frozen=True)
class IdentifySettings:
    """How the Identify page judges a probe.

    Attributes
    ----------
    method : Method
        The method to identify with.
    strangers : float
        The share of strangers who may get a name.
    """

    method: Method
    strangers: float

    def match(self, chosen: ChosenProbe, method: Method | None = None) -> Match:
        """Return the match of a probe. `method` overrides the chosen method."""
        method = method or self.method
        gallery = chosen.dataset.gallery(method)
        return chosen.cached(
            ("match", method, self.strangers),
            lambda: gallery.match([chosen.framed], chosen.file, strangers=self.strangers)[0],
        )

    def own_threshold(self, dataset: OpenDataset, method: Method) -> float:
        """Return Turk and Pentland's threshold for a classic method. It takes several fits."""
        recogniser = dataset.gallery(method).recogniser
        assert isinstance(recogniser, ClassicRecogniser)
        find = partial(recogniser.own_threshold, self.strangers)
        return dataset.cached_slow(
            ("threshold", method, self.strangers), find, "Setting the threshold"
        )

    def scores(self, chosen: ChosenProbe) -> Scores:
        """Return a probe's scores against every person and every photo."""
        recogniser = chosen.dataset.gallery(self.method).recogniser
        return chosen.cached(
            ("scores", self.method), lambda: recogniser.score([chosen.framed.image])
        )

    def python_gallery(self, dataset: OpenDataset, faces: str = "faces") -> str:
        """Return Python that defines `gallery` as the page has it, from the variable `faces`."""
        method = snippets.method(self.method)
        if dataset.stored and dataset.stored.method == self.method:
            # A file remembers where its first faces lay, so a new fit might differ a little.
            option = f", method={method}" if self.method.is_outside else ""
            return f"gallery = eigendash.Gallery.load({str(dataset.path)!r}{option})"
        sample = host.current().fit_sample
        option = f", sample={sample}" if len(dataset.faces) > sample else ""
        return f"gallery = eigendash.Gallery({faces}, {method}{option})"


def choose(dataset: OpenDataset) -> IdentifySettings:
    """Draw the settings of the Identify page, and return them."""
    usual = dataset.usable_method
    default = OUTSIDE if usual.is_outside else usual.name
    methods = {name: Method(name) for name in reversed(METHODS)} | {default: usual}
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        method = methods[
            controls.choice("Method", list(methods), "method", default, help=METHOD_HELP)
        ]
        strangers = tolerance()
        method = method_options.choose(dataset, method)
    if usual != dataset.method:
        text.footnote(
            f"This gallery was made with {dataset.method.name}, which is not part of eigendash. "
            "It is used only if the dashboard is started with that method."
        )
    return IdentifySettings(method, strangers)


def tolerance() -> float:
    """Draw the control for the share of strangers who may get a name, and return the share."""
    return controls.select(
        "Strangers who may get a name",
        SHARES,
        "strangers",
        DEFAULT_STRANGERS,
        format_func=lambda share: f"1 in {1 / share:,.0f}",
        width=230,
        help="This sets the threshold. A stricter one calls more enrolled people unknown.",
    )
