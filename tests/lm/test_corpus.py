import bz2
import gzip
import lzma
import math
import unicodedata
import warnings

import pytest

from chuviet import ChuvietWarning, InputError, LanguageModel
from chuviet.lm import split_corpus
from tests.lm.samples import arrays, distribution, sentences, train, write_lines

TEXT = sentences(1, 60)
PLAIN = "".join(line + "\n" for line in TEXT)
FORMS = {
    "BOM": PLAIN.encode("utf-8-sig"),
    "CRLF": PLAIN.replace("\n", "\r\n").encode(),
    "no last line feed": PLAIN[:-1].encode(),
    "tabs and padding": PLAIN.replace(" ", " \t").replace("\n", " \n").encode(),
    "NUL": PLAIN.replace(" ", "\0", 5).encode(),
    "written markers": "".join(f"<s> {line} </s>\n" for line in TEXT).encode(),
    "gzip": gzip.compress(PLAIN.encode("utf-8-sig")),
    "bzip2": bz2.compress(PLAIN.encode()),
    "xz": lzma.compress(PLAIN.encode()),
}


@pytest.mark.parametrize("form", FORMS)
def test_the_form_of_a_file_changes_nothing(tmp_path, form):
    (tmp_path / "corpus").write_bytes(FORMS[form])
    model = train(tmp_path / "corpus")
    assert arrays(model) == arrays(train(TEXT))
    assert model.perplexity(tmp_path / "corpus") == model.perplexity(TEXT)


def test_files_folders_and_iterables_are_alike(tmp_path):
    (tmp_path / "inner").mkdir()
    files = [tmp_path / "a.txt", tmp_path / "inner" / "b.txt"]
    for file, lines in zip(files, (TEXT[:20], TEXT[20:]), strict=True):
        file.write_bytes("\n".join(lines).encode("utf-8-sig"))
    (tmp_path / ".DS_Store").write_bytes(b"\xff\0")
    with write_lines(tmp_path / ".all", TEXT).open(encoding="utf-8") as opened:
        for corpus in (files, tmp_path, str(tmp_path), iter(TEXT), map(str.split, TEXT), opened):
            assert arrays(train(corpus)) == arrays(train(TEXT))
    with pytest.raises(InputError, match="Path"):
        train(list(map(str, files)))


@pytest.mark.parametrize(
    "text",
    [["tôi đi học", "tôi đi làm"], TEXT * 4, ["j o h n", "m a r y", "j o a n"] * 50, ["a"]],
    ids=["two lines", "duplicated", "characters", "one word"],
)
def test_corpora_without_discounts_train_and_warn_once(text):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        model = LanguageModel.train(text, 5)
    assert [warning.category for warning in caught] == [ChuvietWarning]
    assert sum(distribution(model, text[0].split()[:2]).values()) == pytest.approx(1, abs=1e-5)


def test_a_written_unk_is_the_unknown_word():
    model = train(["a <unk> b"] * 3 + ["b a"])
    assert model.vocabulary.count("<unk>") == 1
    assert model.score("a lạ b") == model.score("a <unk> b") > model.score("a b b")
    assert model.score_words("a lạ b")[2].length == 3


def test_unknown_words_leave_kneser_ney_finite():
    result = train(["a car is parked"], 2).perplexity(["a motorcycle"])
    assert math.isfinite(result.perplexity)
    assert result.oov == 1


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("text", ["toi di hoc\ntoi di lam\n", "tôi đi học\nở trường\n"])
def test_wide_encodings_are_refused_until_named(tmp_path, text, encoding):
    (tmp_path / "corpus.txt").write_bytes(text.encode(encoding))
    with pytest.raises(InputError, match="--encoding"):
        train(tmp_path / "corpus.txt")
    assert arrays(train(tmp_path / "corpus.txt", encoding=encoding)) == arrays(train(text.splitlines()))


