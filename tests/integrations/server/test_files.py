"""The routes behind the page's files: they give what the command gives, and keep nothing."""

import gzip
import io
import json
import re
import tempfile
import threading
import time
from base64 import b64decode, b64encode
from pathlib import Path

import httpx
import openpyxl
import pytest

import chuviet
from chuviet.formats import _file_job
from chuviet.integrations.server import app
from chuviet.integrations.server.files import problems, routes
from chuviet.integrations.server.files.progress import Progress
from chuviet.integrations.server.models import Models
from tests.formats.documents.word_files import docx, packed, paragraph, run
from tests.integrations.server.serving import serving

MAX_FILE = 300_000
CUSTOMERS = [
    ["id", "ho", "ten", "login", "dia chi"],
    [1, "Nguyen Van", "Duc", "duc", "12 Nguyen Hue, Quan 1"],
    [2, "Vo Thi", "Thuy", "ha", "5 Le Loi, Da Nang"],
]
CSV = "\r\n".join(";".join(map(str, row)) for row in CUSTOMERS)
COLUMNS = ["ho", "ten", "dia chi"]


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


TABLES = {
    "a.csv": CSV.encode(),
    "TITLED.CSV": f"\ufeffDanh sach\r\n\r\n{CSV}\r\n;;;;\r\n".encode(),
    "excel.tsv": CSV.replace(";", "\t").encode("utf-16"),
    "excel.txt": CSV.replace(";", "\t").encode("utf-16"),
    "a.xlsx": workbook(khach=[["Danh sach"], [], *CUSTOMERS]),
    "lines.json": "\n".join(
        json.dumps(dict(zip(CUSTOMERS[0], row, strict=True))) for row in CUSTOMERS[1:]
    ).encode(),
}
DOCUMENTS = {
    "a.docx": docx(paragraph(run("toi thay "), run("con ma"))),
    "a.html": b"<script>let ten</script><p>toi thay <b>con ma</b>",
    "a.md": b"# toi thay con ma\n\n    ten = 1\n",
    "a.srt": b"1\n00:00:01,000 --> 00:00:02,000\ntoi thay\ncon ma\n",
    "a.json": b'{"items": [{"ghi chu": "toi thay con ma", "n": 1}]}',
    "no suffix": b"\ntoi thay con ma\n",
}


@pytest.fixture(scope="module")
def client():
    with (
        serving(Models(), max_file=MAX_FILE) as address,
        httpx.Client(base_url=f"{address}/page/file/", timeout=120, trust_env=False) as client,
    ):
        yield client


@pytest.fixture(autouse=True)
def temporary(tmp_path_factory, monkeypatch):
    """The server's temporary folder, which every test must leave empty."""
    folder = tmp_path_factory.mktemp("temporary")
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    yield folder
    assert not list(folder.iterdir())


def upload(name, data):
    return {"name": name, "data": b64encode(data).decode()}


def ask(client, route, name, data, **options):
    response = client.post(route, json={"file": upload(name, data), **options}).raise_for_status()
    return json.loads(response.content.splitlines()[-1])


@pytest.mark.parametrize("name", [*TABLES, *DOCUMENTS])
def test_the_result_and_the_review_are_the_commands(client, tmp_path, name):
    source, output, review = tmp_path / name, tmp_path / f"out-{name}", tmp_path / "review.xlsx"
    source.write_bytes(data := (TABLES | DOCUMENTS)[name])
    preview = ask(client, "preview", name, data)["answer"]
    if name in TABLES:
        assert (preview["columns"], preview["chosen"]) == (CUSTOMERS[0][name == "lines.json" :], COLUMNS)
        assert ["Vo Thi", "Võ Thị"] in preview["rows"][1]
    else:
        assert preview["chosen"] == ["items.ghi chu"] * (name == "a.json")
        assert preview["rows"] == [[["toi thay con ma", chuviet.restore("toi thay con ma")]]]
    answer = ask(client, "result", name, data, column=preview["chosen"], sheet=preview["sheet"])["answer"]
    encoding = "utf-16" if name.startswith("excel") else "utf-8"
    chuviet.restore_file(source, output, column=preview["chosen"], review=review, encoding=encoding)
    assert b64decode(answer["result"]) == output.read_bytes() != data
    assert b64decode(answer["review"]) == review.read_bytes()
    assert answer["doubtful"] == openpyxl.load_workbook(review).active.max_row - 1


def test_one_column_whose_cells_hold_commas(client):
    data = b"dia chi\n12 le loi, quan 1\n5 tran phu, ha noi\nda nang\n"
    preview = ask(client, "preview", "a.csv", data)["answer"]
    assert (preview["chosen"], preview["rows"][0][0][0]) == (["dia chi"], "12 le loi, quan 1")


