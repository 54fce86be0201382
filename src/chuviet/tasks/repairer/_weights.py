"""The repairer's costs, in log10. recipes/repairer_weights.py tunes them; see native/repair/weights.h."""

from pathlib import Path
from typing import NamedTuple, cast

from chuviet import _native
from chuviet.tasks.restorer import RestorerModel

BUNDLED_SPELLINGS = Path(__file__).parents[2] / "models" / "repairer.tsv"


class TokenCosts(NamedTuple):
    edited_chat: float = 3.5
    edited_error: float = 1.0
    literary: float = 2.0
    literal: float = 0.0
    rule: float = 0.0
    real_word: float = 0.0
    pair: float = 0.0
    slip: float = 4.0
    real_slip: float = 5.0
    telex: float = 3.5
    glue: float = 3.0
    split: float = 4.0
    capital: float = 1.6


class MarkCosts(NamedTuple):
    swap: float = 3.2
    tone: float = 4.2
    shape: float = 3.6
    both: float = 5.5
    partial: float = 3.2
    dropped: float = 1.4
    informal: float = 0.0
    caution: float = 0.8
    unknown: float = 7.5
    distrust: float = 0.0
    sharpness: float = 0.9


TOKENS = TokenCosts()
BY_NGRAMS = MarkCosts()
WITH_NETWORK = MarkCosts(
    swap=5.4, tone=5.7, shape=6.9, both=9.5, partial=6.6, dropped=2.0, informal=0.6, caution=1.5, unknown=5.1,
    distrust=5.2, sharpness=0.45,
)  # fmt: skip


def marking_engine(model: RestorerModel, *, fast: bool) -> _native.Restorer:
    """A typed mark is doubted mostly on the network's word, so it earns more say than in restoring."""
    trusting = model.hybrid._replace(network=1.2, network_prior=0.15, letter_case=0.0, unknown_word=-8.9)
    return cast(_native.Restorer, model.engine(fast=fast, weights=None if fast else trusting))
