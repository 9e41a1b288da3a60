"""The file chooser that every page uses. Each chosen file is either used, or named with a reason.

The browser keeps a file until it is in the visitor's inbox (browser/chooser/outbox.js). A chooser
reads it from there into the visitor's data, where it stays with its data set until it is cleared.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from eigendash.errors import EigendashError
from eigendash.faces.limits import MB
from eigendash.sources.entries import Upload
from eigendash.ui.dataset import OpenDataset
from eigendash.ui.hosting import guards, host, inbox, internals, visitor
from eigendash.ui.hosting.uploaded import Slot, Uploaded
from eigendash.ui.widgets import components, text, wording
from eigendash.words import count, natural_key

T = TypeVar("T")
Reader = Callable[[list[Upload]], Sequence[Any]]

CAMERA = "camera.jpg"  # the name of a picture that was taken on the page
MAX_LISTED = 5  # files that are named in a line; a longer list is folded away
LOCAL_BYTES = 2000 * MB  # of one choice. More is better opened by its path.
UNEXPECTED = "eigendash itself failed while reading it. Try another copy of the file."


def chooser(
    label: str,
    key: str,
    dataset: OpenDataset | None,
    *,
    many: bool = False,
    camera: bool = False,
    read: Callable[[list[Upload]], Sequence[T]] = list,  # type: ignore[assignment]
    question: str = "",
) -> Uploaded[T] | None:
    """Draw a file chooser with the names of its files, and return what it holds, if anything.

    Choosers share their files if they share a `key` and a `dataset`. With `many`, each upload adds
    to the earlier ones. `read` turns new files into the items to keep, or raises an
    `EigendashError` to refuse them. Before the files are cleared, any `question` is asked.
    """
    slot = _slot(key, dataset)
    with st.container():
        inputs(label, slot, many=many, folders=many, camera=camera)
        with st.container():
            _read_new_files(slot, many, read)
        if uploaded := held(key, dataset):
            show_refused(slot, can_dismiss=bool(uploaded.files))
            _draw_contents(uploaded, key, partial(clear, key, dataset), question)
    return uploaded


def inputs(
    label: str, slot: Slot, *, many: bool, folders: bool, camera: bool, disabled: bool = False
) -> None:
    """Draw only the buttons of a chooser. Its files arrive in the inbox, under `slot.box`."""
    limits, key = host.current().limits, f"chooser-{slot.chooser}"
    most = limits.sent_bytes or (LOCAL_BYTES if many else limits.photo_bytes)
    remedy = "Send fewer or smaller files" if many else "Choose a smaller file"
    data = {
        "label": wording.say(label),
        "box": slot.box,
        "many": many,
        "folders": folders,
        "camera": camera and CAMERA,
        "disabled": disabled,
        "mostBytes": most,
        "tooLarge": f"The upload is larger than the limit of {most / MB:,g} MB. {remedy}.",
        "address": internals.upload_address(),
        "pieceBytes": inbox.LOCAL_PIECE_MB * MB if host.current().local else inbox.PIECE_BYTES,
        "receipt": st.session_state.get(f"{key}-receipt"),
    }
    components.mount("chooser", key, data, report=partial(_take_report, slot, many, key))


def held(key: str, dataset: OpenDataset | None) -> Uploaded[Any] | None:
    """Return what the chooser `key` holds for this data set, without drawing it."""
    return _all_held().get(_slot(key, dataset))


def clear(key: str, dataset: OpenDataset | None) -> None:
    """Discard what the chooser `key` holds for this data set."""
    _all_held().pop(_slot(key, dataset), None)


def discard(uploaded: Uploaded[Any]) -> None:
    """Discard these files once they have been used, unless more have arrived in the meantime."""
    slots = _all_held()
    for slot in [slot for slot, holds in slots.items() if holds is uploaded]:
        del slots[slot]


def refuse(uploaded: Uploaded[Upload], error: EigendashError) -> None:
    """Free the files that a chooser without a reader received last, and list them as refused."""
    slots, kept = _all_held(), len(uploaded.files) - uploaded.newest
    files = dict(list(uploaded.files.items())[:kept])
    before = replace(uploaded, files=files, items=uploaded.items[:kept], newest=0)
    for slot in [slot for slot, holds in slots.items() if holds is uploaded]:
        slots[slot] = before.refusing([(name, error.fact) for name in uploaded.names[kept:]])


def reason(error: Exception) -> str:
    """Return why a file was not used. An error that nobody expected is also logged."""
    if isinstance(error, EigendashError):
        return error.fact
    guards.log_unexpected(error)
    return UNEXPECTED


def show_refused(slot: Slot, *, can_dismiss: bool = True) -> None:
    """Name each file of this chooser that was not used, with the reason."""
    slots = _all_held()
    if not (refused := slots.get(slot, Uploaded()).refused):
        return
    if len(refused) <= MAX_LISTED:
        for name, why in refused:
            text.error(f"{name} was not used. {why.removeprefix(f'{name}: ')}")
    else:
        names, reasons = zip(*refused, strict=True)
        text.error(f"{len(refused):,} files were not used. {reasons[0] * (len(set(reasons)) == 1)}")
        st.dataframe({"File": names, "Reason": reasons}, hide_index=True, alt="Refused files")

    def dismiss() -> None:
        if (uploaded := _all_held().pop(slot, None)) and uploaded.files:
            _all_held()[slot] = replace(uploaded, refused=())

    if can_dismiss:
        st.button("Dismiss", key=f"{slot.chooser}-dismiss", on_click=dismiss)


def _all_held() -> dict[Slot, Uploaded[Any]]:
    return visitor.current().data.uploads


def _slot(key: str, dataset: OpenDataset | None) -> Slot:
    return Slot(key, dataset.key, dataset.framing) if dataset else Slot(key)


def _draw_contents(
    uploaded: Uploaded[Any], key: str, empty: Callable[[], None], question: str
) -> None:
    # Files that were chosen together arrive in any order, so they are listed by name.
    names, icon = sorted(uploaded.names, key=natural_key), ":material/close:"
    with st.container(horizontal=True, vertical_alignment="center"):
        if len(names) > MAX_LISTED:
            with st.expander(f"{count(len(names), 'file')} uploaded"):
                st.dataframe({"File": names}, hide_index=True, alt="Uploaded files")
        elif names:
            text.plain(f"Uploaded: {', '.join(names)}")
        if question:
            with st.popover("Clear", icon=icon, key=f"{key}-question"):
                text.plain(question)
                st.button("Clear anyway", key=f"{key}-clear", type="primary", on_click=empty)
        else:
            st.button("Clear", key=f"{key}-clear", icon=icon, on_click=empty)


def _take_report(slot: Slot, many: bool, key: str, report: dict[str, Any]) -> None:
    """Note the files that the browser could not deliver, and tell it of any that were lost here."""
    data, files = visitor.current().data, report["files"]
    if not many:  # only the latest choice counts
        data.inbox.free(*(file_id for file_id, _, _ in files[:-1]))
        files = files[-1:]
    missing = [file for file in files if not data.inbox.has_received(file[0])]
    data.inbox.free(*(file_id for file_id, _, _ in missing))
    if refused := [(str(name), str(why)) for _, name, why in missing if why]:
        with data.inbox.reading:
            before = data.uploads.get(slot, Uploaded()) if many else Uploaded()
            data.uploads[slot] = before.refusing(refused)
    lost = [file_id for file_id, _, why in missing if not why]
    st.session_state[f"{key}-receipt"] = {"id": report["id"], "lost": lost}


def _read_new_files(slot: Slot, many: bool, read: Reader) -> None:
    """Turn the unread files into items. If a click interrupts this, the next run repeats it."""
    data = visitor.current().data
    with data.inbox.reading:
        if not (unread := data.inbox.unread(slot.box)):
            return
        before = data.uploads.get(slot, Uploaded()) if many else Uploaded()
        arrived = list(unread.values()) if many else [*unread.values()][-1:]
        arrived.sort(key=lambda file: natural_key(file.name))
        new = [file for file in dict.fromkeys(arrived) if hash(file) not in before.files]
        after = _with_files(before, new, read) if new else before
        data.uploads[slot] = replace(after, newest=len(after.files) - len(before.files))
        data.inbox.free(*unread)


def _with_files(before: Uploaded[Any], files: list[Upload], read: Reader) -> Uploaded[Any]:
    """Add files to what a chooser holds. If that fails, each half is tried on its own."""
    try:
        items = [*before.items, *read(files)]
        host.current().limits.check_photos(len(items))
        visitor.check_budget(items, replacing=before.items)
    except Exception as error:
        if len(files) == 1:
            return before.refusing([(files[0].name, reason(error))])
    else:
        names = {hash(file): file.name for file in files}
        return replace(before, files=before.files | names, items=items)
    half = len(files) // 2
    return _with_files(_with_files(before, files[:half], read), files[half:], read)
