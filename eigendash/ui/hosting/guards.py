"""A server's guards: bounds on uploads, and the periodic sweep of ended visits and rooms."""

import functools
import gc
import logging
import signal
import threading
import time
import traceback
from collections.abc import Callable
from http import HTTPStatus
from typing import Any

import streamlit as st

from eigendash.errors import LimitError
from eigendash.ui.hosting import cache, host, internals, resources, rooms, visitor
from eigendash.ui.hosting.inbox import OVERHEAD, Piece

SWEEP = 15  # seconds between sweeps

_log = logging.getLogger("eigendash")


@st.cache_resource(show_spinner=False)
def install() -> None:
    """Install the guards once. If that fails, stop the server rather than run without them."""
    if not internals.in_a_server():
        return
    try:
        internals.check()
        internals.show_spinners_after(0.1)
        internals.send_elements_together(0.3)
        resources.share_one_heap()
        if not host.current().local:
            resources.keep_large_arrays_off_the_heap()
            _omit_messages_from_other_logs()
        internals.divert_uploads(receive_piece)
        release_downloads = internals.hold_downloads()
        threading.Thread(target=_keep_sweeping, args=(release_downloads,), daemon=True).start()
    except Exception as error:
        # `streamlit run` reaches our code only in a page, where an exception ends just that page.
        _log.critical("The server is stopping. %s", error)
        signal.raise_signal(signal.SIGTERM)
        raise


def receive_piece(session: str, header: str, content: bytes) -> tuple[int, str] | None:
    """Put a piece of a file into its visitor's inbox, or return a status and the reason not to.

    A file's first piece reserves the room for all of it, so a refused file never takes any.
    """
    me = next((each for each in visitor.everybody() if session in each.sessions), None)
    if me is None or (piece := Piece.parse(header)) is None:
        return HTTPStatus.BAD_REQUEST, "This is no piece of a visitor's file."
    inbox, size = me.data.inbox, piece.size + OVERHEAD
    if piece.id not in inbox:
        try:
            host.current().limits.check_sent(inbox.size + piece.size)
        except LimitError as error:
            return HTTPStatus.UNPROCESSABLE_ENTITY, error.fact
        if size > visitor.allowance(me):
            if size > visitor.allowance(me, with_inboxes=False):
                return HTTPStatus.UNPROCESSABLE_ENTITY, visitor.SERVER_FULL
            return HTTPStatus.TOO_MANY_REQUESTS, "Other files must be read first."
    return None if inbox.add(piece, content) else (HTTPStatus.CONFLICT, "Start the file again.")


def log_unexpected(error: Exception) -> None:
    """Log an exception. Its message may quote a visitor's file or name, so a host omits it."""
    _log.error("%s", _describe(error))


@functools.cache
def log_once(message: str) -> None:
    """Log a mistake in the host's settings, however many visitors meet it."""
    if internals.in_a_server():  # before that, the command prints the error itself
        _log.error("%s", message)


def _describe(error: BaseException) -> str:
    where = "".join(traceback.format_tb(error.__traceback__))
    return f"{repr(error) if host.current().local else type(error).__name__}\n{where}"


def _omit_messages_from_other_logs() -> None:
    """Treat the exceptions that Streamlit and the web server log as `log_unexpected` does."""
    make_record = logging.getLogRecordFactory()

    def without_message(*arguments: Any, **options: Any) -> logging.LogRecord:
        record = make_record(*arguments, **options)
        if record.exc_info and (error := record.exc_info[1]):
            record.exc_info, record.exc_text = None, _describe(error)
        return record

    logging.setLogRecordFactory(without_message)


def _keep_sweeping(release_downloads: Callable[[], None]) -> None:
    while True:
        time.sleep(SWEEP)
        visits = [each.end_if_gone for each in visitor.everybody()]
        for step in (*visits, rooms.close_expired, release_downloads):
            try:
                step()
            except Exception as error:  # one failure must not end the promise to forget
                log_unexpected(error)
        gc.collect()
        cache.results().drop()
        resources.release_memory()
