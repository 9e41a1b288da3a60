"""The data set and the PCA settings, which hold across pages."""

from dataclasses import replace

import streamlit as st

from eigendash.detection.pose import Shape
from eigendash.ui import catalogue
from eigendash.ui.dataset import DEFAULT_COMPONENTS, OpenDataset
from eigendash.ui.hosting import address, host, rooms, visitor
from eigendash.ui.widgets import controls, show, text
from eigendash.ui.widgets.wording import say

OWN_PHOTOS = "Use your own photos"


def choose_dataset() -> str:
    """Draw the list of data sets, and return the key of the chosen one."""
    titles, state = catalogue.titles(), st.session_state
    wanted = address.read("data")
    # A data set that was on show until now has been removed by the visitor, who needs no message.
    if wanted and wanted not in titles and wanted != state.get("set"):
        st.info("The faces in this link are not available here, so another set is shown.")
    local = host.current().local
    usual = catalogue.last_used() if local else next(iter(titles))
    if visitor.current().room:
        usual = rooms.DATASET
    key = wanted if wanted in titles else usual
    catalogue.remember(key)
    # The data set last used changes, so a local address must always name its own.
    address.write("data", key if local or key != next(iter(titles)) or key != usual else None)
    state.set = key
    st.sidebar.selectbox(
        "Data set", titles, format_func=titles.__getitem__, key="set", on_change=_change_set
    )
    with st.sidebar:
        own_photos_button("sidebar-own", width="stretch")
    return key


def settings(dataset: OpenDataset) -> OpenDataset:
    """Draw the PCA settings, and return the data set under them."""
    with st.sidebar:
        slider = st.container()
        colour = _choose_colour(dataset)
        standardize = controls.toggle(
            "Standardise each pixel",
            "standardize",
            help="Divide each pixel by its standard deviation, so that all count alike.",
        )
        center = controls.toggle(
            "Subtract the mean face",
            "center",
            default=True,
            help="Without it, the pages show the plain SVD.",
        )
        if not center:
            text.footnote("Variance is now measured about zero, and not about the mean face.")
        dataset = replace(dataset, standardize=standardize, center=center, colour=colour)
        components = controls.whole_number(
            slider.slider,
            "Components, k",
            "k",
            most=dataset.most_components,
            default=DEFAULT_COMPONENTS,
            help="How many eigenfaces describe a face. Changing it needs no new fit.",
        )
        if dataset.path:
            show.again_when(lambda: dataset.store.revision != dataset.revision)
    return replace(dataset, components=components)


def footer() -> None:
    """Draw the end of the sidebar. It follows the page, which may have received a photo."""
    me = visitor.current()
    with st.sidebar:
        if me.data.draft:
            st.caption("Your upload is waiting on the Dataset page for you to confirm it.")
        if me.has_photos and not host.current().local:
            st.button(say("Remove my photos"), on_click=_forget, icon=":material/delete:")


def credit(dataset: OpenDataset) -> None:
    """Name the makers of the data set on show, if it is a public one."""
    with st.sidebar:
        for note in dataset.faces.notes:
            if note.code == "credit":
                text.footnote(note.fact)


def own_photos_button(key: str, **options: object) -> None:
    """Draw a button that opens the import tab. `options` go to `st.button`."""
    if st.button(say(OWN_PHOTOS), key=key, icon=":material/add_photo_alternate:", **options):  # type: ignore[arg-type]
        address.switch_page("pages/dataset.py", dataset_tab=OWN_PHOTOS)


def _choose_colour(dataset: OpenDataset) -> Shape | None:
    """Draw the switch if the faces have colour, and return the size of the fit if it is on."""
    if (shape := dataset.affordable_colour) is None:
        if dataset.faces.has_color:
            text.footnote("These faces are too many to fit in colour here.")
        return None
    about = (
        "Fit the red, green and blue of each pixel. Identify and Evaluate always use grey, and "
        "Shape and Texture always uses colour."
    )
    return shape if controls.toggle("Fit in colour", "colour", default=True, help=about) else None


def _change_set() -> None:
    address.write("data", st.session_state.set)


def _forget() -> None:
    visitor.current().forget()
    text.announce_later(
        "Your photos, and all that was computed from them, are gone from the server."
    )
