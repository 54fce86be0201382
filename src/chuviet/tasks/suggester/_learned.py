"""What one person has written, as bounded counts of words after no word, one and two."""

import heapq
import math
import threading
from bisect import bisect_left, insort
from collections import OrderedDict, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import chain
from typing import NamedTuple, TypeAlias

from chuviet import _native
from chuviet._forks import no_fork
from chuviet.lm.ngram._model import UNKNOWN
from chuviet.tasks._word_index import WordIndex
from chuviet.tasks.restorer import bundled_model
from chuviet.tasks.suggester._context import BEGIN
from chuviet.text import strip

# Past these limits, what has gone unused for longest makes room.
MOST_WORDS, MOST_FOLLOWERS, MOST_PHRASES = 10_000, 64, 100_000
LONGEST_WORD = 32
_COMPLETIONS = 32  # of the writer's commonest words that have the typed letters
# A model's letter case counts as this many sightings, for a word that it knows and for one that it does not.
_USUAL_CASE, _GUESSED_CASE = 0.5, 0.1


class Trust(NamedTuple):
    """How far counts outweigh what is known without them. Tuned on dev books."""

    discount: float
    """Taken from each count, since much is written only once."""
    prior: float
    """The sightings that the rest is worth."""
    prior_share: float
    """More of them, as a share of the counts, so that the rest never falls silent."""


TRUST = (Trust(0.0, 7500.0, 8.0), Trust(0.75, 15.0, 4.0), Trust(0.7, 3.0, 2.0))  # after 0, 1 and 2 words
# A word's probability grows by this power of how much more often the writer uses it than others do (Kneser et
# al. 1997, "Language model adaptation using dynamic marginals"). Both counts start from a few sightings.
_HABIT_POWER, _HABIT_PRIOR = 0.35, 0.5


class Sightings(NamedTuple):
    times: int = 0
    telling: int = 0
    """Those whose letter case says something of the word."""
    capitalised: int = 0
    in_capitals: int = 0
    spelling: str = ""
    """How it was last written, if that was with a capital inside, as in iPhone."""

    @property
    def name_share(self) -> float:
        return self.capitalised / (self.telling + _USUAL_CASE)

    def after(self, key: str, telling: bool) -> "Sightings":
        is_regular = key.islower() or key.istitle() or key.isupper()
        return Sightings(
            self.times + 1,
            self.telling + telling,
            self.capitalised + (telling and key.istitle()),
            self.in_capitals + (telling and len(key) > 1 and key.isupper()),
            key if not is_regular else "" if telling else self.spelling,
        )


Before: TypeAlias = tuple[str, ...]
Counts: TypeAlias = tuple[dict[str, Sightings], dict[Before, dict[str, int]]]
"""Each word's sightings and each context's followers, the longest unused first."""


