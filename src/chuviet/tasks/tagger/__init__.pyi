from ._display import printable as printable, to_ansi as to_ansi
from ._metric import (
    EntityScore as EntityScore,
    SpanScore as SpanScore,
    evaluate_entities as evaluate_entities,
)
from ._pairing import paired as paired
from ._preparation import (
    normalized as normalized,
    rewritten as rewritten,
    split_sentences as split_sentences,
    with_joiners_apart as with_joiners_apart,
    with_words as with_words,
)
from ._tagger import Entities as Entities, Entity as Entity, Tagger as Tagger, entities as entities
