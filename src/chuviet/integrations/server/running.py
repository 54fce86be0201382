"""The socket, and the process that serves it."""

import asyncio
import gc
import ipaddress
import signal
import socket
import sys
from typing import Any

import uvicorn
from fastapi import FastAPI
from fastapi.concurrency import run_in_threadpool

from chuviet.errors import ChuvietError
from chuviet.integrations.server.shortage import Listener, allow_descriptors, is_shortage, report_shortage

MAX_CONNECTIONS = 1000
SHUTDOWN_SECONDS = 300
# A short request takes the GIL dozens of times, and by default would wait 5 ms for a long one each time.
_SWITCH_SECONDS = 0.0002


def listen(host: str, port: int) -> socket.socket:
    problem = f"cannot listen on {host!r}, port {port}"
    try:
        # IPv4 first, where a name has both.
        family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM))
    except (OSError, UnicodeError):
        raise ChuvietError(f"{problem}: the host is unknown") from None
    try:
        listener = Listener(fileno=socket.create_server(address, family=family).detach())
    except OSError as error:
        reason = str(error.strerror).partition(" (while")[0]
        raise ChuvietError(f"{problem}: {reason}; choose another with --port or --host") from None
    # Connections inherit this. Without it, an answer's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    # A client that vanished before its first request would otherwise count among the connections for ever.
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    return listener


def is_local(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def address_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


class Server(uvicorn.Server):
    failure: ChuvietError | None = None

    def stop_for(self, failure: ChuvietError) -> None:
        """A server that can no longer answer must end, so that whatever started it can start another."""
        self.failure, self.should_exit = failure, True

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        self._listeners = sockets or []
        asyncio.get_running_loop().set_exception_handler(self._on_loop_error)
        await run_in_threadpool(int)  # imports AnyIO's backend while there are descriptors to read it with
        await super().startup(sockets)

    def _on_loop_error(self, loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        error = context.get("exception")
        if is_shortage(error):
            report_shortage()
        elif not self.should_exit and not isinstance(error, ConnectionError):  # Windows reports each reset
            loop.default_exception_handler(context)

    async def on_tick(self, counter: int) -> bool:
        # On Windows, asyncio closes the listener for good when accepting one client fails.
        if any(listener.fileno() < 0 for listener in self._listeners):
            self.stop_for(ChuvietError("the system closed the server's port; start the server again"))
        return await super().on_tick(counter)


def create_server(app: FastAPI) -> Server:
    config = uvicorn.Config(
        app,
        loop="asyncio",
        http="h11",
        ws="none",
        lifespan="off",
        # uvicorn would log query strings and the messages of exceptions, which may hold users' text.
        access_log=False,
        log_level="critical",
        server_header=False,
        limit_concurrency=MAX_CONNECTIONS,
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
    )
    server = Server(config)
    app.state.stop_for = server.stop_for
    return server


def run(app: FastAPI, listener: socket.socket) -> None:
    """Serve until SIGINT or SIGTERM, finish the requests already taken, and return."""
    server = create_server(app)
    allow_descriptors(4 * MAX_CONNECTIONS)  # with room for the page's files, and for clients to be refused
    # uvicorn raises the signal again once it has stopped, but for a server that is the normal end.
    for number in (signal.SIGINT, signal.SIGTERM, getattr(signal, "SIGBREAK", signal.SIGINT)):
        signal.signal(number, server.handle_exit)
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.freeze()
    print(f"chuviet: serving on {address_of(listener)} (Ctrl-C stops it)", file=sys.stderr, flush=True)
    server.run([listener])
    if server.failure:
        raise server.failure
