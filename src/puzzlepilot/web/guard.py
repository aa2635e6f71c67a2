"""Who may talk to the server. It can show the user's screen, so only their own page may."""

from __future__ import annotations

import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK = "127.0.0.1"

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:;"
        " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
        " require-trusted-types-for 'script'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """Lets a request through only with our host, our origin and the secret token.

    The token is in the address and not in a cookie, since cookies go to every port of a host.
    """

    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app = app
        # Browsers leave HTTP's own port out.
        ending = "" if port == 80 else f":{port}"
        self._hosts = (LOOPBACK + ending, "localhost" + ending)
        self._token = secrets.token_urlsafe(24)
        self._ticket: str | None = None

    @property
    def address(self) -> str:
        return f"http://{self._hosts[0]}/?token={self._token}"

    def single_use_address(self) -> str:
        """An address that works once, for a browser's command line, which other users can read."""
        self._ticket = secrets.token_urlsafe(24)
        return f"http://{self._hosts[0]}/?ticket={self._ticket}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        respond = self._intercept(Request(scope)) or self._app
        await respond(scope, receive, send_with_headers)

    def _intercept(self, request: Request) -> Response | None:
        """A refusal or a redirect, or None if the request may pass."""
        host = request.headers.get("host", "").lower()
        if host not in self._hosts:
            return _refusal(f"This server answers only to {self._hosts[0]}.")
        if request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return _refusal("This server answers only to its own page.")
        if request.scope["path"].startswith("/static/"):  # The same files for every user.
            return None
        if _same(request.query_params.get("token"), self._token):
            return None
        if _same(request.query_params.get("ticket"), self._ticket):
            self._ticket = None
            return RedirectResponse(self.address, 303)
        return _refusal("Open the whole address that 'puzzlepilot ui' printed, with its token.")


def _same(given: str | None, secret: str | None) -> bool:
    if given is None or secret is None:
        return False
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())


def _refusal(message: str) -> Response:
    return PlainTextResponse(message, 403)
