import unicodedata

import numpy as np
import pytest

from chuviet import InputError, WordVectors
from chuviet.tasks.restorer._model import BUNDLED_NGRAMS


def test_neighbours_are_gensims():
    words = [f"w{number}" for number in range(60)]
    numbers = np.random.default_rng(0).standard_normal((60, 8)).astype(np.float32)
    theirs = pytest.importorskip("gensim.models").KeyedVectors(8)
    theirs.add_vectors(words, numbers)
    ours = WordVectors(words, numbers)
    for word, k in zip(words, range(1, 120, 2), strict=True):
        found, expected = ours.neighbours(word, k), theirs.most_similar(word, topn=k)
        assert [text for text, _ in found] == [text for text, _ in expected]
        assert dict(found) == pytest.approx(dict(expected), abs=1e-5)


def test_ties_keep_the_files_order_and_a_zero_vector_is_near_nothing():
    vectors = WordVectors("abcde", [[1, 0], [0, 0], [2, 0], [-1, 0], [3, 0]])
    assert vectors.neighbours("a") == [("c", 1), ("e", 1), ("b", 0), ("d", -1)]
    assert vectors.neighbours("b", 2) == [("a", 0), ("c", 0)]
    assert WordVectors("a", [[1]]).neighbours("a") == []


@pytest.mark.parametrize(
    ("word", "row"),
    [
        ("Hòa_Bình", 0),
        ("Hoà Bình", 0),
        (unicodedata.normalize("NFD", "Hoà_Bình"), 0),
        ("hòa bình", 1),
        ("HÒA BÌNH", 1),
        ("Ðà Nẵng", 2),
        ("đà nẵng", 2),
    ],
)
def test_any_spelling_finds_a_word(word, row):
    vectors = WordVectors(["Hòa_Bình", "hoà_bình", "Đà_Nẵng"], [[0], [1], [2]])
    assert word in vectors
    assert vectors.get(word).tolist() == [row]


def test_another_spelling_is_no_neighbour():
    vectors = WordVectors(["hòa", "hoà", "hoa"], [[1, 0], [1, 0], [0, 1]])
    assert vectors.neighbours("hoà") == [("hoa", 0)]


def test_a_missing_word():
    vectors = WordVectors(["hòa"], [[1]])
    assert "hoa" not in vectors
    assert vectors.get("hoa") is None
    with pytest.raises(InputError, match="'hoa' has no vector"):
        vectors.neighbours("hoa")


def test_get_gives_a_copy():
    vectors = WordVectors("a", [[1]])
    vectors.get("a")[0] = 2
    assert vectors.vectors.tolist() == [[1]]


@pytest.mark.parametrize("name", ["v.txt", "v.BIN", "v.bin.xz"])
def test_saving_joins_a_words_syllables(tmp_path, name):
    WordVectors(["Hà Nội", "Huế"], [[1, 2], [3, 4]]).save(str(tmp_path / name))
    loaded = WordVectors.load(str(tmp_path / name))
    assert (loaded.words, loaded.vectors.tolist()) == (["Hà_Nội", "Huế"], [[1, 2], [3, 4]])


@pytest.mark.parametrize(
    ("words", "numbers"),
    [("ab", [[1]]), ("ab", [1, 2]), ("ab", [[1], [1, 2]]), ("", []), ([""], [[1]]), ("a", [[np.nan]])],
)
def test_unusable_vectors_are_refused(words, numbers):
    with pytest.raises(InputError):
        WordVectors(words, numbers)


def test_what_is_not_a_file_of_vectors(tmp_path):
    for path, message in (
        (BUNDLED_NGRAMS, "chuviet model"),
        (tmp_path, "not one"),
        (tmp_path / "x", "No such"),
    ):
        with pytest.raises(InputError, match=message):
            WordVectors.load(path)
