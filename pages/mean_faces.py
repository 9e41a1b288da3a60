import streamlit as st

from eigendash.faces import summary
from eigendash.figures import pictures, tiles
from eigendash.figures.pictures import Picture
from eigendash.subspace.reconstruction import rms
from eigendash.types import clipped
from eigendash.ui import shell, snippets
from eigendash.ui.panels import chosen_face
from eigendash.ui.widgets import controls, downloads, show, text, wording
from eigendash.words import count

dataset = shell.page("Mean Faces", "What do these faces share, and where do they differ?")
faces, images = dataset.faces, dataset.images
mean, spread = dataset.cached(
    ("mean and spread", dataset.colour), lambda: (images.mean(axis=0), summary.spread(images))
)
top = st.container()
face = chosen_face.choose(dataset)
difference, distance = face.image - mean, rms(face.image, mean)

with top:
    left, right = st.columns([3.3, 1])
    with left:
        signed = tiles.signed(difference, colour=True)
        show.row(
            "A face minus the mean",
            [
                face.picture,
                Picture(clipped(mean), "The mean face", f"of {count(len(faces), 'face')}"),
                Picture(signed, "The difference", tiles.signed_key(difference)),
            ],
            ["−", "="],
        )
    with right:
        varying = Picture(tiles.heat(spread), "Where pixels vary", "brighter varies more")
        show.row("Standard deviation", [varying])
text.notice(
    f"This face differs from the mean by {distance:.1f} {tiles.levels(mean)} (RMS). A pixel's "
    f"standard deviation runs from {spread.min():.1f} to {spread.max():.1f}. PCA works on the "
    "differences from the mean, so the pixels that vary most count most."
)
downloads.array("Mean face", mean)
downloads.array("Difference", difference)
downloads.array("Standard deviation", spread)

if faces.people:
    st.subheader(wording.say("Each person's mean"), anchor=False)
    sheet = st.container()
    people = controls.page_of(list(faces.people), 8, "means-page")
    with sheet:
        means = dataset.cached(
            ("means", people[0], dataset.colour),
            lambda: pictures.means_and_photos(faces, images, people),
        )
        show.strips("Means and photos", means)

print_spread = snippets.printing(
    f"{snippets.images(dataset)}.std(axis=0, ddof=1).max()", spread.max(), ".1f"
)
show.mathematics(
    rf"""
    The mean face averages each of the $d = {mean.size}$ values over all $n = {len(faces)}$ faces.
    Taking it away centres a face, and each pixel $j$ has a standard deviation:

    $$\mu = \frac1n \sum_i x_i \qquad \phi_i = x_i - \mu \qquad
    s_j = \sqrt{{\frac1{{n-1}} \sum_i \phi_{{ij}}^2}}$$
    """,
    snippets.program(
        dataset,
        f"mean = {snippets.images(dataset)}.mean(axis=0)",
        face.python,
        snippets.printing("np.sqrt(np.mean((face - mean) ** 2))", distance, ".1f"),
        *([print_spread] if len(faces) > 1 else []),
    ),
)
