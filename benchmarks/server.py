"""The server under load: latency, throughput beside a route that does nothing, errors and memory.

    python -m benchmarks.server DATA WORK [--seconds 60]

It starts `chuviet serve` on loopback, and compares every answer with the library's. Needs Linux, for /proc.
The clients are plain sockets in one process, so that they take little CPU from the server.
"""

import argparse
import asyncio
import json
import random
import re
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, cycle, islice, takewhile
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

import chuviet
from benchmarks.measure import CHUVIET, print_table, unpack
from chuviet.tasks._answers import ner_answer, restore_answer, segment_answer, suggest_answer

CLIENTS = 64
NOTHING = "/health, which does nothing"
LIBRARY: dict[str, Callable[[str], Any]] = {
    "/restore": lambda text: restore_answer(chuviet.Restorer().analyze(text)),
    "/suggest": lambda text: suggest_answer(text, chuviet.suggest(text)),
    "/segment": lambda text: segment_answer(text, chuviet.segment(text)),
    "/ner": lambda text: ner_answer(text, chuviet.entities(text)),
}


class Call(NamedTuple):
    request: bytes
    is_right: Callable[[bytes], bool]


def post(route: str, text: str, expected: Any) -> Call:
    body = json.dumps({"text": text}, ensure_ascii=False).encode()
    head = f"POST {route} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n\r\n"
    verified: set[bytes] = set()  # so that a repeated answer is not parsed again

    def is_right(answer: bytes) -> bool:
        if answer not in verified and json.loads(answer) == expected:
            verified.add(answer)
        return answer in verified

    return Call(head.encode() + body, is_right)


class Load:
    def __init__(self, port: int) -> None:
        self.port = port
        self.faults: Counter[str] = Counter()

    async def client(self, calls: Iterator[Call]) -> list[float]:
        """Make the calls one after another on one connection. Gives the milliseconds of each."""
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        times = []
        try:
            for call in calls:
                start = time.perf_counter()
                writer.write(call.request)
                head = await reader.readuntil(b"\r\n\r\n")
                body = await reader.readexactly(int(re.findall(rb"(?i)content-length: (\d+)", head)[0]))
                times.append(1000 * (time.perf_counter() - start))
                if not head.startswith(b"HTTP/1.1 200"):
                    self.faults["errors"] += 1
                elif not call.is_right(body):
                    self.faults["different"] += 1
        except (OSError, asyncio.IncompleteReadError):
            self.faults["errors"] += 1
        writer.close()
        return times

    async def crowd(self, calls: Sequence[Call], seconds: float) -> tuple[float, list[float]]:
        """Requests a second, and the milliseconds of each."""
        start = time.perf_counter()
        shared = takewhile(lambda _: time.perf_counter() < start + seconds, cycle(calls))
        times = list(chain(*await asyncio.gather(*(self.client(shared) for _ in range(CLIENTS)))))
        return len(times) / (time.perf_counter() - start), times

    async def beside(self, long: Call, calls: Sequence[Call]) -> tuple[float, list[float]]:
        """The milliseconds of a long call, and of the short ones that were made meanwhile."""
        answers: list[bytes] = []  # checked afterwards, as parsing one would hold up the other client
        unchecked = long._replace(is_right=lambda answer: answers.append(answer) or True)
        running = asyncio.create_task(self.client(iter([unchecked])))
        times = await self.client(takewhile(lambda _: not running.done(), cycle(calls)))
        self.faults["different"] += not all(map(long.is_right, answers))
        return (await running)[0], times


def spread(times: Sequence[float]) -> list[str]:
    ordered = sorted(times)
    return [f"{ordered[int(share * (len(ordered) - 1))]:.1f}" for share in (0.5, 0.99, 1)]


def megabytes(pid: int) -> int:
    return int(re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) // 1024


def call_to(route: str, text: str) -> Call:
    return post(route, text, LIBRARY[route](text))


def calls_by_route(sentences: Sequence[str]) -> dict[str, list[Call]]:
    bare = list(map(chuviet.strip, sentences))
    halves = [" ".join(text.split()[: text.count(" ") // 2 + 1]) for text in bare]
    texts = {"/restore": bare, "/suggest": halves, "/segment": sentences, "/ner": sentences}
    return {route: [call_to(route, text) for text in texts[route]] for route in LIBRARY}


def long_text(sentences: Sequence[str], size: int) -> str:
    """Characters that take a byte each in JSON, so that the body's size is known."""
    text = chuviet.strip(" ".join(sentences)).encode("ascii", "ignore").decode()
    return "".join(islice(cycle(re.sub(r'["\\\x00-\x1f]', "", text)), size))


async def measure(pid: int, port: int, sentences: Sequence[str], seconds: float, long: int) -> bool:
    load, routes = Load(port), calls_by_route(sentences)
    health = Call(b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n", lambda answer: b'"ok"' in answer)
    kinds = {NOTHING: [health] * len(sentences), **routes}
    alone = {name: await load.client(iter(calls)) for name, calls in kinds.items()}
    rates = {name: (await load.crowd(calls, seconds / 6))[0] for name, calls in kinds.items()}
    print_table(
        ["Route", "One client: median ms", "p99", "Worst", f"{CLIENTS} clients: a second", "Ratio"],
        (
            [name, *spread(alone[name]), f"{rate:,.0f}", f"{rate / rates[NOTHING]:.2f}"]
            for name, rate in rates.items()
        ),
    )

    mixed = asyncio.create_task(load.crowd(list(chain(*zip(*routes.values(), strict=True))), seconds))
    memory = [megabytes(pid)]
    for _ in range(6):
        await asyncio.sleep(seconds / 6)
        memory.append(megabytes(pid))
    rate, times = await mixed
    print(f"\n{CLIENTS} clients on all four routes for {seconds:g} s: {len(times):,} requests, ", end="")
    print(f"{rate:,.0f} a second (ratio {rate / rates[NOTHING]:.2f})")
    print("  median, p99 and worst ms:", *spread(times))
    print(f"  resident MB, every {seconds / 6:g} s:", *memory)

    rows = []
    for route in ("/restore", "/segment", "/ner"):
        took, times = await load.beside(call_to(route, long_text(sentences, long)), routes["/restore"])
        rows.append([route, f"{took / 1000:.1f}", len(times), *spread(times)])
    print_table(
        [f"One request of {long:,} bytes", "Seconds", "Sentences meanwhile", "Median ms", "p99", "Worst"],
        rows,
    )
    print(
        f"\nIn all: {load.faults['errors']} errors, {load.faults['different']} answers unlike the library's"
    )
    return not load.faults.total()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--sentences", type=int, default=2000)
    parser.add_argument("--long", type=int, default=1_000_000, help="the bytes of a long request")
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    lines = unpack(arguments.data, "dev", arguments.work / "dev1.txt").read_text("utf-8").splitlines()
    sentences = random.Random(0).sample(lines, arguments.sentences)
    print(
        f"{len(sentences):,} dev sentences, of {mean(len(line.split()) for line in sentences):.0f} syllables"
    )

    with subprocess.Popen([*CHUVIET, "serve", "--port", "0"], stderr=subprocess.PIPE, text=True) as server:
        try:
            greeting = server.stderr.readline()
            if not (address := re.search(r"serving on \S+:(\d+)", greeting)):
                sys.exit(greeting + server.stderr.read())
            port = int(address[1])
            sound = asyncio.run(measure(server.pid, port, sentences, arguments.seconds, arguments.long))
        finally:
            server.terminate()
        print(server.stderr.read(), end="", file=sys.stderr)
    sys.exit(0 if sound else 1)


if __name__ == "__main__":
    main()
