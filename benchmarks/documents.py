"""The same sentences in each kind of document, beside plain lines: accuracy, speed and memory.

    python -m benchmarks.documents TEXT WORK [--sentences N] [--fast] [--tables NAME...]

TEXT is accented, a sentence a line. Needs GNU time on PATH.
"""

import argparse
import html
import io
import json
import re
import textwrap
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from benchmarks.measure import CHUVIET, print_table, run
from chuviet import Restorer, evaluate_restoration, normalize, restore_file, strip
from chuviet._files import read_lines
from tests.formats.documents.word_files import docx, paragraph, parts_of

_LETTERS = re.compile(r"[^\W\d_]+")
_MARKUP = re.compile(r"<[^>]*>|&\w+;|^WEBVTT|\"text\":|\\(?=[^\w\s])")
_escape = partial(html.escape, quote=False)


def wrap(text: str, width: int) -> list[str]:
    return textwrap.wrap(text, width, break_long_words=False, break_on_hyphens=False)


def paragraphs(sentences: list[str]) -> Iterator[str]:
    """Up to four sentences. One without a stop, such as a title, ends its paragraph."""
    group = []
    for sentence in sentences:
        group.append(sentence)
        if len(group) == 4 or sentence[-1] not in ".!?":
            yield " ".join(group)
            group = []
    yield " ".join(group)


def emphasised(line: str, escape: Callable[[str], str], opening: str, closing: str) -> str:
    words = escape(line).split(" ")
    return " ".join(
        opening + word + closing if index == 5 and word.isalpha() else word
        for index, word in enumerate(words)
    )


def as_lines(sentences: list[str]) -> bytes:
    return "".join(f"{sentence}\n" for sentence in sentences).encode()


def as_wrapped(sentences: list[str], width: int) -> bytes:
    return "\n\n".join("\n".join(wrap(text, width)) for text in paragraphs(sentences)).encode()


def as_wrapped_sentences(sentences: list[str], width: int) -> bytes:
    return as_lines([line for sentence in sentences for line in wrap(sentence, width)])


def as_html(sentences: list[str]) -> bytes:
    blocks = (
        "\n  ".join(emphasised(line, _escape, "<b>", "</b>") for line in wrap(text, 72))
        for text in paragraphs(sentences)
    )
    return "".join(f"<p>{block}</p>\n" for block in blocks).encode()


def as_markdown(sentences: list[str]) -> bytes:
    escape = partial(re.sub, r"[*_`\[\]$~]|^[-+#>]|(?<=^\d)[.)]", r"\\\g<0>")
    blocks = (
        "\n".join(emphasised(_escape(line), escape, "**", "**") for line in wrap(text, 72))
        for text in paragraphs(sentences)
    )
    return "\n\n".join(blocks).encode()


def as_docx(sentences: list[str]) -> bytes:
    """A run has 30 characters, so most end inside a word."""
    runs = (map(_escape, re.findall(".{1,30}", text)) for text in paragraphs(sentences))
    return docx("".join(paragraph(*texts) for texts in runs))


def as_subtitles(sentences: list[str], head: str, point: str) -> bytes:
    """A cue has two lines of 42 characters, and a sentence starts a cue."""
    cues = []
    for sentence in sentences:
        lines = wrap(_escape(sentence), 42)
        cues += ("\n".join(lines[index : index + 2]) for index in range(0, len(lines), 2))
    times = [f"{n // 3600:02}:{n // 60 % 60:02}:{n % 60:02}{point}000" for n in range(len(cues) + 1)]
    blocks = (f"{n + 1}\n{times[n]} --> {times[n + 1]}\n{cue}\n\n" for n, cue in enumerate(cues))
    return (head + "".join(blocks)).encode()


def as_json(sentences: list[str]) -> bytes:
    return json.dumps([{"text": _escape(text)} for text in sentences], ensure_ascii=False, indent=1).encode()


