"""The Evaluate page's form, and its call of `evaluate`."""

import time
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Self, TypeVar

import streamlit as st

from eigendash.evaluation import Budget, Evaluation, combine, evaluate
from eigendash.evaluation.api import default_train_per_person
from eigendash.evaluation.splits import DEFAULT_FOLDS, DEFAULT_REPEATS, REPEATED, TAKES_COUNT
from eigendash.figures import markup
from eigendash.loading import load
from eigendash.progress import Progress
from eigendash.recognition.calibration import DEFAULT_STRANGERS
from eigendash.recognition.embedding_cache import EmbeddingCache
from eigendash.recognition.methods import BASELINE, METHODS, Method
from eigendash.sources.entries import Upload
from eigendash.ui import snippets
from eigendash.ui.dataset import DEFAULT_COMPONENTS, OpenDataset
from eigendash.ui.hosting import host
from eigendash.ui.hosting.uploaded import Uploaded
from eigendash.ui.panels import method_options
from eigendash.ui.panels.identify.settings import tolerance
from eigendash.ui.widgets import controls, show, text, uploads, wording

T = TypeVar("T")

REDRAW = 0.2  # The least time between two drawings of the progress bar, in seconds.
PROTOCOLS = {
    "first": "Enrol each person's first photos",
    "random": "Enrol photos at random, repeated",
    "k-fold": "Cross-validate in k folds",
    "one-each": "Leave out one photo of everybody",
    "leave-one-out": "Leave out one photo at a time",
    "strangers": "Hold people out as strangers",
    "probes": "Probe with a second set",
    "splits": "My own splits, from a file",
    "pairs": "My own pairs, from a file",
}
WITH_STRANGERS = ("strangers", "probes", "splits")  # Some of their probes may be strangers.
WARNINGS = ("sampled", "training_people")  # The codes of the notes that qualify every figure.
FROM_FILES = {
    "probes": "Photos of the same people, named in the same way",
    "splits": "A CSV file with the columns split, file and role (enrolled or probe)",
    "pairs": "A CSV file with the columns file_a, file_b and same, or LFW's pairs.txt",
}


@dataclass(frozen=True)
class EvaluationSettings:
    """The arguments of `evaluate` that the form sets.

    Attributes
    ----------
    protocol : str
        A key of `PROTOCOLS`.
    methods, train_per_person, budget, repeats, folds, seed, strangers
        As for `evaluate`.
    files : Uploaded or None
        The visitor's files, for a protocol that reads any.
    """

    protocol: str
    methods: tuple[Method, ...]
    train_per_person: int | None
    budget: Budget | None
    repeats: int | None = None
    folds: int | None = None
    seed: int | None = None
    strangers: float = DEFAULT_STRANGERS
    files: Uploaded[Upload] | None = field(default=None, compare=False)

    @classmethod
    def default(cls, dataset: OpenDataset) -> Self:
        """Return the settings that the form opens with."""
        budget = None if host.current().local else Budget()
        count = dataset.cached("train_per_person", lambda: default_train_per_person(dataset.faces))
        methods = _offered_methods(dataset)
        if budget and dataset.method.name != "pcanet":
            del methods["pcanet"]  # It takes up to 350 MB, so a hosted server waits to be asked.
        return cls("first", tuple(methods.values()), count, budget)

    def cached(self, dataset: OpenDataset, key: Hashable, compute: Callable[[], T]) -> T:
        """Return a slow result that these settings and `key` determine.

        A result that comes from a visitor's files is theirs alone, and goes when the files do.
        """
        files = [self.files] if self.files else []
        # The key must not hold the files themselves, or clearing them would not free them.
        return dataset.cached_slow((replace(self, files=None), key), compute, "Evaluating", *files)

    def run(self, dataset: OpenDataset, progress: Progress) -> Evaluation[Any]:
        """Return the result of `evaluate` on this data set."""
        return combine(list(self.each_result(dataset, progress)))

    def each_result(self, dataset: OpenDataset, progress: Progress) -> Iterator[Evaluation[Any]]:
        """Yield the result of the baseline and then of each method, which are cached apart."""
        given = self._read_files(dataset, progress)
        # Embeddings are kept between choices only where memory is the user's own, and not for
        # uploads, which must be freed when they are cleared.
        keep = host.current().local and not self.files
        embeddings = dataset.cached("embeddings", EmbeddingCache) if keep else EmbeddingCache()
        for method in (Method(BASELINE), *self.methods):
            compute = partial(
                evaluate,
                dataset.faces,
                method,
                **self._options(given),
                baseline=False,
                limits=host.current().limits,
                budget=self.budget,
                cache=embeddings,
                progress=progress,
            )
            yield replace(self, methods=(method,)).cached(dataset, "result", compute)

    def python(self, result: Evaluation[Any]) -> list[str]:
        """Return lines of Python that define `result`, as `run` returned it."""
        names = self.files.names if self.files else []
        options = self._options(names[0] if len(names) == 1 else "probes")
        given = "".join(f", {name}={value!r}" for name, value in options.items())
        if any(note.code == "sampled" for note in result.notes):
            given += f", budget=eigendash.{self.budget!r}"
        return [
            *(["# The folder 'probes' holds the files that you uploaded."] if names[1:] else []),
            f"methods = [{', '.join(map(snippets.method, self.methods))}]",
            f"result = eigendash.evaluate(faces, methods{given})",
        ]

    def _options(self, source: object) -> dict[str, Any]:
        """Return the keywords of `evaluate` that differ from its defaults, except the budget."""
        options = {
            **({self.protocol: source} if self.files else {"protocol": self.protocol}),
            "train_per_person": self.train_per_person,
            "repeats": self.repeats,
            "folds": self.folds,
            "seed": self.seed,
            "strangers": None if self.strangers == DEFAULT_STRANGERS else self.strangers,
        }
        return {name: value for name, value in options.items() if value is not None}

    def _read_files(self, dataset: OpenDataset, progress: Progress) -> object:
        """Return the visitor's table, or their probes, which are loaded once for all methods."""
        if self.files is None or self.protocol != "probes":
            return self.files and self.files.items[0]
        framer, limits = dataset.framer, host.current().limits
        compute = partial(load, self.files.items, framer=framer, limits=limits, progress=progress)
        return replace(self, methods=()).cached(dataset, "probes", compute)


