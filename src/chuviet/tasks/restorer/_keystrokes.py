"""Telling Telex and VNI keystrokes from English words and codes.

"test" is also how one types "tét", and "A1" how one types "Á". Two kinds of evidence decide: the way in
which the words around were written, and how well each reading fits them in the n-gram lattice.
"""

import math
import re
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from operator import mul
from typing import Literal, NamedTuple, TypeAlias, get_args

from chuviet import _native
from chuviet.lm.ngram._model import UNKNOWN
from chuviet.search._lattice import decode, search_options
from chuviet.tasks._edits import Edit, apply_edits
from chuviet.tasks._word_index import WordIndex
from chuviet.tasks.restorer._array_names import CASE_SHARES
from chuviet.tasks.restorer._model import RestorerModel
from chuviet.text import Token, _decode, _encode, sentences, syllable
from chuviet.text._keystrokes import Method, press_keys

# A line is read in pieces that end at white space. A longer run without any is not typing, and is skipped.
_PIECE = re.compile(r"(?<!\S)\S[^\r\n]{0,2000}(?!\S)")
_HYPHENATED = re.compile(r"[A-Za-z]\w*(-[A-Za-z]\w*)+", re.ASCII)
_LONGEST_WORD = 24
_STAND_INS = {"url": "a.vn", "email": "a.vn", "foreign": "ñ"}

ByManner: TypeAlias = Sequence[float]
"""A value for each manner of writing: Vietnamese without keystrokes, Telex, VNI, and English."""

# How often each manner writes a word in each way.
_AS_SPELLED = (1.0, 1.0, 1.0, 1e-4)
_WITH_MARKS = (0.5, 0.01, 0.01, 1e-4)
_MARKS_DROPPED = (0.5, 0.02, 0.02, 1e-4)
_KEYED = {"telex": (1e-3, 1.0, 1e-4, 1e-5), "vni": (1e-3, 1e-4, 1.0, 1e-5)}
# Tuned on dev, and above the true rates: spoiling an English word is worse than missing keystrokes.
_IN_ENGLISH = (0.3, 0.3, 0.3, 3.0)

_SWITCH = 1e-3  # the chance that the next word starts another manner
_LIBERTY, _CORRECTION, _MISSING_KEYS = 0.1, 1e-3, 0.003
_UNLISTED_ENGLISH = 0.03  # the weight of English words that the table lacks
_UNKNOWN_SYLLABLE = 1e-5  # the share of unknown words that any one syllable has

Case: TypeAlias = Literal["any", "lower", "title", "upper"]
_FOREIGN_CASE = {"any": 1.0, "lower": 0.7, "title": 0.5, "upper": 0.1}


class _Reading(NamedTuple):
    word: int
    chances: ByManner
    """Of the token, given the word."""
    replacement: str = ""


class _Word(NamedTuple):
    readings: list[_Reading]
    likelihoods: ByManner
    keyed: bool


class _Spellings:
    """A spelling's chance among some words, by letter trigrams: "hats" could be English, "vieetj" not."""

    def __init__(self, words: Iterable[str]) -> None:
        text = "  ".join(["", *words, ""])
        self._counts = Counter(text[i : i + size] for size in (1, 2, 3) for i in range(len(text)))
        self._counts[""] = len(text)

    def chance(self, word: str) -> float:
        text, total = f"  {word} ", 1.0
        for end in range(2, len(text)):
            chance = 1 / 27
            for start in (end, end - 1, end - 2):
                history = text[start:end]
                chance = (self._counts[history + text[end]] + 10 * chance) / (self._counts[history] + 10)
            total *= chance
        return total


