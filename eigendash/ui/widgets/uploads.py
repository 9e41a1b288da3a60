"""The file chooser that every page uses.

Its files move at once from Streamlit to the visitor's data, where they are listed by name and stay
with their data set until they are cleared.
"""

import secrets
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import streamlit as st
from streamlit.typing import UploadedFile

from eigendash.errors import EigendashError
from eigendash.faces.limits import MB
from eigendash.sources.entries import Upload
from eigendash.ui.dataset import OpenDataset
from eigendash.ui.hosting import host, internals, visitor
from eigendash.ui.hosting.uploaded import Slot, Uploaded
from eigendash.ui.widgets import components, text
from eigendash.words import count, natural_key

T = TypeVar("T")

CAMERA = "camera.jpg"  # the name of a picture that was taken on the page
MAX_LISTED = 5  # files that are named in a line; a longer list is folded away


def chooser(
    label: str,
    key: str,
    dataset: OpenDataset | None,
    *,
    many: bool = False,
    folders: bool = True,
    camera: bool = False,
    read: Callable[[list[Upload]], Sequence[T]] = list,  # type: ignore[assignment]
) -> Uploaded[T] | None:
    """Draw a file chooser, with the names of its files, its errors and a button that clears it.

    Parameters
    ----------
    label : str
        What to upload, as Markdown.
    key : str
        The chooser's name. Choosers on different pages share their files if they share a key.
    dataset : OpenDataset or None
        The data set that the files belong to, or None if they belong to none.
    many : bool, default=False
        Whether to take several files. Each upload then adds to the earlier ones.
    folders : bool, default=True
        Whether a chooser of several files offers to take a folder too.
    camera : bool, default=False
        Whether to offer the camera too.
    read : callable, default=list
        Turns newly arrived files into the items to keep. It may raise an `EigendashError`, which
        is shown after the names of the files.

    Returns
    -------
    Uploaded or None
        What the chooser holds, or None if nothing was uploaded. A failed upload gives no items.
    """
    slot = _slot(key, dataset)
    with st.container(key=f"chooser-{key}"):
        _draw_inputs(label, slot, many=many, folders=many and folders, camera=camera)
        with st.container():
            _read_new_files(slot, read)
            if uploaded := held(key, dataset):
                _draw_contents(uploaded, key, dataset)
    return uploaded


def held(key: str, dataset: OpenDataset | None) -> Uploaded[Any] | None:
    """Return what the chooser `key` holds for this data set, without drawing it."""
    return _all_held().get(_slot(key, dataset))


def clear(key: str, dataset: OpenDataset | None) -> None:
    """Discard what the chooser `key` holds for this data set."""
    _all_held().pop(_slot(key, dataset), None)
    _empty_inputs(key)


def discard(uploaded: Uploaded[Any]) -> None:
    """Discard these files once they have been used, unless more have arrived in the meantime."""
    slots = _all_held()
    for slot in [slot for slot, holds in slots.items() if holds is uploaded]:
        del slots[slot]


def _all_held() -> dict[Slot, Uploaded[Any]]:
    return visitor.current().data.uploads


def _slot(key: str, dataset: OpenDataset | None) -> Slot:
    return Slot(key, dataset.key, dataset.framing) if dataset else Slot(key)


