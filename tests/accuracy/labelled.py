"""The lines in text/, which serve every task.

A language model wrote and labelled them, and no person has checked them. They come from no corpus, and
none was kept, changed or dropped for what a bundled model makes of it. Never train or tune on them.

"_" joins the syllables of a word, and brackets mark entities: [ORG UBND [LOC tỉnh Đồng_Nai]].
"""

import re
from pathlib import Path
from typing import NamedTuple

from chuviet.formats.entities._annotated import Span


class Line(NamedTuple):
    segmented: str
    spans: list[Span]

    @property
    def text(self):
        return self.segmented.replace("_", " ")


def parse(marked):
    segmented, opened, spans = "", [], []
    for piece in re.split(r"(\[[A-Z]+ |\])", marked):
        if piece.startswith("["):
            opened.append((len(segmented), piece[1:-1]))
        elif piece == "]":
            start, label = opened.pop()
            spans.append(Span(start, len(segmented), label))
        else:
            segmented += piece
    assert not opened, marked
    return Line(segmented, spans)


KINDS = {
    file.stem: list(map(parse, file.read_text(encoding="utf-8").splitlines()))
    for file in sorted(Path(__file__).with_name("text").glob("*.txt"))
}
LINES = [line for lines in KINDS.values() for line in lines]
