"""Arcs that join, split and expand tokens, from a toy source over a toy model, through to the text."""

import re

import pytest

from chuviet import LanguageModel, _native
from chuviet.search._lattice import search_options
from chuviet.tasks._edits import Edit, apply_edits
from chuviet.tasks.restorer._model import FAST, Proposal, RestorerModel

pytestmark = pytest.mark.filterwarnings("ignore::chuviet.ChuvietWarning")
SEARCH = search_options("viterbi", None)
WEIGHTS = FAST._replace(sharpness=1.0, letter_case=0.0)
COST = -0.5
# What is typed, and what it may stand for.
RULES = [
    ("mn", "mọi người", "expand"),
    ("mn", "miền nam", "expand"),
    ("ng ười", "người", "join"),
    ("cảmơn", "cảm ơn", "split"),
    ("(?<=tôi)yêu", " yêu", "piece"),  # these two meet at a node inside a token
    ("tôi(?=yêu)", "tôi", "piece"),
    ("zz(?=z)", "tôi", "piece"),  # nothing leads on from here
]


def toy_source(sentence):
    for typed, meant, kind in RULES:
        for found in re.finditer(typed.encode(), sentence):
            yield Proposal(*found.span(), meant, kind, meant.split(), COST)


@pytest.fixture(scope="module")
def model():
    lines = ["cảm ơn mọi người"] * 6 + ["cảm ơn miền nam"] * 2 + ["tôi yêu miền nam", "tôi yêu mọi người"] * 3
    return LanguageModel.train([line.split() for line in lines], 3, smoothing="witten-bell")


@pytest.fixture(scope="module")
def editor(model):
    return RestorerModel(model._ngram).editor(WEIGHTS, sources=[toy_source])


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("cảmơn  mn.", "cảm ơn  mọi người."),
        ("😀\r\ncảm ơn mọi ng ười. tôiyêu miền nam", "😀\r\ncảm ơn mọi người. tôi yêu miền nam"),
        ("zzz", "zzz"),
        (".", "."),
    ],
)
def test_the_text_is_the_input_with_the_edits_made(editor, typed, expected):
    edits = [Edit(*edit[:3]) for edit in editor.token_edits(typed.encode(), SEARCH)]
    syllables, versions = editor.analyse(typed.encode(), SEARCH, 1)
    assert apply_edits(typed, edits) == apply_edits(typed, [Edit(*s[:3]) for s in syllables]) == expected
    assert editor.settle_tokens(typed.encode(), SEARCH) == editor.restore(typed.encode(), SEARCH)
    assert editor.restore(typed.encode(), SEARCH) == versions[0][0] == expected.encode()


def test_edits_have_kinds_and_offsets_of_the_input(editor):
    assert editor.token_edits("cảmơn mọi ng ười. tôiyêu miền nam".encode(), SEARCH) == [
        (0, 5, "cảm ơn", "split"),
        (10, 16, "người", "join"),
        (18, 21, "tôi", "piece"),
        (21, 24, " yêu", "piece"),
    ]


def test_settling_tokens_leaves_marks_for_later(editor):
    assert editor.settle_tokens(b"cam on mn", SEARCH).decode() == "cam on mọi người"
    assert editor.restore(b"cam on mn", SEARCH).decode() == "cảm ơn mọi người"


def test_alternatives_and_confidences_are_sums_over_all_readings(model, editor):
    unknown = min(0, WEIGHTS.unknown_word - model.score("<unk>", bos=False, eos=False))
    firsts = {"cảm ơn": ("cảm ơn", COST), "cảmơn": ("<unk>", unknown)}
    seconds = {"mọi người": ("mọi người", COST), "miền nam": ("miền nam", COST), "mn": ("<unk>", unknown)}
    chances = {
        f"{first} {second}": 10 ** (model.score(f"{words} {more}") + cost + more_cost)
        for first, (words, cost) in firsts.items()
        for second, (more, more_cost) in seconds.items()
    }
    shares = {text: chance / sum(chances.values()) for text, chance in chances.items()}

    syllables, versions = editor.analyse("cảmơn mn".encode(), SEARCH, 10)
    assert [text.decode() for text, _ in versions] == sorted(shares, key=shares.get, reverse=True)
    assert {text.decode(): share for text, share in versions} == pytest.approx(shares, rel=1e-3)
    assert syllables == [
        (0, 5, "cảm ơn", pytest.approx(sum(s for text, s in shares.items() if "cảm ơn" in text), rel=1e-3)),
        (6, 8, "mọi người", pytest.approx(sum(s for text, s in shares.items() if "mọi" in text), rel=1e-3)),
    ]


def test_sources_that_agree_share_their_confidence(model):
    def again(sentence):
        return [Proposal(0, 3, "cảm", "again", ["cảm"], 0.0)]

    editor = RestorerModel(model._ngram).editor(WEIGHTS, sources=[again])
    assert editor.analyse(b"cam on", SEARCH, 1)[0][0] == (0, 3, "cảm", pytest.approx(1, abs=0.01))


def test_a_listed_phrase_keeps_other_sources_off_its_tokens(model):
    editor = _native.Restorer(model._ngram.native, b"", b"", WEIGHTS, phrases=b"on mn", sources=[toy_source])
    assert editor.settle_tokens(b"cam on mn\nyeu mn", SEARCH).startswith(b"cam on mn\nyeu m\xe1")


@pytest.mark.parametrize("span", [(2, 2), (0, 99)])
def test_a_span_outside_the_sentence_is_refused(model, span):
    editor = RestorerModel(model._ngram).editor(sources=[lambda _: [Proposal(*span, "a", "toy", ["a"], 0.0)]])
    with pytest.raises(ValueError, match="span"):
        editor.restore(b"cam on", SEARCH)
