import re
from html.parser import HTMLParser

from hypothesis import given, settings, strategies as st
from rich.text import Text

from chuviet.formats.entities._annotated import Span
from chuviet.tasks.tagger._display import to_ansi, to_brackets, to_html
from tests.formats.entities.samples import marked, nested_spans

NESTED = "Ở [ORG UBND [LOC tỉnh Đồng Nai] cũ], [PER An][MISC [ORG VTV]]."


def test_brackets_in_any_order():
    text, spans, _ = marked(NESTED)
    assert to_brackets(text, [*spans[2:], spans[1], spans[0]]) == NESTED


def test_the_outer_colour_returns_after_an_inner_entity():
    shown = Text.from_ansi(to_ansi(*marked(NESTED)[:2]))
    assert shown.plain == NESTED

    def colours(word):
        return {span.style.color for span in shown.spans if span.start <= NESTED.index(word) < span.end}

    assert colours("UBND") == colours("cũ") != colours("Đồng") != colours("An")
    assert colours("UBND") and not colours(",") and not colours(".")


def test_a_terminal_obeys_nothing_in_the_text_or_label():
    shown = to_ansi("a\x1b]0;x\x07 \x9b2J\r\u202eb", [Span(0, 3, "\x1b[2J")])
    plain = re.sub(r"\x1b\[[0-9;]+m", "", shown)
    assert plain.isprintable() and r"\x1b]" in plain


class Page(HTMLParser):
    """The text and entities that a browser would show."""

    def __init__(self, source):
        super().__init__()
        self.text, self.spans, self.open = "", set(), []
        self.feed(source)
        self.close()

    def handle_starttag(self, tag, attributes):
        assert tag in ("div", "mark", "span") and {name for name, _ in attributes} <= {"class", "style"}
        self.open.append((tag, len(self.text)))

    def handle_endtag(self, tag):
        assert self.open.pop()[0] == tag

    def handle_data(self, data):
        if self.open[-1][0] == "span":
            self.spans.add(Span(self.open[-2][1], len(self.text), data))
        else:
            self.text += data


@settings(max_examples=100)
@given(st.data())
def test_html_parses_back_to_the_text_and_entities(data):
    pieces = st.sampled_from(["<script>", "</mark>", "&lt;", "&", '"', "<!--", "$", " ", "e\u0302", "😀"])
    text = "".join(data.draw(st.lists(pieces, max_size=6)))
    spans = [span._replace(label=f'"><img src={span.label}>') for span in data.draw(nested_spans(len(text)))]
    page = Page(to_html(text, spans))
    assert (page.text, page.spans, page.open) == (text, set(spans), [])
