"""Which mode the dashboard starts in. The server is replaced, so nothing listens on any address."""

import socket

import numpy as np
import pytest

from eigendash.cli import serve
from eigendash.faces.limits import HOSTED, LOCAL
from eigendash.ui import server
from eigendash.ui.hosting import network


@pytest.fixture
def started(monkeypatch):
    """The settings and the address of each server that a command would have run."""
    calls = []

    def prepare(settings, address, port, progress):
        return lambda: calls.append((settings, address))

    monkeypatch.setattr(server, "prepare", prepare)
    monkeypatch.setattr(serve, "_free_port", lambda host, ports: ports[0])
    monkeypatch.setattr(serve, "_open_when_ready", lambda *where: None)
    return calls


@pytest.mark.parametrize("host", ["127.0.0.1", "127.0.0.2", "::1", "localhost"])
def test_loopback_is_local_unless_hosted_is_given(run, started, host):
    run("serve", "--host", host)
    run("serve", "--host", host, "--hosted")
    (local, _), (hosted, _) = started
    assert (local.local, local.limits) == (True, LOCAL)
    assert (hosted.local, hosted.folder, hosted.limits.photos) == (False, None, HOSTED.photos)


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "0", "192.0.2.7", "localhost.invalid"])
def test_any_other_host_forces_hosted_mode(run, started, host):
    assert "runs as hosted" in run("serve", "--host", host).err
    ((settings, address),) = started
    assert (settings.local, settings.folder, address) == (False, None, host)


@pytest.mark.parametrize(("host", "shared"), [("0.0.0.0", True), ("127.0.0.1", False)])
def test_a_server_on_every_interface_gives_its_address(run, started, monkeypatch, host, shared):
    monkeypatch.setattr(network, "_own_address", lambda: "192.0.2.7")
    assert ("http://192.0.2.7:8501" in run("serve", "--hosted", "--host", host).err) == shared
    assert started[0][0].on_network == shared


def test_no_command_opens_the_local_dashboard_on_loopback(run, started):
    assert "http://127.0.0.1:8501" in run().err
    ((settings, address),) = started
    assert (settings.local, settings.source, address) == (True, None, "127.0.0.1")


def test_the_source_and_its_options_reach_a_hosted_dashboard(run, started):
    run("serve", "photos", "--hosted", "--exclude", "*.txt")
    ((settings, _),) = started
    assert (settings.source, settings.options.exclude) == ("photos", ("*.txt",))


def test_the_method_reaches_the_dashboard(run, started):
    run("serve", "--method", "numpy:ravel")
    ((settings, _),) = started
    assert settings.method.embedding is np.ravel


def test_a_port_that_is_in_use_gets_a_message(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = run("serve", "--no-browser", "--port", taken.getsockname()[1])
    assert done.status == 1
    assert "another --port" in done.err