def run_with_progress(settings: EvaluationSettings, dataset: OpenDataset) -> Evaluation[Any]:
    """Return the result of the settings. Until then, show a bar and the methods that are done.

    Streamlit can stop a page only when it draws, so the bar also lets a new choice cancel the work.
    """
    bar, table = st.empty(), st.empty()
    done: list[Evaluation[Any]] = []
    shown, due = 0, 0.0

    def report(task: str, step: int, steps: int) -> None:
        nonlocal shown, due
        if shown == len(done) and time.monotonic() < due:
            return
        finished = sum(len(result.results) for result in done) / (len(settings.methods) + 1)
        share = finished + (1 - finished) * min(step / max(steps, 1), 1)
        bar.progress(share, wording.say(text.literal_markdown(task)))
        if shown < len(done):
            table.html(
                wording.say_html(markup.table("So far", combine(done).table().to_dict("list")))
            )
        shown, due = len(done), time.monotonic() + REDRAW

    try:
        for result in settings.each_result(dataset, report):
            done.append(result)
    finally:
        bar.empty()
        table.empty()
    return combine(done)


def form(dataset: OpenDataset) -> EvaluationSettings:
    """Draw the form, and return its settings."""
    settings = EvaluationSettings.default(dataset)
    number = partial(controls.whole_number, st.number_input, width=150)
    methods = _offered_methods(dataset)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        protocol = controls.select(
            "Protocol", list(PROTOCOLS), "protocol", format_func=PROTOCOLS.__getitem__, width=290
        )
        chosen: dict[str, Any] = {"protocol": protocol, "train_per_person": None}
        if protocol in TAKES_COUNT:
            chosen["train_per_person"] = number(
                "Photos enrolled each",
                "enrolled",
                most=1000,
                default=settings.train_per_person or 1,
            )
        if protocol in REPEATED:
            chosen["repeats"] = number("Repeats", "repeats", most=100, default=DEFAULT_REPEATS)
        if protocol == "k-fold":
            chosen["folds"] = number("Folds", "folds", least=2, most=100, default=DEFAULT_FOLDS)
        if protocol in REPEATED or (protocol == "k-fold" and controls.toggle("Shuffle", "shuffle")):
            chosen["seed"] = number("Seed", "seed", least=0, most=9999, default=0)
        if protocol in WITH_STRANGERS:
            chosen["strangers"] = tolerance()
        usual = [method.name for method in settings.methods]
        names = controls.several(
            st.pills,
            "Methods",
            list(methods),
            "methods",
            usual,
            selection_mode="multi",
            format_func=text.literal_markdown,
        )
        picked = [
            method_options.choose(_as_evaluated(dataset), methods[n]) for n in methods if n in names
        ]
        quicker = "Run only a random part of a large evaluation, as a hosted server does."
        if settings.budget is None and controls.toggle("Sample", "sample", help=quicker):
            chosen["budget"] = Budget()
    if not names:
        show.needs("Choose at least one method.")
    if protocol in FROM_FILES:
        chosen["files"] = _choose_files(protocol, dataset)
    return replace(settings, methods=tuple(picked), **chosen)


def _offered_methods(dataset: OpenDataset) -> dict[str, Method]:
    """Return the built-in methods and the data set's own, whose options replace the defaults."""
    methods = [*map(Method, METHODS), dataset.method, _as_evaluated(dataset).eigenfaces_method]
    return {m.name: m for m in methods if m.is_available and m.name != BASELINE}


def _as_evaluated(dataset: OpenDataset) -> OpenDataset:
    """Give eigenfaces the command's default components where the slider cannot reach them."""
    if dataset.components == dataset.most_components < DEFAULT_COMPONENTS:
        return replace(dataset, components=DEFAULT_COMPONENTS)
    return dataset


def _choose_files(protocol: str, dataset: OpenDataset) -> Uploaded[Upload]:
    label, many = FROM_FILES[protocol], protocol == "probes"
    uploaded: Uploaded[Upload] | None = uploads.chooser(label, protocol, dataset, many=many)
    if uploaded is None or not uploaded.items:
        show.needs("Upload the file above to run this protocol.")
    return uploaded