class Learned:
    """Threads may share one."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self.replace(({}, {}))

    def __bool__(self) -> bool:
        return bool(self._words)

    @contextmanager
    def _held(self) -> Iterator[None]:
        with no_fork, self._lock:
            yield

    def counts(self) -> Counts:
        with self._held():
            return dict(self._words), {before: dict(words) for before, words in self._followers.items()}

    def replace(self, counts: Counts) -> None:
        with self._held():
            self._replace(counts)

    def _replace(self, counts: Counts) -> None:
        self._words, self._followers = OrderedDict(counts[0]), OrderedDict(counts[1])
        self._by_letters = sorted((strip(word), word) for word in self._words)
        self._total = sum(seen.times for seen in self._words.values())
        self._phrases = sum(map(len, self._followers.values()))

    def forget(self, given: set[str]) -> None:
        with self._held():
            # A phrase may still hold a word that has made room for others.
            held = chain(self._words, *self._followers, *self._followers.values())
            words = {word for word in set(held) if word in given or strip(word) in given}
            followers = {
                before: kept
                for before, counts in self._followers.items()
                if words.isdisjoint(before)
                and (kept := {word: count for word, count in counts.items() if word not in words})
            }
            self._replace(
                ({word: seen for word, seen in self._words.items() if word not in words}, followers)
            )

    def learn(self, keys: Sequence[str]) -> None:
        """One sentence, in its own letter case. A number, a code or a link is only a class in a context."""
        has_cases = len({key.islower() for key in keys if key.isalpha()}) > 1
        before: Before = (BEGIN,)
        opened = False
        with self._held():
            for key in keys:
                word = key.lower()
                if len(word) > LONGEST_WORD:
                    word = "<code>"
                elif word.isalpha():
                    self._see(word, key, telling=has_cases and opened)
                    for start in range(len(before)):
                        self._follow(before[start:], word)
                opened = word.isalnum() or (opened and word in ",;(")
                before = (before[-1], word)

    def _see(self, word: str, key: str, telling: bool) -> None:
        if word not in self._words:
            insort(self._by_letters, (strip(word), word))
        self._words[word] = self._words.pop(word, Sightings()).after(key, telling)
        self._total += 1
        if len(self._words) > MOST_WORDS:
            unused, seen = self._words.popitem(last=False)
            del self._by_letters[bisect_left(self._by_letters, (strip(unused), unused))]
            self._total -= seen.times

    def _follow(self, before: Before, word: str) -> None:
        counts = self._followers[before] = self._followers.pop(before, {})
        self._phrases -= len(counts)
        if word not in counts and len(counts) == MOST_FOLLOWERS:
            del counts[min(counts, key=counts.__getitem__)]
        counts[word] = counts.get(word, 0) + 1
        self._phrases += len(counts)
        while self._phrases > MOST_PHRASES:
            self._phrases -= len(self._followers.popitem(last=False)[1])

    def spelling(self, word: str) -> str:
        return self._words.get(word.lower(), Sightings()).spelling

    def is_name_after(self, last: str, word: str) -> bool:
        """Whether it has followed `last`, and has had a capital wherever that says something."""
        seen = self._words.get(word.lower(), Sightings())
        return 0 < seen.telling == seen.capitalised and word.lower() in self._followers.get(
            (last.lower(),), ()
        )

    def case_shares(self, word: str, usual: Sequence[float], known: bool) -> Sequence[float]:
        """How often it is Capitalised, and in CAPITALS, given what is `usual` for others."""
        if not (seen := self._words.get(word.lower())):
            return usual
        pairs = zip((seen.capitalised, seen.in_capitals), usual, strict=True)
        prior = _USUAL_CASE if known else _GUESSED_CASE
        return [(own + prior * share) / (seen.telling + prior) for own, share in pairs]

    def seen(
        self, history: Sequence[str], words: Iterable[str]
    ) -> tuple[dict[str, int], dict[str, int], list[Sightings], int]:
        """What has followed the history's last word and last two, the `words`, and the count of all words."""
        before = _before(history)
        with self._held():
            one, two = (dict(self._followers.get(ending, {})) for ending in (before[-1:], before))
            return one, two, [self._words.get(word, Sightings()) for word in words], self._total

    def mixed(
        self, histories: Mapping[Before, float], starts: Sequence[str], words: dict[str, float], total: float
    ) -> tuple[dict[str, float], float]:
        """A model's likeliest `words`, and the `total` of all that fit, with the writer's habits mixed in."""
        gains: defaultdict[str, float] = defaultdict(float)
        rest = 0.0
        with self._held():
            for history, share in histories.items():
                before = _before(history)
                for length in (2, 1):
                    counts = self._followers.get(before[-length:], {}) if len(before) >= length else {}
                    share = _shared_out(share, TRUST[length], counts.items(), sum(counts.values()), gains)
                rest += share
            listed = {*gains, *map(str.lower, words), *self._completions(starts)}
            sightings = [(word, self._words[word].times) for word in listed if word in self._words]
            rest = _shared_out(rest, TRUST[0], sightings, self._total, gains)
            favoured = {word: probability * self._habit(word.lower()) for word, probability in words.items()}
        change = sum(favoured.values()) - sum(words.values())
        rest /= 1 + change
        own = _starting(gains, starts) if starts else gains
        total = rest * (total + change) + sum(own.values()) if starts else 1.0
        # A model may keep capitals, and its likeliest form of a word takes the gain.
        mixed = {
            word: rest * probability + own.pop(word.lower(), 0) for word, probability in favoured.items()
        }
        return dict(sorted((mixed | own).items(), key=lambda item: (-item[1], item[0]))), total

    def _habit(self, word: str) -> float:
        times = self._words[word].times if word in self._words else 0
        return math.pow((times + _HABIT_PRIOR) / (self._total * frequency(word) + _HABIT_PRIOR), _HABIT_POWER)

    def _completions(self, starts: Sequence[str]) -> Iterator[str]:
        for letters in {strip(start.lower()) for start in starts}:
            first, end = (bisect_left(self._by_letters, (letters + limit,)) for limit in ("", "\U0010ffff"))
            fitting = (word for _, word in self._by_letters[first:end])
            yield from heapq.nlargest(_COMPLETIONS, fitting, key=self._words.__getitem__)


def _starting(gains: dict[str, float], starts: Sequence[str]) -> dict[str, float]:
    index = WordIndex(list(gains))
    return {index.words[i]: gains[index.words[i]] for i in index.starting(*starts)}


def _before(history: Sequence[str]) -> Before:
    return tuple(word.lower() for word in (BEGIN, *history)[-2:])


@lru_cache(1 << 12)
def frequency(word: str) -> float:
    """In other people's text."""
    native = bundled_model().ngram.native
    index, state = native.word_id(word.encode()), _native.State()
    return 0.0 if index == UNKNOWN else math.pow(10, native.step(state, index, state)[0])


def _shared_out(
    share: float, trust: Trust, counts: Iterable[tuple[str, int]], total: int, gains: defaultdict[str, float]
) -> float:
    """Give each word its part of a `share` of the probability, and return what is left."""
    unit = share / (trust.prior + (1 + trust.prior_share) * total)
    for word, count in counts:
        gains[word] += unit * (count - trust.discount)
        share -= unit * (count - trust.discount)
    return share
