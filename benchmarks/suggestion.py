"""Suggestions beside plain trigram counts from 20 MB of news: accuracy, keystrokes saved and time.

    python -m benchmarks.suggestion DATA [--test FOLDER] [--lines N] [--model NETWORK] [--fast] [--only TABLE]

Each syllable of a line, the first included, is predicted from the text before it. Letter case and tone
placement are ignored in matching. Learning is measured on the second half of literature, after the first.
"""

import argparse
import lzma
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import chain, islice
from pathlib import Path
from statistics import fmean, quantiles

from benchmarks.keystrokes import Style
from benchmarks.measure import print_table
from chuviet import Suggester, _native, normalize, strip
from chuviet.text import Token, tokens

SHOWN = 3
KEYSTROKES = 1500
NEWS_BYTES = 20_000_000

Offer = Callable[[str, str], list[str]]
"""From the text so far and the letters typed of the next syllable, to what is shown."""


class Trigrams:
    """The commonest followers of the last two tokens; then, to fill the list, of one, and of none."""

    def __init__(self, data: Path) -> None:
        self.counts: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
        files = sorted((data / "corpus" / "train").glob("news*.txt.xz"))
        for file in files:
            with lzma.open(file) as packed:
                text = b"".join(packed.readlines(NEWS_BYTES // len(files)))
            for sentence in _native.model_text(text, False).decode().splitlines():
                keys = ["<s>", "<s>", *sentence.split()]
                for first, second, word in zip(keys, keys[1:], keys[2:], strict=False):
                    if word.isalpha():
                        for history in ((first, second), (second,), ()):
                            self.counts[history][word] += 1
        self.ranked = cache(self._ranked)

    def _ranked(self, history: tuple[str, ...]) -> list[tuple[str, str]]:
        return [(word, strip(word)) for word, _ in self.counts.get(history, Counter()).most_common()]

    def offer(self, before: str, typed: str) -> list[str]:
        sentence = _native.model_text(f"{before} A".encode(), False).decode().splitlines()[-1]
        history = tuple(["<s>", "<s>", *sentence.split()][-3:-1])
        shown: dict[str, None] = {}
        for word, bare in chain.from_iterable(self.ranked(history[start:]) for start in range(3)):
            if bare.startswith(typed.lower()):
                shown[word] = None
                if len(shown) == SHOWN:
                    break
        return list(shown)


def ours(suggester: Suggester, length: int = 1, bare: bool = False) -> Offer:
    def offer(before: str, typed: str) -> list[str]:
        text = (strip(before) if bare else before) + typed
        return [found.text for found in suggester.suggest(text, SHOWN, complete=bool(typed), length=length)]

    return offer


def fold(text: str) -> str:
    return normalize(text).lower()


def syllables(line: str) -> list[Token]:
    return [token for token in tokens(line) if token.kind == "word"]


def accuracy(offer: Offer, lines: list[str]) -> tuple[float, float, float]:
    """Top-1, top-3, and the share of hits that have the right letter case."""
    first, shown, cased = [], [], []
    for line in lines:
        for token in syllables(line):
            offered = offer(line[: token.start], "")
            hits = [word for word in offered if fold(word) == fold(token.text)]
            first.append(offered[0] in hits)
            shown.append(bool(hits))
            cased += [word == normalize(token.text) for word in hits]
    return 100 * fmean(first), 100 * fmean(shown), 100 * fmean(cased)


def keystrokes_saved(offer: Offer, lines: list[str]) -> float:
    """A letter costs one key, marks and all. One key takes a suggestion, with the space after it."""
    saved = 0
    for line in lines:
        done = 0
        for token in syllables(line):
            rest = fold(line[token.start :])
            for count in range(len(token.text) if token.start >= done else 0):
                offered = map(fold, offer(line[: token.start], strip(token.text[:count])))
                right = [
                    len(text)
                    for text in offered
                    if rest.startswith(text) and not rest[len(text) :][:1].isalpha()
                ]
                if right:
                    done = token.start + max(right)
                    saved += max(right) + (line[done : done + 1] == " ") - count - 1
                    break
    return 100 * saved / sum(map(len, lines))


def quality(suggester: Suggester, texts: dict[str, list[str]], baseline: Offer) -> Iterator[list[str]]:
    rows = []
    for name, lines in texts.items():
        plain, found, bare = (
            accuracy(offer, lines) for offer in (baseline, ours(suggester), ours(suggester, bare=True))
        )
        saved = [
            keystrokes_saved(offer, lines[::3])
            for offer in (baseline, ours(suggester), ours(suggester, length=3))
        ]
        rows.append([*plain[:2], *found[:2], found[1] - plain[1], *bare[:2], found[2], *saved])
        yield [name, *(f"{value:.1f}" for value in rows[-1])]
    yield ["mean", *(f"{fmean(column):.1f}" for column in zip(*rows, strict=True))]


def learning(suggester: Suggester, book: list[str]) -> Iterator[list[str]]:
    first, second = book[: len(book) // 2], book[len(book) // 2 :]
    for name, learned in {"Nothing": [], "The first half": first}.items():
        suggester.learn("\n".join(learned))
        figures = *accuracy(ours(suggester), second), keystrokes_saved(ours(suggester), second[::5])
        yield [name, *(f"{value:.2f}" for value in figures)]


def timing(make: Callable[[], Suggester], lines: list[str], book: list[str]) -> Iterator[list[str]]:
    """Processor time, so that other programs do not count. Letters are typed one by one, without marks."""
    paragraph = " ".join(lines[:: 1 + len(lines) // 20])
    bare, telex = strip(paragraph), Style("telex").type_line(paragraph)
    typed = [bare[:end] for end in range(min(len(bare), KEYSTROKES))]
    apart = [strip(line[: token.end]) for line in lines for token in syllables(line)]
    long = bare * (1 + 1_000_000 // len(bare))
    cases = {
        "A keystroke": (typed, {}),
        "After a million more characters": ((f"{long} {text}" for text in typed), {}),
        "In Telex": ((telex[:end] for end in range(len(typed))), {"keys": "auto"}),
        "Phrases of up to 3": (typed, {"length": 3}),
        "Unrelated texts, one after another": (apart[:: 1 + len(apart) // KEYSTROKES], {"complete": False}),
        "After learning a book": (typed, {}),
    }
    for name, (texts, options) in cases.items():
        suggester, times = make(), []
        suggester.learn("\n".join(book) if "learning" in name else "")
        for text in texts:
            start = time.thread_time()
            suggester.suggest(text, **{"complete": True} | options)
            times.append(1000 * (time.thread_time() - start))
        cuts = quantiles(times, n=100)
        yield [name, f"{cuts[49]:.2f}", f"{cuts[98]:.2f}"]


def sample(file: Path, count: int) -> list[str]:
    with (lzma.open if file.suffix == ".xz" else open)(file, "rt", encoding="utf-8") as source:
        lines = source.read().splitlines()
    return list(islice(lines[:: max(1, len(lines) // count)], count))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds corpus/")
    parser.add_argument("--test", type=Path, metavar="FOLDER", help="measure on these .txt files, not on dev")
    parser.add_argument("--lines", type=int, default=150, help="from each file")
    parser.add_argument("--model", type=Path, metavar="NETWORK", help="from recipes/suggester.py")
    parser.add_argument("--fast", action="store_true")
    parser.add_argument("--only", choices=["accuracy", "learning", "time"])
    options = parser.parse_args()
    found = (options.test or options.data / "corpus" / "dev").glob("*.txt*")
    files = {file.name.split(".")[0]: file for file in sorted(found)}
    texts = {name: sample(file, options.lines) for name, file in files.items()}
    book, make = (
        sample(files["literature"], sys.maxsize),
        partial(Suggester, options.model, fast=options.fast),
    )

    if options.only in (None, "accuracy"):
        header = [
            "Text", "Trigrams top-1", "Trigrams top-3", "Top-1", "Top-3", "Gain in top-3",
            "No marks top-1", "No marks top-3", "Case right",
            "Trigrams keys saved", "Keys saved", "With phrases",
        ]  # fmt: skip
        print_table(header, quality(make(), texts, Trigrams(options.data).offer))
    if options.only in (None, "learning"):
        print_table(("Learned", "Top-1", "Top-3", "Case right", "Keys saved"), learning(make(), book))
    if options.only in (None, "time"):
        print_table(
            ("Call", "Median, ms", "99th percentile, ms"), timing(make, [*chain(*texts.values())], book)
        )


if __name__ == "__main__":
    main()
