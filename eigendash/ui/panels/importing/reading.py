"""Reading a visitor's files or path into the draft, which then holds faces, groups or a problem."""

from dataclasses import replace
from pathlib import Path

import streamlit as st

from eigendash.errors import AmbiguousError, EigendashError, LimitError
from eigendash.faces.faceset import FaceSet
from eigendash.gallery.file import container
from eigendash.gallery.gallery import Gallery
from eigendash.grouping.api import group_faces
from eigendash.grouping.result import Grouping
from eigendash.loading import Loader, LoadOptions
from eigendash.progress import Progress
from eigendash.sources.entries import Upload
from eigendash.sources.tables.table import is_table
from eigendash.ui.hosting import host, resources, visitor
from eigendash.ui.hosting.drafts import Draft, Naming
from eigendash.ui.widgets import show, uploads

CHOOSER = "import"


def read(source: list[Upload] | str, options: LoadOptions, *, by_face: bool = False) -> None:
    """Make the draft from a source. With `by_face`, any names in it are ignored."""
    data = visitor.current().data
    is_new = not (data.draft and data.draft.source is source)
    # What was typed so far is kept, whatever becomes of the new reading.
    before = data.draft or Draft(source, options)
    loader = before.loader
    if not loader or loader.source is not source:
        # A copy, or the new faces would count against the budget as held already.
        searched = dict(loader.searched or {}) if loader else {}
        loader = Loader(source, host.current().limits, searched=searched)
    draft = Draft(source, options, loader=loader, typed=before.typed)
    try:
        with show.progress() as progress, st.spinner("Reading"), resources.one_at_a_time():
            loaded = None if by_face else _with_faces(draft, loader, progress)
            faces, grouping = loaded.faces if loaded else None, None
            if faces is None or (loader.found and not faces.people):
                loaded, grouping = None, _group(draft, faces, loader, progress)
        visitor.check_budget([loaded or draft, grouping], replacing=[before, source])
        naming = None if grouping is None else Naming.of(grouping, before.naming)
        data.draft = replace(loaded or draft, naming=naming)
    except EigendashError as error:
        remedy = _remedy(error, source)
        # A shared server keeps no new file that neither an option nor more files can make readable.
        is_final = isinstance(error, LimitError) or not (remedy or host.current().local)
        sent = uploads.held(CHOOSER, None)
        if is_final and is_new and sent and sent.newest and source is sent.items:
            uploads.refuse(sent, error)
            st.rerun()
        readings = error.readings if isinstance(error, AmbiguousError) else ()
        problem = f"{error.fact} {remedy}"
        draft = replace(draft, problem=problem, readings=readings, naming=before.naming)
        try:  # The faces are kept for the answer to a question, if there is room for them.
            visitor.check_budget(draft, replacing=[before, source])
        except EigendashError:
            draft = replace(draft, loader=None)
        data.draft = draft


def _with_faces(draft: Draft, loader: Loader, progress: Progress) -> Draft | None:
    """Load the draft's source, or return None if each of its photos shows several people."""
    source, limits = draft.source, loader.limits
    try:
        faces = loader.load(draft.options, progress)
    except EigendashError as error:
        if error.code == "several_faces":
            return None
        raise
    file = Path(source) if isinstance(source, str) else source[0].data
    if container.is_gallery(file):
        draft = replace(draft, method=Gallery.load(file, limits=limits, fitted=False).method)
    return replace(draft, faces=faces)


def _group(draft: Draft, unnamed: FaceSet | None, loader: Loader, progress: Progress) -> Grouping:
    """Sort the faces by person. `unnamed` is what loading gave, which may explain why."""
    found = loader.every_face(draft.options, progress)
    why = (note for note in (unnamed.notes if unnamed else ()) if note.code == "table")
    found = replace(found, faces=replace(found.faces, notes=(*found.faces.notes, *why)))
    return group_faces(found, host.current().method or draft.method, progress)


def _remedy(error: EigendashError, source: list[Upload] | str) -> str:
    if isinstance(error, AmbiguousError) and error.readings:
        return "Choose the right reading below."
    if error.code == "encoding":
        return "Give the text encoding below."
    remedies = ["The options below can settle this."] if error.hint else []
    if not isinstance(source, str) and all(_is_list(file.name) for file in source):
        remedies.append("If it is a list of names, add the photos that it names.")
    return " ".join(remedies)


def _is_list(name: str) -> bool:
    return is_table(name) or name.lower().endswith(".txt")
