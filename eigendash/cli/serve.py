"""The command that starts the dashboard."""

import os
import time
from dataclasses import replace
from ipaddress import ip_address
from threading import Thread
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from eigendash.cli.options import SOURCE_HELP, GalleryMethod, with_source_options
from eigendash.cli.terminal import print_notes, progress_bar
from eigendash.errors import EigendashError

if TYPE_CHECKING:
    from eigendash.loading import LoadOptions
    from eigendash.ui.hosting.host import Host

DEFAULT_PORTS = range(8501, 8601)


@with_source_options
def serve(
    options: "LoadOptions",
    source: Annotated[str | None, Argument(metavar="[SOURCE]", help=SOURCE_HELP)] = None,
    method: GalleryMethod = None,
    port: Annotated[
        int | None,
        Option(metavar="N", min=1, max=65535, help="By default, the first free port from 8501."),
    ] = None,
    host: Annotated[
        str,
        Option(metavar="H", help="The address to listen on. Any but loopback implies --hosted."),
    ] = "127.0.0.1",
    hosted: Annotated[
        bool, Option("--hosted", help="Keep visitors apart, and their photos off the disk.")
    ] = False,
    no_browser: Annotated[bool, Option("--no-browser", help="Do not open a browser.")] = False,
) -> None:
    """Open the dashboard, on the bundled faces or on a source."""
    from eigendash.ui import server
    from eigendash.ui.hosting import network

    settings = replace(choose_settings(source, options, host=host, hosted=hosted), method=method)
    port = _free_port(host, DEFAULT_PORTS if port is None else range(port, port + 1))
    try:
        with progress_bar() as progress:
            run = server.prepare(settings, host, port, progress)
    except EigendashError as error:
        # Visitors get a vague message about a bad source. The person who starts it needs the cause.
        raise (error.__cause__ if isinstance(error.__cause__, EigendashError) else error) from None

    # An address that means "every interface" can be listened on, but Windows cannot connect to it.
    address = "localhost" if host in ("", "0.0.0.0", "::") else host
    url = server.scheme() + (f"://[{address}]:{port}" if ":" in address else f"://{address}:{port}")
    if sub_path := os.environ.get("STREAMLIT_SERVER_BASE_URL_PATH", "").strip("/"):
        url += f"/{sub_path}/"
    mode = f"Galleries are kept in {settings.folder}" if settings.local else "It runs as hosted"
    where = f"eigendash is at {url}"
    # The browser still opens localhost, the only address at which it allows the camera over HTTP.
    if shared := settings.on_network and network.reachable(url):
        where += f" and, for others on this network, at {shared}"
    print_notes(where, f"{mode}. Press Ctrl+C to stop.")
    if not no_browser:
        Thread(target=_open_when_ready, args=(url, address, port), daemon=True).start()
    run()


def choose_settings(
    source: str | None, options: "LoadOptions", *, host: str, hosted: bool
) -> "Host":
    """Choose between local and hosted mode. Only a server on loopback may touch local files."""
    from eigendash.ui.hosting.host import Host

    if _is_loopback(host) and not hosted:
        return Host.on_this_computer(source, options)
    settings = Host.from_environment()
    on_network = host in ("", "0.0.0.0")
    return replace(
        settings, source=source or settings.source, options=options, on_network=on_network
    )


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _free_port(host: str, ports: range) -> int:
    import socket

    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for port in ports:
        try:
            with socket.create_server((host, port), family=family):
                return port
        except OSError as error:
            reason = error.strerror
    raise EigendashError(f"Cannot listen on {host}: {reason}. Choose another --port or --host.")


def _open_when_ready(url: str, address: str, port: int) -> None:
    import socket
    import webbrowser

    for _ in range(200):
        try:
            socket.create_connection((address, port), timeout=1).close()
        except OSError:
            time.sleep(0.05)
        else:
            webbrowser.open(url)
            return
