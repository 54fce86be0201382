"""Putting Vietnamese diacritics back."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, overload

from chuviet import _native
from chuviet._files import AnyPath
from chuviet._parallel import ordered_map, thread_count
from chuviet.errors import InputError
from chuviet.lm._ngram import Ngram
from chuviet.search._lattice import Search, search_options
from chuviet.store._container import Container
from chuviet.text import _decode, _encode

if TYPE_CHECKING:
    from chuviet.lm import LanguageModel
    from chuviet.tasks._letter_restorer import LetterRestorer

BUNDLED_MODEL = Path(__file__).parent.parent / "models" / "restorer.lm"
MAX_ALTERNATIVES = 1000
BLOCK_BYTES = 1 << 16
# native/restore/restorer.h explains these. A model may bring its own, tuned on dev text.
DEFAULT_WEIGHTS = {
    "letter_case": 0.8,
    "english_bias": 0.6,
    "english_switch": 2.0,
    "accented_margin": 2.5,
    "unknown_word": -7.5,
}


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
    """Best first, starting with `text` itself."""


class Restorer:
    """Adds marks and changes nothing else. Threads may share one."""

    def __init__(
        self,
        model: "AnyPath | LanguageModel | None" = None,
        *,
        fast: bool = False,
        search: Search = "beam",
        beam: int | None = None,
    ) -> None:
        """`model` is a language model, its file or a counts file; by default, the bundled one.

        `fast` asks for the n-gram restorer even where a slower and more accurate one is the default.
        """
        ngram = _bundled_model() if model is None else _open_model(model)
        # Counts without sentence markers leave nothing that follows <s>.
        self._search = search_options(search, beam, markers=bool(ngram.state_after([]).key()))
        self._engine = _bundled_engine() if model is None else build_engine(ngram)

    @overload
    def restore(self, text: str, *, threads: int | None = None) -> str: ...  # type: ignore[overload-overlap]
    @overload
    def restore(self, text: list[str] | tuple[str, ...], *, threads: int | None = None) -> list[str]: ...  # type: ignore[overload-overlap]
    @overload
    def restore(self, text: Iterable[str], *, threads: int | None = None) -> Iterator[str]: ...
    def restore(self, text: str | Iterable[str], *, threads: int | None = None) -> str | Iterable[str]:
        """A string for a string, a list for a list or tuple, and a lazy iterator for any other iterable."""
        if isinstance(text, str | bytes):
            encoded = _encode(text)
            if len(encoded) <= BLOCK_BYTES and threads in (None, 1):
                return _decode(self._restore_block(encoded))
            return _decode(
                b"".join(ordered_map(self._restore_block, _blocks(encoded), thread_count(threads)))
            )
        batches = ordered_map(self._restore_batch, _batches(text), thread_count(threads))
        restored = (item for batch in batches for item in batch)
        return list(restored) if isinstance(text, list | tuple) else restored

    def analyze(self, text: str, *, nbest: int = 1) -> Restoration:
        """The restored text, each syllable's place and confidence, and up to `nbest` readings."""
        if not 1 <= nbest <= MAX_ALTERNATIVES:
            raise InputError(f"nbest must be from 1 to {MAX_ALTERNATIVES}, not {nbest}")
        syllables, versions = self._engine.analyse(_encode(text), self._search, nbest)
        alternatives = [Alternative(_decode(version), probability) for version, probability in versions]
        return Restoration(
            alternatives[0].text,
            [RestoredSyllable(word, start, end, confidence) for start, end, word, confidence in syllables],
            alternatives,
        )

    def _restore_block(self, lines: bytes) -> bytes:
        return self._engine.restore(lines, self._search)

    def _restore_batch(self, batch: list[str]) -> list[str]:
        # Lines are independent and their number never changes, so one native call serves them all.
        lines = iter(_decode(self._restore_block(_encode("\n".join(batch)))).split("\n"))
        return ["\n".join([next(lines) for _ in range(text.count("\n") + 1)]) for text in batch]


@overload
def restore(text: str, *, fast: bool = False, threads: int | None = None) -> str: ...  # type: ignore[overload-overlap]
@overload
def restore(
    text: list[str] | tuple[str, ...], *, fast: bool = False, threads: int | None = None
) -> list[str]: ...  # type: ignore[overload-overlap]
@overload
def restore(text: Iterable[str], *, fast: bool = False, threads: int | None = None) -> Iterator[str]: ...
def restore(
    text: str | Iterable[str], *, fast: bool = False, threads: int | None = None
) -> str | Iterable[str]:
    """Put the diacritics back with the bundled model: "toi yeu viet nam" gives "tôi yêu việt nam".

    A string gives a string, a list or tuple gives a list, and any other iterable a lazy iterator.
    """
    return _default_restorer(fast).restore(text, threads=threads)


def build_engine(
    model: Ngram, weights: dict[str, float] | None = None
) -> "_native.Restorer | LetterRestorer":
    if model.preparation.units == "characters":
        from chuviet.tasks._letter_restorer import LetterRestorer

        return LetterRestorer(model)
    facts = model.extras if "restore.english" in model.extras else _bundled_english()
    return _native.Restorer(
        model.native,
        facts.get("restore.case_shares", b""),
        facts.get("restore.english", b""),
        **(weights or model.manifest.get("restorer", DEFAULT_WEIGHTS)),
    )


def _bundled_english() -> dict[str, memoryview]:
    return {"restore.english": _bundled_model().extras["restore.english"]}


@cache
def _bundled_model() -> Ngram:
    return Ngram(Container.open(BUNDLED_MODEL))


@cache
def _bundled_engine() -> "_native.Restorer | LetterRestorer":
    return build_engine(_bundled_model())


@cache
def _default_restorer(fast: bool) -> Restorer:
    return Restorer(fast=fast)


def _open_model(model: "AnyPath | LanguageModel") -> Ngram:
    from chuviet.lm._model import LanguageModel
    from chuviet.lm._storage import is_counts_file

    if isinstance(model, LanguageModel):
        return model._ngram
    return (LanguageModel.train(model) if is_counts_file(Path(model)) else LanguageModel(model))._ngram


def _blocks(text: bytes) -> Iterator[bytes]:
    start = 0
    while start < len(text):
        end = text.find(b"\n", start + BLOCK_BYTES) + 1 or len(text)
        yield text[start:end]
        start = end


def _batches(texts: Iterable[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for text in texts:
        if not isinstance(text, str):
            raise TypeError(f"expected str, not {type(text).__name__}")
        batch.append(text)
        size += len(text) + 16
        if size >= BLOCK_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
