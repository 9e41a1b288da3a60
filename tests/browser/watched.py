"""`streamlit run` with a quick sweep, which reports on request what it holds.

A test writes the file ~/request.json, with any environment variables to set, and the report then
appears in ~/held.json. The sweep ends visits and frees downloads only while IMPATIENT is set, so
that a slow machine cannot fail a test. FAULT breaks one thing: "sweep" or "attribute".
"""

import gc
import json
import os
import threading
import time
from pathlib import Path

from starlette.formparsers import MultiPartParser
from streamlit.runtime import Runtime
from streamlit.web import cli

from eigendash import FaceSet
from eigendash.ui import published
from eigendash.ui.hosting import cache, guards, internals, rooms, visitor

GRACE = visitor.GRACE

most_uploaded = 0
hold_downloads = internals.hold_downloads
receive_piece, is_connected = guards.receive_piece, internals.is_connected
failures = iter(range(3))


def uploaded():
    return sum(each.data.inbox.size for each in visitor.everybody())


def receive_and_measure(*piece):
    global most_uploaded
    answer = receive_piece(*piece)
    most_uploaded = max(most_uploaded, uploaded())
    return answer


def failing_at_first(session, file="Ada.jpg"):
    if next(failures, None) is not None:
        raise RuntimeError(file)
    return is_connected(session)


def hold_downloads_until_impatient():
    release = hold_downloads()
    return lambda: os.environ.get("IMPATIENT") and release()


def held():
    global most_uploaded
    runtime, most, most_uploaded = Runtime.instance(), most_uploaded, 0
    # Another thread may be half-way through making a set.
    sets = [each for each in gc.get_objects() if type(each) is FaceSet and "labels" in vars(each)]
    shared = {store.read() for store in list(published._loaded.values())}
    return {
        "visitors": len(visitor.everybody()),
        "rooms": len(rooms.all_open()),
        "sessions": len(runtime._session_mgr.list_sessions()),
        "downloads": len(runtime.media_file_mgr._storage._files_by_id),
        "uploaded": uploaded() + len(runtime.uploaded_file_mgr.file_storage),
        "most_uploaded": most,
        "private_results": len(cache.results().owners() - shared),
        "people": sorted({name for faces in sets for name in faces.labels if name.istitle()}),
    }


def answer_requests():
    request, draft = Path.home() / "request.json", Path.home() / "draft"
    while True:
        time.sleep(0.05)
        if request.exists():
            os.environ.update(json.loads(request.read_text()))
            visitor.GRACE = 1 if os.environ.get("IMPATIENT") else GRACE
            request.unlink()
            draft.write_text(json.dumps(held()))
            draft.replace(Path.home() / "held.json")


if __name__ == "__main__":
    guards.SWEEP = 2
    guards.receive_piece = receive_and_measure
    internals.hold_downloads = hold_downloads_until_impatient
    match os.environ.get("FAULT"):
        case "sweep":
            internals.is_connected = failing_at_first
        case "attribute":
            del MultiPartParser.spool_max_size
    threading.Thread(target=answer_requests, daemon=True).start()
    cli.main()
