"""Every use of Streamlit's internals. No other module imports from inside Streamlit.

Each function does a job for which Streamlit has no public way, and each is tested against a real
server in tests/browser/test_internals.py. `check` finds a mismatch before a visitor relies on one.
"""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from operator import attrgetter
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.exceptions import HTTPException
from starlette.formparsers import MultiPartParser
from streamlit.elements import spinner
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime import Runtime
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import ScriptRunContext, get_script_run_ctx
from streamlit.runtime.scriptrunner_utils.shared_run_state import SharedRunState
from streamlit.runtime.state import SessionState
from streamlit.runtime.uploaded_file_manager import UploadedFileRec
from streamlit.web.server.starlette import starlette_server

from eigendash.errors import EigendashError
from eigendash.ui.hosting.inbox import PIECE_BYTES

_DRAWING = ("delta", "logo", "navigation", "page_config_changed", "page_info_changed", "ref_hash")


def check() -> None:
    """Raise an `EigendashError` unless Streamlit has all that this module uses."""
    used: list[tuple[object, str]] = [
        (MultiPartParser, "spool_max_size"),
        (spinner, "DELAY_SECS"),
        (AppSession, "_enqueue_forward_msg"),
        (starlette_server, "_get_uvicorn_config_kwargs"),
        (Runtime, "is_active_session clear_user_info_for_session uploaded_file_mgr media_file_mgr"),
        (MemoryUploadedFileManager(""), "add_file endpoint"),
        (UploadedFileRec, "name data"),
        (MediaFileManager, "clear_session_refs remove_orphaned_files"),
        (ScriptRunContext, "run_with_active_hash is_history_navigation"),
        (SharedRunState(), "widget_ids_this_run.snapshot"),
        (SessionState(), "_new_widget_state.widget_metadata"),
    ]
    try:
        for owner, names in used:
            attrgetter(*names.split())(owner)
    except AttributeError as error:
        raise _mismatch(str(error)) from None
    is_other = in_a_server() and not isinstance(_uploads(), MemoryUploadedFileManager)
    if is_other or MultiPartParser.spool_max_size < PIECE_BYTES:
        raise _mismatch("it does not keep uploads in memory")


def in_a_server() -> bool:
    """Return whether a server is running the app. AppTest, for one, runs it without."""
    return Runtime.exists() and issubclass(type(Runtime.instance()), Runtime)


def web_server_options() -> dict[str, Any]:
    """Return what `streamlit run` would give uvicorn: the certificate, pings and message sizes."""
    return starlette_server._get_uvicorn_config_kwargs()


def session_id() -> str | None:
    """Return the session whose page this thread is drawing, or None in any other thread."""
    context = get_script_run_ctx(suppress_warning=True)
    return context.session_id if context else None


def moved_in_history() -> bool:
    """Return whether the browser's Back or Forward button started this run of the page."""
    return _context().is_history_navigation


def run_as_main_script(script: Path) -> None:
    """Run the app's entry script from inside a page, as if the server had started with it."""
    context = _context()
    with context.run_with_active_hash(context.pages_manager.main_script_hash):
        exec(compile(script.read_bytes(), script, "exec"), {})


def release_callbacks() -> None:
    """Drop the callbacks of widgets that are gone, which Streamlit keeps with all they hold."""
    context = _context()
    drawn = context.shared.widget_ids_this_run.snapshot()
    widgets = context.session_state._state._new_widget_state.widget_metadata
    for key, widget in list(widgets.items()):
        # A component's events have a key of their own, which contains the component's.
        if (widget.callback or widget.callbacks) and not any(own in key for own in drawn):
            widgets[key] = replace(widget, callback=None, callbacks=None, callback_args=None)


def show_spinners_after(seconds: float) -> None:
    """Set how long a job runs before its spinner appears. Streamlit waits half a second."""
    vars(spinner)["DELAY_SECS"] = seconds


def send_elements_together(seconds: float) -> None:
    """Have what a page draws wait this long at most for the end of its run, or a sign of progress.

    A browser renders the whole page again for each group of elements that reaches it.
    """
    send_now = AppSession._enqueue_forward_msg

    def enqueue(session: Any, message: ForwardMsg) -> None:
        delta, queue = message.delta, session._browser_queue
        is_progress = delta.HasField("new_transient") or delta.new_element.HasField("progress")
        if is_progress or message.WhichOneof("type") not in _DRAWING:
            return send_now(session, message)
        if queue.is_empty():
            asyncio.get_running_loop().call_later(seconds, session._message_enqueued_callback)
        return queue.enqueue(message)

    AppSession._enqueue_forward_msg = enqueue  # type: ignore[method-assign, assignment]


def upload_address() -> str:
    """Return the path, under the app's own, to which this session's browser may send files."""
    return f"{_uploads().endpoint}/{session_id()}/piece" if in_a_server() else ""


def divert_uploads(receive: Callable[[str, str, bytes], tuple[int, str] | None]) -> None:
    """Give each upload's session, name and content to `receive`, so that Streamlit keeps none.

    To refuse the upload, `receive` returns an HTTP status and the text of the answer.
    """

    def add_file(session_id: str, file: UploadedFileRec) -> None:
        if refusal := receive(session_id, file.name, file.data):
            raise HTTPException(*refusal)

    _uploads().add_file = add_file


def is_connected(session: str) -> bool:
    """Return whether a browser is connected to this session."""
    return Runtime.instance().is_active_session(session)


def end_session(session: str) -> None:
    """Close a disconnected session, which Streamlit does only when another visitor arrives."""
    runtime = Runtime.instance()
    runtime.media_file_mgr.clear_session_refs(session)
    runtime.clear_user_info_for_session(session)  # the one way to close it from any thread


def hold_downloads() -> Callable[[], None]:
    """Stop each run of a page from freeing unused downloads, and return the function that does it.

    Streamlit frees a file that was made on request at the second such call, which on a busy server
    comes before the browser has fetched it.
    """
    manager: Any = Runtime.instance().media_file_mgr
    release, manager.remove_orphaned_files = manager.remove_orphaned_files, lambda: None
    return release


def _uploads() -> Any:
    return Runtime.instance().uploaded_file_mgr


def _context() -> ScriptRunContext:
    context = get_script_run_ctx()
    assert context, "only a page's own thread has a context"
    return context


def _mismatch(cause: str) -> EigendashError:
    return EigendashError(
        f"eigendash cannot protect visitors' photos with Streamlit {st.__version__} ({cause}). "
        "Install the versions in eigendash's requirements.txt."
    )
