"""Words and phrase ends that are not suggested unless they have been typed out."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain, product
from pathlib import Path

from chuviet._files import AnyPath
from chuviet.errors import InputError
from chuviet.tasks._phrases import read_phrases
from chuviet.tasks.suggester._context import keys_of
from chuviet.text import strip

_OFFENSIVE = Path(__file__).with_name("offensive.txt")
_INNOCENT = "+ "
_CLASS = re.compile(r"<\w+>")
_STRETCHED = re.compile(r"(.)\1+")
# Read as one phrase, a line with these would hold back nothing: separators, bullets, quotes and wildcards.
_LIST_SIGN = re.compile(r"""[,;|#\t\n"“”]|/ |^(?:[-+*•']|\d+[.)] )|[.:!?*)]$""")

Phrase = tuple[str, ...]


def read_blocked(source: AnyPath | Iterable[str]) -> list[str]:
    """The words and phrases of a file or an iterable, without its comments."""
    place = f"{source}, line" if isinstance(source, str | os.PathLike) else "phrase"
    phrases = {
        number: phrase.strip()
        for number, phrase in enumerate(read_phrases(source), 1)
        if not phrase.lstrip().startswith("#")
    }
    for number, phrase in phrases.items():
        if sign := _LIST_SIGN.search(phrase):
            raise InputError(f"{place} {number}: give one word or phrase to block, without {sign[0]!r}")
    return list(phrases.values())


class Blocklist:
    def __init__(self, own: Iterable[str], *, offensive: bool) -> None:
        """The user's `own` words and phrases, and perhaps the bundled list."""
        listed, innocent = _bundled() if offensive else ([], [])
        self._listed, self._innocent = _by_last_word(listed), _by_last_word(innocent)
        self._own = _by_last_word(filter(None, map(_words_in, own)))

    def blocks(self, word: str, readings: Collection[Sequence[str]], typed: str) -> bool:
        """Whether `word` may not follow the sentence, as it was `typed` or in any of its `readings`."""
        parts = _words_in(word)  # a user's model may hold "Hà_Nội,"
        for place, part in enumerate(parts):
            for last in {part, _STRETCHED.sub(r"\1", part)}:
                if last in self._listed or last in self._own:
                    befores = [
                        (*chain.from_iterable(map(_words_in, words)), *parts[:place])
                        for words in (*readings, keys_of(typed))
                    ]
                    if self._ends_phrase(last, befores, bare=typed.isascii()):
                        return True
        return False

    def _ends_phrase(self, last: str, befores: list[Phrase], bare: bool) -> bool:
        def follows(phrases: dict[str, list[Phrase]], before: Phrase) -> bool:
            ends = (
                (" ".join(start), " ".join(before[len(before) - len(start) :]))
                for start in phrases.get(last, ())
            )
            return any(start == end or (bare and strip(start) == strip(end)) for start, end in ends)

        return any(
            follows(self._own, before)
            or (follows(self._listed, before) and not follows(self._innocent, before))
            for before in befores
        )


@lru_cache(1 << 12)
def _words_in(text: str) -> Phrase:
    return (text,) if _CLASS.fullmatch(text) else tuple(keys_of(text.replace("_", " ")))


def _by_last_word(phrases: Iterable[Phrase]) -> dict[str, list[Phrase]]:
    starts = defaultdict(list)
    for *start, last in phrases:
        starts[last].append(tuple(start))
    return dict(starts)


@cache
def _bundled() -> tuple[list[Phrase], list[Phrase]]:
    """The offensive phrases, and the innocent ones."""
    lines = [line for line in _OFFENSIVE.read_text("utf-8").splitlines() if line and line[0] != "#"]

    def phrases(innocent: bool) -> Iterator[Phrase]:
        for line in lines:
            if line.startswith(_INNOCENT) == innocent:
                yield from product(*(part.split("|") for part in line.removeprefix(_INNOCENT).split()))

    return list(phrases(False)), list(phrases(True))
