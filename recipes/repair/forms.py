"""What the forms of informal text stand for, by the contexts that they share with their meanings.

Each form is a mixture of its possible meanings. The n-grams say how well each meaning fits each place where
the form was seen, and expectation-maximisation finds the shares.
"""

import math
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from chuviet.lm import LanguageModel
from chuviet.text import normalize, strip, syllable
from recipes.repair.counts import Counts
from recipes.repair.rules import LEAST_EDITED, Misspellings, Rule, swapped, written_lines

UNKNOWN = "<unk>"
CONTEXTS, MINED_CONTEXTS, ROUNDS = 400, 30, 20
# Made-up sightings of a written meaning, and of one that is written as seldom meant.
USUAL, SELDOM = 3.0, 0.3
# They keep this much say however common the form is, as the n-grams favour whatever sounds most like chat.
WRITTEN_SAY = 0.4
# A form that nobody listed needs this many sightings, and a meaning whose contexts fit this much (log10)
# better than those of an unknown word: in all, with the odds of its spelling, and in the middle sighting.
# These were set by reading what they let through.
LEAST_SIGHTINGS, LEAST_GAIN, LEAST_MIDDLE_GAIN = 2, 3.0, 0.7
LEAST_SYLLABLE_GAIN = 1.9  # in the middle sighting, for a form that may well be a word of some dialect
LEAST_SHARE, MOST_GUESSES, PHRASES = 0.01, 12, 10_000
# Four words of context take the n-grams about this far from their own text towards informal text.
ADAPTED = 0.7
# A real word is a habitual misspelling if informal text has it this many times too often beside its rival.
LEAST_EXCESS, LEAST_HABIT, MOST_HABIT = 2, 5, 0.25
RARE = 1e-4
SHORTENING = -3.0  # log10 of how often a pair of syllables is written as ngta is
STRETCHED = re.compile(r"(.)\1\1|(.)\2$")

Context = tuple[str, str]  # the words before, and the words after


class Form(NamedTuple):
    """Frequencies are log10. native/repair/spellings.h explains them."""

    text: str
    frequency: float
    literal: float
    modelled: float
    kind: str
    """chat, marks, or acronym for chat that edited text has in capitals."""
    meanings: dict[str, float]


def written_forms() -> dict[str, dict[str, float]]:
    forms: dict[str, dict[str, float]] = defaultdict(dict)
    for meaning, listed in written_lines("short_forms.txt"):
        for form in listed:
            forms[normalize(form.rstrip("?!"))].setdefault(meaning, SELDOM if "?" in form else USUAL)
    return forms


def rude_meanings() -> set[tuple[str, str]]:
    """Each form and meaning that needs coarse words near it."""
    listed = written_lines("short_forms.txt")
    return {(form.rstrip("?!"), meaning) for meaning, forms in listed for form in forms if "!" in form}


