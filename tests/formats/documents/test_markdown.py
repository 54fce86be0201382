import pytest

from tests.formats.documents.document_editing import edited, read, replacing, texts


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("hoc **si**nh\r\n_gioi_ ~~qua~~", ["hoc sinh gioi qua"]),
        ("> - hoc\n>   sinh\n> - [x] gioi", ["hoc sinh", "gioi"]),
        ("\ufeff---\nten: ban\n---\n# mot {#ten}\nhai", ["mot", "hai"]),
        ("---\n\nmot\n\n---\nhai\n\n---", ["mot", "hai"]),
        ("go `ten` va $ten$\n\n```ten\nten\n```\n\n    ten", ["go \ufffc va \ufffc"]),
        ("[mot](ten 'ten') [hai][ten] [ten] <http://ten>\n\n[ten]: ten", ["mot hai \ufffc \ufffc"]),
        ("[[ten]] [[ten|mot]] ![hai](ten)", ["\ufffc mot  hai"]),
        ("|mot|hai|\n|-|-|\n|a\\|b|c|", ["mot", "hai", "a|b", "c"]),
        ("mot[^ten] hai\n\n[^ten]: ba", ["mot  hai", "ba"]),
        ("a <b class='ten'>b</b> <kbd>ten</kbd> <var>ten\n\nc", ["a b \ufffc \ufffc", "c"]),
        ("> <p\n> class=ten title=mot>hai\n> ba</p>\n\n<script>\nten\n\nten\n</script>", ["mot", "hai ba"]),
        (":::tip mot\n\n!!! tip\n\n[TOC]", ["\ufffc mot", "\ufffc", "\ufffc" * 3]),
        ("hai :cat: ten:ban:gia 1:2:3", ["hai \ufffc ten:ban:gia 1:2:3"]),
        ("> a <b\n> class=ten>b</b>", ["a b"]),
    ],
)
def test_what_is_prose(page, expected):
    assert texts(page, "markdown") == expected


def test_places_are_lines():
    assert read("# à\n\nb\nc\n- d", "markdown") == [("line 1", "à"), ("line 3", "b c"), ("line 5", "d")]


def test_new_text_never_becomes_markup():
    assert edited("2 * 3 x", "markdown", replacing(x="*y*")) == "2 * 3 &#42;y&#42;"
    assert edited("a \\*b", "markdown", lambda text: text.replace("*", "")) == "a \\*b"
    assert edited("**cam**on", "markdown", replacing(camon="cảm ơn")) == "**cảm** ơn"
    assert edited("cam**on**", "markdown", replacing(camon="cảm ơn")) == "cảm **ơn**"
