import numpy as np
import streamlit as st

from eigendash.faces.summary import spaced_indices
from eigendash.figures import pictures, spectrum, tiles
from eigendash.figures.animation import eased
from eigendash.figures.pictures import Picture
from eigendash.subspace import reconstruction
from eigendash.teaching import covers, not_faces
from eigendash.types import Array, Grey, clipped
from eigendash.ui import shell, snippets
from eigendash.ui.panels import chosen_face, probe
from eigendash.ui.widgets import controls, downloads, live, live_camera, show, text, wording
from eigendash.words import count

dataset = shell.page("Reconstruct", "How much of a face do a few weights bring back?", faces=2)
faces, full, space = dataset.faces, dataset.full_space, dataset.space
k, pixels, levels = space.n_components, space.mean.size, tiles.levels(space.mean)
WAS_FITTED = "This face helped to make the eigenfaces, so it comes back better than a new one."
YOURS, UPSIDE_DOWN = "Your picture", "Upside down"


def weights_and_errors(image: Grey) -> tuple[Array, Array]:
    counts = range(full.n_components + 1)
    return full.project(image), reconstruction.error_curve(full, image[None], counts)


def offer_gif(all_weights: Array) -> None:
    counts = reconstruction.ladder(full.n_components, 40)
    downloads.gif(
        "Rebuilding", lambda: [clipped(full.reconstruct(all_weights[:n])) for n in counts]
    )


def build() -> None:
    top = st.container()
    face = chosen_face.choose(dataset)
    all_weights, errors = face.cached(
        ("error curve", dataset.fit_key), lambda: weights_and_errors(face.image)
    )
    with top:
        live.rebuild(dataset, face.picture, all_weights, errors)
        offer_gif(all_weights)
    weights = all_weights[:k]
    rebuilt = space.reconstruct(weights)

    st.subheader(f"The sum, with k = {k}", anchor=False)
    parts = [
        pictures.origin(space),
        Picture(tiles.signed(rebuilt - space.mean, colour=True, limit=128), "Weighted eigenfaces"),
        Picture(clipped(rebuilt), "Their total"),
        Picture(tiles.signed(face.image - rebuilt, colour=True, limit=128), "The residual"),
        Picture(face.image, "The original"),
    ]
    show.row("The sum", parts, "+=+=")
    show.metrics(
        ("Error, RMS", f"{errors[k]:.1f} {levels}"),
        ("Numbers kept", f"{k:,} of {pixels:,}"),
        ("Compression", f"{pixels / k:,.0f} to 1"),
    )
    text.notice(
        f"The compression leaves out the mean and the {count(k, 'eigenface')}, which all faces "
        f"share. {WAS_FITTED if face.is_in_set else ''}"
    )
    counts = reconstruction.ladder(full.n_components, 8)
    growing = pictures.reconstructions(full, all_weights, counts, errors[counts])
    show.row("Growing k", growing, width=130)
    live.bars(weights, spectrum.unit_of(space))
    downloads.table("Weights", {"eigenface": range(1, k + 1), "weight": weights})
    downloads.table("Errors", {"k": range(len(errors)), "error": errors})
    downloads.array("Reconstruction", rebuilt)
    show.mathematics(
        rf"""
        Project to get the {count(k, "weight")}, then add the weighted eigenfaces back to the mean.
        With standardised pixels, divide by their scale first and multiply by it last.

        $$w = U (x - \mu) \qquad \hat x = \mu + U^\top w \qquad
        \text{{error}} = \frac{{\lVert x - \hat x \rVert}}{{\sqrt{{{pixels}}}}} = {errors[k]:.1f}$$
        """,
        snippets.program(
            dataset,
            snippets.fit(dataset),
            face.python,
            "rebuilt = space.reconstruct(space.project(face))",
            snippets.printing("np.sqrt(np.mean((face - rebuilt) ** 2))", errors[k], ".1f"),
        ),
    )


