"""Clean text, damaged in the ways that `chuviet repair` mends. The benchmark and the tuning share it."""

import random
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable

from chuviet.text import normalize, strip, syllable

WORD = re.compile(r"(?<!\w)[^\W\d_]+(?!\w)")
HOOK, TILDE = "\u0309", "\u0303"
TONE = re.compile("[\u0300\u0301\u0303\u0309\u0323]")
KEYS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
REGIONAL = [
    ("^ch", "tr"), ("^tr", "ch"), ("^s", "x"), ("^x", "s"), ("^d", "gi"), ("^gi", "d"), ("^r", "d"),
    ("^d", "r"), ("^l", "n"), ("^n(?![gh])", "l"), ("c$", "t"), ("t$", "c"), ("n$", "ng"), ("ng$", "n"),
]  # fmt: skip


def without_tone(word: str) -> str:
    return TONE.sub("", unicodedata.normalize("NFD", word))


class Damage:
    """Each kind gives the wrong spellings that a word may get."""

    def __init__(self, lines: Iterable[str], seed: int = 0) -> None:
        """Wrong marks make only syllables that `lines` hold, since any other is easy to catch."""
        self.rng = random.Random(seed)
        self._by_letters: dict[str, list[str]] = defaultdict(list)
        for word in sorted(Counter(WORD.findall(normalize("\n".join(lines)).lower()))):
            if syllable(word):
                self._by_letters[strip(word)].append(word)

    def wrong_mark(self, word: str) -> list[str]:
        """Another tone, or another shape."""
        tone = TONE.findall(unicodedata.normalize("NFD", word))
        return [
            other
            for other in self._by_letters[strip(word)]
            if other != normalize(word)
            and (
                without_tone(other) == without_tone(word)
                or TONE.findall(unicodedata.normalize("NFD", other)) == tone
            )
        ]

    def hook_for_tilde(self, word: str) -> list[str]:
        swapped = unicodedata.normalize("NFD", word).translate({ord(HOOK): TILDE, ord(TILDE): HOOK})
        return list({unicodedata.normalize("NFC", swapped)} - {word})

    def regional(self, word: str) -> list[str]:
        others = (re.sub(meant, typed, word) for meant, typed in REGIONAL)
        return [other for other in others if other != word and syllable(other)]

    def slip(self, word: str) -> list[str]:
        """One letter lost, doubled, swapped with the next, or struck beside its key."""
        found = []
        for at, letter in enumerate(word if len(word) > 2 else ""):
            head, tail = word[:at], word[at + 1 :]
            if row := next((row for row in KEYS if letter in row), ""):
                beside = row[max(row.index(letter) - 1, 0) : row.index(letter) + 2].replace(letter, "")
                found += [head + typed + tail for typed in ("", 2 * letter, self.rng.choice(beside))]
                found.append(head + tail[:1] + letter + tail[1:])
        return [other for other in found if other != word]

    def one_word(self, line: str, kind: str) -> str:
        """The line with one word in lower case damaged, if any can be."""
        words = [word for word in WORD.finditer(line) if word[0].islower() and syllable(word[0])]
        for word in self.rng.sample(words, len(words)):
            if others := getattr(self, kind)(word[0]):
                return line[: word.start()] + self.rng.choice(others) + line[word.end() :]
        return line