@pytest.mark.parametrize("name", ["model.arpa", "model.arpa.gz"])
def test_an_arpa_file_is_no_corpus(tmp_path, name):
    train(TEXT, lowercase=True, output=tmp_path / name)
    with pytest.raises(InputError, match="lm mix"):
        train(tmp_path / name)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (b"\n \n<s> </s>\n", "empty"),
        (b"a\nb\nc \xe9\n", "line 3"),
        (gzip.compress(PLAIN.encode(), mtime=0)[:-20], "cannot read"),
    ],
    ids=["empty", "blank", "not UTF-8", "cut gzip"],
)
def test_unusable_corpora_are_refused(tmp_path, content, message):
    (tmp_path / "corpus.txt").write_bytes(content)
    with pytest.raises(InputError, match=message):
        train(tmp_path / "corpus.txt", output=tmp_path / "model.lm")
    assert not (tmp_path / "model.lm").exists()


def test_lines_that_end_in_cr_alone_are_refused(tmp_path):
    (tmp_path / "old_mac.txt").write_bytes(b"a b\rb c\r")
    with pytest.raises(InputError, match=r"old_mac\.txt: its lines end in CR"):
        train(tmp_path / "old_mac.txt")


def test_a_vocabulary_file_shares_the_encoding_of_the_corpus(tmp_path):
    (tmp_path / "corpus").write_text("tôi đi học", "utf-16")
    (tmp_path / "words").write_text("đi\nhọc\n", "utf-16")
    model = train(tmp_path / "corpus", vocabulary=tmp_path / "words", encoding="utf-16")
    assert sorted(model.vocabulary[3:]) == ["học", "đi"]


def test_vocabulary_limits(tmp_path):
    text = ["a a a b", "b c a d"]
    expected = arrays(train(["a a a b", "b <unk> a <unk>"]))
    (tmp_path / "words.txt").write_bytes("a\r\nb\r\n".encode("utf-8-sig"))
    limits = {"min_count": 2}, {"vocabulary_size": 2}, {"vocabulary": ["b", "a", "<s>"]}
    for options in (*limits, {"vocabulary": tmp_path / "words.txt"}):
        assert arrays(train(text, **options)) == expected, options


def test_spellings_differ_unless_the_model_is_vietnamese(tmp_path):
    spellings = ["văn hoá", "văn hóa", unicodedata.normalize("NFD", "văn hóa")]
    assert len(train(spellings).vocabulary) == 3 + 5
    for name in ("model.lm", "model.arpa"):
        train(spellings, vietnamese=True, output=tmp_path / name)
        model = LanguageModel(tmp_path / name)
        assert len(model.vocabulary) == 3 + 2
        assert len(set(map(model.score, spellings))) == 1
        assert all(word in model for spelling in spellings for word in spelling.split())


def test_character_and_token_units():
    assert arrays(train(["ở  đó"], units="characters")) == arrays(train(["ở ▁ đ ó"]))
    words = [word.word for word in train(["Chào, bạn!"], units="tokens").score_words("Chào,bạn")]
    assert words == ["Chào", ",", "bạn", "</s>"]


def test_a_split_is_seeded_complete_and_disjoint(tmp_path):
    lines = [f"câu {number % 900}" for number in range(1000)]

    def parts(seed):
        sizes = split_corpus(lines, tmp_path, dev=0.2, seed=seed)
        read = [(tmp_path / f"{part}.txt").read_bytes().decode().splitlines() for part in sizes]
        assert list(map(len, read)) == list(sizes.values())
        return read

    first = train_part, dev, test = parts(1)
    assert first == parts(1) != parts(2)
    assert sorted(train_part + dev + test) == sorted(lines)
    assert sum(len(set(part)) for part in first) == 900
    assert (len(dev), len(test)) == pytest.approx((200, 100), abs=45)


def test_a_vietnamese_model_reads_words_as_stored_models_spell_them():
    # normalize() mends these, but a model that an earlier release stored holds them as they were typed.
    model = train(["trừong sức_khoẻ"], vietnamese=True)
    assert {"trừong", "sức_khoẻ"} <= set(model.vocabulary)
