from functools import partial

import numpy as np
import streamlit as st

from eigendash.appearance.pictures import sharpness
from eigendash.faces.summary import spaced_indices
from eigendash.figures import charts, colours, tiles
from eigendash.figures.pictures import Picture
from eigendash.subspace.pca import FaceSpace
from eigendash.subspace.reconstruction import ladder, rms
from eigendash.teaching.groups import Group, members, python_members
from eigendash.types import Array, clipped
from eigendash.ui import shell, snippets
from eigendash.ui.panels import appearance, warping
from eigendash.ui.widgets import controls, downloads, show, text, wording
from eigendash.words import count

dataset = shell.page(
    "Shape and Texture", "What happens if every face is first warped to one shape?", faces=2
)
faces, model = dataset.faces, appearance.model_of(dataset)
levels = tiles.levels(model.mean)
RANDOM_FACES = 18


def mean_of(groups: tuple[Group, ...], aligned: bool = True) -> Array:
    return dataset.cached_slow(
        ("average", groups, aligned),
        lambda: model.average(members(groups, faces), aligned=aligned),
        "Averaging",
    )


def sharp_mean() -> None:
    left, right = st.columns([3, 2], gap="large")
    with right:
        groups = appearance.choose_groups(dataset, "Whom to average", "whom")
        aligned = controls.toggle("Warp each face to the mean shape first", "aligned", True)
    chosen = np.flatnonzero(members(groups, faces))
    plain, mean = mean_of(groups, aligned=False), mean_of(groups, aligned)
    number = count(min(len(chosen), appearance.SAMPLE), "face")
    with left:
        title = "The sharp mean" if aligned else "The same mean, with no warp"
        means = [Picture(plain, "The plain mean", f"of {number}"), Picture(mean, title)]
        show.row("Two means", means, width=300)
    with right:
        text.notice(
            f"The plain mean's sharpness is {sharpness(plain):.1f}, and the other's is "
            f"{sharpness(mean):.1f}. Each face has its features in slightly different places, so "
            "a mean of pixels smears them. A warp puts them all in one place."
        )
        if not faces.has_color and not wording.shows_digits():
            text.footnote("For colour, choose the London faces in the sidebar.")
    text.heading("Some of the faces, as they are averaged")
    shown = []
    for position in chosen[spaced_indices(len(chosen), 8)].tolist():
        image = clipped(model.split(position).texture) if aligned else model.picture(position)
        shown.append(Picture(image, faces.identities[position]))
    show.row("Averaged faces", shown, width=130)
    show.mathematics(
        r"""
        A face's *shape* $s$ is a flow: the mean face's point $p$ lies at $p + s(p)$ in the face
        $x$. Its *texture* $t$ is what is left when that is undone. The sharp mean is the mean
        texture, drawn in the mean shape:

        $$t(p) = x\big(p + s(p)\big) \qquad \bar x\big(p + \bar s(p)\big) = \frac1n \sum_i t_i(p)$$

        No points are marked. A face's projection onto a few eigenfaces has its shading but the
        mean's shape, so the optical flow from that projection to the face is $s$. Warping the faces
        gives sharper eigenfaces, and four such rounds settle it. This is *collection flow*, by
        Kemelmacher-Shlizerman and Seitz. Sharpness is the mean of $\lVert \nabla x \rVert^2$ over
        the inner face.
        """,
        appearance.python(
            dataset,
            f"group = {python_members(groups)}",
            "plain = model.average(group, aligned=False)",
            f"mean = model.average(group, aligned={aligned})",
            snippets.printing("eigendash.sharpness(plain)", sharpness(plain), ".1f"),
            snippets.printing("eigendash.sharpness(mean)", sharpness(mean), ".1f"),
        ),
    )


