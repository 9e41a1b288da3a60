from dataclasses import replace

import streamlit as st

from eigendash.figures import pictures
from eigendash.figures.pictures import Picture
from eigendash.types import clipped
from eigendash.ui import prefetch, shell, sidebar
from eigendash.ui.hosting import host
from eigendash.ui.widgets import show, text, wording
from eigendash.words import count

ROUTES = {
    "See how it works": [
        ("dataset", "Dataset", "Faces as rows of numbers"),
        ("mean_faces", "Mean Faces", "What they share"),
        ("pca_by_hand", "PCA by Hand", "The idea, on two pixels"),
    ],
    "Play with it": [
        ("eigenfaces", "Eigenfaces", "Mix a face with sliders"),
        ("variance_explained", "Variance Explained", "How many to keep"),
        ("face_space", "Face Space", "Every face as a point"),
        ("reconstruct", "Reconstruct", "Watch a face appear"),
        ("shape_and_texture", "Shape and Texture", "Sharp means, morphs and smiles"),
    ],
    "Put it to work": [
        ("identify", "Identify", "Who is in this photo?"),
        ("evaluate", "Evaluate", "How often is it right?"),
    ],
}

if host.current().rooms:
    ROUTES["Put it to work"].append(("room", "Class Room", "The eigenfaces of your class"))

dataset = shell.page(
    "eigendash", "See how a face becomes a few numbers, and how they identify a person."
)
faces, space = dataset.faces, dataset.space
k, weights = space.n_components, space.project(dataset.images[0])
size = count(space.mean.size, "colour value" if dataset.colour else "pixel")

if k:
    terms = pictures.weighted_eigenfaces(space, weights, 3)
    show.row(
        "A face as a sum",
        [
            replace(pictures.face(faces, 0, size), image=dataset.images[0]),
            pictures.origin(space),
            *terms,
            Picture(clipped(space.reconstruct(weights)), "Rebuilt", f"from {count(k, 'weight')}"),
        ],
        ["≈", *"+" * len(terms), "+ … =" if k > len(terms) else "="],
        width=170,
    )
    start = "the mean face plus" if space.is_centred else "a sum of"
    text.notice(
        f"A face is roughly {start} a few patterns, the eigenfaces. Using "
        f"{count(k, 'weight')} in place of {size} keeps "
        f"{pictures.percent(space.explained_variance_ratio.sum())} of the variance among the "
        f"{count(len(faces), 'face')}."
    )
else:
    show.row("The only face", [pictures.face(faces, 0)])
    text.notice("Eigenfaces describe how faces differ, so they need at least two different ones.")

for column, (heading, pages_in_route) in zip(st.columns(3), ROUTES.items(), strict=True):
    with column.container(border=True, height="stretch", key=f"route-{pages_in_route[0][0]}"):
        st.subheader(heading, anchor=False)
        for stem, title, what in pages_in_route:
            label = wording.say(f"**:primary[{title} →]** {what}")
            st.page_link(f"pages/{stem}.py", label=label, width="stretch")
        if heading == "Put it to work":
            sidebar.own_photos_button("start-own", type="primary")

prefetch.start(dataset)
