"""The dashboard's entry point: its table of pages, and what runs around each of them."""

import streamlit as st

from eigendash.ui import shell
from eigendash.ui.hosting import address, guards, host, tab
from eigendash.ui.widgets import wording

PAGES = [
    ("start", "Start", "home"),
    ("dataset", "Dataset", "photo_library"),
    ("mean_faces", "Mean Faces", "face"),
    ("pca_by_hand", "PCA by Hand", "draw"),
    ("eigenfaces", "Eigenfaces", "blur_on"),
    ("variance_explained", "Variance Explained", "show_chart"),
    ("face_space", "Face Space", "scatter_plot"),
    ("reconstruct", "Reconstruct", "layers"),
    ("shape_and_texture", "Shape and Texture", "grid_4x4"),
    ("identify", "Identify", "person_search"),
    ("evaluate", "Evaluate", "fact_check"),
    ("room", "Class Room", "groups"),
]

st.set_page_config(page_icon=shell.ICON, layout="wide")
guards.install()
address.follow_browser()
wording.follow(address.read("data"))
pages = [
    st.Page(
        f"pages/{stem}.py",
        title=wording.say(title),
        icon=f":material/{icon}:",
        visibility="hidden" if stem == "room" and not host.current().rooms else "visible",
    )
    for stem, title, icon in PAGES
]
page = st.navigation(pages, expanded=True)
tab.recognise()
with address.synchronised(page.url_path):
    shell.run(page.run)