def against_eigenfaces() -> None:
    top = st.container()
    subject = appearance.choose_face(dataset, model)
    original, most = subject.picture.image, max(model.joint_space.n_components, 1)
    plain = dataset.cached_slow(
        "eigenfaces of portraits",
        lambda: FaceSpace.fit([model.picture(i) for i in model.positions], most),
        "Finding the eigenfaces",
    )
    counts = ladder(most, 6)

    def rebuild() -> dict[str, list[Array]]:
        joint, weights = model.project(subject.face), plain.project(original)
        return {
            "Shape and texture": [model.reconstruct(joint[:k]) for k in counts],
            "Plain eigenfaces": [clipped(plain.reconstruct(weights[:k])) for k in counts],
        }

    rebuilt = subject.cached("rebuilt both ways", rebuild)
    errors = {name: [rms(image, original) for image in each] for name, each in rebuilt.items()}
    (ours, theirs), last = errors.values(), [each[-1] for each in rebuilt.values()]
    with top:
        for name, each in rebuilt.items():
            row = [Picture(x, count(k, "weight"), name) for k, x in zip(counts, each, strict=True)]
            show.row(name, [*row, subject.picture], width=130)
        text.notice(
            f"With {count(most, 'weight')}, shape and texture give an error of {ours[-1]:.1f} "
            f"{levels} and a sharpness of {sharpness(last[0]):.1f}. Plain eigenfaces give "
            f"{theirs[-1]:.1f} and {sharpness(last[1]):.1f}. Eigenfaces are chosen to make this "
            "very error small, and a blur costs less of it than a sharp edge that is a little off."
        )
    lines = [
        charts.line(counts, each, name, colour)
        for (name, each), colour in zip(errors.items(), colours.SERIES, strict=False)
    ]
    axes = (
        charts.axis("Weights (count)"),
        charts.axis(f"Error, RMS ({levels})", rangemode="tozero"),
    )
    show.chart(charts.chart(lines, *axes), "The error against the number of weights")
    downloads.table("Errors", {"weights": counts, **errors})
    show.mathematics(
        r"""
        Shape and texture vary together, so a third PCA is fitted to each face's weights on both, as
        in the active appearance models of Cootes, Edwards and Taylor. The factor $r$ is about how
        much the pixels change with one unit of shape. The leading $k$ weights of $w$ are kept:

        $$w = R \begin{pmatrix} r \, P s \\ Q \, (t - \bar t) \end{pmatrix}$$
        """,
        appearance.python(
            dataset,
            subject.python,
            "original = model.picture(face).astype(float)",
            "rebuilt = model.reconstruct(model.project(face))",
            f"space = eigendash.FaceSpace.fit([model.picture(i) for i in model.positions], {most})",
            "plain = space.reconstruct(space.project(original)).round().clip(0, 255)",
            snippets.printing("np.sqrt(np.mean((rebuilt - original) ** 2))", ours[-1], ".1f"),
            snippets.printing("np.sqrt(np.mean((plain - original) ** 2))", theirs[-1], ".1f"),
        ),
    )


def random_faces() -> None:
    with st.columns(4)[0]:
        draw = controls.whole_number(st.number_input, "Draw", "draw", most=9999)
    first = (draw - 1) * RANDOM_FACES
    shown = dataset.cached(
        ("random faces", draw),
        lambda: [
            Picture(model.random_face(s), f"Seed {s}") for s in range(first, first + RANDOM_FACES)
        ],
    )
    change = rms(shown[0].image, model.mean)
    show.pictures("Random faces", shown, width=170)
    text.notice(
        f"None of these is a photo. Each is drawn from "
        f"{count(model.joint_space.n_components, 'random weight')}, and the first differs from "
        f"the mean face by {change:.1f} {levels} (RMS). Change the draw for others."
    )
    show.mathematics(
        r"""
        Each weight on the joint components of shape and texture is drawn from a normal
        distribution. Its spread is 0.7 of the set's own, which keeps the faces plausible:

        $$w_j \sim \mathcal N\big(0, \; 0.7^2 \lambda_j\big)$$
        """,
        appearance.python(
            dataset,
            f"face = model.random_face(seed={first}).astype(float)",
            snippets.printing("np.sqrt(np.mean((face - model.mean) ** 2))", change, ".1f"),
        ),
    )


show.tabs(
    "shape_tab",
    {
        "The sharp mean": sharp_mean,
        "Take a face apart": partial(warping.take_apart, dataset, model),
        "Against eigenfaces": against_eigenfaces,
        "Morph": partial(warping.morph, dataset, model),
        "Add a direction": partial(warping.add_direction, dataset, model),
        "Random faces": random_faces,
    },
)
