"""The checks that need no server. tests/browser/test_internals.py has the rest."""

import asyncio
import os
import re
import sys
from types import SimpleNamespace

import pytest
import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime import Runtime
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.forward_msg_queue import ForwardMsgQueue
from streamlit.testing.v1.util import patch_config_options

from eigendash import EigendashError
from eigendash.progress import silent
from eigendash.ui import APP, server
from eigendash.ui.hosting import internals
from eigendash.ui.hosting.host import Host


def test_no_module_uses_a_private_name_of_the_standard_library():
    private = re.compile(r"\b(\w+)(?:\.\w+)*\._[a-zA-Z]|from (\w+)[\w.]* import .*\b_[a-zA-Z]")
    for file in APP.parent.glob("eigendash/**/*.py"):
        source = file.read_text("utf-8")
        imported = set(re.findall(r"^\s*(?:from|import) (\w+)", source, re.M))
        owners = {a or b for a, b in private.findall(source)}
        assert not owners & imported & sys.stdlib_module_names, file


def test_uploads_that_are_not_kept_in_memory_are_a_mismatch(monkeypatch):
    monkeypatch.setattr(internals, "in_a_server", lambda: True)
    monkeypatch.setattr(internals, "_uploads", object)
    with pytest.raises(EigendashError, match="in memory"):
        internals.check()


def test_no_other_module_imports_from_inside_streamlit():
    inside = re.compile(
        r"^\s*(from|import) (streamlit\.(?!typing|errors|delta_generator)|starlette\.formparsers)",
        re.M,
    )
    files = [APP, *APP.parent.glob("pages/*.py"), *APP.parent.glob("eigendash/**/*.py")]
    found = [file.name for file in files if inside.search(file.read_text("utf-8"))]
    assert found == ["internals.py"]


@pytest.mark.parametrize(
    ("owner", "name"),
    [(MultiPartParser, "spool_max_size"), (Runtime, "clear_user_info_for_session")],
)
def test_the_command_does_not_start_on_a_mismatch(monkeypatch, owner, name):
    monkeypatch.setattr(os, "environ", os.environ.copy())
    monkeypatch.delattr(owner, name)
    with pytest.raises(EigendashError, match=name):
        server.prepare(Host(), "127.0.0.1", 0, silent)


def test_the_command_follows_streamlits_pings_and_certificate(monkeypatch, tmp_path):
    monkeypatch.setattr(os, "environ", os.environ.copy())
    monkeypatch.setattr("uvicorn.run", lambda app, **options: options)
    monkeypatch.setattr(st, "App", lambda *_, **__: None)
    file = tmp_path / "both.pem"
    ssl = {"server.sslCertFile": str(file), "server.sslKeyFile": str(file)}
    with patch_config_options(ssl | {"server.websocketPingInterval": 120}):
        with pytest.raises(EigendashError, match=r"both\.pem"):
            server.prepare(Host(), "127.0.0.1", 0, silent)
        file.touch()
        options = server.prepare(Host(), "127.0.0.1", 0, silent)()
    assert (options["ws_ping_timeout"], options["ssl_certfile"]) == (120, str(file))


def test_elements_wait_for_the_end_of_a_run_for_progress_or_for_a_moment(monkeypatch):
    monkeypatch.setattr(AppSession, "_enqueue_forward_msg", AppSession._enqueue_forward_msg)
    internals.send_elements_together(0.01)
    queue, sent = ForwardMsgQueue(), []
    session = SimpleNamespace(
        _browser_queue=queue, _message_enqueued_callback=lambda: sent.append(len(queue.flush()))
    )

    async def run(*kinds, ends=False):
        for place, kind in enumerate(kinds):
            message = ForwardMsg(
                delta={"new_element": {kind: {}}}, metadata={"delta_path": [place]}
            )
            AppSession._enqueue_forward_msg(session, message)
        if ends:
            AppSession._enqueue_forward_msg(session, ForwardMsg(script_finished=0))
        at_once = sent.copy()
        await asyncio.sleep(0.02)  # The loop runs its timers in order, however late.
        later = list(filter(None, sent[len(at_once) :]))
        sent.clear()
        return at_once, later

    assert asyncio.run(run("html", "html", ends=True)) == ([3], [])
    assert asyncio.run(run("html", "progress", "html")) == ([2], [1])
