"""Suggesting what to type next."""

import os
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from chuviet import _native
from chuviet._files import AnyPath
from chuviet._forks import no_fork
from chuviet.errors import InputError
from chuviet.lm.ngram._model import Ngram
from chuviet.store._container import Container, is_container
from chuviet.tasks.restorer import Keys, RestorerModel, as_language_model, bundled_model
from chuviet.tasks.suggester._blocking import Blocklist, read_blocked
from chuviet.tasks.suggester._case import Casing
from chuviet.tasks.suggester._context import Context, cleaned, keys_of, read_context
from chuviet.tasks.suggester._keys import starts_of
from chuviet.tasks.suggester._learned import Counts, Learned
from chuviet.tasks.suggester._learned_file import read_learned, write_learned

if TYPE_CHECKING:
    from chuviet.lm import LanguageModel
    from chuviet.tasks.suggester._sources import Histories, History, Source

BUNDLED_NETWORK = Path(__file__).parents[2] / "models" / "suggester.lm"
NETWORK_KIND = "a suggester's network"
DEFAULT_COUNT = 5
MAX_COUNT, MAX_LENGTH = 1000, 8
# A phrase grows while its next syllable is likelier than not. On dev, less costs keystrokes.
_LIKELY = 0.5
_CASES = 3  # a model may hold nam, Nam and NAM, which can become one suggestion
_UNASKED_KEYS = 300  # how many times likelier a word must be as keystrokes than as letters; chosen on dev


class Suggestion(NamedTuple):
    text: str
    score: float
    """The probability that this comes next."""