def test_the_paths_of_json_can_be_chosen(client):
    data = b'{"items": [{"loai": "moi", "ghi chu": "xin chao"}]}'
    preview = ask(client, "preview", "a.json", data, column=["items.ghi chu"])["answer"]
    assert preview["columns"] == ["items.loai", "items.ghi chu"]
    assert preview["rows"] == [[["xin chao", "xin chào"]]]
    assert ask(client, "preview", "a.json", data, column=[])["answer"]["rows"] == []
    assert ask(client, "preview", "a.json", data)["answer"]["chosen"] == ["items.ghi chu"]


def by_default(client, name, data, **options):
    """The result if the user changes nothing that the page proposes."""
    seen = ask(client, "preview", name, data)["answer"]
    options |= {"column": seen["chosen"], "other_sheets": seen["alike"]}
    answer = ask(client, "result", name, data, sheet=seen["sheet"], header=seen["header"], **options)
    return b64decode(answer["answer"]["result"])


@pytest.mark.parametrize(
    "shape",
    [
        lambda text: {"Hello. " * 10: text, "loai": "ban"},
        lambda text: {"": text, "loai": "ban"},
        lambda text: [{"a": text}, {"a": {"loai": "ban"}}, "ban"],
        lambda text: {f"k{number}": text if number % 2 else "ban" for number in range(300)},
        lambda text: {f"k{number}": {"loai": "ban", "ghi chu": text} for number in range(600)},
    ],
    ids=["long key", "empty key", "text or object", "many keys", "records by id"],
)
def test_the_codes_of_any_json_stay(client, shape):
    data = json.dumps(shape("xin chao")).encode()
    assert json.loads(by_default(client, "a.json", data)) == shape("xin chào")


def test_too_many_keys_to_tell_apart_start_unticked(client):
    data = json.dumps({f"k{number}": "xin chao" for number in range(1001)}).encode()
    preview = ask(client, "preview", "a.json", data)["answer"]
    assert (preview["columns"], preview["chosen"]) == (["*"], [])
    assert b"chao" not in b64decode(ask(client, "result", "a.json", data, column=["*"])["answer"]["result"])


def test_nested_and_late_keys_of_json_lines(client):
    def lines(text):
        rows = [{"khach": {"loai": "ban", "ghi chu": text}, "chat": [{"text": text}] * 2}, *[{"n": 1}] * 300]
        return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in [*rows, {"cuoi": text}]).encode()

    assert by_default(client, "a.jsonl", lines("xin chao")) == lines("xin chào")


LISTS = {
    "names": [["Nguyen Van Hung"], ["Tran Thi Huong"], ["Le Van Duc"]],
    "one name": [["Nguyen Van Hung"]],
    "addresses": [["12 Le Loi, Quan 1"], ["5 Tran Phu, Ba Dinh, Ha Noi"], ["Da Nang"]],
    "places": [["ha noi"], ["da nang"], ["hai phong"]],
    "numbered": [["1", "giao hang nhanh"], ["2", "goi truoc khi giao"]],
    "contacts": [["Nguyen Van Hung", "0912345678"], ["Tran Thi Huong", "0987654321"]],
}


@pytest.mark.parametrize("into", [[], ["new"]])
@pytest.mark.parametrize("rows", LISTS.values(), ids=LISTS)
def test_a_list_with_no_header_changes_from_its_first_row(client, rows, into):
    text = "".join(",".join(row) + "\r\n" for row in rows)
    lines = by_default(client, "a.csv", text.encode(), into=into).decode("utf-8-sig").splitlines()
    assert len(lines) == len(rows) and not any(map(str.isascii, lines))
    assert into or chuviet.strip("\n".join(lines)).splitlines() == text.splitlines()

    codes = [["ban"] * len(rows[0])] * 2
    data = workbook(one=rows, lower=[[], [], *rows], codes=codes)
    book = openpyxl.load_workbook(io.BytesIO(by_default(client, "a.xlsx", data, into=into)))
    for name in ("one", "lower"):
        filled = [row for row in book[name].values if any(row)]
        assert [(len(row), "".join(row).isascii()) for row in filled] == [(len(rows[0] + into), False)] * len(
            rows
        )
    assert list(map(list, book["codes"].values)) == codes


@pytest.mark.parametrize(
    "text",
    [
        "Ho va ten hoc sinh\nNguyen Van Hung\nLe Van Duc",
        "Danh sach\n\nDia chi\n12 Le Loi\n5 Tran Phu",
        "review\ngiao nhanh\nhang tot",
        "nhan xet\ngiao hang rat nhanh va dep\ngoi truoc khi giao nhe",
        "mon,nhan xet\npho bo,rat ngon\nbun cha,hoi man",
        "hoc tro,1,2\nNguyen Van Hung,8,9\nLe Van Duc,7,6",
    ],
)
def test_a_header_is_told_from_a_first_row(client, text):
    assert ask(client, "preview", "a.csv", text.encode())["answer"]["header"] is True