# The layout and the suffix of each. Plain text is read with --wrapped, apart from the first.
LAYOUTS: dict[str, tuple[Callable[[list[str]], bytes], str]] = {
    "A sentence a line": (as_lines, ".txt"),
    "DOCX": (as_docx, ".docx"),
    "HTML": (as_html, ".html"),
    "Markdown": (as_markdown, ".md"),
    "SRT": (partial(as_subtitles, head="", point=","), ".srt"),
    "WebVTT": (partial(as_subtitles, head="WEBVTT\n\n", point="."), ".vtt"),
    "JSON": (as_json, ".json"),
    "Paragraphs wrapped at 72": (partial(as_wrapped, width=72), ".txt"),
    "Paragraphs wrapped at 42": (partial(as_wrapped, width=42), ".txt"),
    "Sentences wrapped at 72, no empty lines": (partial(as_wrapped_sentences, width=72), ".txt"),
    "Sentences wrapped at 42, no empty lines": (partial(as_wrapped_sentences, width=42), ".txt"),
}


def written(name: str, sentences: list[str], work: Path) -> tuple[Path, bool]:
    """The file, and whether it is wrapped."""
    layout, suffix = LAYOUTS[name]
    file = work / f"document{suffix}"
    file.write_bytes(layout(sentences))
    return file, suffix == ".txt" and layout is not as_lines


def sentences_in(document: bytes, suffix: str, bare: list[str]) -> list[str]:
    """The bare sentences, with the document's words in the place of their own."""
    text = parts_of(document)["word/document.xml"] if suffix == ".docx" else document.decode()
    if suffix != ".txt":
        text = _MARKUP.sub(" ", re.sub("</?w:[^>]*>", "", text.replace("</w:p>", " ")))
    words = iter(_LETTERS.findall(text))
    sentences = [_LETTERS.sub(lambda _: next(words), sentence) for sentence in bare]
    assert list(map(strip, sentences)) == bare
    return sentences


def accuracy(gold: list[str], work: Path, fast: bool) -> None:
    bare, restorer, rows = list(map(strip, gold)), Restorer(fast=fast), []
    restorer.restore(bare)  # so that the model's pages are in memory
    for name in LAYOUTS:
        restore_file(written(name, bare[:1], work)[0], io.BytesIO(), restorer=restorer)  # imports the reader
        (file, wrapped), result = written(name, bare, work), io.BytesIO()
        start = time.process_time()
        restore_file(file, result, wrapped=wrapped, restorer=restorer, threads=1)
        seconds = time.process_time() - start
        score = evaluate_restoration(gold, sentences_in(result.getvalue(), file.suffix, bare))
        rows.append((name, score.syllable_accuracy, seconds))
    _, whole, plain = rows[0]
    print_table(
        ("Document", "Syllables right, %", "Points lost", "Speed ÷ lines"),
        ((name, f"{right:.2f}", f"{whole - right:.2f}", f"{plain / cost:.2f}") for name, right, cost in rows),
    )


def memory(gold: list[str], work: Path, fast: bool) -> None:
    """Of `strip`, so that no model's pages hide the reader's own."""
    rows = []
    for name in list(LAYOUTS)[:8]:
        row = [name]
        for count in (10_000, 100_000):
            file, wrapped = written(name, (gold * (count // len(gold) + 1))[:count], work)
            options = ["--wrapped"] * wrapped
            row.append(f"{run(*CHUVIET, 'strip', '--threads', 1, '-i', file, *options).megabytes:.0f}")
        rows.append(row)
    print_table(("Peak memory, MB", "10,000 sentences", "100,000 sentences"), rows)


def main() -> None:
    tables = {"accuracy": accuracy, "memory": memory}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("text", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--sentences", type=int, default=1500, help="spread evenly over TEXT")
    parser.add_argument("--fast", action="store_true")
    parser.add_argument("--tables", nargs="+", choices=tables, default=list(tables))
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    lines = [" ".join(normalize(line).split()) for line in read_lines(options.text) if line.strip()]
    gold = lines[:: max(len(lines) // options.sentences, 1)][: options.sentences]
    for name in options.tables:
        tables[name](gold, options.work, options.fast)


if __name__ == "__main__":
    main()
