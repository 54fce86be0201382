import pytest
from hypothesis import given, settings, strategies as st

from chuviet import InputError, evaluate_entities
from chuviet.formats.entities._annotated import Span

# Any spans at all: they may cross, repeat, or share an extent.
SPANS = st.lists(
    st.builds(
        lambda start, length, label: Span(start, start + length, label),
        st.integers(0, 3),
        st.integers(1, 3),
        st.sampled_from("AB"),
    ),
    max_size=6,
)


def is_inner(span, spans):
    return any(set(range(*span[:2])) < set(range(*other[:2])) for other in spans)


@settings(max_examples=100)
@given(st.lists(st.tuples(SPANS, SPANS), max_size=3))
def test_against_sets_of_positions(pairs):
    gold, found = [want for want, _ in pairs], [got for _, got in pairs]
    score = evaluate_entities(gold, found)
    for level, kept in ((score.all_levels, {False, True}), (score.outermost, {False}), (score.inner, {True})):
        for labels, part in [("AB", level), *level.by_label.items()]:
            want, got = (
                {
                    (number, span)
                    for number, spans in enumerate(side)
                    for span in spans
                    if span.label in labels and is_inner(span, spans) in kept
                }
                for side in (gold, found)
            )
            assert (part.gold, part.found, part.right) == (len(want), len(got), len(want & got))
            precision, recall = (100 * len(want & got) / max(len(side), 1) for side in (got, want))
            f1 = 2 * precision * recall / (precision + recall or 1)
            assert (part.precision, part.recall, part.f1) == pytest.approx((precision, recall, f1))
        assert sum(part.gold + part.found for part in level.by_label.values()) == level.gold + level.found


def test_different_lengths_are_refused():
    with pytest.raises(InputError, match="output ends after sentence 1"):
        evaluate_entities([[], []], [[]])
