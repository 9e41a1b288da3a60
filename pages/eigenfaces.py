from functools import partial

import streamlit as st

from eigendash.faces.summary import spaced_indices
from eigendash.figures import learned, pictures, tiles
from eigendash.figures.pictures import Picture
from eigendash.subspace.reconstruction import rms
from eigendash.teaching import factorisations, mixing
from eigendash.types import Array
from eigendash.ui import shell, snippets
from eigendash.ui.panels import chosen_face, spaces
from eigendash.ui.widgets import controls, downloads, live, show, text, wording
from eigendash.words import count, figure, figure_format

PER_PAGE = 40
MOST_FISHERFACES = 20
FACTORISED_PIXELS = 5_000_000  # of all the faces together, which NMF takes a few seconds over

dataset = shell.page("Eigenfaces", "In which ways do these faces differ most?", faces=2)
faces, full, space = dataset.faces, dataset.full_space, dataset.space
k, shares = space.n_components, space.explained_variance_ratio
EIGENFACES = rf"""
    The eigenfaces $u_i$ are the unit eigenvectors of the covariance matrix, in order of their
    eigenvalues, and at right angles to each other. Here they are the rows of
    $U \in \mathbb{{R}}^{{{k} \times {space.mean.size}}}$.

    $$C u_i = \lambda_i u_i \qquad \lambda_1 = {space.eigenvalues[0]:.0f}$$
    """


def in_colour() -> bool:
    if dataset.colour:  # Such eigenfaces have their own colours, and so no scale to choose.
        return True
    scales = ["Blue to orange", "Grey"]
    return controls.choice("Scale", scales, "scale", label_visibility="collapsed") == scales[0]


def show_eigenfaces(numbers: range, page: int, *, colour: bool) -> None:
    """Show these eigenfaces. A whole `page` is cached, so that a change of k draws nothing new."""
    whole = range(full.n_components)[numbers[0] :][:page]
    shown = dataset.cached(
        ("eigenfaces", dataset.fit_key, whole, colour),
        lambda: pictures.eigenfaces(full, whole, colour=colour),
    )
    show.pictures("Eigenfaces", shown[: len(numbers)], width=96 if page == PER_PAGE else 66)
    downloads.array("Eigenfaces", space.eigenfaces)
    downloads.zip_of(
        "Eigenfaces", lambda: (tiles.signed(each, colour=colour) for each in space.eigenfaces)
    )


def mixer() -> None:
    top = st.container()
    face = chosen_face.choose(dataset)
    with top:
        deviations, detail = live.mixer(space, face.image)
        show_eigenfaces(range(len(deviations)), live.SLIDERS, colour=True)
    mixture = mixing.mixture(space, deviations, face.image, detail)
    differences = [rms(mixture, each) for each in (space.mean, face.image)]
    text.notice(
        f"Each slider adds some of one eigenface. The mixture differs from "
        f"{pictures.origin(space).title.lower()} by {differences[0]:.1f} "
        f"{tiles.levels(space.mean)} (RMS), and from the chosen face by {differences[1]:.1f}."
    )
    downloads.array("Mixture", mixture)
    show.mathematics(
        EIGENFACES
        + r"""
    A slider sets $z_i$, in standard deviations. The eigenfaces that have no slider take a share of
    the chosen face's weights.

    $$\text{mixture} = \mu + \sum_i z_i \sqrt{\lambda_i} \, u_i$$
    """,
        snippets.program(
            dataset,
            snippets.fit(dataset),
            face.python,
            f"z = np.array([{', '.join(f'{z:g}' for z in deviations)}])  # the sliders",
            f"weights = {detail:g} * space.project(face)  # the chosen face's detail",
            "weights[: len(z)] = z * np.sqrt(space.eigenvalues[: len(z)])",
            "mixture = space.reconstruct(weights)",
            snippets.printing(
                "np.sqrt(np.mean((mixture - space.mean) ** 2))", differences[0], ".1f"
            ),
            snippets.printing("np.sqrt(np.mean((mixture - face) ** 2))", differences[1], ".1f"),
        ),
    )


