"""The web server that the `eigendash` command runs."""

import os
from collections.abc import Callable
from pathlib import Path

from eigendash.errors import EigendashError
from eigendash.progress import Progress
from eigendash.ui import APP
from eigendash.ui.hosting import host, inbox


def prepare(settings: host.Host, address: str, port: int, progress: Progress) -> Callable[[], None]:
    """Check Streamlit and read the source, so that a problem is reported in the terminal.

    Returns a function that serves on `address` and `port` until it is interrupted.
    """
    host.launch_as(settings)
    if settings.local:
        os.environ["STREAMLIT_SERVER_MAX_UPLOAD_SIZE"] = str(inbox.LOCAL_PIECE_MB)
    os.environ["STREAMLIT_SERVER_ADDRESS"] = address
    os.environ["STREAMLIT_SERVER_PORT"] = str(port)
    os.environ.setdefault("STREAMLIT_LOGGER_LEVEL", "error")

    import streamlit as st
    import uvicorn
    from starlette.middleware import Middleware
    from starlette.middleware.trustedhost import TrustedHostMiddleware

    # A web page elsewhere can point its own name at 127.0.0.1, but cannot send our Host header.
    names = ["localhost", "127.0.0.1", "[::1]", address] if settings.local else ["*"]
    app = st.App(APP, middleware=[Middleware(TrustedHostMiddleware, allowed_hosts=names)])

    from eigendash.ui import published
    from eigendash.ui.hosting import internals

    internals.check()
    options = internals.web_server_options()
    for file in filter(None, (options["ssl_certfile"], options["ssl_keyfile"])):
        if not Path(file).is_file():
            raise EigendashError(f"There is no file {file}, which Streamlit's SSL options name.")
    if key := published.source_key():
        published.store(key, progress)
    return lambda: uvicorn.run(app, host=address, port=port, log_level="warning", **options)


def scheme() -> str:
    """Return "https" if the prepared server has a certificate, or else "http"."""
    import streamlit as st

    return "https" if st.get_option("server.sslCertFile") else "http"
