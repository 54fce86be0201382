"""The socket, and the process that serves it."""

import gc
import ipaddress
import os
import signal
import socket
import sys

import uvicorn
from fastapi import FastAPI

from chuviet.errors import ChuvietError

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
        listener = socket.create_server(address, family=family)
    except OSError as error:
        reason = os.strerror(error.errno or 0)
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


def create_server(app: FastAPI) -> uvicorn.Server:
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
    return uvicorn.Server(config)


def run(app: FastAPI, listener: socket.socket) -> None:
    """Serve until SIGINT or SIGTERM, finish the requests already taken, and return."""
    server = create_server(app)
    if sys.platform != "win32":
        signal.signal(signal.SIGPIPE, signal.SIG_IGN)  # or a client that hangs up would end the process
    # uvicorn raises the signal again once it has stopped, but for a server that is the normal end.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, server.handle_exit)
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.freeze()
    print(f"chuviet: serving on {address_of(listener)} (Ctrl-C stops it)", file=sys.stderr, flush=True)
    server.run([listener])
