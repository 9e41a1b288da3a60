from functools import partial

import numpy as np
import streamlit as st

from eigendash.appearance.model import Appearance
from eigendash.appearance.pictures import sharpness
from eigendash.faces.summary import spaced_indices
from eigendash.figures import charts, colours, tiles
from eigendash.figures.animation import eased
from eigendash.figures.pictures import Picture
from eigendash.sources import london
from eigendash.subspace.pca import FaceSpace
from eigendash.subspace.reconstruction import ladder
from eigendash.teaching.groups import Group, members, python_members
from eigendash.types import Array, clipped
from eigendash.ui import shell
from eigendash.ui.panels import appearance
from eigendash.ui.widgets import controls, downloads, live_warp, show, text, wording
from eigendash.words import count

dataset = shell.page(
    "Shape and Texture", "What happens if every face is first warped to one shape?", faces=2
)
faces, model = dataset.faces, appearance.model_of(dataset)
levels = tiles.levels(model.mean)
SMILE, TWO_GROUPS, RANDOM_FACES = "London’s smile", "Between two groups", 18


def mean_of(groups: tuple[Group, ...], aligned: bool = True) -> Array:
    return dataset.cached_slow(
        ("average", groups, aligned),
        lambda: model.average(members(groups, faces), aligned=aligned),
        "Averaging",
    )


def rms(first: Array, second: Array) -> float:
    return float(np.sqrt(np.mean((first.astype(float) - second) ** 2)))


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
            show.print_line("eigendash.sharpness(plain)", sharpness(plain), ".1f"),
            show.print_line("eigendash.sharpness(mean)", sharpness(mean), ".1f"),
        ),
    )


def take_apart() -> None:
    top = st.container()
    subject = appearance.choose_face(dataset, model)
    own = model.split(subject.face)
    shapes, textures = map(live_warp.deviations, (model.shape_space, model.texture_space))

    def tour() -> list[Array]:
        swing = 2.5 * np.sin(np.linspace(0, 2 * np.pi, 16, endpoint=False))
        changes = [Appearance(mode, 0 * own.texture) for mode in shapes[:2]]
        changes += [Appearance(0 * own.shape, mode) for mode in textures[:2]]
        moved = [model.move(subject.face, change, a) for change in changes for a in swing]
        return moved or [subject.picture.image]

    with top:
        (a, b), (c, d) = live_warp.modes(model, subject.picture, own.shape)
        shape = a * own.shape + np.tensordot(b, shapes, 1)
        texture = (
            c * own.texture + (1 - c) * model.texture_space.mean + np.tensordot(d, textures, 1)
        )
        change = rms(model.render(shape, texture), model.mean)
        downloads.gif("Modes", tour, and_back=False)
        text.notice(
            f"The result differs from the mean face by {change:.1f} {levels} (RMS). A mode of "
            "shape moves the features and keeps their colours, and a mode of texture does the "
            "opposite. More than 100 % of its own shape makes a caricature."
        )
    show.mathematics(
        r"""
        The shapes have principal components $P_j$, and the textures $Q_j$, with standard deviations
        $\sigma_j$ and $\tau_j$. The mean shape is zero. The sliders set $a$, $b$, $c$ and $d$:

        $$s' = a \, s + \sum_j b_j \sigma_j P_j \qquad
        t' = \bar t + c \, (t - \bar t) + \sum_j d_j \tau_j Q_j \qquad
        x'\big(p + s'(p)\big) = t'(p)$$
        """,
        appearance.python(
            dataset,
            subject.python,
            "shape, texture = model.split(face)",
            "P, Q = model.shape_space, model.texture_space",
            f"b = np.array({b}) * np.sqrt(P.eigenvalues[:{len(b)}])",
            f"d = np.array({d}) * np.sqrt(Q.eigenvalues[:{len(d)}])",
            f"shape = {a:g} * shape + P.reconstruct(b)",
            f"texture = {c:g} * (texture - Q.mean) + Q.reconstruct(d)",
            "difference = model.render(shape, texture).astype(float) - model.mean",
            show.print_line("np.sqrt(np.mean(difference**2))", change, ".1f"),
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
            show.print_line("np.sqrt(np.mean((rebuilt - original) ** 2))", ours[-1], ".1f"),
            show.print_line("np.sqrt(np.mean((plain - original) ** 2))", theirs[-1], ".1f"),
        ),
    )


