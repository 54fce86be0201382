"""Putting Vietnamese diacritics back."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias, cast, get_args, overload

from chuviet._files import AnyPath
from chuviet._forks import no_fork
from chuviet._parallel import BLOCK_BYTES, ordered_map, thread_count
from chuviet.errors import InputError, ModelError
from chuviet.search._lattice import Search, search_options
from chuviet.tasks._batches import Column, map_texts
from chuviet.tasks._edits import Edit, apply_edits, offsets_before
from chuviet.tasks._phrases import read_phrases
from chuviet.tasks.restorer._fields import Field, check_field
from chuviet.tasks.restorer._hiding import Hiding
from chuviet.tasks.restorer._keystrokes import KeystrokeDecoder
from chuviet.tasks.restorer._model import Engine, RestorerModel, Syllables, as_language_model, bundled_model
from chuviet.text import _decode, _encode

if TYPE_CHECKING:
    from chuviet.lm import LanguageModel
    from chuviet.tasks.restorer._memory import Memory

Keys: TypeAlias = Literal["telex", "vni", "auto"]

MAX_ALTERNATIVES = 1000


class RestoredSyllable(NamedTuple):
    text: str
    start: int
    """With `end`, the syllable's span in the text that was given."""
    end: int
    confidence: float


class Alternative(NamedTuple):
    text: str
    probability: float


class Restoration(NamedTuple):
    text: str
    syllables: list[RestoredSyllable]
    alternatives: list[Alternative]
    """Best first. The first is `text` itself, unless a least confidence held marks back."""


class Answers(NamedTuple):
    """For a job whose results are more than the restored text."""

    describe: Callable[[Restoration], str]
    nbest: int


class Restorer:
    """Adds marks and changes nothing else. Threads may share one."""

    @no_fork
    def __init__(
        self,
        model: "AnyPath | LanguageModel | None" = None,
        *,
        fast: bool = False,
        search: Search = "beam",
        beam: int | None = None,
        phrases: AnyPath | Iterable[str] = (),
        memory: AnyPath | Iterable[AnyPath] = (),
        field: Field | None = None,
        keys: Keys | None = None,
        min_confidence: float = 0.0,
    ) -> None:
        """`model` is a restorer, a language model or a counts file; by default, the bundled restorer.

        `fast` uses the n-grams without the network. `phrases` are spellings that always win, in a file or
        an iterable. `memory` is one or more tables of corrected text, each with a column "result".
        `field` says that each line is a name, an address or a unit of measure.
        `keys` decodes Telex or VNI first. Syllables below `min_confidence` stay as typed.
        """
        check_field(field)
        if not 0 <= min_confidence <= 1:
            raise InputError(f"the least confidence must be from 0 to 1, not {min_confidence}")
        if keys not in (None, *get_args(Keys)):
            raise InputError(f"keys must be telex, vni or auto, not {keys!r}")
        self._min_confidence, self._field = min_confidence, field
        opened = as_language_model(model)
        restorer, rescoring = open_restorer(opened)
        # Counts without sentence markers leave nothing that follows <s>.
        self._search = search_options(search, beam, markers=bool(restorer.ngram.state_after([])._key()))
        phrases = read_phrases(phrases)
        self._memory = remembered = _read_memory(memory)
        self._reads_words = restorer.ngram.preparation.units != "characters"
        self._engine = _engine(restorer, fast, phrases, field, remembered)
        if rescoring:
            from chuviet.tasks.restorer._rescoring import Rescorer

            self._engine = Rescorer(self._engine, rescoring)
        if remembered:
            from chuviet.tasks.restorer._remembering import Remembering

            self._engine = Remembering(self._engine, remembered, field)
        self._engine = Hiding(self._engine)
        self._keystrokes = KeystrokeDecoder(bundled_model(), keys) if keys else None
        self._remake: Callable[..., Restorer] = partial(
            cast(Any, type(self)), opened,
            fast=fast, search=search, beam=beam, phrases=phrases, field=field, keys=keys,
            memory=remembered or (), min_confidence=min_confidence,
        )  # fmt: skip

    def __reduce__(self) -> tuple[Callable[[], "Restorer"], tuple[()]]:
        return self._remake, ()

    @overload
    def restore(self, text: str, *, threads: int | None = None) -> str: ...  # type: ignore[overload-overlap]
    @overload
    def restore(self, text: list[str] | tuple[str, ...], *, threads: int | None = None) -> list[str]: ...  # type: ignore[overload-overlap]
    @overload
    def restore(self, text: Column, *, threads: int | None = None) -> Any: ...
    @overload
    def restore(self, text: Iterable[str], *, threads: int | None = None) -> Iterator[str]: ...
    def restore(self, text: str | Iterable[str], *, threads: int | None = None) -> str | Iterable[str]:
        """A string for a string, a list for a list or tuple, a Series for a Series, else a lazy iterator."""
        if isinstance(text, str | bytes):
            encoded = _encode(text)
            if len(encoded) <= BLOCK_BYTES and threads in (None, 1):
                return _decode(self._restore_block(encoded))
            return _decode(
                b"".join(ordered_map(self._restore_block, _blocks(encoded), thread_count(threads)))
            )
        restored: Iterable[str] = map_texts(self._restore_batch, text, threads)
        return restored

    def analyze(self, text: str, *, nbest: int = 1) -> Restoration:
        """The restored text, each syllable's place and confidence, and up to `nbest` readings."""
        if not 1 <= nbest <= MAX_ALTERNATIVES:
            raise InputError(f"nbest must be from 1 to {MAX_ALTERNATIVES}, not {nbest}")
        _encode(text)  # refuses anything but a string
        edits = self._keystrokes.decode(text) if self._keystrokes else []
        typed = apply_edits(text, edits)
        syllables, versions = self._engine.analyse(_encode(typed), self._search, nbest)
        syllables = self._sure_enough(typed, syllables)
        original = offsets_before(edits)
        return Restoration(
            _written(typed, syllables),
            [
                RestoredSyllable(word, original(start), original(end), sure)
                for start, end, word, sure in syllables
            ],
            [Alternative(_decode(version), probability) for version, probability in versions],
        )

    def _for_field(self, field: Field | None) -> "Restorer":
        """One like this, for a field that we assume. A model of characters can make no use of it."""
        return self._remake(field=field) if field != self._field and self._reads_words else self

    def _decoded(self, texts: list[str]) -> list[str]:
        """With their keystrokes decoded, so that only marks remain to be added."""
        return _by_lines(self._keystrokes.rewrite, texts) if self._keystrokes else texts

    def _syllables(self, decoded: str) -> Syllables:
        return self._sure_enough(decoded, self._engine.analyse(_encode(decoded), self._search, 1)[0])

    def _readings(self, decoded: str, count: int) -> list[Alternative]:
        versions = self._engine.analyse(_encode(decoded), self._search, count)[1]
        return [Alternative(_decode(version), probability) for version, probability in versions]

    def _sure_enough(self, typed: str, syllables: Syllables) -> Syllables:
        return [
            (start, end, word if confidence >= self._min_confidence else typed[start:end], confidence)
            for start, end, word, confidence in syllables
        ]

    def _restore_block(self, lines: bytes) -> bytes:
        if self._min_confidence:
            return b"\n".join(_encode(self.analyze(_decode(line)).text) for line in lines.split(b"\n"))
        if self._keystrokes:
            lines = self._keystrokes.rewrite(lines)
        return self._engine.restore(lines, self._search)

    def _restore_batch(self, batch: list[str]) -> list[str]:
        return _by_lines(self._restore_block, batch)