@pytest.mark.parametrize(
    ("name", "data", "columns"),
    [
        ("pandas.csv", ",ghi chu\n0,da giao\n1,da giao\n", ["ghi chu"]),
        ("sparse.csv", "id,ghi chu\n" + "1,\n" * 400 + "2,da giao\n", ["id", "ghi chu"]),
        ("late.csv", "so nha\n" + "1\n" * 400 + "2 le loi\n", ["so nha"]),
        ("excel.txt", 'ma\tghi chu\r\nAN\t"da\ngiao"\r\nCO\tda giao\r\n', ["ma", "ghi chu"]),
        ("form.txt", "Ho ten:\tVo Thi Ha\nDia chi:\tDa Nang\n", []),
        ("list.txt", "1.\txin chao\n2.\tcam on\n", []),
        ("indented.txt", "\txin chao\n\tcam on\n", []),
        ("letter.txt", "Hue\tngay 2\nxin chao, cam on\n", []),
    ],
    ids=lambda value: value if str(value).endswith((".csv", ".txt")) else "",
)
def test_which_columns_are_offered(client, name, data, columns):
    assert ask(client, "preview", name, data.encode())["answer"]["columns"] == columns


def test_a_repaired_table(client):
    data = "id,text\n1,mình ko biết\n".encode()
    assert ask(client, "preview", "a.csv", data, repair=True)["answer"]["rows"] == [
        [["1", "1"], ["mình ko biết", "mình không biết"]]
    ]
    answer = ask(client, "result", "a.csv", data, repair=True, column=["text"])["answer"]
    assert (b64decode(answer["result"]).decode("utf-8-sig"), answer["review"]) == (
        "id,text\n1,mình không biết\n",
        None,
    )


def test_sheets_and_a_header_of_two_rows(client):
    two_rows = [
        ["stt", "khach hang", None, "ghi chu"],
        [None, "ho", "ten"],
        [1, "Vo Thi", "Ha", "da giao hang"],
    ]
    data = workbook(one=CUSTOMERS, two=two_rows, numbers=[["a"], [1]])
    preview = ask(client, "preview", "a.xlsx", data, sheet="two")["answer"]
    assert (preview["sheets"], preview["chosen"]) == (["one", "two", "numbers"], ["ho", "ten", "ghi chu"])
    answer = ask(client, "result", "a.xlsx", data, sheet="two", column=preview["chosen"])["answer"]
    sheet = openpyxl.load_workbook(io.BytesIO(b64decode(answer["result"])))["two"]
    assert [cell.value for cell in sheet[3]][1:] == [result for _, result in preview["rows"][0][1:]]