def morph() -> None:
    top = st.container()
    start = appearance.choose_face(dataset, model)
    with st.columns(2, gap="large")[0]:
        position = controls.face(dataset, "to", "To face", default=len(faces) // 2 + 1)
    end = appearance.face_at(dataset, model, position, "other")
    with top:
        t = live_warp.morph(start.picture, end.picture, [start.shape, end.shape])
        downloads.gif("Morph", lambda: [model.morph(start.face, end.face, t) for t in eased(0, 1)])
        warped = sharpness(model.morph(start.face, end.face, t))
        faded = sharpness((1 - t) * start.picture.image + t * end.picture.image)
        text.notice(
            f"At {100 * t:.0f} % the morph has a sharpness of {warped:.1f}, and the cross-fade "
            f"{faded:.1f}. A cross-fade shows both sets of features at once. A morph first moves "
            "them to the same places. What only one face has can only fade."
        )
    show.mathematics(
        rf"""
        Both the shape and the texture move in a straight line, here to $\lambda = {t:g}$:

        $$s = (1 - \lambda) s_a + \lambda s_b \qquad
        x\big(p + s(p)\big) = (1 - \lambda) \, t_a(p) + \lambda \, t_b(p)$$
        """,
        appearance.python(
            dataset,
            start.python,
            end.python,
            f"morph = model.morph(face, other, {t:g})",
            show.print_line("eigendash.sharpness(morph)", warped, ".1f"),
        ),
    )


def add_direction() -> None:
    top = st.container()
    offered = [SMILE, TWO_GROUPS] if appearance.suits_london(dataset) else [TWO_GROUPS]
    if len(offered) > 1 and controls.choice("Direction", offered, "direction") == SMILE:
        direction, lines = appearance.londons_smile(model), list(appearance.PYTHON_SMILE)
        text.footnote(f"It is the smiling faces' mean less the neutral ones'. {london.CREDIT}")
    else:
        has_kinds = sum(not group.is_person for group in appearance.groups(dataset)) > 1
        left, right = st.columns(2, gap="large")
        with left:
            towards = appearance.choose_groups(dataset, "Towards", "towards", [int(has_kinds)])
        with right:
            away = appearance.choose_groups(dataset, "Away from", "away", [0] * has_kinds)
        direction = dataset.cached_slow(
            ("direction", towards, away),
            lambda: model.direction(members(towards, faces), members(away, faces)),
            "Averaging",
        )
        lines = [
            f"towards = {python_members(towards)}",
            f"away = {python_members(away)}",
            "direction = model.direction(towards, away)",
        ]
    subject = appearance.choose_face(dataset, model)
    with top:
        amount, share = live_warp.direction(subject.picture, subject.shape, direction)
        moved = partial(model.move, subject.face, direction, texture=share)
        downloads.gif("Direction", lambda: list(map(moved, eased(0, amount or 1))))
        change = rms(moved(amount), subject.picture.image)
        text.notice(
            f"This changes the face by {change:.1f} {levels} (RMS). What the two groups share "
            "cancels in the difference of their means, so what is left can be added to any face."
        )
    show.mathematics(
        rf"""
        The direction is group $A$'s mean less group $B$'s, in both shape and texture. It is added
        $\alpha = {amount:g}$ times, with the share $\beta = {share:g}$ of its texture:

        $$s' = s + \alpha \, (\bar s_A - \bar s_B) \qquad
        t' = t + \alpha \beta \, (\bar t_A - \bar t_B)$$
        """,
        appearance.python(
            dataset,
            *lines,
            subject.python,
            f"moved = model.move(face, direction, {amount:g}, texture={share:g}).astype(float)",
            show.print_line("np.sqrt(np.mean((moved - model.picture(face)) ** 2))", change, ".1f"),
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
            show.print_line("np.sqrt(np.mean((face - model.mean) ** 2))", change, ".1f"),
        ),
    )


show.tabs(
    "shape_tab",
    {
        "The sharp mean": sharp_mean,
        "Take a face apart": take_apart,
        "Against eigenfaces": against_eigenfaces,
        "Morph": morph,
        "Add a direction": add_direction,
        "Random faces": random_faces,
    },
)