@overload
def restore(text: str, *, fast: bool = False, threads: int | None = None) -> str: ...  # type: ignore[overload-overlap]
@overload
def restore(  # type: ignore[overload-overlap]
    text: list[str] | tuple[str, ...], *, fast: bool = False, threads: int | None = None
) -> list[str]: ...
@overload
def restore(text: Column, *, fast: bool = False, threads: int | None = None) -> Any: ...
@overload
def restore(text: Iterable[str], *, fast: bool = False, threads: int | None = None) -> Iterator[str]: ...
def restore(
    text: str | Iterable[str], *, fast: bool = False, threads: int | None = None
) -> str | Iterable[str]:
    """Put the diacritics back with the bundled model: "toi yeu viet nam" gives "tôi yêu việt nam".

    A string gives a string, a list or tuple gives a list, and any other iterable a lazy iterator.
    A pandas or Polars Series gives a Series.
    A missing value in a pandas, Polars or NumPy column stays as it is.
    """
    return _default_restorer(fast).restore(text, threads=threads)


@cache
def _default_restorer(fast: bool) -> Restorer:
    return Restorer(fast=fast)


def open_restorer(model: "AnyPath | LanguageModel | None") -> "tuple[RestorerModel, LanguageModel | None]":
    """What fills the lattice, and any neural model that then rescores its best paths."""
    model = as_language_model(model)
    if model is None:
        return bundled_model(), None
    return (RestorerModel(model._ngram), None) if model._is_ngram else (bundled_model(), model)


def _engine(
    model: RestorerModel, fast: bool, phrases: list[str], field: Field | None, memory: "Memory | None"
) -> Engine:
    listed = b"\n".join(map(_encode, phrases))
    if model.ngram.preparation.units != "characters":
        return model.engine(
            fast=fast, phrases=listed, favoured=memory.evidence if memory else (), field=field
        )
    if listed or field:
        raise ModelError("a phrase list or a field needs a model of words, and this one is of characters")
    from chuviet.tasks.restorer._letters import LetterRestorer

    return LetterRestorer(model.ngram)


def _read_memory(files: "AnyPath | Iterable[AnyPath] | Memory") -> "Memory | None":
    if files == ():
        return None
    from chuviet.tasks.restorer._memory import Memory

    return files if isinstance(files, Memory) else Memory(files)


def _by_lines(function: Callable[[bytes], bytes], texts: list[str]) -> list[str]:
    # Lines are independent and their number never changes, so one native call serves them all.
    lines = iter(_decode(function(_encode("\n".join(texts)))).split("\n"))
    return ["\n".join([next(lines) for _ in range(text.count("\n") + 1)]) for text in texts]


def _written(typed: str, syllables: Syllables) -> str:
    return apply_edits(typed, (Edit(start, end, word) for start, end, word, _ in syllables))


def _blocks(text: bytes) -> Iterator[bytes]:
    start = 0
    while start < len(text):
        end = text.find(b"\n", start + BLOCK_BYTES) + 1 or len(text)
        yield text[start:end]
        start = end