@pytest.mark.parametrize(
    ("name", "data", "phrase", "row"),
    [
        ("a.pdf", b"%PDF-1.7", "notReadable", None),
        ("a.py", b"ten = 1", "notReadable", None),
        ("a.png", b"\x89PNG\r\n", "notReadable", None),
        ("a.JPG", b"\xff\xd8\xff\xe0\0\x10JFIF", "notReadable", None),
        ("a.txt.gz", gzip.compress(b"xin chao"), "notReadable", None),
        ("a.csv", b"\x89PNG\r\n", "notTable", None),
        ("a.csv", b"", "notTable", None),
        ("a.csv", b"1,2\n3,4\n", "notTable", None),
        ("a.xlsx", DOCUMENTS["a.docx"], "misnamedDocument", None),
        *((name, TABLES["a.xlsx"], "misnamedWorkbook", None) for name in ("a.csv", "a.txt", "a.json")),
        ("a.jsonl", b"xin chao", "notTable", 1),
        ("a.txt", b" \n", "noText", None),
        ("a.doc", b"\xd0\xcf\x11\xe0", "oldOrLocked", None),
        ("a.xls", b"\xd0\xcf\x11\xe0", "oldOrLocked", None),
        ("a.docx", DOCUMENTS["a.docx"][:200], "damaged", None),
        ("a.xlsx", TABLES["a.xlsx"][:200], "damaged", None),
        ("a.json", b"[\n1,", "damaged", 2),
        ("a.txt", b"a\nL\xea", "wrongEncoding", 2),
        ("a.csv", b"id,ghi chu\n1,da giao\n2,le loi, quan 1\n", "unevenRow", 3),
        ("a.csv", b"id,ghi chu\n1,da giao\n\nid,ghi chu\n1,da giao\n", "secondTable", 4),
        (
            "a.xlsx",
            workbook(a=[["ghi chu", "n"], ["ha noi", '=COUNTIF(A:A,"ha noi")']]),
            "needsNewColumns",
            2,
        ),
        (
            "a.docx",
            docx(paragraph(run("ViÖt Nam", '<w:rFonts w:ascii=".VnTime" w:hAnsi=".VnTime"/>'))),
            "oldFont",
            None,
        ),
        ("../../a.docx", packed({"a": " " * 16 * MAX_FILE}), "fileTooLarge", None),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_has_a_phrase_and_names_the_users_file(client, temporary, name, data, phrase, row):
    outcome = ask(client, "preview", name, data)
    problem = (
        outcome.get("problem")
        or ask(client, "result", name, data, column=outcome["answer"]["chosen"])["problem"]
    )
    assert (problem["phrase"], problem["file"], problem["row"]) == (phrase, name, row)
    assert problem["detail"].startswith(name) and str(temporary) not in problem["detail"]


@pytest.mark.parametrize(
    ("memory", "phrase"), [(b"a,b\n1,2\n", "notReview"), (b"input,result\nLan,Mai\n", "otherLetters")]
)
def test_a_bad_review_is_refused_by_its_name(client, memory, phrase):
    problem = ask(client, "preview", "a.txt", b"xin chao", memory=[upload("checked.csv", memory)])["problem"]
    assert (problem["phrase"], problem["file"]) == (phrase, "checked.csv")


def test_the_page_has_each_phrase():
    phrases = re.findall(
        r"(?m)^  (\w+):", Path(app.__file__).with_name("page").joinpath("en.js").read_text("utf-8")
    )
    assert set(problems._SIGNS) <= set(phrases)


def test_warnings_go_to_the_user_and_not_to_the_log(client, recwarn):
    answer = ask(client, "result", "a.csv", b"ten,bi mat\nLan,\n", column=["ten", "bi mat"])["answer"]
    assert [note["phrase"] for note in answer["notes"]] == ["emptyColumn"]
    assert not recwarn


def test_limits_and_other_sites(client):
    def status(size, **more):
        return client.post("preview", json={"file": upload("a.pdf", b"a" * size), **more}).status_code

    assert client.get("limit").json() == MAX_FILE
    assert [status(size) for size in (MAX_FILE, MAX_FILE + 1, 2 * MAX_FILE)] == [200, 413, 413]
    assert status(MAX_FILE, memory=[upload("b.csv", b"b")]) == 413
    assert status(1, output="/tmp/a") == 422
    assert client.post("result", content=b"{}", headers={"Content-Type": "text/plain"}).status_code == 415


def test_progress_rises_to_the_end(client, monkeypatch):
    shares, report = {}, Progress.report

    def noted(self, stage, share=None):
        shares.setdefault(stage, []).append(share)
        report(self, stage, share)

    monkeypatch.setattr(Progress, "report", noted)
    monkeypatch.setattr(_file_job, "BLOCK_BYTES", 1 << 16)
    rows = "".join(f"1,Tran Thi Thuy {'a' * 100}\n" for _ in range(2000))
    ask(client, "result", "a.csv", f"id,ho ten\n{rows}".encode(), column=["ho ten"])
    assert list(shares) == ["reading", "editing", "reviewing"]
    assert shares["editing"] == sorted(shares["editing"])
    assert 0 < shares["editing"][1] < shares["editing"][-1] == shares["reviewing"][-1] == 1


def test_a_job_ends_when_its_client_leaves_and_others_wait_or_are_refused(client, monkeypatch):
    began, start_editing = threading.Event(), Progress.start_editing

    def until_abandoned(self):
        monkeypatch.setattr(Progress, "start_editing", start_editing)
        began.set()
        for _ in range(6000):
            self.report("editing")
            time.sleep(0.01)
        overdue.append(True)

    overdue, order = [], {"file": upload("a.txt", b"xin chao")}
    monkeypatch.setattr(Progress, "start_editing", until_abandoned)
    request = client.build_request("POST", "result", json=order)
    first = client.send(request, stream=True)
    assert began.wait(60)
    waiting = [client.send(request, stream=True) for _ in range(routes.MOST_REQUESTS - 1)]
    assert client.send(request).status_code == 503
    assert "answer" in ask(client, "preview", "a.txt", b"xin chao")
    first.close()
    for response in waiting:
        lines = list(map(json.loads, response.iter_lines()))
        assert lines[0]["stage"] == "waiting"
        assert b64decode(lines[-1]["answer"]["result"]).decode() == "xin chào"
    assert not overdue