def morph() -> None:
    top = st.container()
    face = chosen_face.choose(dataset)
    with st.columns(2, gap="large")[0]:
        other = controls.face(dataset, "to", "To face", default=len(faces) // 2 + 1)
    a, b = space.project([face.image, dataset.images[other]])
    with top:
        end = chosen_face.ChosenFace(dataset, other, None).picture
        t = live.morph(space.reconstruct([a, b]), face.picture, end)
        downloads.gif("Morph", lambda: list(clipped(space.reconstruct(eased(a, b)))))
    weights = (1 - t) * a + t * b
    apart = [np.linalg.norm(weights - end) for end in (a, b)]
    text.notice(
        f"At {100 * t:.0f} % the picture is {apart[0]:,.0f} from the first face in face space, "
        f"and {apart[1]:,.0f} from the second. Each weight moves in a straight line from one "
        "face's value to the other's. Raise k in the sidebar to sharpen both ends."
    )
    downloads.array("Morph", space.reconstruct(weights))
    show.mathematics(
        rf"""
        The picture is rebuilt from {count(k, "weight")} between those of two faces, at $t = {t:g}$:

        $$\hat x_t = \mu + U^\top \big((1 - t) \, w_a + t \, w_b\big)$$
        """,
        snippets.program(
            dataset,
            snippets.fit(dataset),
            face.python,
            f"a, b = space.project([face, {snippets.images(dataset)}[{other}]])",
            f"weights = a + {t:g} * (b - a)",
            "morph = space.reconstruct(weights)",
            snippets.printing("np.linalg.norm(weights - a)", apart[0], ",.0f"),
            snippets.printing("np.linalg.norm(weights - b)", apart[1], ",.0f"),
        ),
    )


def covered() -> None:
    top = st.container()
    offered = covers.OF_ANY_PICTURE if wording.shows_digits() else list(covers.COVERS)
    cover = controls.choice("Cover", offered, "cover")
    face = chosen_face.choose(dataset)
    image = face.image
    visible = face.cached(
        ("visible", cover, image.shape), lambda: covers.visible_pixels(image, cover, faces)
    )
    if visible.all():
        show.needs("These faces are too small for this cover. Choose another.")
    estimate = space.reconstruct(space.project_visible(image, visible))
    naive = space.reconstruct(space.project(image * visible))
    mean = space.mean if space.is_centred else dataset.images.mean(axis=0)
    error, error_of_mean = (abs(guess - image)[~visible].mean() for guess in (estimate, mean))
    with top:
        shown = [
            Picture(image * visible, "Covered"),
            Picture(clipped(naive), "Projected as it is", "the cover counts as face"),
            Picture(clipped(estimate), "Estimated", "from the visible pixels"),
            Picture(clipped(np.where(visible, image, estimate)), "Filled in"),
            Picture(image, "The original", face.picture.title),
        ]
        show.row("A covered face", shown)
        text.notice(
            f"Under the cover, the estimate is off by {error:.1f} {levels} on average. The mean "
            f"face would be off by {error_of_mean:.1f}. {WAS_FITTED if face.is_in_set else ''}"
        )
    downloads.array("Estimate", estimate)
    show.mathematics(
        rf"""
        Only the {visible.sum():,} visible values count, marked $v$. Plain least squares would fill
        a large gap with extreme weights, so each is shrunk towards zero, by the ratio of the noise
        $s^2$ to its eigenvalue, as in probabilistic PCA:

        $$w = (U_v U_v^\top + s^2 \Lambda^{{-1}})^{{-1}} \, U_v (x_v - \mu_v)$$
        """,
        snippets.program(
            dataset,
            snippets.fit(dataset),
            face.python,
            f"visible = eigendash.visible_pixels(face, {cover!r}, faces)",
            "estimate = space.reconstruct(space.project_visible(face, visible))",
            snippets.printing("abs(estimate - face)[~visible].mean()", error, ".1f"),
        ),
    )


def chosen_picture() -> tuple[Picture, list[str]]:
    """Draw the controls for any picture, and return it with the Python that gives it."""
    left, right = st.columns(2, gap="large")
    with right:
        photo = probe.photo_of(probe.chooser(dataset, label="Or any picture of yours"))
    with left:
        offered = [*[YOURS] * bool(photo), *not_faces.SAMPLES, UPSIDE_DOWN]
        name = controls.choice("Picture", offered, "picture")
    shape = space.mean.shape
    if photo and name == YOURS:
        image = not_faces.shaped_like(photo.decoded.picture, shape)
        downloads.array("Picture", image)
        return Picture(image, name), ['picture = np.load("picture.npy")  # from Download, below']
    if name == UPSIDE_DOWN:
        return Picture(dataset.images[0, ::-1], name), [
            f"picture = {snippets.images(dataset)}[0, ::-1]"
        ]
    file, credit = not_faces.SAMPLES[name]
    with left:
        text.footnote(credit)
    image = dataset.cached(
        (file, shape), lambda: not_faces.shaped_like(not_faces.sample(file), shape)
    )
    mode = "L" if len(shape) == 2 else "RGB"
    return Picture(image, name), [
        "from PIL import Image, ImageOps",
        "from sklearn.datasets import load_sample_image",
        f"whole = Image.fromarray(load_sample_image({file!r})).convert({mode!r})",
        f"picture = np.asarray(ImageOps.fit(whole, {shape[1], shape[0]}))",
    ]


def any_picture() -> None:
    top = st.container()
    picture, python = chosen_picture()
    all_weights, errors = weights_and_errors(picture.image)
    usual = dataset.cached(
        ("errors of faces", dataset.fit_key),
        lambda: reconstruction.error_curve(
            full, dataset.images[spaced_indices(len(faces), 50)], range(full.n_components + 1)
        ),
    )
    with top:
        live.rebuild(dataset, picture, all_weights, errors, usual)
        offer_gif(all_weights)
    rebuilt = space.reconstruct(all_weights[:k])
    residual = tiles.signed(picture.image - rebuilt, colour=True, limit=128)
    parts = [
        picture,
        Picture(clipped(rebuilt), "In face space", f"from {count(k, 'weight')}"),
        Picture(residual, "The residual", "what no weight can reach"),
    ]
    show.row("A picture in two parts", parts, "=+")
    text.notice(
        f"Whatever goes in, a mixture of these faces comes out. The eigenfaces span {k:,} of the "
        f"{pixels:,} directions in which a picture can vary, and only those in which these faces "
        f"do. This picture's error is {errors[k]:.1f} {levels}, against "
        f"{usual[k]:.1f} for the faces that made them. With all "
        f"{count(full.n_components, 'eigenface')} it is {errors[-1]:.1f}. "
        "So a large distance from face space marks what does not belong."
    )
    downloads.array("Reconstruction", rebuilt)
    show.mathematics(
        rf"""
        Any picture $x$ splits into its projection onto face space, and a residual $r$ at right
        angles to every eigenface. No choice of the {count(k, "weight")} makes $r$ shorter:

        $$x = \underbrace{{\mu + U^\top U (x - \mu)}}_{{\hat x}} + r \qquad U r = 0 \qquad
        \text{{error}} = \frac{{\lVert r \rVert}}{{\sqrt{{{pixels}}}}} = {errors[k]:.1f}$$

        With standardised pixels, this holds after each is divided by its scale.
        """,
        snippets.program(
            dataset,
            snippets.fit(dataset),
            *python,
            snippets.printing("space.residual(picture) / np.sqrt(picture.size)", errors[k], ".1f"),
        ),
    )


def camera() -> None:
    live_camera.draw(dataset)
    text.notice(
        f"The rebuilt face is always a mixture of the set's, with {count(k, 'weight')} to follow "
        "you. Leave the guide or change the light, and see how soon the likeness goes. All this "
        "happens in your browser, and no picture is sent anywhere."
    )
    show.mathematics(
        rf"""
        The part of each frame inside the guide is the picture $x$. Your browser has the mean and
        the {count(k, "eigenface")}, so it takes only two products to rebuild it:

        $$w = U (x - \mu) \qquad \hat x = \mu + U^\top w$$
        """,
        snippets.program(
            dataset,
            snippets.fit(dataset),
            f"frame = {snippets.images(dataset)}[0]  # in place of the camera's picture",
            "weights = space.project(frame)",
            "rebuilt = space.reconstruct(weights)",
            snippets.printing("len(weights)", k),
        ),
    )


show.tabs(
    "reconstruct_tab",
    {
        "Build a face": build,
        "Morph": morph,
        "A covered face": covered,
        "Any picture": any_picture,
        **({} if wording.shows_digits() else {"Live": camera}),
    },
)
