import pytest

from chuviet import Restorer


@pytest.mark.parametrize("fast", [False, True])
def test_small_doubts_are_not_pruned_away(fast):
    """Asking for alternatives makes the search keep rivals however far behind they are."""
    restorer, text = Restorer(fast=fast), "hom nay troi dep nen chung toi di choi cong vien voi ban be"
    pruned, whole = (
        [syllable.confidence for syllable in restorer.analyze(text, nbest=count).syllables]
        for count in (1, 2)
    )
    assert any(0.99 < confidence < 0.9997 for confidence in whole)
    assert pruned == pytest.approx(whole, abs=2e-4)
