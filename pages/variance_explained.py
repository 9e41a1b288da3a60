import streamlit as st

from eigendash.figures import pictures, spectrum, tiles
from eigendash.ui import shell, snippets
from eigendash.ui.hosting import address
from eigendash.ui.widgets import controls, downloads, show, text
from eigendash.words import count

LEVELS = (0.85, 0.9, 0.95, 0.99)

dataset = shell.page("Variance Explained", "How many eigenfaces are enough?", faces=2)
full, k = dataset.full_space, dataset.space.n_components
explained = dataset.space.explained_variance_ratio.sum()
needed = {level: full.components_for(level) or f"over {full.n_components}" for level in LEVELS}
python = [
    snippets.fit(dataset),
    snippets.printing_percent("space.explained_variance_ratio.sum()", explained),
]

show.metrics(
    (f"Variance in {count(k, 'component')}", pictures.percent(explained)),
    *((f"Needed for {100 * level:.0f} %", str(number)) for level, number in needed.items()),
)


def keep_a_share() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        percent = controls.whole_number(
            st.number_input, "Variance to keep (%)", "share", most=99, default=95, width=170
        )
        if enough := full.components_for(percent / 100):
            st.button(f"Set k to {enough}", on_click=address.write, args=("k", enough))
            python.append(snippets.fit(dataset, percent / 100, "kept"))
            python.append(snippets.printing("kept.n_components", enough))
            text.footnote(f"{percent} % takes {count(enough, 'component')}.")
        else:
            text.footnote(f"That takes more than the {full.n_components} that were fitted.")


def spectrum_charts() -> None:
    left, right = st.columns(2, gap="large")
    with left:
        top = st.container()
        with st.container(horizontal=True):
            unlabelled = {"label_visibility": "collapsed"}
            kind = controls.choice(
                "Show", ["Eigenvalues", "Singular values"], "values", **unlabelled
            )
            scale = controls.choice("Axis", ["Logarithmic", "Linear"], "axis", **unlabelled)
        with top:
            drawn = spectrum.eigenvalues(
                full, k, log=scale == "Logarithmic", singular=kind != "Eigenvalues"
            )
            show.chart(drawn, "The eigenvalue of each component")
    with right:
        show.chart(
            spectrum.cumulative(full, k, LEVELS), "Variance explained against components kept"
        )
        keep_a_share()
    text.notice(
        f"Keeping {k:,} of {count(full.n_components, 'component')} explains "
        f"{pictures.percent(explained)} of the variance. Each further component adds less than "
        "the one before."
    )
    columns = {"eigenvalue": full.eigenvalues, "share": full.explained_variance_ratio}
    columns["singular value"] = full.singular_values
    downloads.table("Spectrum", {"component": range(1, full.n_components + 1), **columns})


def new_faces() -> None:
    if not (len(dataset.holdout.probes) and dataset.without_holdout.full_space.n_components):
        show.needs("Testing on held-out faces needs a few more faces.")
    counts, enrolled, held_out = dataset.holdout_errors
    levels = tiles.levels(full.mean)
    chart = spectrum.errors(counts, enrolled, held_out, k, levels)
    show.chart(chart, "Error against components kept")
    text.notice(
        f"With {count(counts[-1], 'component')} the error is {enrolled[-1]:.1f} {levels} on "
        f"enrolled faces, and {held_out[-1]:.1f} on new ones. This chart comes from a separate fit "
        f"of {count(len(dataset.holdout.enrolled), 'face')}, without the "
        f"{count(len(dataset.holdout.probes), 'held-out face')}."
    )
    downloads.table("Errors", {"components": counts, "enrolled": enrolled, "held out": held_out})


show.tabs("variance_tab", {"The spectrum": spectrum_charts, "Do they fit new faces?": new_faces})
show.mathematics(
    rf"""
    Eigenvalue $\lambda_i$ is the variance of the weights along eigenface $i$. All of them add up to
    the variance of the {full.mean.size:,} pixel values, so the share explained at $k = {k}$ is

    $$\frac{{\lambda_1 + \dots + \lambda_k}}{{\operatorname{{trace}} C}}
    = \frac{{{explained * full.total_variance:.0f}}}{{{full.total_variance:.0f}}}
    = {explained:.3f}$$

    The singular values of the matrix of faces hold the same information:
    $\sigma_i = \sqrt{{(n - 1) \, \lambda_i}}$.
    """,
    snippets.program(dataset, *python),
)
