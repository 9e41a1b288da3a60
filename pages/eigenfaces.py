import numpy as np
import streamlit as st

from eigendash.figures import learned, pictures, tiles
from eigendash.figures.pictures import Picture
from eigendash.recognition.fisher_space import FisherSpace
from eigendash.recognition.methods import Method
from eigendash.teaching import mixing
from eigendash.ui import shell
from eigendash.ui.panels import chosen_face
from eigendash.ui.widgets import controls, downloads, live, show, text
from eigendash.words import count

PER_PAGE = 40
MOST_FISHERFACES = 20

dataset = shell.page("Eigenfaces", "In which ways do these faces differ most?", faces=2)
faces, full, space = dataset.faces, dataset.full_space, dataset.space
k, shares = space.n_components, space.explained_variance_ratio

top = st.container()
face = chosen_face.choose(dataset)
with top:
    deviations, detail = live.mixer(space, face.image)
    mixture = mixing.mixture(space, deviations, face.image, detail)
    differences = [np.sqrt(np.mean((mixture - each) ** 2)) for each in (space.mean, face.image)]
    text.footnote(
        f"The mixture differs from the mean face by {differences[0]:.1f} grey levels (RMS), and "
        f"from the chosen face by {differences[1]:.1f}."
    )
downloads.array("Mixture", mixture)
downloads.array("Eigenfaces", space.eigenfaces)
python = [
    dataset.python_fit,
    face.python,
    f"z = np.array([{', '.join(f'{z:g}' for z in deviations)}])  # the sliders",
    f"weights = {detail:g} * space.project(face)  # the chosen face's detail",
    "weights[: len(z)] = z * np.sqrt(space.eigenvalues[: len(z)])",
    "mixture = space.reconstruct(weights)",
    show.print_line("np.sqrt(np.mean((mixture - space.mean) ** 2))", differences[0], ".1f"),
    show.print_line("np.sqrt(np.mean((mixture - face) ** 2))", differences[1], ".1f"),
]


def in_colour() -> bool:
    scales = ["Blue to orange", "Grey"]
    return controls.choice("Scale", scales, "scale", label_visibility="collapsed") == scales[0]


def grid() -> None:
    colour, sheet = in_colour(), st.container()
    numbers = controls.page_of(range(k), PER_PAGE, "eigenfaces-page")
    # A whole page is cached, so that a change of k draws nothing new.
    page = range(full.n_components)[numbers[0] :][:PER_PAGE]
    shown = dataset.cached(
        ("eigenfaces", dataset.fit_key, page, colour),
        lambda: pictures.eigenfaces(full, page, colour=colour),
    )
    with sheet:
        show.pictures("Eigenfaces", shown[: len(numbers)], width=96)
    downloads.zip_of(
        "Eigenfaces", lambda: (tiles.signed(each, colour=colour) for each in space.eigenfaces)
    )
    last = f", and number {k} explains {pictures.percent(shares[-1])}" if k > 1 else ""
    text.notice(
        f"The first eigenface explains {pictures.percent(shares[0])} of the variance{last}. Early "
        "ones are broad patterns, such as the lighting, and later ones are fine detail. "
        f"{'Orange' if colour else 'White'} is positive, and {'blue' if colour else 'black'} "
        "negative."
    )
    python.append(show.print_percent("space.explained_variance_ratio[0]", shares[0]))


def one_in_detail() -> None:
    left, right = st.columns(2)
    with left:
        i = controls.whole_number(st.number_input, "Eigenface", "eigenface", most=k) - 1
    far = controls.whole_number(right.slider, "Standard deviations", "far", most=4, default=3)
    moved = pictures.along(space, i, [-far, -far / 2, 0, far / 2, far])
    show.row("Along one eigenface", [*pictures.eigenfaces(space, [i], colour=True), *moved])
    deviation = space.eigenvalues[i] ** 0.5
    text.notice(
        f"One standard deviation along eigenface {i + 1} is a weight of {deviation:,.1f}. Most "
        "faces lie within two standard deviations of the mean."
    )
    python.append(show.print_line(f"np.sqrt(space.eigenvalues[{i}])", deviation, ",.1f"))


def fisherfaces() -> None:
    if len(faces.people) < 2:
        show.needs("Fisherfaces tell people apart, so they need at least two names.")
    recogniser = dataset.gallery(Method("fisherfaces")).recogniser
    model = recogniser.model
    assert model
    found = dataset.cached(
        "fisherfaces",
        lambda: FisherSpace.of(model, faces.shape).fisherfaces[:MOST_FISHERFACES].copy(),
    )
    if recogniser.remark:
        text.footnote(recogniser.remark)
    colour = in_colour()
    shown = [Picture(tiles.signed(each, colour=colour), str(i)) for i, each in enumerate(found, 1)]
    show.pictures("Fisherfaces", shown, width=96)
    downloads.array("Fisherfaces", found)
    text.notice(
        "Eigenfaces follow whatever varies, light included. Fisherfaces use the names: they follow "
        "what differs between people and stays the same within each. So they look less like faces."
    )


def filters() -> None:
    stages = dataset.cached("filters", lambda: learned.filters(faces.images))
    for stage, (kernels, responses) in zip(("First", "Second"), stages, strict=True):
        st.markdown(f"**{stage} stage: {count(len(kernels), 'filter')}, and the response of each**")
        show.row(f"{stage} filters", kernels, width=100)
        show.row(f"{stage} responses", responses, width=100)
    text.notice(
        "These are the eigenfaces of small patches. The pcanet method passes a face "
        "through both stages, keeps only the signs, and counts their patterns in each region."
    )


def learned_space() -> None:
    identity, nuisance = learned.directions()
    st.markdown("**Directions that tell people apart**")
    show.pictures("Identity directions", identity, width=230)
    st.markdown("**Directions that it discounts**")
    show.pictures("Nuisance directions", nuisance, width=230)
    text.notice(
        "The default method uses a face space that was learned once from thousands of other "
        "people, so these pictures are the same for every data set. Each shows one direction "
        f"between the average faces that lie {learned.DEVIATIONS:g} standard deviations to either "
        "side. Along the first group, people differ most while one person's photos differ least. "
        "The second group are the leading principal components, which also follow light, pose and "
        "expression, so a likeness in them counts slightly against a match."
    )
    text.footnote(learned.CREDIT)


show.tabs(
    "eigenfaces_tab",
    {
        "All of them": grid,
        "One in detail": one_in_detail,
        "Fisherfaces": fisherfaces,
        "Learned filters": filters,
        "The learned face space": learned_space,
    },
)
show.mathematics(
    rf"""
    The eigenfaces $u_i$ are the unit eigenvectors of the covariance matrix, in order of their
    eigenvalues, and at right angles to each other. Here they are the rows of
    $U \in \mathbb{{R}}^{{{k} \times {space.mean.size}}}$.

    $$C u_i = \lambda_i u_i \qquad \lambda_1 = {space.eigenvalues[0]:.0f} \qquad
    \text{{mixture}} = \mu + \sum_i z_i \sqrt{{\lambda_i}} \, u_i$$

    A slider sets $z_i$, in standard deviations. The eigenfaces that have no slider take a share of
    the chosen face's weights. Fisherfaces instead maximise
    $u^\top S_\text{{between}} u \,/\, u^\top S_\text{{within}} u$.
    """,
    dataset.python(*python),
)
