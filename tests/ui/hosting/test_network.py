"""The join link on a made-up laptop. Nothing is sent to any of these addresses."""

import socket
from types import SimpleNamespace

import psutil
import pytest

from eigendash.ui.hosting import host, network, tab

OTHERS = {
    "loopback": ("127.0.0.1", "255.0.0.0", None),
    "no lease": ("169.254.3.4", "255.255.0.0", None),
    "unplugged": ("10.0.0.5", "255.255.255.0", None),
    "tunnel": ("10.8.0.6", "255.255.255.0", "10.8.0.5"),
    "vpn": ("100.64.0.9", "255.255.255.255", None),
    "containers": ("172.17.0.1", "255.255.0.0", None),
}


@pytest.fixture
def interfaces(monkeypatch):
    table = OTHERS | {"wifi": ("192.168.1.20", "255.255.255.0", None)}

    def addresses():
        return {
            name: [SimpleNamespace(family=socket.AF_INET, address=ip, netmask=mask, ptp=peer)]
            for name, (ip, mask, peer) in table.items()
        }

    statuses = {name: SimpleNamespace(isup=name != "unplugged") for name in table}
    monkeypatch.setattr(psutil, "net_if_addrs", addresses)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: statuses)
    monkeypatch.setattr(network, "_CONTAINER_MARKS", ())
    return table


@pytest.mark.parametrize(
    ("on_network", "opened", "linked"),
    [
        (True, "localhost:8501", "192.168.1.20:8501"),
        (True, "[::1]:8502/faces", "192.168.1.20:8502/faces"),
        (True, "laptop.example:8501", "laptop.example:8501"),
        (False, "localhost:8501", "localhost:8501"),
    ],
)
def test_phones_can_reach_the_join_link(interfaces, monkeypatch, on_network, opened, linked):
    monkeypatch.setattr(host, "_launched", host.Host(on_network=on_network))
    monkeypatch.setattr(tab.st, "context", SimpleNamespace(url=f"http://{opened}/room"))
    assert tab.join_link("key") == f"http://{linked}/room#join=key"


def test_no_address_is_made_up_without_a_network(interfaces):
    for name in ("wifi", "containers", "vpn"):
        del interfaces[name]
    assert network.reachable("http://localhost:8501") is None


def test_a_container_does_not_give_its_inner_address(interfaces, monkeypatch, tmp_path):
    monkeypatch.setattr(network, "_CONTAINER_MARKS", (tmp_path,))
    assert network.reachable("http://localhost:8501") is None


@pytest.mark.parametrize("mirrored", [True, False])
def test_wsl_gives_its_address_only_if_windows_shares_it(interfaces, monkeypatch, mirrored):
    monkeypatch.setattr("platform.release", lambda: "5.15.146.1-microsoft-standard-WSL2")
    if mirrored:
        psutil.net_if_stats()["loopback0"] = SimpleNamespace(isup=True)
    assert network.reachable("https://localhost") == ("https://192.168.1.20" if mirrored else None)
    assert ("WSL" in network.advice()) != mirrored
