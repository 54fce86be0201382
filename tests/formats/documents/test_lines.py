from itertools import count, islice

import pytest

from chuviet import InputError
from chuviet.formats.documents._engine import edited_parts
from chuviet.formats.documents._lines import Subtitles, WrappedText
from tests.formats.documents.document_editing import edited, read, replacing, texts

TIMES = "00:00:01,000 --> 00:00:02,000"


def srt(*cues):
    return "".join(f"{number}\n{TIMES}\n{cue}\n\n" for number, cue in enumerate(cues, 1))


@pytest.mark.parametrize(
    ("cues", "expected"),
    [
        (["<i>Toi la\nhoc</i>", "{\\an8}sinh.", "Con ban?"], ["Toi la hoc sinh.", "Con ban?"]),
        (["- Di dau\n- Ve nha"], ["- Di dau", "- Ve nha"]),
        (["Em ve que", "Anh o lai"], ["Em ve que", "Anh o lai"]),
        (["Toi song o", "Ha Noi va TP.", "Hue"], ["Toi song o Ha Noi va TP. Hue"]),
        (["vao nam\n2020\n\nthi\\Nxong"], ["vao nam 2020 thi xong"]),
    ],
)
def test_a_sentence_runs_over_cues(cues, expected):
    assert texts(srt(*cues), "srt") == expected


def test_a_name_may_start_a_sentence_where_the_writer_uses_no_stops():
    ending = ["roi ve", "Ha Noi mua"]
    assert texts(srt(*["Troi mua rat to"] * 12, *ending), "srt")[-1] == "Ha Noi mua"
    assert texts(srt(*["Troi mua rat to."] * 12, *ending), "srt")[-1].endswith("roi ve Ha Noi mua")


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_only_a_cues_text_is_prose(ending):
    source = (
        "\ufeffWEBVTT ten\n\nNOTE ten\nten\n\nSTYLE\n::cue(.ten) {}\n\n"
        "ten\n00:01.000 --> 00:02.000 region:ten\n \n<v ten><c.ten>ten</c> &amp; <00:01.500>x \n\n"
        "NOTE\nten\n\nten\n00:02.000 --> 00:03.000\nBan"
    ).replace("\n", ending)
    assert read(source, "vtt") == [("cue 1", "ten & x"), ("cue 2", "Ban")]
    expected = source.replace("ten</c>", "tên</c>").replace(">x", ">&lt;")
    assert edited(source, "vtt", replacing(ten="tên", x="<")) == expected


def test_a_file_without_cues_is_refused_unless_it_is_empty():
    with pytest.raises(InputError, match=r"has no subtitle.*--format text"):
        texts("toi di hoc\n", "srt")
    assert texts("", "srt") == texts("WEBVTT\n\nNOTE none yet\n", "vtt") == []


def test_wrapped_text_is_read_by_paragraph():
    source = (
        "\ufeffThong bao\nNha truong xin bao tin cho toan the\n  Hoc sinh duoc nghi \r\nhoc:\n- thu hai\n"
        "- thu ba\n \n> cam on\n> ban"
    )
    assert read(source, "text") == [
        ("line 1", "Thong bao"),
        ("line 2", "Nha truong xin bao tin cho toan the Hoc sinh duoc nghi hoc:"),
        ("line 5", "- thu hai"),
        ("line 6", "- thu ba"),
        ("line 8", "cam on ban"),
    ]


@pytest.mark.parametrize(
    ("flow", "block"), [(WrappedText(), "va roi\n"), (Subtitles("", is_vtt=False), srt("va roi"))]
)
def test_an_endless_sentence_is_streamed(flow, block):
    blocks = ((block * 500).encode() for _ in count())
    pieces = edited_parts(flow.parts(blocks), lambda found: [text.upper() for text, _ in found], 1)
    assert b"VA ROI" in b"".join(islice(pieces, 40))


def test_the_size_of_blocks_makes_no_difference():
    def result(blocks):
        parts = Subtitles("", is_vtt=False).parts(blocks)
        return b"".join(edited_parts(parts, lambda found: [text.capitalize() for text, _ in found], 2))

    source = srt("Toi la", "hoc Sinh.", "Con ban", "thi Sao").encode()
    assert result(source.splitlines(keepends=True)) == result([source]) != source


def test_webvtt_under_the_name_of_srt_keeps_its_notes_and_styles():
    assert texts(f"WEBVTT\n\n{TIMES}\nmot\n\nNOTE ten\n\nten\n{TIMES}\nhai\n", "srt") == ["mot hai"]
