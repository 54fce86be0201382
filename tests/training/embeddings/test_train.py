import random
import sys
import tempfile
import unicodedata

import numpy as np
import pytest

from chuviet import ChuvietError, InputError, WordVectors, train_embeddings
from chuviet.lm._corpus import Corpus
from chuviet.training.embeddings._text import Settings, prepare_text

pytest.importorskip("gensim")
pytest.importorskip("torch")

METHODS = ["fasttext", "glove"]
TOPICS = [["cơm", "phở", "bún", "bánh_mì"], ["tàu", "ghe", "xe_đạp", "máy_bay"], ["đỏ", "tím", "lam", "nâu"]]
_rng = random.Random(0)
TEXT = [_rng.choices(_rng.choice(TOPICS), k=6) for _ in range(600)]
QUICK = {"width": 12, "segmented": True, "threads": 1}


def prepared(folder, lines, *, segmented=True, lowercase=False, min_count=1):
    settings = Settings(width=1, window=1, min_count=min_count, epochs=1, seed=0, threads=1, progress=False)
    text = prepare_text(Corpus(lines), folder / "text", settings, segmented=segmented, lowercase=lowercase)
    return text.path.read_text("utf-8"), text.counts


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize("method", METHODS)
def test_words_of_a_topic_become_neighbours(tmp_path, method, threads):
    trained = train_embeddings(TEXT, tmp_path / "v.bin", method=method, **QUICK | {"threads": threads})
    loaded = WordVectors.load(tmp_path / "v.bin")
    assert loaded.words == trained.words
    assert loaded.vectors.shape == (12, 12)
    assert np.array_equal(loaded.vectors, trained.vectors)
    for topic in TOPICS:
        for word in topic:
            assert {word, *dict(loaded.neighbours(word, 3))} == set(topic)


@pytest.mark.parametrize(("method", "threads"), [("fasttext", 1), ("glove", 3)])
def test_a_seed_fixes_the_vectors(tmp_path, method, threads):
    def train(**options):
        return train_embeddings(TEXT, tmp_path / "v", method=method, epochs=2, **QUICK | options).vectors

    first = train()
    assert np.array_equal(first, train(threads=threads))
    assert not np.array_equal(first, train(seed=1))


def test_raw_text_is_cut_into_words_and_punctuation(tmp_path):
    text, _ = prepared(tmp_path, ["Sinh viên ở Hà Nội, (học tập)."], segmented=False)
    assert text == "Sinh_viên ở Hà_Nội , ( học_tập ) .\n"


def test_spellings_of_a_word_are_counted_together(tmp_path):
    lines = ["\ufeffhoà_bình\tHòa_bình\r", "", unicodedata.normalize("NFD", "Ðà_Nẵng\xa0hòa_bình")]
    assert prepared(tmp_path, lines)[1] == {"hòa_bình": 2, "Hòa_bình": 1, "Đà_Nẵng": 1}
    assert prepared(tmp_path, lines, lowercase=True)[0] == "hòa_bình hòa_bình\nđà_nẵng hòa_bình\n"


def test_rare_and_overlong_words_get_no_vector(tmp_path):
    counts = prepared(tmp_path, ["a b b c b a", f"{'x' * 101} " * 2], min_count=2)[1]
    assert list(counts.items()) == [("b", 3), ("a", 2)]


def test_a_text_on_one_line_is_wrapped(tmp_path):
    text, _ = prepared(tmp_path, ["a b " * 10_001])
    assert [len(line.split()) for line in text.splitlines()] == [10_000, 10_000, 2]


@pytest.mark.parametrize(
    ("corpus", "options", "message"),
    [
        ([" "], {}, "is empty"),
        (["a b c"], {}, "lower --min-count"),
        (["a", "b"] * 9, {}, "one word a line"),
        (TEXT, {"method": "bert"}, "fasttext or glove"),
        (TEXT, {"width": 0}, "width must be from 1 to 4,096"),
        (TEXT, {"window": 101}, "window must be from 1 to 100"),
        (TEXT, {"epochs": 0}, "epochs must be"),
        (TEXT, {"seed": -1}, "seed must be"),
    ],
)
def test_bad_input_leaves_no_file(tmp_path, monkeypatch, corpus, options, message):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with pytest.raises(InputError, match=message):
        train_embeddings(corpus, tmp_path / "v.bin", **QUICK | options)
    assert not list(tmp_path.iterdir())


def test_a_bad_output_is_refused_before_the_text_is_read(tmp_path):
    text = tmp_path / "text"
    text.write_bytes(b"\xff")
    outputs = {
        text: "also an input",
        tmp_path: "a folder",
        tmp_path / "no/v": "not exist",
        "-": "name a file",
    }
    for output, message in outputs.items():
        with pytest.raises(InputError, match=message):
            train_embeddings(text, output, **QUICK)


def test_a_missing_library_names_the_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim", None)
    with pytest.raises(ChuvietError, match=r"needs gensim.*chuviet\[train\]"):
        train_embeddings(TEXT, tmp_path / "v.bin", **QUICK)


@pytest.mark.parametrize("name", ["a.muc", "a.txt"])
def test_a_labelled_file_as_the_corpus_is_refused(tmp_path, name):
    (tmp_path / name).write_text('ở <ENAMEX TYPE="LOCATION">Huế</ENAMEX>\n', "utf-8")
    with pytest.raises(ChuvietError, match=f"{name} is not plain text.*convert --to text"):
        train_embeddings(tmp_path / name, tmp_path / "v.txt", method="glove", min_count=1, epochs=1)
