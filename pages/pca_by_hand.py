import numpy as np
import streamlit as st

from eigendash.faces.summary import spaced_indices
from eigendash.figures import pictures, tiles
from eigendash.figures.pictures import Picture
from eigendash.subspace.pca import FaceSpace
from eigendash.teaching import worked
from eigendash.types import Array
from eigendash.ui import shell, snippets
from eigendash.ui.widgets import controls, downloads, live, show, text, wording
from eigendash.words import count, figure, figure_format

# The row and column of two pixels, as shares of the height and the width.
PAIRS = {
    "Nose and cheek": ((0.58, 0.5), (0.6, 0.33)),
    "Both cheeks": ((0.62, 0.28), (0.62, 0.72)),
    "Neighbours": ((0.3, 0.46), (0.3, 0.52)),
    "Brow and corner": ((0.3, 0.5), (0.95, 0.05)),
}
PAIRS_OF_DIGITS = {
    "Neighbours": ((0.45, 0.3), (0.55, 0.3)),
    "Left and right": ((0.55, 0.3), (0.55, 0.7)),
    "Top and bottom": ((0.05, 0.55), (0.95, 0.55)),
    "Middle and side": ((0.55, 0.55), (0.55, 0.8)),
}

dataset = shell.page("PCA by Hand", "What does PCA do, at a size that you can check?", faces=2)
faces = dataset.faces
n, (height, width) = len(faces), faces.shape


def chosen_pixels() -> tuple[tuple[int, int], tuple[int, int]]:
    pairs = PAIRS_OF_DIGITS if wording.shows_digits() else PAIRS
    pair = pairs[controls.choice("The two pixels", list(pairs), "pixels")]
    first, second = ((int(y * height), int(x * width)) for y, x in pair)
    return first, second


def two_pixels() -> None:
    top = st.container()
    first, second = chosen_pixels()
    pixels = worked.TwoPixels.of(faces.images, first, second)
    with top:
        angle = live.axis(pixels)
    share = pixels.share_at(angle)
    left, right = st.columns([1, 4], vertical_alignment="center")
    with left:
        marked = pictures.marked(faces.images[0], [first, second])
        show.row(
            "Two pixels", [Picture(marked, "Pixel 1 is blue", "and pixel 2 orange")], width=130
        )
    with right:
        text.notice(
            f"Each face is cut down to two pixels, so it is a point. Your axis at {angle:.0f}° "
            f"explains {pictures.percent(share)} of their variance. The best one, at "
            f"{pixels.angle:.0f}°, explains {pictures.percent(pixels.share)}: it is the first "
            "principal component. With all the pixels, it would be the first eigenface."
        )
    downloads.table("Points", {"pixel 1": pixels.points[:, 0], "pixel 2": pixels.points[:, 1]})
    (a, b), (_, c) = pixels.covariance
    show.mathematics(
        rf"""
        Along a unit axis $u$, a face's weight is the dot product $w = u \cdot (x - \mu)$. Over the
        {n:,} faces the weights have the variance $u^\top C u$, where

        $$C = \begin{{pmatrix}} {a:.0f} & {b:z.0f} \\ {b:z.0f} & {c:.0f} \end{{pmatrix}}$$

        is the covariance matrix. That is largest where $Cu = \lambda u$, and there it equals the
        eigenvalue $\lambda_1 = {pixels.variances[0]:.0f}$. The rest,
        $\lambda_2 = {pixels.variances[1]:.0f}$, lies at a right angle.
        """,
        snippets.program(
            dataset,
            f"a = faces.images[:, {first[0]}, {first[1]}]",
            f"b = faces.images[:, {second[0]}, {second[1]}]",
            "C = np.cov(a, b)",
            f"angle = np.radians({angle:g})",
            "u = np.array([np.cos(angle), np.sin(angle)])",
            snippets.printing_percent("u @ C @ u / C.trace()", share),
            snippets.printing_percent("np.linalg.eigvalsh(C)[-1] / C.trace()", pixels.share),
        ),
    )


