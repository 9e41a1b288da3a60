"""The tabs of Shape and Texture in which sliders warp a face."""

from functools import partial

import numpy as np
import streamlit as st

from eigendash.appearance.model import Appearance, AppearanceModel
from eigendash.appearance.pictures import sharpness
from eigendash.detection.cropped import same_proportions
from eigendash.detection.framing import PLACEMENT, SHAPE
from eigendash.figures import tiles
from eigendash.figures.animation import eased
from eigendash.sources import london
from eigendash.subspace.reconstruction import rms
from eigendash.teaching.groups import members, python_members
from eigendash.types import Array
from eigendash.ui import published, snippets
from eigendash.ui.dataset import OpenDataset
from eigendash.ui.panels import appearance
from eigendash.ui.widgets import controls, downloads, live_warp, show, text

SMILE, TWO_GROUPS = "London’s smile", "Between two groups"
NEAR = 0.2  # of a face's size; a flow can bridge frames that place their faces this far apart
PYTHON_SMILE = (
    'london = eigendash.AppearanceModel.fit(eigendash.load("london"))',
    "direction = model.borrow(london.direction(np.s_[1::2], np.s_[::2]), london.mean)",
)


def take_apart(dataset: OpenDataset, model: AppearanceModel) -> None:
    """Draw a face's shape and its texture apart, with sliders for the modes of each."""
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
            f"The result differs from the mean face by {change:.1f} {tiles.levels(model.mean)} "
            "(RMS). A mode of shape moves the features and keeps their colours, and a mode of "
            "texture does the opposite. More than 100 % of its own shape makes a caricature."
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
            snippets.printing("np.sqrt(np.mean(difference**2))", change, ".1f"),
        ),
    )


def morph(dataset: OpenDataset, model: AppearanceModel) -> None:
    """Draw a morph between two faces, beside a cross-fade."""
    top = st.container()
    start = appearance.choose_face(dataset, model)
    with st.columns(2, gap="large")[0]:
        position = controls.face(dataset, "to", "To face", default=len(dataset.faces) // 2 + 1)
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
            snippets.printing("eigendash.sharpness(morph)", warped, ".1f"),
        ),
    )


def add_direction(dataset: OpenDataset, model: AppearanceModel) -> None:
    """Draw a face with the difference between two groups added to it."""
    top = st.container()
    faces = dataset.faces
    offered = [SMILE, TWO_GROUPS] if _suits_london(dataset) else [TWO_GROUPS]
    if len(offered) > 1 and controls.choice("Direction", offered, "direction") == SMILE:
        direction, lines = _londons_smile(model), list(PYTHON_SMILE)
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
            f"This changes the face by {change:.1f} {tiles.levels(model.mean)} (RMS). What the "
            "two groups share cancels in the difference of their means, so what is left can be "
            "added to any face."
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
            snippets.printing(
                "np.sqrt(np.mean((moved - model.picture(face)) ** 2))", change, ".1f"
            ),
        ),
    )


def _suits_london(dataset: OpenDataset) -> bool:
    """Return whether these are other faces than London's, but framed much as those are."""
    shape = dataset.faces.shape
    if dataset.key == "london" or not same_proportions(shape, SHAPE):
        return False
    return dataset.framer.placement.scaled(SHAPE[0] / shape[0]).distance(PLACEMENT) < NEAR


def _londons_smile(model: AppearanceModel) -> Appearance:
    """Return the direction from London's neutral faces to its smiling ones, in another model."""
    shared = OpenDataset.of("london", published.store("london"))

    def learn() -> tuple[Appearance, Array]:
        with show.working("Matching London's faces to their mean"):
            source = AppearanceModel.fit(shared.faces, n_components=1)  # only its means are needed
        return source.direction(np.s_[1::2], np.s_[::2]), source.mean

    with st.container():
        return model.borrow(*shared.cached_slow("smile", learn, "Learning a smile"))
