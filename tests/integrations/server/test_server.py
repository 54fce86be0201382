"""The routes, over real HTTP: their answers, their refusals and their description."""

import json
import random
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import httpx
import pytest

import chuviet
from chuviet.integrations.server import bodies
from chuviet.integrations.server.encoding import encode_answer
from chuviet.integrations.server.models import Models
from chuviet.integrations.server.origins import read_origin
from chuviet.integrations.server.questions import MAX_BATCH, ROUTES
from chuviet.tasks._answers import ner_answer, repair_answer, restore_answer, segment_answer, suggest_answer
from tests.integrations.server.serving import serving
from tests.manual import blocks

MAX_BODY = 100_000
TEXTS = [
    "toi yeu viet nam",
    "Chị Lan dạy ở Đại học Quốc gia Hà Nội.",
    unicodedata.normalize("NFD", "Ông Bình sống ở tỉnh Bình Định"),
    '😀 "me" oi\\ <b>con</b> ve\troi\r\n\nmai di\u2028Hue\0',
    "😀 mk ko bít ,Viá»‡t Nam",
    "\ufeff  ",
    "",
]
LIBRARY = {
    "restore": lambda text: restore_answer(chuviet.Restorer().analyze(text)),
    "repair": lambda text: repair_answer(chuviet.Repairer().analyze(text)),
    "suggest": lambda text: suggest_answer(text, chuviet.suggest(text)),
    "segment": lambda text: segment_answer(text, chuviet.segment(text)),
    "ner": lambda text: ner_answer(text, chuviet.entities(text)),
}


@pytest.fixture(scope="module")
def client():
    with (
        serving(Models(), max_body=MAX_BODY) as address,
        httpx.Client(base_url=address, timeout=60, trust_env=False) as client,
    ):
        yield client


def ask(client, route, text, **options):
    return client.post(route, json={"text": text, **options}).raise_for_status().json()


def begin_post(client, headers):
    connection = HTTPConnection(client.base_url.host, client.base_url.port, timeout=60)
    connection.request("POST", "/restore", headers=headers)
    return connection


@pytest.mark.parametrize("route", ROUTES)
def test_answers_are_the_librarys_alone_and_in_a_batch(client, route):
    expected = list(map(LIBRARY[route], TEXTS))
    assert [ask(client, route, text) for text in TEXTS] == expected
    assert ask(client, route, TEXTS) == expected
    assert ask(client, route, TEXTS[:1]) == expected[:1]
    assert ask(client, route, []) == []
    # The shape that OpenAPI shows has no field more or less.
    assert [ROUTES[route].reply.model_validate(answer).model_dump() for answer in expected] == expected


@pytest.mark.parametrize("route", ROUTES)
def test_answers_are_those_of_the_command(client, run, route):
    assert ask(client, route, TEXTS[1]) == json.loads(run(route, "--json", TEXTS[1]).stdout)


@pytest.mark.parametrize(
    "options", [{"fast": True}, {"keys": "telex"}, {"field": "name"}, {"min_confidence": 1}]
)
def test_options_of_restore(client, options):
    text = "tooi muon mua mot con ga\nvo"  # the last line is a name only in a field
    answer = ask(client, "restore", text, nbest=3, **options)
    assert answer == restore_answer(chuviet.Restorer(**options).analyze(text, nbest=3))
    assert answer != ask(client, "restore", text, nbest=3)


@pytest.mark.parametrize(
    "options", [{"only": ["spacing", "chat"]}, {"only": "encoding"}, {"min_confidence": 1}]
)
def test_options_of_repair(client, options):
    text = "mk ko bít ,cam on Viá»‡t Nam"
    answer = ask(client, "repair", text, fast=True, **options)
    assert answer == repair_answer(chuviet.Repairer(fast=True, **options).analyze(text))
    assert answer != ask(client, "repair", text, fast=True)


@pytest.mark.parametrize("only", ["grammar", [], ["chat", 1], "x" * 1000])
def test_an_unknown_kind_of_repair_is_refused(client, only):
    response = client.post("repair", json={"text": "a", "only": only})
    assert response.status_code == 422
    assert len(response.text) < 200


def test_repair_has_the_servers_own_words(tmp_path):
    (tmp_path / "words.txt").write_text("ckh = chăm sóc khách hàng\nko\n", "utf-8")
    repairer = Models(repair_words=tmp_path / "words.txt").repairer()
    assert repairer.repair("phòng ckh ko trả lời") == "phòng chăm sóc khách hàng ko trả lời"


