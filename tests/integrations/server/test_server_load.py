"""Waiting work and failures, with a restorer that the tests can hold back."""

import json
import threading
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from http.client import HTTPConnection

import httpx
import pytest

from chuviet import Restoration
from chuviet.integrations.server import lanes
from chuviet.integrations.server.models import Models
from tests.integrations.server.serving import serving


class Gate:
    """Stands in for a restorer. A text that starts with "wait" waits for the gate to open."""

    def __init__(self):
        self.reached, self.opened = threading.Event(), threading.Event()
        self.seen = []

    def analyze(self, text, nbest):
        self.seen.append(text)
        if text.startswith("wait"):
            self.reached.set()
            assert self.opened.wait(60)
        if text.startswith("fail"):
            raise ValueError(text)
        return Restoration(text, [], [])


@pytest.fixture
def gate():
    return Gate()


@pytest.fixture
def client(gate, monkeypatch):
    monkeypatch.setattr(lanes, "WAITING", (2, 2, 2))
    models = Models()
    models.restorer = lambda **options: gate
    with (
        serving(models, threads=1, local=False) as address,
        httpx.Client(base_url=address, timeout=60, trust_env=False) as client,
    ):
        yield client
        gate.opened.set()


@pytest.fixture
def send(client, gate):
    with ThreadPoolExecutor(8) as pool:
        yield lambda text: pool.submit(client.post, "restore", json={"text": text})
        gate.opened.set()


@pytest.mark.parametrize("long", ["wait" * lanes.SHORT, "wait" * lanes.MEDIUM, ["wait"] * 1000], ids=len)
def test_a_long_request_does_not_stall_a_short_one(send, gate, long):
    held = send(long)
    assert gate.reached.wait(60)
    assert send("short").result().json()["text"] == "short"
    assert not held.done()
    gate.opened.set()
    assert held.result().status_code == 200


def test_work_past_the_limit_is_refused_and_the_rest_is_done(client, send, gate):
    sent = [send("wait") for _ in range(4)]  # one runs, and two may wait
    (refused,), taken = wait(sent, 60, FIRST_COMPLETED)
    assert refused.result().status_code == 503
    assert refused.result().headers["retry-after"] == "1"
    assert client.get("health").status_code == 200
    gate.opened.set()
    assert [request.result().status_code for request in taken] == [200] * 3
    assert send("again").result().status_code == 200


def test_work_is_dropped_when_its_client_leaves(client, send, gate, caplog):
    send("wait")
    assert gate.reached.wait(60)
    leaving = HTTPConnection(client.base_url.host, client.base_url.port)
    leaving.request("POST", "/restore", json.dumps({"text": "unwanted"}))
    leaving.close()
    for _ in range(3):  # each takes the server's loop round, so that it sees the client come and go
        client.get("health")
    gate.opened.set()
    assert send("wanted").result().status_code == 200
    assert "unwanted" not in gate.seen
    assert "failed" not in caplog.text


def test_a_failure_is_logged_without_the_text(send, caplog):
    secret = "fail " + "private"
    response = send(secret).result()
    assert response.status_code == 500
    assert "ValueError" in caplog.text
    assert "in analyze" in caplog.text
    assert secret not in caplog.text + response.text
    assert [send(secret).result().status_code for _ in range(4)] == [500] * 4  # no place stays taken
    assert send("fine").result().status_code == 200


def test_a_public_server_answers_to_any_name(client):
    assert client.get("health", headers={"Host": "site.example"}).status_code == 200
