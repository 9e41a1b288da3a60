from collections.abc import Callable
from functools import partial

import streamlit as st

from eigendash.evaluation import Identification
from eigendash.evaluation.curves import title_of
from eigendash.evaluation.sweeps import SETTINGS
from eigendash.figures import evaluation, pictures
from eigendash.recognition.methods import DISCRIMINANT
from eigendash.ui import shell, snippets
from eigendash.ui.panels import evaluating
from eigendash.ui.widgets import controls, downloads, show, text
from eigendash.words import count

dataset = shell.page(
    "Evaluate", "How often is each method right, on photos that it has never seen?"
)
if len(dataset.faces.people) < 2:
    show.needs("An evaluation needs at least two named people. Name them on the Dataset page.")
settings = evaluating.form(dataset)
result = evaluating.run_with_progress(settings, dataset)
best, python = result.best[0], settings.python(result)

with st.container():
    for note in result.notes:
        if note.code in evaluating.WARNINGS:
            text.warning(note.fact)
left, right = st.columns([2, 3], gap="large")
with left:
    show.chart(evaluation.accuracy(result), "Each method's accuracy with its interval")
with right:
    show.table("Methods", result.table().to_dict("list"))
text.notice(
    f"{result.description} {result.conclusion} Every method was fitted again inside each split, "
    "and raw pixels are the baseline."
)
with st.container():
    if any(m.name == "eigenfaces" and m.components == dataset.components for m in settings.methods):
        scaled = ", of standardised pixels" if dataset.standardize else ""
        plain = "" if dataset.center else ", with the mean face left in"
        text.footnote(
            f"Eigenfaces follow the sidebar: up to {dataset.components} components{scaled}{plain}."
        )
    for note in result.notes:
        if note.code not in evaluating.WARNINGS:
            text.footnote(note.fact)
downloads.offer("splits.csv", result.splits_csv)
downloads.offer("scores.csv", result.scores_csv)


def differences() -> None:
    every = controls.toggle("Compare every two methods", "all-differences")
    show.table("Differences", result.difference_table(all_differences=every).to_dict("list"))
    text.notice(
        "All methods saw the same photos, so each difference is judged trial by trial. It is "
        "beyond chance if its interval does not include zero."
    )


def roc() -> None:
    show.chart(evaluation.roc(result), "Right against wrong matches accepted")
    text.notice(
        "Lowering the threshold moves along a curve. The equal error rate in the table is where as "
        "large a share of right matches is refused as of wrong ones accepted."
    )


def chosen_method() -> str:
    names = list(result)
    return controls.choice("Method", names, "shown", names[1], format_func=text.literal_markdown)


def mistakes(result: Identification) -> None:
    ranking = result[chosen_method()]
    if not ranking.mistakes:
        can_enrol_fewer = (settings.train_per_person or 1) > 1
        advice = " Enrol fewer photos to make the test harder." if can_enrol_fewer else ""
        show.needs(f"This method made no mistakes here.{advice}")
    sheet = st.container()
    numbers = controls.page_of(range(len(ranking.mistakes)), 12, "mistakes-page")
    page = [ranking.mistakes[number] for number in numbers]
    found = [mistake for mistake in page if mistake.match is not None]
    shown = {f"Mistake {i}": pictures.mistake(ranking.pool, m) for i, m in enumerate(found, 1)}
    listed = ranking.mistakes_frame().fillna({"closest": "no face found", "closest_file": ""})
    listed.columns = ["Probe", "Person", "Taken for", "Their photo", "Times"]
    with sheet:
        show.rows(shown, width=110)
        show.table("Mistakes", listed.iloc[numbers].to_dict("list"))
    downloads.table("Mistakes", listed.to_dict("list"))  # The file holds those of every page.


def confusion(result: Identification) -> None:
    show.chart(evaluation.confusion(result, chosen_method()), "Who was taken for whom")
    text.notice(
        "Right answers lie on the diagonal, and each cell off it is a mistake. A darker cell holds "
        "more probes. Point at one to see how many."
    )


def ranks(result: Identification) -> None:
    show.chart(evaluation.ranks(result), "The right person among the closest few")
    text.notice("Each curve starts at the accuracy, and rises as more candidates are considered.")


def strangers(result: Identification) -> None:
    show.table("Verdicts", result.stranger_table().to_dict("list"))
    show.chart(evaluation.strangers(result), "People recognised against strangers named")
    text.notice(
        "Thresholds are set without seeing these strangers. A classic method finds the closest "
        "person, and the learned face space decides whether to name them. The curves show each "
        "method's scores alone, at every threshold. The last column reads them at the share that "
        "you allow."
    )


def one_setting(result: Identification) -> None:
    setting = controls.select("Setting", SETTINGS, "vary", format_func=title_of, width=230)
    with show.progress() as progress:
        run = partial(result.against, setting, progress=progress)
        curves = settings.cached(dataset, ("against", setting), run)
    if not curves.accuracy:
        show.needs("None of these methods has this setting. Add fisherfaces above.")
    show.chart(evaluation.curves(curves), curves.title)
    downloads.table(curves.title, curves.table().to_dict("list"))
    text.notice(
        f"The chart shows {', '.join(curves.accuracy)}. Every point is measured on the "
        "same probes, and all else is as chosen above."
    )
    python.append(f"curves = result.against({setting!r})")


def two_settings(result: Identification) -> None:
    if not any(name in DISCRIMINANT for name in result):
        show.needs("None of these methods has discriminants. Add fisherfaces above.")
    with show.progress() as progress:
        grid = settings.cached(dataset, "grid", partial(result.grid, progress=progress))
    show.chart(evaluation.grid(grid), grid.title)
    downloads.table(grid.title, grid.table().to_dict("list"))
    python.append("grid = result.grid()")
    (components, discriminants), top = max(grid.accuracy.items(), key=lambda cell: cell[1].value)
    text.notice(
        f"Here {grid.method} is most accurate with {count(int(components), 'component')} and "
        f"{count(int(discriminants), 'discriminant')}, at {top}. A cell that is chosen for its "
        "accuracy on these probes will do a little worse on new ones."
    )


panels = {"Differences": differences, "ROC": roc}
if isinstance(result, Identification):
    views: dict[str, Callable[[Identification], None]] = {
        "Mistakes": mistakes,
        "Confusion": confusion,
        "Ranks": ranks,
        **({"Strangers": strangers} if result[best].open_set else {}),
        "By one setting": one_setting,
        "By two settings": two_settings,
    }
    panels = {name: partial(view, result) for name, view in views.items()} | panels
show.tabs("evaluate_tab", panels)

hits, accuracy = result[best].right, result[best].accuracy.value
if isinstance(result, Identification):
    meaning, fraction = "the share of trials", rf"\frac{{{hits.sum()}}}{{{len(hits)}}}"
else:
    kinds = [hits[result[best].sample.strata == kind] for kind in (1, 0)]
    meaning = "the mean, over pairs of one person and pairs of two, of the share"
    shares = " + ".join(rf"\frac{{{kind.sum()}}}{{{len(kind)}}}" for kind in kinds)
    fraction = rf"\frac12 \left({shares}\right)"
show.mathematics(
    rf"""
    {result.measure} is {meaning} that a method gets right.
    For {text.literal_markdown(best)} that is

    $${fraction} = {100 * accuracy:.1f}\,\%$$

    One person's photos tend to succeed or fail together. So the interval depends on how much people
    differ, and not only on the number of trials.
    """,
    snippets.program(
        dataset,
        *python,
        snippets.printing(f"100 * result[{best!r}].accuracy.value", 100 * accuracy, ".1f"),
    ),
)