def test_options_of_suggest(client):
    options = {"k": 2, "complete": True, "length": 3}
    expected = suggest_answer("Tôi yêu Vi", chuviet.suggest("Tôi yêu Vi", **options))
    assert ask(client, "suggest", "Tôi yêu Vi", **options) == expected
    assert (
        ask(client, "suggest", "tôi đi hoj", complete=True, keys="telex")["suggestions"][0]["text"] == "học"
    )


def test_options_of_ner(client):
    text = "Cô ấy học ở Đại học Quốc gia Hà Nội."
    flat = ask(client, "ner", text, flat=True)
    assert flat == ner_answer(text, chuviet.entities(text, flat=True)) != ask(client, "ner", text)


def test_concurrent_clients_get_their_own_answers(client):
    words = "toi ban di hoc o Ha Noi Hue an com voi anh Nam cong ty".split()  # noqa: SIM905
    chance = random.Random(1)
    questions = [(route, " ".join(chance.choices(words, k=9))) for route in ROUTES for _ in range(16)]
    chance.shuffle(questions)
    with ThreadPoolExecutor(len(questions)) as pool:
        answers = list(pool.map(lambda question: ask(client, *question), questions))
    assert answers == [LIBRARY[route](text) for route, text in questions]


@pytest.mark.parametrize("size", [0, 1, 999, 1000, 1001, 2500])
def test_encoding_in_slices_loses_nothing(size):
    answer = {"text": 'ư"[]', "items": [{"at": number, "list": []} for number in range(size)], "none": []}
    assert json.loads(encode_answer(answer)) == answer


def test_bodies_as_clients_send_them(client):
    body = '\ufeff{\r\n  "text": "đi học", "nbest": 2.0\r\n}\r\n'.encode()
    for kind in ("application/json; charset=utf-8", "application/x-www-form-urlencoded", "text/plain"):
        assert client.post("restore", content=body, headers={"Content-Type": kind}).json()["text"] == "đi học"
    in_chunks = (bytes([byte]) for byte in body)
    assert client.post("restore", content=in_chunks).json()["text"] == "đi học"


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"", 400, "JSON"),
        (b"text=xin+chao", 400, "JSON"),
        ('{"text": "chào"}'.encode("cp1258"), 400, "UTF-8"),
        ('{"text": "chào"}'.encode("utf-16"), 400, "UTF-8"),
        (rb'{"text": "\ud83d"}', 400, "surrogate"),
        pytest.param(b'{"text": ' + b"[" * 50_000, 400, "recursion", id="deep"),
        (b'"xin chao"', 422, '"text"'),
        (b"{}", 422, '"text"'),
        (b'{"text": ["a", null]}', 422, "list of strings"),
        (b'{"text": 7}', 422, "string"),
        (b'{"text": "a", "n_best": 2}', 422, "nbest"),
        (b'{"text": "a", "nbest": 0}', 422, "nbest"),
        (b'{"text": "a", "nbest": 2.5}', 422, "nbest"),
        (b'{"text": "a", "min_confidence": NaN}', 422, "min_confidence"),
        (b'{"text": "a", "keys": "qwerty"}', 422, "telex"),
        pytest.param(json.dumps({"text": [""] * (MAX_BATCH + 1)}), 413, "batch", id="batch"),
        pytest.param(json.dumps({"text": "a " * 20_000, "nbest": 100}), 413, "nbest", id="readings"),
    ],
)
def test_a_refusal_names_its_cause(client, body, status, cause):
    response = client.post("restore", content=body)
    assert response.status_code == status
    assert cause in response.json()["detail"]


@pytest.mark.parametrize("chunked", [False, True])
def test_the_limit_on_a_body_is_exact(client, chunked):
    for size, status in ((MAX_BODY + 1, 413), (MAX_BODY, 200)):
        body = b'{"text": "a"}'.ljust(size)
        assert client.post("restore", content=iter([body]) if chunked else body).status_code == status


def test_a_huge_body_is_refused_before_it_is_sent(client):
    connection = begin_post(client, {"Content-Length": str(10**12)})
    response = connection.getresponse()
    assert response.status == 413
    assert "--max-body" in json.load(response)["detail"]
    connection.close()


