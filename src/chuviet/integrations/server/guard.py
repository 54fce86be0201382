"""What every request passes through: a check of its host, security headers, and a log that holds no text."""

import logging
import re
import traceback

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from chuviet.integrations.server.shortage import is_shortage, report_shortage

_POLICY = (
    b"default-src 'none'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
)
_PAGE_POLICY = (
    _POLICY + b"script-src 'self'; style-src 'self'; img-src 'self'; require-trusted-types-for 'script'"
)
# Swagger UI starts from an inline script, and its style sheet holds its icons.
_DOCS_POLICY = (
    _POLICY + b"script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; img-src 'self' data:"
)
_HEADERS = (
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
    (b"cache-control", b"no-cache"),  # or an upgrade could pair a new page with an old script
)
# Any other name could be a web site's own, pointed at this machine so that its pages can read our answers.
_LOCAL_HOST = re.compile(r"(localhost|[\d.]*|\[[\da-f:.]+\])(:\d+)?", re.IGNORECASE)
_WRONG_HOST = "on loopback, Host must be localhost or an address; a proxy should send Host: localhost"

_log = logging.getLogger("chuviet.server")


class Guard:
    def __init__(self, app: ASGIApp, *, local: bool) -> None:
        self._app, self._local = app, local

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        policy = _DOCS_POLICY if scope["path"] == "/docs" else _PAGE_POLICY
        started = False

        async def send_with_headers(message: Message) -> None:
            nonlocal started
            if message["type"] == "http.response.start":
                started = True
                message["headers"] = [*message["headers"], (b"content-security-policy", policy), *_HEADERS]
            await send(message)

        app = self._app
        if self._local and not _LOCAL_HOST.fullmatch(Headers(scope=scope).get("host", "")):
            app = JSONResponse({"detail": _WRONG_HOST}, 421)
        try:
            await app(scope, receive, send_with_headers)
        except ClientDisconnect:
            pass
        except Exception as error:
            if is_shortage(error):
                report_shortage()
                failure = JSONResponse({"detail": "too many connections are open"}, 503, {"Retry-After": "1"})
            else:
                # An exception's message may quote the text, so only its type and its place are told.
                places = "".join(traceback.format_tb(error.__traceback__)).rstrip()
                _log.error("chuviet: error: a request failed with %s\n%s", type(error).__name__, places)
                failure = JSONResponse({"detail": "the server failed; its log says where"}, 500)
            if not started:
                await failure(scope, receive, send_with_headers)
