import json

import pytest

from chuviet import InputError, LanguageModel, ModelError
from chuviet.lm import NgramCounts
from tests.lm.reference import METHODS, count_ngrams
from tests.lm.samples import arrays, distribution, sentences, train, write_lines

TEXT = [*sentences(1, words=90), "", 'từ1 <unk> "\\ a\u200bb']


def jsonl(path, *entries):
    return write_lines(path, [json.dumps(entry) for entry in entries])


def test_counts_equal_plain_counting():
    counts, expected = NgramCounts(TEXT, 4), {("<s>",): len(TEXT), **count_ngrams(TEXT, 4)}
    assert dict(counts) == expected
    assert counts.sizes == [sum(len(ngram) == n for ngram in expected) for n in (1, 2, 3, 4)]
    assert all(counts[ngram] == count for ngram, count in list(expected.items())[::9])
    assert counts["lạ từ0"] == counts["từ0 lạ"] == counts["lạ"] == counts["</s> từ0 từ1"] == 0


@pytest.mark.parametrize("name", ["saved.counts", "saved.jsonl", "saved.json.gz"])
@pytest.mark.parametrize("order", [1, 2, 4])
def test_saved_counts_give_the_model_of_the_text(tmp_path, name, order):
    NgramCounts(TEXT, order).save(tmp_path / name)
    assert dict(NgramCounts(tmp_path / name)) == dict(NgramCounts(TEXT, order))
    for method in METHODS:
        assert arrays(train(tmp_path / name, smoothing=method)) == arrays(
            train(TEXT, order, smoothing=method)
        )


@pytest.mark.parametrize("name", ["saved.counts", "saved.jsonl"])
@pytest.mark.parametrize(
    "options",
    [
        {"order": 1},
        {"order": 2},
        {"order": 3, "prune": [1, 1, 2]},
        {"order": 3, "min_count": 4},
        {"order": 3, "vocabulary_size": 10},
        {"order": 3, "smoothing": "linear", "dev": sentences(2, 20)},
    ],
    ids=str,
)
def test_options_act_on_counts_as_on_text(tmp_path, name, options):
    NgramCounts(TEXT, 3).save(tmp_path / name)
    assert arrays(train(tmp_path / name, **options)) == arrays(train(TEXT, **options))


def test_merged_counts_give_the_model_of_the_whole_text(tmp_path):
    first, second = NgramCounts(TEXT[:50], 3), NgramCounts(TEXT[50:], 4)
    first.save(tmp_path / "first.jsonl")
    second.save(tmp_path / "second.counts")
    assert arrays(train(first + second)) == arrays(train(tmp_path, 3)) == arrays(train(TEXT, 3))


def test_counts_keep_their_preparation(tmp_path):
    NgramCounts(["Ab ba"], 2, units="characters", lowercase=True).save(tmp_path / "saved.counts")
    model = train(tmp_path / "saved.counts")
    assert model.score("AB") == model.score("ab") == train(["a b ▁ b a"], 2).score("a b")
    with pytest.raises(InputError, match="cannot be combined"):
        NgramCounts(tmp_path / "saved.counts") + NgramCounts(["a"], 2)


def test_spellings_in_json_counts_are_merged_on_request(tmp_path):
    path = jsonl(tmp_path / "c.jsonl", {"s": "Văn", "next": {"hóa": 2}}, {"s": "văn", "next": {"hoá": 3}})
    counts = NgramCounts(path, vietnamese=True, lowercase=True)
    assert [count for ngram, count in counts if len(ngram) == 2] == [5]


@pytest.mark.parametrize("method", METHODS)
def test_sum_above_the_total_of_next(tmp_path, method):
    entries = [{"s": "a", "sum": 100, "next": {"b": 30, "c": 10}}, {"s": "b", "sum": 40, "next": {"a": 40}}]
    model = train(jsonl(tmp_path / "counts.jsonl", *entries), smoothing=method)
    for history in ([], ["a"], ["b"], ["c"], ["lạ"]):
        assert sum(distribution(model, history).values()) == pytest.approx(1, abs=1e-5)
    expected = {"mle": 30 / 100, "add-k": 31 / 105, "katz": 29.5 / 100}
    if method in expected:
        assert distribution(model, ["a"])["b"] == pytest.approx(expected[method], rel=1e-5)


def test_json_counts_keep_their_sums(tmp_path):
    entry = {"s": "a", "sum": 2**40, "next": {"b": 2**35, "c": 1}}
    NgramCounts(jsonl(tmp_path / "in.jsonl", entry)).save(tmp_path / "out.jsonl")
    assert json.loads((tmp_path / "out.jsonl").read_bytes()) == entry


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "entries",
    [
        [{"s": "a b", "next": {"c": 2}}],
        [{"s": "a", "sum": 1, "next": {"b": 5, "c": 0}}],
        [{"s": "a", "sum": 4, "next": {}}, {"s": "b", "next": {"a": 1}}],
        [{"s": "a", "next": {"b": 1}}, {"s": "a b", "next": {"c": 9, "</s>": 1}}],
        [{"s": "a", "next": {"<s>": 3, "b": 1}}, {"s": "</s>", "next": {"a": 2}}],
    ],
    ids=["top order only", "sum too low", "no followers", "orders disagree", "markers out of place"],
)
def test_untidy_counts_still_give_distributions(tmp_path, method, entries):
    model = train(jsonl(tmp_path / "counts.jsonl", *entries), smoothing=method, dev=["a b c"])
    for history in ([], ["a"], ["b"], ["a", "b"], ["c"]):
        assert sum(distribution(model, history).values()) == pytest.approx(1, abs=1e-5), history


def test_table_and_matrix_agree_with_the_counts():
    counts = NgramCounts(["a b a b", "a c"], 3)
    labels, table = counts.table(["a", "b", "lạ"])
    assert (labels, table.tolist()) == (["a", "b", "lạ"], [[0, 2, 0], [1, 0, 0], [0, 0, 0]])
    assert counts.table(1)[0] == ["a"]
    pytest.importorskip("scipy")
    words = counts.vocabulary
    assert counts.matrix().toarray().tolist() == [[counts[a, b] for b in words] for a in words]


def test_heat_map(tmp_path):
    pytest.importorskip("matplotlib")
    NgramCounts(["$\\x$ tối nay"], 2).plot(tmp_path / "map.png")
    assert (tmp_path / "map.png").read_bytes().startswith(b"\x89PNG")


def test_counts_and_models_are_not_taken_for_each_other(tmp_path):
    NgramCounts(TEXT, 2).save(tmp_path / "saved.counts")
    train(TEXT, output=tmp_path / "model.lm")
    with pytest.raises(ModelError, match="lm train"):
        LanguageModel(tmp_path / "saved.counts")
    with pytest.raises(ModelError, match="lm mix"):
        train(tmp_path / "model.lm")
    with pytest.raises(InputError, match="up to order 2"):
        train(tmp_path / "saved.counts", 3)
    with pytest.raises(InputError, match="together"):
        train([tmp_path / "saved.counts", write_lines(tmp_path / "text.txt", TEXT)])
    with pytest.raises(InputError, match="order 2"):
        NgramCounts(TEXT, 1).table()