def grid() -> None:
    colour, sheet = in_colour(), st.container()
    numbers = controls.page_of(range(k), PER_PAGE, "eigenfaces-page")
    with sheet:
        show_eigenfaces(range(numbers[0], numbers[-1] + 1), PER_PAGE, colour=colour)
    last = f", and number {k} explains {pictures.percent(shares[-1])}" if k > 1 else ""
    example = "" if wording.shows_digits() else ", such as the lighting"
    text.notice(
        f"The first eigenface explains {pictures.percent(shares[0])} of the variance{last}. Early "
        f"ones are broad patterns{example}, and later ones are fine detail. In each, "
        f"{tiles.signed_key(space.mean, colour=colour)}."
    )
    printed = snippets.printing_percent("space.explained_variance_ratio[0]", shares[0])
    show.mathematics(EIGENFACES, snippets.program(dataset, snippets.fit(dataset), printed))


def one_in_detail() -> None:
    left, right = st.columns(2)
    with left:
        i = controls.whole_number(st.number_input, "Eigenface", "eigenface", most=k) - 1
    far = controls.whole_number(right.slider, "Standard deviations", "far", most=4, default=3)
    moved = pictures.moved_along(space, i, [-far, -far / 2, 0, far / 2, far])
    show.row("Along one eigenface", [*pictures.eigenfaces(space, [i], colour=True), *moved])
    deviation = space.eigenvalues[i] ** 0.5
    text.notice(
        f"One standard deviation along eigenface {i + 1} is a weight of {deviation:,.1f}. Most "
        "faces lie within two standard deviations of the middle picture."
    )
    printed = snippets.printing(f"np.sqrt(space.eigenvalues[{i}])", deviation, ",.1f")
    show.mathematics(EIGENFACES, snippets.program(dataset, snippets.fit(dataset), printed))


def patterns(
    images: Array, notes: list[str] | None = None, *, colour: bool = True
) -> list[Picture]:
    return [
        Picture(tiles.signed(image, colour=colour), str(i + 1), notes[i] if notes else "")
        for i, image in enumerate(images)
    ]


def fisherfaces() -> None:
    found, colour = spaces.fisher_space(dataset), in_colour()
    if not len(values := found.eigenvalues):
        show.needs("These people's faces do not differ, so they have no Fisherfaces.")
    notes = [f"λ = {figure(value)}" for value in values]
    shown = dataset.cached(
        ("fisherfaces", colour),
        lambda: patterns(found.fisherfaces[:MOST_FISHERFACES], notes, colour=colour),
    )
    show.pictures("Fisherfaces", shown, width=96)
    downloads.array("Fisherfaces", found.fisherfaces)
    downloads.table("Eigenvalues", {"Fisherface": range(1, len(values) + 1), "eigenvalue": values})
    text.notice(
        "Eigenfaces follow whatever varies. Fisherfaces use the names: they follow what differs "
        "between people and stays the same within each. Along the first, the scatter between "
        f"people is {figure(values[0])} times the regularised scatter within them."
    )
    show.mathematics(
        r"""
        Fisherfaces lie within face space. They maximise the scatter between people, over that
        within them, and $c$ people give at most $c - 1$:

        $$\lambda = \frac{v^\top S_B \, v}{v^\top S_W \, v} \qquad S_B \, v = \lambda \, S_W \, v$$

        A hundredth of the total scatter is added to $S_W$, which keeps it invertible. For the
        textbook's, give `regularization=0`.
        """,
        snippets.program(
            dataset,
            "fisher = eigendash.FisherSpace.fit(faces)",
            snippets.printing("fisher.eigenvalues[0]", values[0], figure_format(values[0])),
        ),
    )


