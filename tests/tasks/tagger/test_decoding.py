import numpy as np
from hypothesis import given, strategies as st

from chuviet.tasks.tagger._decoding import Mention, SpanDecoder, without_crossings

MENTIONS = st.builds(
    lambda start, length, label, score: Mention(start, start + length, label, score),
    st.integers(0, 8),
    st.integers(1, 5),
    st.integers(0, 2),
    st.floats(0, 1),
)


def clash(a, b):
    return a[:2] == b[:2] or a.start < b.start < a.end < b.end or b.start < a.start < b.end < a.end


@given(st.lists(MENTIONS, max_size=12))
def test_the_surest_of_clashing_mentions_stays(mentions):
    kept = []
    for mention in sorted(mentions, key=lambda mention: -mention.score):
        if not any(clash(mention, other) for other in kept):
            kept.append(mention)
    assert without_crossings(mentions) == sorted(kept, key=lambda mention: (mention.start, -mention.end))


def test_spans_nest_and_unlikely_ones_are_left_out():
    scores = np.zeros((2, 2, 4, 4), np.float32)
    scores[1, 0, 0, 3], scores[1, 1, 1, 2], scores[1, 1, 0, 0] = 0.625, 0.75, 0.25
    assert SpanDecoder().decode(scores) == [[], [Mention(0, 4, 0, 0.625), Mention(1, 3, 1, 0.75)]]
