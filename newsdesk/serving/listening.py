"""Running an application until it is told to stop."""

import signal
import socket
import sys

import uvicorn
from starlette.applications import Starlette

from newsdesk.errors import NewsdeskError


def listen(app: Starlette, host: str, port: int) -> None:
    """On SIGTERM it takes no new request, finishes those that it has, and exits with 0."""
    family, shown = (socket.AF_INET6, f"[{host}]") if ":" in host else (socket.AF_INET, host)
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise NewsdeskError(
            f"Cannot listen: {error.strerror}. Choose another --host or --port."
        ) from None
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))  # uvicorn passes it on once it is done
    # An access log would hold any text that a client puts into an address.
    config = uvicorn.Config(
        app, access_log=False, log_level="warning", proxy_headers=False, ws="none", workers=1
    )
    with listener:
        print(f"Serving at http://{shown}:{listener.getsockname()[1]}", file=sys.stderr)
        uvicorn.Server(config).run([listener])
