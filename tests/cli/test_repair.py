import json

from tests.cli.test_text_commands import assert_one_error


def test_lines_keep_their_endings(run):
    result = run("repair", "--threads", 2, stdin="\ufeffko bít\r\n\r\ncảmơn bạn".encode())
    assert result.stdout.decode() == "\ufeffkhông biết\r\n\r\ncảm ơn bạn"


def test_json_counts_offsets_in_each_line(run):
    first, second = map(json.loads, run("repair", "--json", "đẹp quá", "😂 ko sao").stdout.splitlines())
    assert first == {"text": "đẹp quá", "edits": []}
    assert second["edits"][0].pop("confidence") > 0.9
    assert second == {
        "text": "😂 không sao",
        "edits": [{"start": 2, "end": 4, "text": "không", "kind": "chat"}],
    }


def test_a_column_and_a_document(run, tmp_path):
    table, page = tmp_path / "in.csv", tmp_path / "in.html"
    table.write_text('id,text\nko,"ko bít ,nha"\n', encoding="utf-8")
    page.write_text('<p class="ko">mình <b>ko</b> bít <code>dc</code></p>', encoding="utf-8")
    assert run("repair", "-i", table, "--column", "text").stdout.decode() == 'id,text\nko,"không biết, nha"\n'
    assert (
        run("repair", "-i", page).stdout.decode()
        == '<p class="ko">mình <b>không</b> biết <code>dc</code></p>'
    )


def test_options_repeat(run, tmp_path):
    (tmp_path / "a.txt").write_text("sp = sư phụ\n", encoding="utf-8")
    (tmp_path / "b.txt").write_text("ko\n", encoding="utf-8")
    words = ["--words", tmp_path / "a.txt", "--words", tmp_path / "b.txt"]
    result = run("repair", *words, "--only", "Chat", "--only", "spacing", "sp ko bít ,chia sẽ")
    assert result.stdout.decode() == "sư phụ ko biết, chia sẽ\n"


def test_bad_options_get_one_error(run, tmp_path):
    (words := tmp_path / "words.txt").write_text("ko\nsp =\n", encoding="utf-8")
    assert_one_error(run("repair", "--words", words, "a"), "line 2")
    assert_one_error(run("repair", "--only", "typos", "a"), "chat, marks, spacing, encoding")