def covariance() -> None:
    top = st.container()
    first, second = chosen_pixels()
    sample = faces.images[spaced_indices(n, 2000)]
    whole, (down, across) = dataset.cached("covariance", lambda: worked.coarse_covariance(sample))
    rows = dataset.cached(
        ("covariances", first, second),
        lambda: [worked.covariances_with(sample, pixel) for pixel in (first, second)],
    )
    left, right = top.columns([2, 3])
    with left:
        matrix = tiles.enlarged(tiles.signed(whole, colour=True), 400 // len(whole) + 1)
        note = f"of the faces shrunk to {across} × {down}; orange is positive, blue negative"
        show.row("Covariance matrix", [Picture(matrix, "The covariance matrix", note)], width=400)
    with right:
        shown = [
            Picture(tiles.signed(row, colour=True), f"The row of pixel {i}", "folded into a face")
            for i, row in enumerate(rows, 1)
        ]
        marked = Picture(pictures.marked(faces.images[0], [first, second]), "The two pixels")
        show.row("Rows of the covariance matrix", [marked, *shown])
    text.notice(
        f"The two pixels have a covariance of {rows[0][second]:z,.0f}. Pixels brighten together "
        "with their neighbours, and with others far away, so a few patterns can stand for "
        f"them all. The full matrix has {(height * width) ** 2:,} entries, and the next tab shows "
        "how to do without it."
    )
    downloads.array("Covariance matrix", whole)
    downloads.array("Rows of the covariance matrix", np.array(rows))
    show.mathematics(
        rf"""
        With the centred faces as the rows of $\Phi$, entry $(j, l)$ of

        $$C = \frac1{{n-1}} \Phi^\top \Phi \in
        \mathbb{{R}}^{{{height * width} \times {height * width}}}$$

        says how pixels $j$ and $l$ vary together. The eigenfaces are the eigenvectors of $C$.
        The pictures use {len(sample):,} faces.
        """,
        snippets.program(
            dataset,
            f"sample = faces.images[np.linspace(0, {n - 1}, {len(sample)}).round().astype(int)]",
            f"a, b = sample[:, {first[0]}, {first[1]}], sample[:, {second[0]}, {second[1]}]",
            snippets.printing("np.cov(a, b)[0, 1]", rows[0][second], "z,.0f"),
        ),
    )


def small_matrix() -> None:
    chosen = spaced_indices(n, 4)
    small = worked.SmallMatrix.of(faces.images[chosen])
    if not (k := small.space.n_components):
        show.needs("The faces of this example are all alike. Add different ones.")
    names, m = [f"φ{i}" for i in range(1, len(chosen) + 1)], len(chosen)
    centred = [tiles.signed(face, colour=True, limit=128) for face in small.centred]
    left, right = st.columns(2, gap="large")
    with left:
        text.heading(f"1. Take {m} faces, and subtract their mean.")
        show.row("A handful of faces", [pictures.face(faces, i) for i in chosen], width=110)
        show.row("Centred faces", list(map(Picture, centred, names)), width=110)
    with right:
        text.heading(f"2. Their dot products, over {m - 1}, make a {m} × {m} matrix.")
        columns = dict(zip(names, small.gram.round().astype(int), strict=True))
        show.table("Gram matrix", {"·": names} | columns)
        text.heading("3. Find its eigenvectors.")
        values = {"Eigenvalue": small.space.eigenvalues.round().astype(int)}
        mixtures = dict(zip(names, small.mixtures.T.round(3), strict=True))
        show.table("Small eigenvectors", values | mixtures)
    text.heading("4. Each eigenvector says how to mix the faces into an eigenface.")
    which = controls.choice("Eigenface", list(range(1, k + 1)), "recipe") - 1
    parts = [
        Picture(image, f"× {pictures.signed_number(share, '.3f')}", name)
        for image, share, name in zip(centred, small.mixtures[which], names, strict=True)
    ]
    result = tiles.signed(small.space.eigenfaces[which], colour=True)
    mixed = Picture(result, f"Eigenface {which + 1}", "scaled to length 1")
    show.row("The mixture", [*parts, mixed], [*"+" * (m - 1), "→"], width=130)
    share = small.space.explained_variance_ratio[which]
    text.notice(
        f"This eigenface explains {pictures.percent(share)} of the variance of the {m} faces. A "
        f"matrix of {m * m} entries gave the eigenvectors of one with {(height * width) ** 2:,}. "
        f"It gives only {count(k, 'eigenface')}: centred faces sum to zero, so n of them span at "
        "most n − 1 axes."
    )
    show.mathematics(
        rf"""
        $\Phi$ is ${m} \times {height * width}$. If $v$ is an eigenvector of the small matrix,
        multiplying by $\Phi^\top$ gives one of the large matrix, with the same eigenvalue:

        $$\tfrac1{{n-1}} \Phi \Phi^\top v = \lambda v \quad\Rightarrow\quad
        \tfrac1{{n-1}} \Phi^\top \Phi \, (\Phi^\top v) = \lambda \, (\Phi^\top v)$$
        """,
        snippets.program(
            dataset,
            f"X = faces.images[{chosen.tolist()}].reshape({m}, -1)",
            "centred = X - X.mean(axis=0)",
            f"values, vectors = np.linalg.eigh(centred @ centred.T / {m - 1})",
            f"eigenface = centred.T @ vectors[:, -{which + 1}]  # eigh sorts upwards",
            snippets.printing_percent(f"values[-{which + 1}] / values.sum()", share),
        ),
    )


def cells(matrix: Array, title: str, note: str) -> Picture:
    return Picture(tiles.signed(matrix, colour=True), title, note)


def folded(rows: Array, title: str, note: str) -> Picture:
    drawn = tiles.signed(rows.reshape(-1, width), colour=True).reshape(-1, height, width, 3)
    return Picture(tiles.sheet(drawn, 3, blank=255), title, note)


def svd() -> None:
    chosen = spaced_indices(n, 6)
    images, m = faces.images[chosen], len(chosen)
    space = FaceSpace.fit(images, center=dataset.center)
    if not (k := space.n_components):
        show.needs("The faces of this example are all alike. Add different ones.")
    values, weights = space.singular_values, space.project(images)
    left, share = weights / values, space.explained_variance_ratio[0]
    less = ", less their mean" if dataset.center else ""
    text.heading(f"1. The SVD splits the matrix of {m} faces into three.")
    parts = [
        folded(
            images - space.mean, f"Φ, {m} × {height * width:,}", f"Its rows are the faces{less}."
        ),
        cells(left, f"U, {m} × {k}", "Each face has a row. Orange is positive, and blue negative."),
        cells(np.diag(values), f"Σ, {k} × {k}", "The singular values lie on its diagonal."),
        folded(space.eigenfaces, f"Vᵀ, {k} × {height * width:,}", "Its rows are the eigenfaces."),
    ]
    show.row("The singular value decomposition", parts, "=××", width=250)
    first, second = st.columns(2, gap="large")
    with second:
        text.heading("3. A face's row of U, times Σ, gives its weights.")
        table = st.container()
        i = controls.choice("Face", list(range(1, m + 1)), "row") - 1
    numbers = {"i": range(1, k + 1), "σ": [f"{value:,.1f}" for value in values]}
    with first:
        text.heading("2. The singular values give the eigenvalues.")
        rows = (images - dataset.center * images.mean(axis=0)).reshape(m, -1)
        eigenvalues = np.linalg.eigvalsh(rows @ rows.T / (m - 1))[::-1][:k]
        both = {f"σ² / {m - 1}": values**2 / (m - 1), "Eigenvalue λ": eigenvalues}
        show.table(
            "Singular values", numbers | {name: list(map(figure, v)) for name, v in both.items()}
        )
    with table:
        both = {"U": left[i], "U × σ": left[i] * values, "Weight, φ · v": rows[i] @ space.axes.T}
        show.table("Weights", numbers | {name: list(map(figure, v)) for name, v in both.items()})
    text.notice(
        "This is PCA again, with no covariance matrix. The columns of U are the eigenvectors of "
        "the small matrix, and the rows of Vᵀ are those of the large one. The first singular value "
        f"is {values[0]:,.1f}, and its square is {pictures.percent(share)} "
        "of the sum of all their squares."
    )
    for name, matrix in {"U": left, "Singular values": values, "V transposed": space.axes}.items():
        downloads.array(name, matrix)
    show.mathematics(
        r"""
        Any matrix is a product $\Phi = U \Sigma V^\top$, where $\Sigma$ is diagonal and the columns
        of $U$ and of $V$ are unit vectors at right angles. So

        $$C = \tfrac1{n-1} \Phi^\top \Phi = V \tfrac{\Sigma^2}{n-1} V^\top \qquad
        \lambda_i = \frac{\sigma_i^2}{n-1} \qquad W = \Phi V = U \Sigma$$

        The letters are the SVD's own: the other pages write $U$ for what is $V^\top$ here. A
        column of $U$ and its row of $V^\top$ may change sign together.
        """,
        snippets.program(
            dataset,
            f"X = faces.images[{chosen.tolist()}].reshape({m}, -1)",
            *["X = X - X.mean(axis=0)"] * dataset.center,
            "U, s, Vt = np.linalg.svd(X, full_matrices=False)",
            f"eigenvalues, weights, eigenfaces = s**2 / {m - 1}, U * s, Vt",
            snippets.printing("eigenvalues[0]", eigenvalues[0], figure_format(eigenvalues[0])),
            snippets.printing_percent("s[0] ** 2 / np.sum(s**2)", share),
        ),
    )


show.tabs(
    "hand_tab",
    {
        "Two pixels": two_pixels,
        "Covariance": covariance,
        "The small-matrix trick": small_matrix,
        "The SVD": svd,
    },
)
