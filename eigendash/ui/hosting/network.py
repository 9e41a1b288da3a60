"""This computer's address on its network, found without sending anything."""

import platform
import socket
from ipaddress import IPv4Interface
from pathlib import Path
from urllib.parse import urlsplit

_CONTAINER_MARKS = (Path("/.dockerenv"), Path("/run/.containerenv"))


def is_only_here(url: str) -> bool:
    """Return whether a link leads to this server only on the computer that runs it."""
    return urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1", "0.0.0.0")


def is_hidden_by_windows() -> bool:
    """Return whether this is WSL 2 on its private network, which only its own Windows reaches."""
    import psutil

    # WSL has that interface in mirrored mode, in which it shares the addresses of Windows.
    return "microsoft-standard" in platform.release() and "loopback0" not in psutil.net_if_stats()


def advice() -> str:
    """Return what to do about a link that leads here only on this computer."""
    if is_hidden_by_windows():
        return "Start eigendash in Windows itself, or turn on WSL's mirrored networking."
    return (
        "Open the dashboard by this computer's network address, such as 192.168.1.20, and open "
        "the room there."
    )


def reachable(url: str) -> str | None:
    """Return a link to this computer as others must type it, or None if that is unknown."""
    parts, address = urlsplit(url), _own_address()
    port = f":{parts.port}" if parts.port else ""
    return address and parts._replace(netloc=address + port).geturl()


def _own_address() -> str | None:
    """Return the IPv4 address that a phone nearby most likely reaches."""
    import psutil

    if is_hidden_by_windows() or any(mark.exists() for mark in _CONTAINER_MARKS):
        return None  # Phones would need the address of the outer system, which is not seen here.
    running = {name for name, status in psutil.net_if_stats().items() if status.isup}
    interfaces = [
        IPv4Interface(f"{each.address}/{each.netmask or 32}")
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in running and each.family == socket.AF_INET and not each.ptp
    ]
    usable = [each for each in interfaces if not (each.is_loopback or each.is_link_local)]
    return str(min(usable, key=_unlikeliness).ip) if usable else None


def _unlikeliness(interface: IPv4Interface) -> tuple[bool, bool]:
    # A VPN's address has no neighbours, and a computer is the first host of the networks that it
    # makes for containers and virtual machines.
    network = interface.network
    return network.num_addresses == 1, interface.ip == network.network_address + 1