class KeystrokeDecoder:
    """Threads may share one."""

    def __init__(self, model: RestorerModel, keys: Method | Literal["auto"]) -> None:
        self._ngram = model.ngram
        self._methods: tuple[Method, ...] = get_args(Method) if keys == "auto" else (keys,)
        self._index = WordIndex(model.ngram.words)
        self._case_shares = array("f", bytes(model.ngram.extras[CASE_SHARES]))
        self._frequencies = [10**p for p in array("f", model.ngram.native.distribution(_native.State()))]
        fields = str(model.english, "utf-8").split()
        self._english = {w: 10 ** (int(p) / 1000) for w, p in zip(fields[::2], fields[1::2], strict=True)}
        self._spellings = _Spellings(self._english)
        self._search = search_options("beam", None)
        self._word = lru_cache(1 << 15)(self._read)

    def decode(self, text: str) -> list[Edit]:
        """An edit for each word that is keystrokes, in order."""
        return [
            Edit(piece.start() + start, piece.start() + end, word)
            for piece in _PIECE.finditer(text)
            for start, end, word in self._edits(piece[0])
        ]

    def rewrite(self, text: str) -> str:
        """The text with those edits made, without holding them all at once."""
        return _PIECE.sub(lambda piece: apply_edits(piece[0], self._edits(piece[0])), text)

    def _edits(self, piece: str) -> Iterator[Edit]:
        split = [list(self._modelled(sentence)) for sentence in sentences(piece)]
        read = [list(map(self._word, map(_label, tokens), _cases(tokens))) for tokens in split]
        if not any(word.keyed for words in read for word in words):
            return
        manners = iter(_manners([word.likelihoods for words in read for word in words]))
        for tokens, words in zip(split, read, strict=True):
            rows = [_options(word, next(manners)) for word in words]
            if any(word.keyed for word in words):
                choices = decode(self._ngram, rows, self._search).paths[0].choices
                for token, word, choice in zip(tokens, words, choices, strict=True):
                    if replacement := word.readings[choice].replacement:
                        yield Edit(token.start, token.end, replacement)

    def _modelled(self, sentence: list[Token]) -> Iterator[Token]:
        """Without the closing full stop, and with ki-loo-mets or ki-lo6, which look like codes, in parts."""
        for token in sentence[: -1 if sentence[-1].text == "." else None]:
            parts = (
                token.text.split("-") if token.kind == "code" and _HYPHENATED.fullmatch(token.text) else []
            )
            others = [part for part in parts if not syllable(part)]
            if others and all(map(self._is_only_keystrokes, others)):
                start = token.start
                for part in parts:
                    yield Token(part, start, start + len(part), "word")
                    start += len(part) + 1
            else:
                yield token

    def _is_only_keystrokes(self, text: str) -> bool:
        """Not "test", which a slug may well hold."""
        if len(text) > _LONGEST_WORD or text in self._english:
            return False
        return any((keyed := press_keys(text, method)) and syllable(keyed.text) for method in self._methods)

    def _read(self, text: str, case: Case) -> _Word:
        readings = [*self._as_written(text, case)]
        for method in self._methods:
            readings += self._as_keystrokes(text, case, method)
        frequencies = [self._frequencies[reading.word] for reading in readings]
        by_manner = zip(*(reading.chances for reading in readings), strict=True)
        likelihoods = [sum(map(mul, chances, frequencies)) for chances in by_manner]
        return _Word(readings, likelihoods, bool(readings[-1].replacement))

    def _as_written(self, text: str, case: Case) -> Iterator[_Reading]:
        key = _decode(_native.model_text(_encode(text), False)).strip() or text
        own = self._ngram.native.word_id(_encode(key))
        if not key.isalpha():
            yield _Reading(own, [_chance_as_code(text) if key == "<code>" else 1.0] * len(_AS_SPELLED))
            return
        if not key.isascii():
            yield _Reading(own, _WITH_MARKS)
            return
        spelling = self._spellings.chance(key)
        english = self._english.get(key, 0) + _UNLISTED_ENGLISH * spelling
        # English stands where unknown words do, but the model's chance of those is not its own.
        yield _Reading(
            UNKNOWN, _scaled(_IN_ENGLISH, english * _FOREIGN_CASE[case] / self._frequencies[UNKNOWN])
        )
        share = spelling * _FOREIGN_CASE[case] if own == UNKNOWN else self._case_share(own, case)
        yield _Reading(own, _scaled(_AS_SPELLED, share))
        for word in self._index.spelled(key):
            if word != own:
                yield _Reading(word, _scaled(_MARKS_DROPPED, self._case_share(word, case)))

    def _as_keystrokes(self, text: str, case: Case, method: Method) -> Iterator[_Reading]:
        keyed = press_keys(text, method)
        if not keyed or not (keyed.text[1:] == keyed.text[1:].lower() or keyed.text.isupper()):
            return
        chances = _scaled(_KEYED[method], _LIBERTY**keyed.liberties * _CORRECTION**keyed.corrections)
        whole, folded = syllable(keyed.text), keyed.text.lower()
        if whole and not self._ngram.knows(folded.encode()):
            yield _Reading(UNKNOWN, _scaled(chances, _UNKNOWN_SYLLABLE), keyed.text)
        for word in self._index.spelled(folded):
            spelled = self._ngram.words[word]
            if syllable(spelled):
                share = self._case_share(word, case) * (1 if spelled == folded else _MISSING_KEYS)
                # A syllable is left as it was typed, for the restorer to add to if it sees cause.
                written = keyed.text if whole else _in_case_of(keyed.text, spelled)
                yield _Reading(word, _scaled(chances, share), written)

    def _case_share(self, word: int, case: Case) -> float:
        title, upper = self._case_shares[2 * word : 2 * word + 2]
        # What is added is how often writers stray from a word's usual case.
        return {"any": 1.0, "lower": 1.1 - title - upper, "title": title + 0.005, "upper": upper + 0.001}[
            case
        ]


