"""The Many photos tab: a table of verdicts, and the unknown faces sorted by person."""

from collections import Counter
from functools import partial
from typing import Any

import streamlit as st

from eigendash.figures.pictures import Picture
from eigendash.gallery import reports
from eigendash.gallery.match import Match
from eigendash.gallery.probes import Probe
from eigendash.ui import snippets
from eigendash.ui.dataset import OpenDataset
from eigendash.ui.hosting.uploaded import Uploaded
from eigendash.ui.panels import enrolling, probe
from eigendash.ui.panels.grouping import cards, joining
from eigendash.ui.panels.identify import verdicts
from eigendash.ui.panels.identify.settings import IdentifySettings
from eigendash.ui.widgets import controls, downloads, show, uploads

CHOOSER = "batch"
TOTALS = {
    "known": "Known",
    "likely": "Probable",
    "unknown": "Unknown",
    "no_face": "No face",
    "error": "Unreadable",
}


def panel(dataset: OpenDataset, settings: IdentifySettings) -> None:
    """Draw the Many photos tab."""
    question = cards.LOSES_WORK if joining.has_work(uploads.held(CHOOSER, dataset)) else ""
    read = enrolling.reader(dataset)
    sent = uploads.chooser(
        "Photos, or a ZIP of them", CHOOSER, dataset, many=True, read=read, question=question
    )
    probe.privacy()
    if not (sent and sent.items):
        show.needs("Upload some photos to get a verdict for each face, as a table and a CSV file.")
    matches = _match_all(dataset, settings, sent)
    _totals(matches)
    sheet = st.container()
    page = controls.page_of([match for match in matches if match.framed], 30, "batch-page")
    if page:
        with sheet:
            show.pictures("The faces", [_picture(match) for match in page], width=96)
    _table(matches)
    if not dataset.in_room:
        joining.unknown_faces(dataset, sent, matches)
    _mathematics(dataset, settings, sent.names, matches)


def _match_all(
    dataset: OpenDataset, settings: IdentifySettings, sent: Uploaded[Probe]
) -> list[Match]:
    """Return a match for each uploaded face."""
    gallery = dataset.gallery(settings.method)  # first, since a fit takes a turn of its own
    match = partial(gallery.match_probes, sent.items, top=1, strangers=settings.strangers)
    return dataset.cached_slow(("matches", settings), match, "Identifying", sent)


def _totals(matches: list[Match]) -> None:
    totals = Counter("likely" if match.likely else match.verdict for match in matches)
    show.metrics(*((label, f"{totals[kind]:,}") for kind, label in TOTALS.items()))


def _table(matches: list[Match]) -> None:
    rows = map(reports.match_row, matches)
    columns = dict(zip(reports.MATCH_COLUMNS, zip(*rows, strict=True), strict=True))
    leading = {name: columns[name] for name in ("person", "verdict", "likely", "file")}
    # The table measures only its first rows, and only once, which would cut longer names.
    widths = {name: _as_wide_as([name, *columns[name]]) for name in ("person", "likely", "closest")}
    st.dataframe(
        leading | columns, hide_index=True, column_config=widths, alt="Matches", placeholder=""
    )
    downloads.button("Download CSV", "matches.csv", lambda: reports.matches_csv(matches), "csv")


def _as_wide_as(names: list[str | None]) -> Any:
    """Return the settings of a column that fits these names. Wide letters take more bytes too."""
    return st.column_config.Column(width=24 + 8 * max(len((name or "").encode()) for name in names))


def _mathematics(
    dataset: OpenDataset, settings: IdentifySettings, files: list[str], matches: list[Match]
) -> None:
    sources = list(dict.fromkeys(file.split("/")[0] for file in files))  # a folder for its files
    named = sum(match.verdict == "known" for match in matches)
    show.mathematics(
        "Each face is judged alone, as on the tab One photo. A face is *probable* if it misses the "
        "threshold, but fewer than 1 in 10 strangers would score so high. Its verdict stays "
        "`unknown`, and the column `likely` gives the name.",
        snippets.program(
            dataset,
            settings.python_gallery(dataset),
            f"matches = gallery.identify({sources!r}, strangers={settings.strangers})",
            snippets.printing("sum(match.verdict == 'known' for match in matches)", named, ","),
        ),
    )


def _picture(match: Match) -> Picture:
    assert match.framed
    return Picture(
        match.framed.picture,
        verdicts.caption(match),
        match.file.rpartition("/")[2],
        verdicts.colour(match),
    )