class Suggester:
    """Threads may share one. What it learns is one person's, so give each person their own."""

    @no_fork
    def __init__(
        self,
        model: "AnyPath | LanguageModel | None" = None,
        *,
        fast: bool = False,
        allow_offensive: bool = False,
        block: AnyPath | Iterable[str] = (),
    ) -> None:
        """`model` is a restorer, a language model, a counts file, or a network for the bundled n-grams.

        `fast` leaves a suggester's network out. `block` is a file or a list of more words and phrases that
        are not suggested unless they have been typed out.
        """
        opened, blocked = _opened(model), read_blocked(block)
        self._source, ngram = _open_source(opened, fast)
        self._phrase_source = self._source.for_phrases()
        self._blocklist = Blocklist(blocked, offensive=not allow_offensive)
        self._learned = Learned()
        self._casing = Casing(ngram, self._learned)
        self._remake: Callable[[], Suggester] = partial(
            cast(Any, type(self)), opened, fast=fast, allow_offensive=allow_offensive, block=blocked
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return self._remake, (), self._learned.counts()

    def __setstate__(self, counts: Counts) -> None:
        self._learned.replace(counts)

    def suggest(
        self,
        text: str,
        k: int = DEFAULT_COUNT,
        *,
        complete: bool = False,
        length: int = 1,
        keys: Keys | None = None,
    ) -> list[Suggestion]:
        """Up to `k` ways to go on from `text`, best first, each of up to `length` syllables.

        With `complete`, a word that touches the end of the text is unfinished, and a suggestion replaces it.
        With `keys`, words may be Telex or VNI keystrokes. Without, only an unfinished word may be, and only
        if it is very unlikely as it stands.
        """
        if not 1 <= k <= MAX_COUNT:
            raise InputError(f"k must be from 1 to {MAX_COUNT:,}, not {k}")
        if not 1 <= length <= MAX_LENGTH:
            raise InputError(f"the length must be from 1 to {MAX_LENGTH} syllables, not {length}")
        context = read_context(text, complete, keys)
        histories = self._source.histories(context)
        if context.starts and not keys:
            context = self._with_unasked_keys(context, histories)
        write = self._casing.writer(context)
        merged: dict[str, tuple[str, float]] = {}
        for word, probability in self._allowed(context, histories, _CASES * k).items():
            written = write([word])
            likeliest, so_far = merged.get(written, (word, 0.0))
            merged[written] = likeliest, so_far + probability
        suggestions = []
        for word, probability in sorted(merged.values(), key=lambda item: -item[1])[:k]:
            words = [word]
            while len(words) < length:
                if not (following := self._likely_next(context, histories, words)):
                    break
                words.append(following[0])
                probability *= following[1]
            suggestions.append(Suggestion(write(words), min(probability, 1.0)))
        return sorted(suggestions, key=lambda suggestion: -suggestion.score)

    def learn(self, text: str) -> None:
        """Favour the words and phrases of this text from now on. It may lack its marks."""
        keys = _native.model_text(self._source.restored(cleaned(text)), True)
        for sentence in keys.decode().splitlines():
            self._learned.learn(sentence.split())

    def forget(self, words: str | None = None) -> None:
        """Forget all that was learned, or only these words and the phrases that hold them.

        A word without marks stands for all its spellings, as `learn` may have given it any.
        """
        if words is None:
            self._learned.replace(({}, {}))
        else:
            self._learned.forget(set(keys_of(words)))

    def save(self, path: AnyPath) -> None:
        """Write what was learned. It replaces nothing but a sound file of learned words."""
        write_learned(self._learned.counts(), Path(path))

    def load(self, path: AnyPath) -> None:
        """Take what was saved in place of what was learned so far."""
        self._learned.replace(read_learned(Path(path)))

    def _with_unasked_keys(self, context: Context, histories: "Histories") -> Context:
        """Nobody means "hojlund" by "tôi đi hoj", but "bài tes" may well be "test"."""
        keyed = starts_of(context.unfinished, "auto")
        if keyed == context.starts:
            return context
        as_keys, as_letters = (
            self._fitting(self._source, histories, starts, 1)[1] for starts in (keyed, context.starts)
        )
        return context._replace(starts=keyed) if as_keys > _UNASKED_KEYS * as_letters else context

    def _fitting(
        self, source: "Source", histories: "Histories", starts: Sequence[str], count: int
    ) -> tuple[dict[str, float], float]:
        """As `Source.next_words`, with what was learned."""
        if not self._learned:
            return source.next_words(histories, starts, count)
        return source.with_learned(self._learned, histories, starts, count)

    def _next_words(
        self, source: "Source", histories: "Histories", starts: Sequence[str], count: int
    ) -> dict[str, float]:
        """At least `count` if so many fit, best first, with their probabilities among those that fit."""
        words, total = self._fitting(source, histories, starts, count)
        return {word: probability / total for word, probability in words.items()}

    def _allowed(self, context: Context, histories: "Histories", count: int) -> dict[str, float]:
        typed_out = [keys_of(start) for start in context.starts]

        def is_allowed(word: str) -> bool:
            return not self._blocklist.blocks(word, histories, context.sentence) or keys_of(word) in typed_out

        asked = count
        while True:
            words = self._next_words(self._source, histories, context.starts, asked)
            allowed = {word: words[word] for word in islice(filter(is_allowed, words), count)}
            if len(allowed) * _CASES >= count or len(words) < asked:
                return allowed
            asked *= 4

    def _likely_next(
        self, context: Context, histories: "Histories", words: list[str]
    ) -> tuple[str, float] | None:
        """The word that goes on with a phrase, if any does, and its probability."""
        readings: list[History] = [(*history, *words) for history in histories]
        following = self._next_words(self._phrase_source, {readings[0]: 1.0}, (), 1)
        word, probability = next(iter(following.items()), ("", 0.0))
        if probability < _LIKELY or self._blocklist.blocks(
            word, readings, " ".join([context.sentence, *words])
        ):
            return None
        return word, probability


def suggest(
    text: str,
    k: int = DEFAULT_COUNT,
    *,
    complete: bool = False,
    length: int = 1,
    keys: Keys | None = None,
    fast: bool = False,
) -> list[Suggestion]:
    """What may come next, by the bundled model: "toi yeu viet" gives "nam". See Suggester.suggest."""
    return _default_suggester(fast).suggest(text, k, complete=complete, length=length, keys=keys)


@cache
def _default_suggester(fast: bool) -> Suggester:
    return Suggester(fast=fast)


def _opened(model: "AnyPath | LanguageModel | Container | None") -> "LanguageModel | Container | None":
    """A container is a suggester's network."""
    if isinstance(model, str | os.PathLike) and _is_network(Path(model)):
        return Container.open(Path(model))
    return model if isinstance(model, Container) else as_language_model(model)


def _is_network(path: Path) -> bool:
    return is_container(path) and Container.open(path, verify=False).manifest.get("kind") == NETWORK_KIND


def _open_source(model: "LanguageModel | Container | None", fast: bool) -> "tuple[Source, Ngram | None]":
    from chuviet.tasks.suggester import _sources as sources  # NumPy is slow to import

    if model is None or isinstance(model, Container):
        ngram, network = bundled_model().ngram, None
        if not fast:
            from chuviet.tasks.suggester._network import Network  # and so is ONNX Runtime

            network = Network(model or Container.open(BUNDLED_NETWORK), ngram)
        return sources.NgramSource(bundled_model(), network), ngram
    if model._model.preparation.units == "characters":
        return sources.LetterSource(model), None
    if model._is_ngram:
        return sources.NgramSource(RestorerModel(model._ngram)), model._ngram
    return sources.NeuralSource(model), None