def _label(token: Token) -> str:
    """A link, a foreign word or a long token is never keystrokes, so a short one of its kind stands in."""
    if token.kind in _STAND_INS:
        return _STAND_INS[token.kind]
    return token.text if len(token.text) <= _LONGEST_WORD else "_a"


def _cases(tokens: list[Token]) -> Iterator[Case]:
    """Each token's letter case, where its place in the sentence does not explain it."""
    shouting = not any(token.text[-1].islower() for token in tokens)
    after_word = False
    for token in tokens:
        text = token.text
        if not text[0].isupper():
            yield "lower"
        elif shouting and sum(map(str.isalpha, text)) > 1:
            yield "any"
        elif text[1:].isupper():
            yield "upper"
        else:
            yield "title" if after_word else "any"
        after_word = token.kind != "punctuation" or text == ","


def _chance_as_code(text: str) -> float:
    """Codes are mostly a few capitals and then digits: A4, B52."""
    letters = sum(map(str.isalpha, text))
    digit_inside = not text.rstrip("0123456789").isalpha()
    return math.pow(0.1, len(text) - 1 + 0.5 * letters + 2 * digit_inside + 1.5 * (not text.isupper()))


def _manners(likelihoods: list[ByManner]) -> list[ByManner]:
    """For each word, the chance of each manner by the evidence of the others: forward-backward."""
    before, after = _beliefs(likelihoods), _beliefs(likelihoods[::-1])
    return [list(map(mul, one, other)) for one, other in zip(before, after[::-1], strict=True)]


def _beliefs(likelihoods: list[ByManner]) -> list[ByManner]:
    beliefs: list[ByManner] = [[1.0] * len(_AS_SPELLED)]
    for likelihood in likelihoods[:-1]:
        joint = list(map(mul, beliefs[-1], likelihood))
        total = sum(joint)
        beliefs.append([chance / total + _SWITCH for chance in joint])
    return beliefs


def _options(word: _Word, manners: ByManner) -> list[tuple[int, float]]:
    return [(key, math.log10(sum(map(mul, chances, manners)))) for key, chances, _ in word.readings]


def _scaled(chances: ByManner, factor: float) -> ByManner:
    return [chance * factor for chance in chances]


def _in_case_of(typed: str, word: str) -> str:
    return word.upper() if typed.isupper() else word.capitalize() if typed[0].isupper() else word