def test_a_client_that_sends_everything_first_still_sees_the_refusal(client):
    with pytest.raises(HTTPError) as refusal:  # urllib also asks for the connection to be closed
        build_opener(ProxyHandler({})).open(str(client.base_url.join("restore")), b" " * 30_000_000)
    assert refusal.value.code == 413


def test_a_body_that_never_comes(client, monkeypatch):
    monkeypatch.setattr(bodies, "UPLOAD_SECONDS", 0.01)
    connection = begin_post(client, {"Content-Length": "10"})
    with connection.getresponse() as response:
        assert response.status == 408


def test_health(client):
    assert client.get("health").json() == {"status": "ok", "version": chuviet.__version__}
    assert client.head("health").status_code == 200
    assert client.get("restore").status_code == 405
    assert client.post("translate", json={"text": "a"}).status_code == 404


def test_the_examples_of_openapi_work(client):
    paths = client.get("openapi.json").json()["paths"]
    assert set(paths) == {"/restore", "/repair", "/suggest", "/segment", "/ner", "/health"}
    for route in ROUTES:
        operation = paths[f"/{route}"]["post"]
        (example,) = operation["requestBody"]["content"]["application/json"]["schema"]["examples"]
        assert client.post(route, json=example).status_code == 200
        assert {"200", "413", "503"} <= set(operation["responses"])


def test_the_manuals_example(client, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    (code,) = blocks("docs/server.md", "python")
    exec(code.replace("http://127.0.0.1:8000/", str(client.base_url.join("/"))), {})


def test_on_loopback_a_web_sites_name_is_refused(client):
    def status(host):
        return client.get("health", headers={"Host": host}).status_code

    assert {status(host) for host in ("localhost", "LOCALHOST:80", "127.0.0.1:8000", "[::1]:8000")} == {200}
    assert {status(host) for host in ("site.example", "localhost.example", "127.0.0.1.example")} == {421}


def test_only_the_pages_own_files_are_served(client):
    assert client.get("page/main.js").headers["content-type"].startswith("text/javascript")
    assert "default-src 'none'" in client.get("").headers["content-security-policy"]
    assert client.get("page/%2e%2e/app.py").status_code == 404


def test_other_sites_pages_may_call_only_if_their_origin_is_allowed(client):
    def allowed(client, origin, **body):
        headers = {"Origin": origin, "Access-Control-Request-Method": "POST"}
        before = client.options(
            "restore", headers=headers | {"Access-Control-Request-Headers": "content-type"}
        )
        after = client.post("restore", json=body, headers={"Origin": origin})
        return [response.headers.get("access-control-allow-origin") for response in (before, after)]

    site = "https://site.example"
    assert allowed(client, site, text="a") == [None, None]
    with (
        serving(Models(), origins=[site]) as address,
        httpx.Client(base_url=address, timeout=60, trust_env=False) as opened,
    ):
        assert allowed(opened, site, text="a") == allowed(opened, site, text=7) == [site, site]
        for other in ("http://site.example", f"{site}.other.example", "null"):
            assert allowed(opened, other, text="a") == [None, None]


def test_an_origin_is_spelled_as_browsers_send_it():
    assert read_origin("HTTPS://Site.example:443/") == "https://site.example"
    for origin in ("http://localhost:3000", "http://[::1]:443", "chrome-extension://abc", "*"):
        assert read_origin(origin) == origin
    for wrong in ("site.example", "https://site.example/app", "https://*.site.example", "null", ""):
        with pytest.raises(chuviet.InputError, match="such as https://"):
            read_origin(wrong)


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("ma", "ma mà má mả mã mạ"),
        ("Hòa", "Hoa Hòa Hóa Hỏa Hõa Họa"),
        ("QUY", "QUY QUỲ QUÝ QUỶ QUỸ QUỴ"),
        ("hoc", "học hóc hộc hốc"),
        ("SDT", "SDT SĐT"),
        ("school", "school"),
    ],
)
def test_the_page_gets_every_spelling_of_a_word(client, word, expected):
    spellings = ask(client, "page/spellings", word, before="😀 cái ", after=" này")["spellings"]
    assert set(expected.split()) <= set(spellings)
    assert len(spellings) <= len(expected.split()) + 2
    assert set(map(chuviet.strip, spellings)) == {chuviet.strip(word)}


def test_the_spelling_that_fits_its_neighbours_comes_first(client):
    for before, expected in (("con ", "đường"), ("dai ", "dương")):
        assert ask(client, "page/spellings", "duong", before=before, after="")["spellings"][0] == expected
