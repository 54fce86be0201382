import json
import unicodedata
from functools import cache

import pytest
from hypothesis import assume, given, strategies as st

from chuviet import InputError, RepairScore, evaluate_repair
from chuviet.cli._eval import repair
from tests.formats.entities.samples import saved

WORDS = st.lists(st.sampled_from(["ko", "không", "mọi", "người", "mn"]), max_size=7).map(tuple)


@cache
def distance(one, other):
    if not one or not other:
        return len(one) + len(other)
    return min(
        distance(one[1:], other[1:]) + (one[0] != other[0]),
        distance(one[1:], other) + 1,
        distance(one, other[1:]) + 1,
    )


def score(*lines):
    return evaluate_repair(*([line] for line in lines))


def test_a_worked_example():
    found = score(
        "mn ơi e ko bít nữa", "mọi người ơi em không biết nữa", "mọi người ơi anh không bít nữa nha"
    )
    assert found == RepairScore(lines=1, errors_before=5, errors_after=3, edits=5, right_edits=3)
    assert (found.error_reduction, found.precision, found.recall) == (40, 60, 60)


def test_case_form_tone_placement_signs_and_codes_do_not_count():
    output = unicodedata.normalize("NFD", "KHÔNG hoà, 150k a_b!")
    assert score("ko hòa", "không hòa 5", output).error_reduction == 100


@given(WORDS, WORDS, WORDS)
def test_errors_are_edit_distances(typed, gold, output):
    assume(typed != gold)
    found, perfect, idle = (
        score(" ".join(typed), " ".join(gold), " ".join(line)) for line in (output, gold, typed)
    )
    assert (found.errors_before, found.errors_after) == (distance(typed, gold), distance(output, gold))
    assert (
        found.right_edits <= min(found.errors_before, found.edits) <= found.edits == distance(typed, output)
    )
    assert perfect.error_reduction == perfect.precision == perfect.recall == 100
    assert idle.error_reduction == idle.precision == idle.recall == 0


def files(tmp_path, *texts):
    return [saved(tmp_path / f"{number}.txt", text) for number, text in enumerate(texts)]


def test_the_command_repairs_or_scores_an_output(tmp_path, capsys):
    paths = files(
        tmp_path, "\ufeffmình ko biết\r\nch&agrave;o\r\n\r\n", "mình không biết\nchào", "mình ko biết\nchào\n"
    )
    for given_files, options, reduction in ((2, {}, 100), (2, {"only": ["chat"]}, 25), (3, {}, 75)):
        repair(*paths[:given_files], json=True, **options)
        assert json.loads(capsys.readouterr().out)["error_reduction"] == reduction


@pytest.mark.parametrize(
    ("texts", "options", "cause"),
    [
        (["Không!", "không"], {}, "no errors"),
        (["ko\nko", "không"], {}, "gold text ends after line 1"),
        (["ko\nko", "không\nkhông", "không"], {}, "output ends after line 1"),
        (["ko", "không", "không"], {"fast": True}, "no use"),
    ],
)
def test_a_meaningless_score_is_refused(tmp_path, texts, options, cause):
    with pytest.raises(InputError, match=cause):
        repair(*files(tmp_path, *texts), **options)
