import random
from itertools import pairwise

from chuviet.tasks.repairer._edits import RepairEdit, composed, edited


def random_edits(text, kind, rng):
    cuts = sorted(rng.sample(range(len(text) + 1), rng.randrange(len(text) + 1)))
    spans = [span for span in pairwise(cuts) if rng.random() < 0.5]
    return [RepairEdit(*span, "".join(rng.choices("xyz", k=rng.randint(1, 4))), kind, 0.5) for span in spans]


def test_composed_edits_do_what_both_stages_do():
    rng, text = random.Random(0), "abcdefghijkl"
    for _ in range(2000):
        first = random_edits(text, "chat", rng)
        between = edited(text, first)
        second = random_edits(between, "marks", rng)
        both = composed(first, between, second)
        assert edited(text, both) == edited(between, second)
        assert all(one.end <= other.start for one, other in pairwise(both))


def test_a_merged_edit_has_the_first_kind_and_both_doubts():
    first, second = RepairEdit(3, 6, " yeu", "spacing", 0.5), RepairEdit(4, 7, "yêu", "marks", 0.5)
    assert composed([first], "toi yeu", [second]) == [RepairEdit(3, 6, " yêu", "spacing", 0.25)]
