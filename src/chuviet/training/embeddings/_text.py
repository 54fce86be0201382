"""What both trainers of word vectors are given: a file of words between spaces, and the settings."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from chuviet._parallel import ordered_map
from chuviet._progress import stage
from chuviet.errors import InputError
from chuviet.lm._corpus import Corpus
from chuviet.text import normalize

# A longer token is no word, and would cost fastText an n-gram a character.
MAX_WORD_LENGTH = 100
# gensim reads a longer line in quadratic time.
LINE_WORDS = 10_000


class Settings(NamedTuple):
    width: int
    window: int
    min_count: int
    epochs: int
    seed: int
    threads: int
    progress: bool


class Text(NamedTuple):
    path: Path
    counts: dict[str, int]
    """The words that get a vector, most frequent first."""
    tokens: int


def prepare_text(corpus: Corpus, path: Path, settings: Settings, *, segmented: bool, lowercase: bool) -> Text:
    segmenter = None
    if not segmented:
        from chuviet.tasks.segmenter import Segmenter

        segmenter = Segmenter()

    def prepare(block: bytes) -> str:
        lines = block.decode().replace("\0", " ").split("\n")
        if segmenter:
            lines = segmenter.join(lines, separate=True, threads=1)
        text = "".join(
            " ".join(words[start : start + LINE_WORDS]) + "\n"
            for words in map(str.split, lines)
            for start in range(0, len(words), LINE_WORDS)
        )
        # normalize() takes a joined word with a digit or a foreign part for a code, and leaves it alone.
        text = normalize(text.replace("_", "\t")).replace("\t", "_")
        return text.lower() if lowercase else text

    counts: Counter[str] = Counter()
    has_pairs = False
    with path.open("wb") as file, stage("Reading", corpus.size(), shown=settings.progress) as advance:
        for text in ordered_map(prepare, corpus.blocks(1 << 17, advance), settings.threads):
            counts.update(text.split())
            has_pairs = has_pairs or " " in text
            file.write(text.encode())
    if not counts:
        raise InputError(f"{corpus.name} is empty")
    if not has_pairs:
        raise InputError(f"{corpus.name} has one word a line, so no word has a context; give sentences")
    kept = {
        word: count
        for word, count in counts.most_common()
        if count >= settings.min_count and len(word) <= MAX_WORD_LENGTH
    }
    if len(kept) < 2:
        raise InputError(
            f"{corpus.name} needs two words that occur at least {settings.min_count} times; "
            "give more text, or lower --min-count"
        )
    return Text(path, kept, counts.total())
