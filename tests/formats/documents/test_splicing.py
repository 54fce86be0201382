"""Properties of every reader, on documents that are put together at random from their formats' pieces."""

import re
import unicodedata

import pytest
from hypothesis import given, settings, strategies as st

from chuviet import strip
from tests.formats.documents.document_editing import edited, replacing, texts
from tests.formats.documents.word_files import docx, paragraph, parts_of

_WORDS = [
    "ten",
    "de",
    "e",
    "Việt",
    "ho\u0323c",
    " ",
    " ",
    "\n",
    "\r\n",
    "\n\n",
    ". ",
    "😀",
    "\ufeff",
    "&amp;",
]
_TAGS = ["<b>", "</b>", "<p title='", "'>", "<", "<code>", "</code>", "<!--", "-->", "<br>", "\0", "<script>"]
_CUE = "\n\n1\n00:00:01.000 --> 00:00:02.000\n"
_MARKS = str.maketrans("ed", "ệđ")


def joined(*pieces):
    return st.lists(st.sampled_from([*_WORDS, *pieces]), max_size=25).map("".join)


DOCUMENTS = {
    "html": joined(*_TAGS, "& ", "</>", "<noscript>", "<a alt=", "\r"),
    "markdown": joined(
        *_TAGS, "**", "`", "[", "](", ")", "\n> ", "\n- ", "\\", "|", "\n|-|\n", "\t", "# ", "$"
    ),
    "srt": joined(_CUE, "<i>", "{\\an8}", "- ", "\r").map(_CUE.__add__),
    "vtt": joined(_CUE, "<v ten>", "NOTE ", "<").map(_CUE.__add__),
    "text": joined("> ", "- ", "\t", "\r"),
    "docx": st.lists(st.lists(joined(), max_size=4), max_size=3).map(
        lambda runs: docx("".join(paragraph(*texts) for texts in runs))
    ),
}


def content(document):
    return document if isinstance(document, str) else "".join(parts_of(document).values())


@pytest.mark.parametrize("kind", DOCUMENTS)
@pytest.mark.parametrize("form", ["NFC", "NFD"])
@settings(max_examples=80)
@given(data=st.data())
def test_the_prose_gains_its_marks_and_every_other_byte_is_copied(kind, form, data):
    def mark(text):
        return re.sub(
            "[ed](?![\u0300-\u036f])", lambda e: unicodedata.normalize(form, e[0].translate(_MARKS)), text
        )

    source = data.draw(DOCUMENTS[kind])
    result = edited(source, kind, mark)
    assert strip(content(result)) == strip(content(source))
    if kind != "markdown":  # in which a letter's marks can decide what is a tag or an emphasis
        assert texts(result, kind) == list(map(mark, texts(source, kind)))


@given(st.lists(st.text("ab ,", min_size=1), min_size=1, max_size=5), st.text("abê<& "))
def test_any_result_can_be_spread_over_runs(runs, new):
    runs = [re.sub(" +", " ", text) for text in runs]
    source = docx(paragraph("x", *runs, "x"))
    result = edited(source, "docx", lambda text: f"y{new}y")
    assert texts(result, "docx")[0].split() == f"y{new}y".split()
    assert content(result).count("<w:r>") == len(runs) + 2


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("<b>mn</b>\noi <i>ko</i> dc", "<b>mọi người</b>\nơi <i>không</i> được"),
        ("hayyy\nz (<b>j</b>)", "hay\nvậy (<b>gì</b>)"),
        ("ng <b>uoi</b> ko", "ng<b>ười</b> không"),
        ("ng\nuoi ko", "ng\nuoi không"),  # a line break is never removed
    ],
)
def test_words_that_change_their_length_keep_their_place(source, expected):
    words = {
        "mn": "mọi người",
        "oi": "ơi",
        "ko": "không",
        "dc": "được",
        "hayyy": "hay",
        "z": "vậy",
        "(j)": "(gì)",
    }
    assert (
        edited(source, "html", lambda text: replacing(**words)(text.replace("ng uoi", "người"))) == expected
    )


def test_a_long_paragraph_is_cut_between_sentences():
    source = "<b>ten</b> ko. " * 5000
    assert all(text.endswith(".") and len(text) <= 20_000 for text in texts(source, "html"))
    assert edited(source, "html", replacing(ten="tên nó")) == "<b>tên nó</b> ko. " * 5000