def beside_nmf_and_ica() -> None:
    chosen = spaced_indices(len(faces), max(FACTORISED_PIXELS // faces.images[0].size, 3))
    images = faces.images[chosen]
    most = min(len(images) - 1, full.n_components, images[0].size, 48)
    with st.columns(3)[0]:
        number = controls.whole_number(st.slider, "Patterns", "patterns", most=most, default=12)
    methods = {
        "PCA": (factorisations.pca, "at right angles, in order of variance"),
        "NMF": (factorisations.nmf, "never negative, so they are parts that add up"),
        "ICA": (factorisations.ica, "mixed so that their weights are independent"),
    }
    errors = {}

    def fit(name: str) -> tuple[list[Picture], factorisations.Factorisation]:
        with show.working(f"Fitting {name} to {len(images):,} faces"):
            found = methods[name][0](images, number)
        return patterns(found.patterns), found

    for name, (_, kind) in methods.items():
        shown, found = dataset.cached_slow((name, number), partial(fit, name), "Fitting")
        errors[name] = found.error
        text.plain(f"{name}: error {found.error:.1f} grey levels. Its patterns are {kind}.")
        show.pictures(f"{name} patterns", shown, width=66)
        downloads.array(f"{name} patterns", found.patterns)
    some = "all" if len(images) == len(faces) else f"{len(images):,} of"
    text.notice(
        f"Each method rebuilds {some} the faces from {count(number, 'pattern')}, and the error is "
        "the root mean square. No patterns do better than PCA's. ICA only mixes those again, so "
        "its error is the same. NMF gives up a little, for patterns that are easier to read."
    )
    nmf, ica = (
        "".join(f", {key}={value!r}" for key, value in options.items())
        for options in (factorisations.NMF_OPTIONS, factorisations.ICA_OPTIONS)
    )
    sample = f"np.linspace(0, {len(faces) - 1}, {len(images)}).round().astype(int)"
    error_of = "np.sqrt(np.mean((X - {}) ** 2))".format
    show.mathematics(
        rf"""
        Each method writes the faces, the rows of $X$, as weights $W$ times {number} patterns $H$:

        $$\text{{PCA and ICA: }} X \approx \mu + W H \qquad
        \text{{NMF: }} X \approx W H, \quad W, H \ge 0$$

        PCA and NMF minimise the squared error, and NMF finds only a local minimum. ICA takes PCA's
        weights, which are merely uncorrelated, and turns them until they are least Gaussian.
        """,
        snippets.program(
            dataset,
            "from sklearn.decomposition import NMF, FastICA",
            f"X = faces.images[{sample}].reshape({len(images)}, -1).astype(np.float32)",
            f"pca, nmf = eigendash.FaceSpace.fit(X, {number}), NMF({number}{nmf})",
            f"weights, ica = pca.project(X).astype(float), FastICA({ica[2:]})",
            "unmixed = ica.inverse_transform(ica.fit_transform(weights))",
            snippets.printing(error_of("pca.reconstruct(weights)"), errors["PCA"], ".1f"),
            snippets.printing(
                error_of("nmf.fit_transform(X) @ nmf.components_"), errors["NMF"], ".1f"
            ),
            snippets.printing(error_of("pca.reconstruct(unmixed)"), errors["ICA"], ".1f"),
        ),
    )


def filters() -> None:
    stages = dataset.cached("filters", lambda: learned.filters(faces.images))
    for stage, (kernels, responses) in zip(("First", "Second"), stages, strict=True):
        text.heading(f"{stage} stage: {count(len(kernels), 'filter')}, and the response of each")
        show.row(f"{stage} filters", kernels, width=100)
        show.row(f"{stage} responses", responses, width=100)
    text.notice(
        "These are the eigenfaces of small patches. The pcanet method passes a face "
        "through both stages, keeps only the signs, and counts their patterns in each region."
    )


def learned_space() -> None:
    identity, nuisance = learned.directions()
    text.heading("Directions that tell people apart")
    show.pictures("Identity directions", identity, width=230)
    text.heading("Directions that it discounts")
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


tabs = {
    "Mix a face": mixer,
    "All of them": grid,
    "One in detail": one_in_detail,
    "Fisherfaces": fisherfaces,
    "NMF and ICA": beside_nmf_and_ica,
    "Learned filters": filters,
}
of_faces_alone = {} if wording.shows_digits() else {"The learned face space": learned_space}
show.tabs("eigenfaces_tab", tabs | of_faces_alone)