def _draw_inputs(label: str, slot: Slot, *, many: bool, folders: bool, camera: bool) -> None:
    key, limits = slot.chooser, host.current().limits
    prefix = f"{key}-{slot.dataset}-{st.session_state.get(f'{key}-inputs')}"
    most = limits.sent_bytes or (None if many else limits.photo_bytes)

    def arriving(kind: str, name: str = "") -> dict[str, Any]:
        widget = f"{prefix}-{kind}"
        return {"key": widget, "on_change": partial(_receive, slot, many, widget, name)}

    files = partial(
        st.file_uploader,
        max_upload_size=most and min(most // MB, st.get_option("server.maxUploadSize")),
    )
    if folders:
        left, right = st.columns(2)
        with left:
            files(label, accept_multiple_files=True, **arriving("files"))
        with right:
            files("Or a folder", accept_multiple_files="directory", **arriving("folder"))
    else:
        files(label, accept_multiple_files=many, **arriving("files"))
    with st.container(key=f"unseen-{key}"):
        failed = partial(_receive_failures, slot, many)
        components.mount("failed_uploads", f"{key}-failures", failed=failed)
    if camera and st.toggle("Camera", key=f"{key}-camera"):
        advice = "Take a few, turning your head a little" if many else "Look at the camera"
        st.camera_input(advice, resolution="720p", **arriving("camera", CAMERA))


def _draw_contents(uploaded: Uploaded[Any], key: str, dataset: OpenDataset | None) -> None:
    for error in uploaded.errors:
        text.error(error)
    names = uploaded.names
    with st.container(horizontal=True, vertical_alignment="center"):
        if len(names) > MAX_LISTED:
            with st.expander(f"{count(len(names), 'file')} uploaded"):
                st.dataframe({"File": names}, hide_index=True, alt="Uploaded files")
        elif names:
            text.plain(f"Uploaded: {', '.join(names)}")
        st.button(
            "Clear",
            key=f"{key}-clear",
            icon=":material/close:",
            on_click=clear,
            args=(key, dataset),
        )


def _empty_inputs(key: str) -> None:
    # A new key is the only way to empty one of Streamlit's choosers.
    st.session_state[f"{key}-inputs"] = secrets.token_hex(4)


def _receive(slot: Slot, many: bool, widget: str, name: str) -> None:
    """Move the files that have arrived in a widget to the slot. `name` replaces their own."""
    value = st.session_state.get(widget)
    # A rerun during a long read calls this again, with placeholders for the files that it removed.
    given = value if isinstance(value, list) else [value]
    arrived = [file for file in given if isinstance(file, UploadedFile)]
    if not arrived:
        return
    if refusal := next(filter(None, map(internals.refusal, arrived)), None):
        _add(slot, many, errors=[_not_kept([file.name for file in arrived], refusal)])
    else:
        unread = [Upload(name or file.name, file.getvalue()) for file in arrived]
        _add(slot, many, unread=unread)
    for file in arrived:
        internals.release_upload(file)
    _empty_inputs(slot.chooser)
    if not many:
        st.session_state[f"{slot.chooser}-camera"] = False


def _receive_failures(slot: Slot, many: bool, failures: list[list[str]]) -> None:
    """Record the files that the browser did not send, each given as its name and the reason."""
    _add(slot, many, errors=[f"{name} was not uploaded. {reason}" for name, reason in failures])


def _add(
    slot: Slot, many: bool, *, unread: Sequence[Upload] = (), errors: Sequence[str] = ()
) -> None:
    before = _all_held().get(slot, Uploaded()) if many else Uploaded()
    _all_held()[slot] = replace(
        before,
        unread=[*before.unread, *unread],
        errors=list(dict.fromkeys([*before.errors, *errors])),
    )


def _read_new_files(slot: Slot, read: Callable[[list[Upload]], Sequence[Any]]) -> None:
    """Turn the unread files into items. If a click interrupts this, the next run repeats it."""
    before, limits = _all_held().get(slot), host.current().limits
    if before is None or not before.unread:
        return
    in_order = sorted(before.unread, key=lambda file: natural_key(file.name))
    new = {hash((file.name, file.data)): file for file in in_order}
    new = {key: file for key, file in new.items() if key not in before.files}
    after = replace(before, unread=[])
    try:
        limits.check_sent(sum(len(file.data) for file in new.values()))
        items = [*before.items, *read(list(new.values()))] if new else before.items
        limits.check_photos(len(items))
        visitor.check_budget(items, replacing=before)
        names = {key: file.name for key, file in new.items()}
        after = replace(after, files=before.files | names, items=items)
    except EigendashError as error:
        sentence = _not_kept([file.name for file in in_order], error)
        after = replace(after, errors=[*before.errors, sentence])
    except Exception:
        _all_held()[slot] = after  # or the same files would break the page on every run
        raise
    _all_held()[slot] = after


def _not_kept(names: list[str], error: EigendashError) -> str:
    """Return the sentence for a failed upload, which names its file or the first of several."""
    if len(names) > 1:
        return f"{names[0]} and {count(len(names) - 1, 'other file')} were not kept. {error.fact}"
    return f"{names[0]}: {error.fact}"
