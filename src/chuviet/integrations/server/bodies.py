"""Receiving a request's body within limits of size and time."""

import asyncio
from contextlib import suppress

from fastapi import HTTPException, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

UPLOAD_SECONDS = 30
LINGER_SECONDS = 5


async def read_body(request: Request, limit: int) -> bytes:
    too_large = f"a body may have {limit:,} bytes; split the text, or raise --max-body"
    if int(request.headers.get("content-length", 0)) > limit:
        raise HTTPException(413, too_large)
    body = bytearray()
    try:
        async with asyncio.timeout(UPLOAD_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > limit:
                    raise HTTPException(413, too_large)
    except TimeoutError:
        late = f"the body must arrive within {UPLOAD_SECONDS} seconds"
        raise HTTPException(408, late, {"Connection": "close"}) from None
    return bytes(body)


class Linger:
    """Sends an early answer at once, but discards the rest of the request before ending it.

    Closing on a client that is still sending resets its connection, and it would never see why.
    """

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        unread = scope["method"] not in ("GET", "HEAD")

        async def receive_and_note() -> Message:
            nonlocal unread
            message = await receive()
            unread = message.get("more_body", False)
            return message

        async def send_and_linger(message: Message) -> None:
            if unread and message["type"] == "http.response.body" and not message.get("more_body"):
                await send({**message, "more_body": True})
                with suppress(TimeoutError):
                    async with asyncio.timeout(LINGER_SECONDS):
                        while unread:
                            await receive_and_note()
                message = {"type": "http.response.body"}
            await send(message)

        await self._app(scope, receive_and_note, send_and_linger)
