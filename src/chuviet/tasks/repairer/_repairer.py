"""Mending chat spellings, wrong marks, spacing and encodings, with a list of every change."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial, reduce
from itertools import accumulate
from typing import TYPE_CHECKING, Any, NamedTuple, cast, overload

from chuviet import _native
from chuviet._files import AnyPath
from chuviet._forks import no_fork
from chuviet._parallel import ordered_map, thread_count
from chuviet.errors import InputError, ModelError
from chuviet.search._lattice import search_options
from chuviet.tasks._batches import BATCH_CHARACTERS, Column, map_texts
from chuviet.tasks._edits import Edit, apply_edits
from chuviet.tasks.repairer._edits import RepairEdit, chained, edited
from chuviet.tasks.repairer._encoding import encoding_edits
from chuviet.tasks.repairer._weights import BUNDLED_SPELLINGS, BY_NGRAMS, TOKENS, WITH_NETWORK, marking_engine
from chuviet.tasks.repairer._words import Words, read_words
from chuviet.tasks.restorer import RestorerModel, as_language_model, bundled_model
from chuviet.text import _decode, _encode
from chuviet.text._invisible import Visible

if TYPE_CHECKING:
    from chuviet.lm import LanguageModel

KINDS = ("chat", "marks", "spacing", "encoding")


class Repair(NamedTuple):
    text: str
    edits: list[RepairEdit]
    """In order. Their offsets are into the text that was given, and making them gives `text`."""


class Repairer:
    """Turns messy Vietnamese into standard Vietnamese. Threads may share one."""

    @no_fork
    def __init__(
        self,
        model: "AnyPath | LanguageModel | None" = None,
        *,
        only: str | Iterable[str] = KINDS,
        words: Words = (),
        min_confidence: float = 0.0,
        fast: bool = False,
    ) -> None:
        """`model` is a restorer or an n-gram model of words; by default, the bundled restorer.

        `only` names the kinds to mend. `words` are your own short forms and the words never to touch: a file,
        its lines or a dict. Edits below `min_confidence` are not made. `fast` does without the network.
        """
        if not 0 <= min_confidence <= 1:
            raise InputError(f"the least confidence must be from 0 to 1, not {min_confidence}")
        self._min_confidence, self._kinds = min_confidence, _kinds(only)
        opened, pairs = as_language_model(model), read_words(words)
        restorer = _restorer_model(opened)
        fast = fast or "marks" not in self._kinds or not restorer.network_arrays
        self._search = search_options("beam", None, markers=bool(restorer.ngram.state_after([])._key()))
        self._engine = _native.Repairer(
            marking_engine(restorer, fast=fast), BUNDLED_SPELLINGS.read_bytes(), pairs,
            TOKENS, BY_NGRAMS, BY_NGRAMS if fast else WITH_NETWORK,
            *(kind in self._kinds for kind in ("chat", "marks", "spacing")),
        )  # fmt: skip
        self._remake: Callable[[], Repairer] = partial(
            cast(Any, type(self)),
            opened,
            only=self._kinds,
            words=pairs,
            min_confidence=min_confidence,
            fast=fast,
        )

    def __reduce__(self) -> tuple[Callable[[], "Repairer"], tuple[()]]:
        return self._remake, ()

    @overload
    def repair(self, text: str, *, threads: int | None = None) -> str: ...  # type: ignore[overload-overlap]
    @overload
    def repair(self, text: list[str] | tuple[str, ...], *, threads: int | None = None) -> list[str]: ...  # type: ignore[overload-overlap]
    @overload
    def repair(self, text: Column, *, threads: int | None = None) -> Any: ...
    @overload
    def repair(self, text: Iterable[str], *, threads: int | None = None) -> Iterator[str]: ...
    def repair(self, text: str | Iterable[str], *, threads: int | None = None) -> str | Iterable[str]:
        """A string for a string, a list for a list or tuple, a Series for a Series, else a lazy iterator."""
        if isinstance(text, str) and len(text) > BATCH_CHARACTERS:
            return "".join(ordered_map(self._repair_text, _blocks(text), thread_count(threads)))
        repaired: str | Iterable[str] = map_texts(self._repair_batch, text, threads)
        return repaired

    def analyze(self, text: str) -> Repair:
        """The repaired text, and every edit with its place, kind and confidence."""
        edits = [edit for edit in self._edits(text) if edit.confidence >= self._min_confidence]
        return Repair(edited(text, edits), edits)

    def _edits(self, text: str) -> list[RepairEdit]:
        """Those below the least confidence too."""
        _encode(text)  # refuses anything but a string
        edits = [RepairEdit(*edit, "encoding", 1.0) for edit in self._encoding_edits(text)]
        between = edited(text, edits)
        edits = chained(edits, between, self._stages(Visible(_encode(between))))
        return [edit for edit in edits if edit.text != text[edit.start : edit.end]]

    def _stages(self, visible: Visible) -> list[list[RepairEdit]]:
        """Each has edits of the text that those before it gave."""
        found = self._engine.stages(visible.shown, self._search)
        stages = [list(map(RepairEdit._make, changes)) for changes in found]
        if not visible.hides:
            return stages
        edits = chained([], _decode(visible.shown), stages)
        return [[RepairEdit(*visible.as_typed(*edit[:3]), *edit[3:]) for edit in edits]]

    def _encoding_edits(self, text: str) -> list[Edit]:
        return encoding_edits(text) if "encoding" in self._kinds else []

    def _analyze_batch(self, batch: list[str]) -> list[Repair]:
        """Quicker than one at a time, as the network reads them together."""
        starts = list(accumulate((len(text) + 1 for text in batch), initial=0))
        by_text: list[list[RepairEdit]] = [[] for _ in batch]
        for start, end, *rest in self.analyze("\n".join(batch)).edits:
            at = bisect_right(starts, start) - 1
            by_text[at].append(RepairEdit._make((start - starts[at], end - starts[at], *rest)))
        return [Repair(edited(text, edits), edits) for text, edits in zip(batch, by_text, strict=True)]

    def _repair_text(self, text: str) -> str:
        if self._min_confidence:
            return self.analyze(text).text
        between = apply_edits(text, self._encoding_edits(text))
        visible = Visible(_encode(between))
        if not visible.hides:
            return _decode(self._engine.repair(visible.shown, self._search))
        return reduce(edited, self._stages(visible), between)

    def _repair_block(self, lines: bytes) -> bytes:
        return _encode(self._repair_text(_decode(lines)))

    def _repair_batch(self, batch: list[str]) -> list[str]:
        # Lines are independent and their number never changes, so one native call serves them all.
        lines = iter(self._repair_text("\n".join(batch)).split("\n"))
        return ["\n".join([next(lines) for _ in range(text.count("\n") + 1)]) for text in batch]


@overload
def repair(text: str, *, threads: int | None = None) -> str: ...  # type: ignore[overload-overlap]
@overload
def repair(text: list[str] | tuple[str, ...], *, threads: int | None = None) -> list[str]: ...  # type: ignore[overload-overlap]
@overload
def repair(text: Column, *, threads: int | None = None) -> Any: ...
@overload
def repair(text: Iterable[str], *, threads: int | None = None) -> Iterator[str]: ...
def repair(text: str | Iterable[str], *, threads: int | None = None) -> str | Iterable[str]:
    """Mend messy Vietnamese with the bundled model: "mk ko bít" gives "mình không biết".

    A string gives a string, a list or tuple gives a list, and any other iterable a lazy iterator.
    A pandas or Polars Series gives a Series, in which a missing value stays as it is.
    """
    return _default_repairer().repair(text, threads=threads)


@cache
def _default_repairer() -> Repairer:
    return Repairer()


def _kinds(only: str | Iterable[str]) -> tuple[str, ...]:
    named = [
        kind.strip().lower()
        for part in ([only] if isinstance(only, str) else only)
        for kind in part.split(",")
    ]
    for kind in named or [""]:
        if kind not in KINDS:
            raise InputError(f"{kind!r} is no kind of repair; choose among {', '.join(KINDS)}")
    return tuple(named)


def _restorer_model(model: "LanguageModel | None") -> RestorerModel:
    if model is None:
        return bundled_model()
    if not model._is_ngram or model._ngram.preparation.units == "characters":
        raise ModelError("repairing needs a restorer, or an n-gram model of words")
    return RestorerModel(model._ngram)


def _blocks(text: str) -> Iterator[str]:
    start = 0
    while start < len(text):
        end = text.find("\n", start + BATCH_CHARACTERS) + 1 or len(text)
        yield text[start:end]
        start = end
