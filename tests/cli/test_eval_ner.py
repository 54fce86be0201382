import json
import random
import re

import pytest

from chuviet import entities, strip
from chuviet.cli._eval_ner import evaluate
from chuviet.errors import InputError
from tests.cli.test_text_commands import assert_one_error
from tests.formats.entities.samples import as_json, converted, marked, saved, with_warnings

GOLD = ["[ORG UBND [LOC tỉnh Hoà Bình]], họp", "Ông [PER An] đến [LOC Huế]."]
FOUND = ["[ORG UBND tỉnh [LOC Hoà Bình]], họp", "Ông [PER An] đến Huế."]


def file_of(path, lines):
    return saved(path, "".join(json.dumps(as_json(marked(line))) + "\n" for line in lines))


@pytest.fixture
def gold(tmp_path):
    return file_of(tmp_path / "gold.jsonl", GOLD)


@pytest.fixture
def scored(capsys):
    def scored(*paths, **options):
        _, warned = with_warnings(evaluate, *paths, json=True, **options)
        return json.loads(capsys.readouterr().out), warned

    return scored


def counts(part):
    return part["gold"], part["found"], part["right"]


def test_the_table(run, gold, tmp_path):
    result = run("eval", "ner", gold, file_of(tmp_path / "found.jsonl", FOUND))
    rows = [" ".join(line.split()) for line in result.stdout.decode().splitlines()]
    assert rows[1:3] == ["all levels 66.67 50.00 57.14 4 3 2", "LOC 0.00 0.00 0.00 2 1 0"]
    assert rows[5:7] == ["outermost 100.00 66.67 80.00 3 2 2", "LOC 0.00 0.00 0.00 1 0 0"]


@pytest.mark.parametrize("suffix", ["jsonl", "muc", "conll", "bioes", "conllu"])
def test_predictions_in_any_format_and_spelling(scored, gold, tmp_path, suffix):
    found = tmp_path / f"other.{suffix}"
    converted(file_of(tmp_path / "found.jsonl", FOUND), found, normalize=True)
    report, warned = scored(gold, found)
    levels = [counts(report[name]) for name in ("all_levels", "outermost", "inner")]
    assert levels == [(4, 3, 2), (3, 2, 2), (1, 1, 0)] and not warned


def test_predictions_may_lack_the_text_and_cross(scored, gold, tmp_path):
    lines = '{"entities": [[0, 8, "ORG"], [5, 18, "LOC"], [4, 5, "PER"]]}\n{"entities": []}'
    assert counts(scored(gold, saved(tmp_path / "found.jsonl", lines))[0]["all_levels"]) == (4, 3, 1)


@pytest.mark.parametrize("bare", [False, True])
def test_tagging_scores_what_the_tagger_finds(scored, gold, tmp_path, bare):
    texts = (marked(line).text for line in GOLD)
    output = entities([strip(text).lower() if bare else text for text in texts])
    lines = (json.dumps({"entities": [[e.start, e.end, e.label] for e in found]}) for found in output)
    assert scored(gold, strip=bare, lower=bare) == scored(gold, saved(tmp_path / "a.jsonl", "\n".join(lines)))


def test_long_and_short_labels_are_the_same(scored, gold, tmp_path):
    found = file_of(tmp_path / "found.jsonl", [line.replace("LOC", "LOCATION") for line in GOLD])
    assert scored(gold, found)[0]["all_levels"]["f1"] == 100


def chunks(tags):
    """By definition: from a tag that continues nothing, through every I- of its label."""
    for start, tag in enumerate(tags):
        if tag[0] == "B" or (tag[0] == "I" and (start == 0 or tags[start - 1][1:] != tag[1:])):
            end = start + 1
            while tags[end : end + 1] == ["I" + tag[1:]]:
                end += 1
            yield start, end, tag


def test_conlleval_columns_against_the_definition(scored, tmp_path):
    choose, tags = random.Random(5).choices, ["O", "B-X", "I-X", "B-Y", "I-Y"]
    lines, want, got, repaired = [], set(), set(), 0
    for number in range(200):
        gold = choose(tags, k=6)
        found = [choose([tag, *tags], [10, 1, 1, 1, 1, 1])[0] for tag in gold]
        lines += [
            *(f"từ N {a} {b}" for a, b in zip(gold, found, strict=True)),
            ["", "-X- -X- O O"][number % 2],
        ]
        for side, spans in ((gold, want), (found, got)):
            spans.update((number, start, end, tag[2:]) for start, end, tag in chunks(side))
            repaired += sum(tag[0] == "I" for *_, tag in chunks(side))
    path = saved(tmp_path / "output.txt", "\n".join(lines))
    report, warned = scored(path, conlleval=True)
    assert counts(report["all_levels"]) == (len(want), len(got), len(want & got))
    assert report["repaired_tags"] == repaired and f"as conlleval does: {repaired}" in warned
    unasked, warned = scored(path)
    assert unasked == report and "as with --conlleval" in warned


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (GOLD[:1], "gold.jsonl, line 2: the other file ends"),
        ([*GOLD, "thêm"], "found.jsonl, line 3: the other file ends"),
        (GOLD[::-1], r"found.jsonl, line 1: .* is not the text of .*gold.jsonl, line 1"),
    ],
)
def test_files_that_do_not_match(gold, tmp_path, lines, cause):
    with pytest.raises(InputError, match=cause):
        evaluate(gold, file_of(tmp_path / "found.jsonl", lines))


def test_labels_that_are_not_shared_are_refused(scored, gold, tmp_path):
    own = file_of(tmp_path / "own.jsonl", [re.sub(r"\[[A-Z]+", "[TÊN", line) for line in GOLD])
    for files in ([gold, own], [own, gold], [own]):
        with pytest.raises(InputError, match="no label is shared"):
            evaluate(*files)
    person, place = (file_of(tmp_path / f"{label}.jsonl", [f"[{label} Huế]"]) for label in ("PER", "LOC"))
    assert counts(scored(person, place)[0]["all_levels"]) == (1, 1, 0)


def test_options_for_tagging_are_refused_with_predictions(gold):
    with pytest.raises(InputError, match="no use"):
        evaluate(gold, gold, strip=True)


def test_gold_without_entities(run):
    assert_one_error(run("eval", "ner", "-", stdin=b"xin chao\n"), "standard input has no entities")
