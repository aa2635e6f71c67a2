"""Listening on loopback, in a thread, so that Ctrl-C reaches the command at once."""

from __future__ import annotations

import logging
import os
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import uvicorn
from starlette.types import ASGIApp

from puzzlepilot.errors import SetupError
from puzzlepilot.web.guard import LOOPBACK, Guard


@contextmanager
def serving(app: ASGIApp, port: int = 0) -> Iterator[Guard]:
    """Serve the application behind a guard, which knows the address. Port 0 is any free one."""
    with _listener(port) as listener:
        guard = Guard(app, listener.getsockname()[1])
        config = uvicorn.Config(
            guard,
            ws="none",
            lifespan="off",
            log_config=None,
            log_level=logging.ERROR,
            access_log=False,  # It would hold the token.
            proxy_headers=False,
            server_header=False,
        )
        server = uvicorn.Server(config)

        def serve() -> None:
            server.run([listener])

        thread = threading.Thread(target=serve, daemon=True)
        thread.start()
        try:
            yield guard
        finally:
            # A page that follows a window never hangs up, so connections are not waited for.
            logging.getLogger("uvicorn.error").setLevel(logging.CRITICAL)
            server.should_exit = server.force_exit = True
            thread.join(2)


def _listener(port: int) -> socket.socket:
    try:
        listener = socket.create_server((LOOPBACK, port))
    except OSError as error:
        cause = os.strerror(error.errno or 0).lower()
        raise SetupError(f"cannot listen on port {port}: {cause}; try another --port") from None
    # Connections inherit this. Without it each answer's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