class Miner:
    def __init__(self, counts: Counts, model: LanguageModel, english: set[str]) -> None:
        self._counts, self._model, self._english = counts, model, english
        self._vocabulary = set(model.vocabulary)
        self._informal, self._modelled = map(self._with_unknown, (counts.informal, counts.modelled))
        self._frequencies: dict[str, float] = {}
        self._sizes = counts.informal.total(), counts.edited.total(), counts.modelled.total()
        self._bare_syllables = {
            strip(w) for w, n in counts.edited.items() if n >= LEAST_EDITED and syllable(w)
        }
        self._phrases = self._phrases_by_initial()

    def forms(self, misspellings: Misspellings, rates: dict[Rule, float]) -> Iterator[Form]:
        written = {
            form: meanings for form, meanings in written_forms().items() if self._counts.informal[form]
        }
        unlisted = [form for form in self._counts.informal if form not in written and self._is_odd(form)]
        rare = {form for form in self._vocabulary if self._counts.informal[form] < RARE * self._sizes[0]}
        habits = set(filter(syllable, rare)) - {*written, *unlisted}
        contexts = self._contexts({*written, *unlisted, *habits})
        implied: Counter[str] = Counter()
        for form, meanings in written.items():
            # It may also be something that nobody listed. The n-grams' own contexts for a form mix its uses,
            # so they are asked only about a syllable that is seldom anything else.
            if not syllable(form) and len(form) > 1:
                meanings[UNKNOWN] = SELDOM
            elif syllable(form) and USUAL not in meanings.values():
                meanings[form] = SELDOM
            shares = self._shares(self._fits(contexts[form][:CONTEXTS], list(meanings)), meanings)
            for meaning, share in shares.items():
                implied.update(dict.fromkeys(meaning.split(), share * self._counts.informal[form]))
            if shares.keys() - {form, UNKNOWN}:
                yield self._form(form, shares, "chat")
        for form in unlisted:
            guesses = {word: rates[rule] for word, rule in misspellings.meanings(form)}
            if meanings := self._proven(
                form, guesses | self._shortened(form), contexts[form][:MINED_CONTEXTS]
            ):
                kinds = {rule.kind for word, rule in misspellings.meanings(form) if word in meanings}
                yield self._form(form, meanings, "marks" if kinds == {"marks"} else "chat")
        for form in habits & contexts.keys():
            if self._is_habit(form, contexts[form][:MINED_CONTEXTS]):
                yield self._form(form, {swapped(form): 1.0}, "marks")
        # The corpus was cleaned of the coarsest words, but not of their short forms.
        for word, times in implied.items():
            if syllable(word) and word.islower() and word not in self._vocabulary and word not in written:
                frequency = math.log10(times / self._sizes[0])
                yield Form(word, frequency, frequency, 0, "chat", {})

    def _is_odd(self, form: str) -> bool:
        informal, edited, _ = self._sizes
        times = self._counts.informal[form]
        in_edited = sum(self._counts.edited[cased] for cased in {form, form.title()})
        return (
            times >= LEAST_SIGHTINGS
            and form.isalpha()
            and 1 < len(form) <= 12
            and times / informal > 4 * in_edited / edited
            and form not in self._english
            and not STRETCHED.search(strip(form))
            and form not in self._counts.dictionary
            and (in_edited < LEAST_EDITED if syllable(form) else strip(form) not in self._bare_syllables)
        )

    def _contexts(self, forms: set[str]) -> dict[str, list[Context]]:
        found = defaultdict(list)
        for sentence in self._counts.sentences:
            for at, word in enumerate(sentence):
                if word in forms:
                    found[word].append(
                        (" ".join(sentence[max(at - 2, 0) : at]), " ".join(sentence[at + 1 : at + 3]))
                    )
        return {
            form: random.Random(0).sample(sorted(set(places)), len(set(places)))
            for form, places in found.items()
        }

    def _phrases_by_initial(self) -> dict[str, list[tuple[str, str]]]:
        by_initial = defaultdict(list)
        for pair, _ in self._counts.pairs.most_common(PHRASES):
            if all(syllable(word) and self._counts.edited[word] for word in pair):
                by_initial[strip(pair[0])[0]].append(pair)
        return by_initial

    def _shortened(self, form: str) -> dict[str, float]:
        """Pairs of syllables that the form may shorten, as in ngta, with log10 of the odds of that."""
        found = {}
        for first, last in self._phrases.get(strip(form)[0], ()):
            for tail in (last, strip(last)):
                head = form.removesuffix(tail)
                if (
                    head != form
                    and len(tail) > 1
                    and 0 < len(head) <= 3
                    and first.startswith(head)
                    and not syllable(head)
                ):
                    found[f"{first} {last}"] = SHORTENING
        return found

    def _frequency(self, meaning: str) -> float:
        """log10 of how often the n-grams expect it in informal text."""
        if meaning not in self._frequencies:
            first, *rest = words = meaning.lower().split()
            known = first if first in self._vocabulary else UNKNOWN
            modelled = math.log10((self._modelled[known] + 0.5) / self._sizes[2])
            informal = max(math.log10((self._informal[known] + 0.5) / self._sizes[0]), modelled - 1)
            whole, start = self._scores([" ".join(words), first]) if rest else (0, 0)
            expected = ADAPTED * informal + (1 - ADAPTED) * modelled + whole - start
            # Kneser-Ney underrates a set phrase that has no words before it.
            counted = math.log10((self._counts.pairs[tuple(words)] + 1e-9) / self._sizes[0])
            self._frequencies[meaning] = max(expected, counted)
        return self._frequencies[meaning]

    def _with_unknown(self, counts: Counter[str]) -> Counter[str]:
        known = Counter({word: counts[word] for word in self._vocabulary})
        return known + Counter({UNKNOWN: counts.total() - known.total()})

    def _scores(self, lines: list[str]) -> np.ndarray:
        return np.array(list(self._model.score_all(lines, bos=False, eos=False, threads=1)))

    def _fits(self, contexts: list[Context], meanings: list[str]) -> np.ndarray:
        """[context, meaning]: log10 of the chance of the context given the meaning, plus a constant."""
        lines = [f"{before} {meaning.lower()} {after}" for before, after in contexts for meaning in meanings]
        return self._scores(lines).reshape(len(contexts), -1) - [
            self._frequency(meaning) for meaning in meanings
        ]

    @staticmethod
    def _shares(fits: np.ndarray, priors: dict[str, float]) -> dict[str, float]:
        likelihoods = 10 ** (fits - fits.max(axis=1, keepdims=True))
        made_up = np.array(list(priors.values()))
        shares = made_up / made_up.sum()
        for _ in range(ROUNDS):
            joint = likelihoods * shares
            seen = (joint / joint.sum(axis=1, keepdims=True)).sum(axis=0) + made_up
            shares = seen / seen.sum()
        shares = (1 - WRITTEN_SAY) * shares + WRITTEN_SAY * made_up**2 / (made_up**2).sum()
        return {meaning: share for meaning, share in zip(priors, shares, strict=True) if share >= LEAST_SHARE}

    def _proven(self, form: str, guesses: dict[str, float], contexts: list[Context]) -> dict[str, float]:
        odds = {meaning: rate + self._frequency(meaning) for meaning, rate in guesses.items()}
        meanings = sorted(odds, key=odds.__getitem__, reverse=True)[:MOST_GUESSES]
        if not meanings:
            return {}
        fits = self._fits(contexts, [*meanings, UNKNOWN])
        gains = (fits[:, :-1] - fits[:, -1:]).clip(-2, 3)
        # A word of its own would be about as common as the form.
        as_itself = math.log10(self._counts.informal[form] / self._sizes[0])
        proven = [
            column
            for column, meaning in enumerate(meanings)
            if gains[:, column].sum() + odds[meaning] - as_itself > LEAST_GAIN
            and np.median(gains[:, column]) > (LEAST_SYLLABLE_GAIN if syllable(form) else LEAST_MIDDLE_GAIN)
        ]
        priors = {meanings[column]: 10 ** (odds[meanings[column]] - max(odds.values())) for column in proven}
        return self._shares(fits[:, proven], priors) if proven else {}

    def _is_habit(self, form: str, contexts: list[Context]) -> bool:
        """Whether informal text mostly types this word for the one with the other of hỏi and ngã."""
        informal, edited, meant = self._counts.informal, self._counts.edited, swapped(form)
        expected = informal[meant] * (edited[form] + 0.5) / (edited[meant] + 0.5)
        if not max(LEAST_HABIT, LEAST_EXCESS * expected) <= informal[form] < MOST_HABIT * informal[meant]:
            return False
        in_headwords = [
            {f"{before.rpartition(' ')[2]} {form}", f"{form} {after.partition(' ')[0]}"}
            & self._counts.headwords
            for before, after in contexts
        ]
        fits = self._fits(contexts, [meant, UNKNOWN])
        is_own_word = sum(map(bool, in_headwords)) > MOST_HABIT * len(contexts)
        return not is_own_word and np.median(fits[:, 0] - fits[:, 1]) > LEAST_SYLLABLE_GAIN

    def _form(self, form: str, shares: dict[str, float], kind: str) -> Form:
        """It is at least as often a word of its own as it is in edited text."""
        informal, edited, _ = self._sizes
        frequency = self._counts.informal[form] / informal
        found = shares.pop(form, 0) + shares.pop(UNKNOWN, 0)
        literal = min(self._counts.edited[form] / edited, 0.9 * frequency) + min(frequency / 100, 1e-7)
        has_own_contexts = bool(syllable(form)) or len(form) == 1 or literal > frequency / 10
        meanings = {
            meaning: math.log10((frequency - literal) * share) - self._frequency(meaning)
            for meaning, share in sorted(shares.items(), key=lambda item: -item[1])
        }
        literal += (frequency - literal) * found
        modelled = self._frequency(form) if has_own_contexts and form in self._vocabulary else 0
        if kind == "chat" and len(form) > 1 and self._counts.edited[form.upper()] >= LEAST_EDITED:
            kind = "acronym"
        literal = max(literal, self._counts.edited[form] / edited)
        return Form(form, math.log10(frequency), math.log10(literal), modelled, kind, meanings)
