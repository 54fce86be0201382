"""A file in the page. What the server makes of each kind is tested in ../test_files.py."""

import io

import openpyxl
import pytest
from playwright.sync_api import expect

import chuviet
from tests.formats.documents.word_files import docx, paragraph, parts_of, run
from tests.integrations.server.page.browsing import DOUBTFUL, PATIENCE_MILLISECONDS, drop, enter
from tests.integrations.server.test_files import workbook

CUSTOMERS = b"""id,ho ten,login,<b>ghi chu</b>
1,Tran Thi Thuy,thuy,giao hang nhanh <img src=x>
2,Le Minh Dung,dung,goi truoc khi giao
"""


@pytest.fixture
def download(page, downloads):
    """Gives a link's name and bytes. Firefox does not tell Playwright of these, so the folder is watched."""

    def download(link):
        before = set(downloads.iterdir())
        page.click(link)
        for _ in range(PATIENCE_MILLISECONDS // 50):
            new = list(set(downloads.iterdir()) - before)
            if len(new) == 1 and new[0].suffix not in (".part", ".crdownload") and new[0].stat().st_size:
                return page.get_attribute(link, "download"), new[0].read_bytes()
            page.wait_for_timeout(50)
        pytest.fail(f"{link} saved nothing")

    return download


def test_a_customer_list_is_restored_reviewed_and_corrected(page, download, tmp_path):
    enter(page, "xin chao")
    drop(page, "khach.csv", CUSTOMERS)
    expect(page.locator("#typed")).to_be_hidden()
    expect(page.locator("#columns label:has(:checked)")).to_have_text(["ho ten", "<b>ghi chu</b>"])
    expect(page.locator("#rows")).to_contain_text("giao hàng nhanh <img src=x>")
    expect(page.locator("main :is(img, b)")).to_have_count(0)
    page.get_by_label("ghi chu").uncheck()
    expect(page.locator("#rows ins")).to_have_count(2)
    page.click("#start")

    (tmp_path / "in.csv").write_bytes(CUSTOMERS)
    chuviet.restore_file(tmp_path / "in.csv", tmp_path / "out.csv", column="ho ten")
    assert download("#save-result") == ("khach-marked.csv", (tmp_path / "out.csv").read_bytes())
    name, review = download("#save-review")
    checked = openpyxl.load_workbook(io.BytesIO(review))
    (row,) = [row for row in checked.active.iter_rows() if row[1].value == "Tran Thi Thuy"]
    row[2].value = "Trần Thị Thụy"
    checked.save(tmp_path / name)

    page.set_input_files("#memory-picker", tmp_path / name)
    expect(page.locator("#save-result")).to_be_hidden()
    expect(page.locator("#rows ins").first).to_have_text("Trần Thị Thụy")
    page.get_by_role("button", name="Remove").click()
    expect(page.locator("#rows ins").first).not_to_have_text("Trần Thị Thụy")
    drop(page, "khach-review (1).xlsx", (tmp_path / name).read_bytes())
    expect(page.locator("#rows ins").first).to_have_text("Trần Thị Thụy")
    expect(page.locator("#file-name")).to_have_text("khach.csv")
    page.get_by_label("Keep the originals").check()
    page.click("#start")
    lines = download("#save-result")[1].decode().splitlines()
    assert lines[0].endswith(",ho ten (with marks)")
    assert lines[1].startswith("1,Tran Thi Thuy,") and lines[1].endswith(",Trần Thị Thụy")
    page.click("#close")
    expect(page.locator("#typed:focus")).to_have_value("xin chao")


def test_every_sheet_with_the_columns_is_done_unless_unticked(page, download):
    def sheets_of(link):
        return {
            sheet.title: list(sheet.values) for sheet in openpyxl.load_workbook(io.BytesIO(download(link)[1]))
        }

    months = {"May": [["ghi chu"], [DOUBTFUL]], "June": [["id", "Ghi chú"], [1, f"{DOUBTFUL} do"]]}
    drop(page, "a.xlsx", workbook(**months, Other=[["hang"], ["xin chao"]]))
    expect(page.locator("#unlike-sheets")).to_have_text("Other")
    page.click("#start")
    last_cells = {name: rows[-1][-1] for name, rows in sheets_of("#save-result").items() if rows}
    assert [text.isascii() for text in last_cells.values()] == [False, False, True]
    ((_, *doubts),) = sheets_of("#save-review").values()
    assert sorted(("June" in place, typed) for place, typed, *_ in doubts) == [
        (False, DOUBTFUL),
        (True, f"{DOUBTFUL} do"),
    ]
    page.get_by_label("these sheets too: June").uncheck()
    page.click("#start")
    assert sheets_of("#save-result")["June"][-1] == (1, f"{DOUBTFUL} do")


def test_a_list_with_no_header_is_done_whole_unless_the_user_says_that_it_has_one(page, download):
    drop(page, "a.csv", b"cam on ban\nxin chao ban\n")
    expect(page.locator("#rows ins")).to_have_count(2)
    page.click("#start")
    assert download("#save-result")[1].decode() == "cảm ơn bạn\nxin chào bạn\n"
    page.get_by_label("is a header").check()
    expect(page.locator("#rows th")).to_have_text(["cam on ban"])
    page.click("#start")
    assert download("#save-result")[1].decode() == "cam on ban\nxin chào bạn\n"


def test_the_codes_of_json_stay_unless_ticked(page, download):
    drop(page, "a.json", b'{"loai": "cam", "ghi chu": "xin chao"}')
    page.click("#start")
    assert download("#save-result")[1].decode() == '{"loai": "cam", "ghi chu": "xin chào"}'
    page.get_by_label("loai").check()
    expect(page.locator("#rows td")).to_have_count(2)
    expect(page.locator("#columns :checked")).to_have_count(2)


def test_a_document_is_picked_and_repaired(page, download, tmp_path, dialogs):
    (tmp_path / "thư.docx").write_bytes(docx(paragraph(run("mình ko biết"))))
    page.set_input_files("#picker", tmp_path / "thư.docx")
    expect(page.locator("#rows td")).to_have_text(["mình ko biết"])
    page.check("#repairing")
    expect(page.locator("#rows ins")).to_have_text(["mình không biết"])
    page.get_by_role("button", name="Repair the whole file").click()
    name, data = download("#save-result")
    assert name == "thư-repaired.docx"
    assert "mình không biết" in str(parts_of(data))
    expect(page.locator("#save-review")).to_be_hidden()

    page.get_by_role("radio", name="Add marks").check()
    page.click("#start")
    expect(page.locator("#save-result")).to_be_visible()
    page.reload()
    assert dialogs == ["beforeunload"]  # that result was not downloaded


def test_progress_is_shown_and_a_job_can_be_stopped(page):
    drop(page, "a.txt", b"xin chao\n")
    expect(page.locator("#start")).to_be_visible()
    page.evaluate("""() => {
      const line = new TextEncoder().encode('{"stage": "editing", "share": 0.25}\\n');
      window.fetch = async (route, { signal }) => {
        window.signal = signal;
        return new Response(new ReadableStream({ start: (stream) => stream.enqueue(line) }));
      };
    }""")
    page.click("#start")
    expect(page.get_by_role("progressbar", name="Working")).to_have_js_property("value", 0.25)
    page.get_by_role("button", name="Stop").click()
    expect(page.locator("#start")).to_be_focused()
    assert page.evaluate("signal.aborted")


@pytest.mark.parametrize(
    ("name", "data", "vietnamese", "english"),
    [
        ("big.csv", b"a" * 1_000_001, "tối đa 1 MB", "up to 1 MB"),
        ("list.xlsx", b"xin chao", "không phải là bảng", "not a table"),
    ],
    ids=["too large", "no table"],
)
def test_a_bad_file_is_refused_in_the_pages_language(page, tmp_path, name, data, vietnamese, english):
    (tmp_path / name).write_bytes(data)
    page.set_input_files("#picker", tmp_path / name)
    expect(page.locator("#file-problem")).to_contain_text(english)
    expect(page.locator("#start")).to_be_hidden()
    page.get_by_role("link", name="Tiếng Việt").click()
    expect(page.locator("#file-problem")).to_contain_text(vietnamese)


def test_another_encoding_is_offered_when_it_is_needed(page):
    drop(page, "a.csv", "ho ten\nLê Van Nam\n".encode("cp1258"))
    page.get_by_label("Encoding").select_option("cp1258")
    expect(page.locator("#rows td")).to_contain_text(["Lê V"])
    expect(page.locator("#file-problem")).to_be_empty()
