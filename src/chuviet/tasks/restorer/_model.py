"""A restorer's model: n-grams, what it knows of single words, and perhaps a network."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from chuviet import _native
from chuviet._files import AnyPath
from chuviet._forks import cached_property, no_fork
from chuviet.errors import ModelError
from chuviet.lm.ngram._model import Ngram
from chuviet.store._container import Container
from chuviet.tasks.restorer._array_names import (
    CASE_SHARES,
    ENGLISH,
    FROM_BUNDLED,
    NAMES,
    NETWORK,
    PLACES,
    TOPICS,
)
from chuviet.tasks.restorer._fields import Field, favoured_in
from chuviet.text import _encode

if TYPE_CHECKING:
    from chuviet.lm import LanguageModel
    from chuviet.tasks.restorer._network import Network

BUNDLED_NGRAMS = Path(__file__).parents[2] / "models" / "restorer.lm"
BUNDLED_NETWORK = BUNDLED_NGRAMS.with_name("restorer_network.lm")
BUNDLED_LISTS = BUNDLED_NGRAMS.with_name("restorer_lists.lm")
BUNDLED_TOPICS = BUNDLED_NGRAMS.with_name("restorer_topics.lm")


class Weights(NamedTuple):
    """recipes/restorer_weights.py tunes these on dev. native/restore/weights.h explains the search's own."""

    letter_case: float = 0.5
    english_bias: float = 0.2
    english_switch: float = 3.2
    accented_margin: float = 4.6
    clause_margin: float = 3.5
    unsplit_cost: float = 2.0
    places: float = 1.0
    names: float = 2.0  # a step above the tuned value, so that a name comes out alike in any template
    unknown_word: float = -6.8
    sharpness: float = 0.95
    network: float = 0.0
    # The n-grams already know how common a form is, so this share of that is taken from the network.
    network_prior: float = 0.0
    network_floor: float = 0.0
    topic_words: float = 0.0
    topic_pairs: float = 0.0


FAST = Weights()
HYBRID = Weights(
    letter_case=0.3,
    english_bias=0.2,
    english_switch=4.4,
    accented_margin=9.1,
    clause_margin=5.0,
    unsplit_cost=3.0,
    places=2.0,
    names=2.5,
    unknown_word=-6.1,
    sharpness=0.42,
    network=1.2,
    network_prior=0.15,
    network_floor=-12.0,
    topic_words=0.45,
    topic_pairs=0.6,
)
# For a restorer that was not adapted from the bundled one, and whose network has read far less.
OWN_HYBRID = Weights(
    letter_case=0.3, accented_margin=5.0, sharpness=0.75, network=0.8, network_prior=0.3, network_floor=-8.0
)

Syllables = list[tuple[int, int, str, float]]  # start, end, text, confidence
Versions = list[tuple[bytes, float]]  # text, probability


class Proposal(NamedTuple):
    """A candidate from a source that is written in Python: `text` in place of some bytes of a sentence."""

    start: int
    end: int
    text: str
    kind: str
    words: Sequence[str]
    """What the n-grams read in that place, as their vocabulary spells it."""
    score: float
    """log10, added to theirs."""


Source = Callable[[bytes], Iterable[Proposal]]


class Engine(Protocol):
    def restore(self, text: bytes, search: _native.SearchOptions, /) -> bytes: ...
    def analyse(
        self, text: bytes, search: _native.SearchOptions, count: int, /
    ) -> tuple[Syllables, Versions]: ...


class RestorerModel:
    def __init__(self, ngram: Ngram, open_network: Callable[[], Container] | None = None) -> None:
        """The network is in the n-grams' own file, unless `open_network` gives another."""
        if CASE_SHARES in ngram.extras and len(ngram.extras[CASE_SHARES]) != 8 * ngram.native.sizes()[0]:
            raise ModelError(f"{ngram.container.name} is corrupt: its letter cases do not match its words")
        self.ngram = ngram
        self.from_bundled = bool(open_network) or FROM_BUNDLED in ngram.extras
        self._open_network = open_network or (lambda: ngram.container)

    @property
    def hybrid(self) -> Weights:
        return HYBRID if self.from_bundled else OWN_HYBRID

    @property
    def english(self) -> memoryview:
        """Any model borrows the bundled English words if it has none."""
        extras = self.ngram.extras
        return extras[ENGLISH] if ENGLISH in extras else bundled_model().english

    @cached_property
    def network_arrays(self) -> Mapping[str, memoryview]:
        return {name: data for name, data in self._open_network().arrays.items() if name.startswith(NETWORK)}

    @cached_property
    def network(self) -> "Network":
        from chuviet.tasks.restorer._network import Network  # NumPy and ONNX Runtime are slow to import

        with self.ngram.container.reading():
            return Network.from_buffers(self.network_arrays)

    def engine(
        self,
        *,
        fast: bool,
        phrases: bytes = b"",
        favoured: Iterable[tuple[float, str]] = (),
        field: Field | None = None,
        weights: Weights | None = None,
    ) -> Engine:
        """`favoured` spellings, each a line of text, gain their log10 odds wherever their letters occur."""
        weights = weights or (FAST if fast or not self.network_arrays else self.hybrid)
        scorer: Callable[[bytes], Any] | None = None
        if weights.network:
            scorer = self.network.scorer(weights.network, weights.network_prior, weights.network_floor)
            scorer = no_fork(scorer)
        lines = (f"{round(1000 * odds)}\t{text}" for odds, text in chain(favoured_in(field), favoured))
        names, spellings, entries, areas = _bundled_lists() if self.from_bundled or field else [b""] * 4
        return _native.Restorer(
            self.ngram.native, self._case_shares, self.english, weights, scorer, phrases,
            favoured=_encode("\n".join(lines)), names=names, places=(spellings, entries, areas),
            field=field or "", topics=_bundled_topics() if weights.topic_words else None,
        )  # fmt: skip

    def editor(
        self, weights: Weights = FAST, *, keystrokes: Sequence[str] = (), sources: Sequence[Source] = ()
    ) -> _native.Restorer:
        """An engine whose sources change tokens. It has no network, which scores only those it read."""
        return _native.Restorer(
            self.ngram.native,
            self._case_shares,
            self.english,
            weights,
            keystrokes=keystrokes,
            sources=sources,
        )

    @property
    def _case_shares(self) -> memoryview | bytes:
        return self.ngram.extras.get(CASE_SHARES, b"")


@cache
def bundled_model() -> RestorerModel:
    return RestorerModel(Ngram(Container.open(BUNDLED_NGRAMS)), lambda: Container.open(BUNDLED_NETWORK))


@cache
def _bundled_lists() -> list[bytes]:
    arrays = Container.open(BUNDLED_LISTS).arrays
    return [bytes(arrays[name]) for name in (NAMES, *PLACES)]


@cache
def _bundled_topics() -> _native.Topics:
    arrays = Container.open(BUNDLED_TOPICS).arrays
    return _native.Topics(*(arrays[name] for name in TOPICS))


def as_language_model(model: "AnyPath | LanguageModel | None") -> "LanguageModel | None":
    """The model in a file, or one estimated from a counts file. None stands for the bundled restorer."""
    if model is None:
        return None
    from chuviet.lm._model import LanguageModel
    from chuviet.lm._storage import is_counts_file

    if isinstance(model, LanguageModel):
        return model
    return LanguageModel.train(model) if is_counts_file(Path(model)) else LanguageModel(model)
