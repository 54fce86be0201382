import bz2
import gzip
import lzma
import math
import random
import re

import pytest

from chuviet import InputError, LanguageModel, ModelError
from tests.lm.reference import Backoff
from tests.lm.samples import arrays, sentences, train

ARPA = """\\data\\
ngram 1=5
ngram 2=3

\\1-grams:
-2\t<unk>\t0
0\t<s>\t-0.5
-1\t</s>\t0
-0.5\tđi\t-0.25
-0.75\thọc\t0

\\2-grams:
-0.125\t<s> đi
-0.25\tđi học
-0.375\tđi <unk>

\\end\\
"""
SCORES = {"đi học": -1.375, "học đi": -3.0, "đi lạ": -1.5}
LENIENT = {
    "as it is": ARPA,
    "preamble": "made by hand; see \\data\\ below\nngram 1=7\n\n" + ARPA,
    "padded counts": ARPA.replace("ngram 1=5", "ngram  1=     5").replace("2=3", "2 = 3"),
    "no blank lines": ARPA.replace("\n\n", "\n"),
    "more blank lines": ARPA.replace("\n", "\n\n"),
    "spaces": ARPA.replace("\t", "  ").replace("\n", " \n"),
    "CRLF": ARPA.replace("\n", "\r\n"),
    "BOM": "\ufeff" + ARPA,
    "omitted backoffs": ARPA.replace("\t0\n", "\n"),
    "backoff at the top": ARPA.replace("đi học", "đi học\t0"),
    "<UNK>": ARPA.replace("<unk>", "<UNK>"),
    "-99": ARPA.replace("0\t<s>", "-99\t<s>"),
    "exponents": ARPA.replace("-0.125", "-1.25E-01"),
    "no last line feed": ARPA[:-1],
    "empty top order": ARPA.replace("2=3", "2=3\nngram 3=0").replace("\\end", "\\3-grams:\n\n\\end"),
}


def load(folder, content, **options):
    (folder / "model.arpa").write_bytes(content.encode() if isinstance(content, str) else content)
    return LanguageModel(folder / "model.arpa", **options)


@pytest.mark.parametrize("form", LENIENT)
def test_reading_is_lenient(tmp_path, form):
    model = load(tmp_path, LENIENT[form])
    assert {sentence: model.score(sentence) for sentence in SCORES} == SCORES


@pytest.mark.parametrize("module", [gzip, bz2, lzma])
def test_compression_is_known_by_content(tmp_path, module):
    assert load(tmp_path, module.compress(ARPA.encode())).score("đi học") == -1.375
    with pytest.raises(ModelError, match="cannot read"):
        load(tmp_path, module.compress(ARPA.encode())[:-12])


def test_another_encoding_can_be_named(tmp_path):
    with pytest.raises(ModelError, match="--encoding"):
        load(tmp_path, ARPA.encode("utf-16"))
    assert load(tmp_path, ARPA.encode("utf-16"), encoding="utf-16").score("đi học") == -1.375


def test_order_one_without_unk(tmp_path):
    model = load(tmp_path, "\\data\\\nngram 1=2\n\\1-grams:\n-99 <s>\n-1 </s>\n\\end\\\n")
    assert (model.order, model.score("lạ")) == (1, -101)


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("1=5", "1=6", 12, "promises 6"),
        ("1=5", "1=4", 10, "promises only 4"),
        ("2=3", "2=1999999999", 17, "there are 3"),
        ("1=5", "1=99999999999999999999999", 2, "limit"),
        ("1=5", "1=-5", 2, "COUNT"),
        ("ngram 2", "ngram 3", 3, "ngram 2"),
        ("\\2-grams", "\\3-grams", 12, "2-grams"),
        ("-0.75", "-0,75", 10, "number"),
        ("-0.75", "nan", 10, "number"),
        ("-0.75", "0.75", 10, "positive"),
        ("đi học", "đi", 14, "2 word"),
        ("đi học", "đi làm", 14, "'làm' is not among"),
        ("\thọc", "\tđi", 10, "twice"),
        ("đi <unk>", "đi học", 17, "twice"),
        ("\t<s>\t", "\tx\t", 12, "lack <s>"),
        ("\n\\end\\\n", "", 15, "truncated"),
    ],
)
def test_refusals_name_the_line(tmp_path, old, new, line, cause):
    with pytest.raises(ModelError, match=rf"model\.arpa, line {line}: .*{cause}"):
        load(tmp_path, ARPA.replace(old, new))


def test_every_truncation_is_refused(tmp_path):
    for size in range(len(ARPA.encode()) - 1):
        with pytest.raises(ModelError):
            load(tmp_path, ARPA.encode()[:size])


def test_scrambled_files_load_or_are_refused(tmp_path):
    rng, pieces = random.Random(0), re.split(r"(\s)", ARPA)
    for _ in range(300):
        changed = list(pieces)
        for _ in range(rng.randint(1, 2)):
            changed[rng.randrange(len(changed))] = rng.choice([*pieces, "-inf", "1e999", "\0"])
        try:
            model = load(tmp_path, "".join(changed))
        except ModelError:
            continue
        assert not math.isnan(model.score("đi học lạ"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"mmap lm http://kheafield.com/code format version 5\n\0" + bytes(99), "KenLM binary.*lm convert"),
        (b"mmap lm http://kheafield.com/code incomplete\n" + bytes(99), "KenLM binary"),
        (b"just some text\n", "not ARPA"),
        (b"", "empty"),
    ],
)
def test_other_files_are_recognised(tmp_path, content, message):
    with pytest.raises(ModelError, match=message):
        load(tmp_path, content)


@pytest.mark.parametrize("method", ["linear", "bucketed", "katz", "witten-bell", "kneser-ney"])
def test_writing_is_strict_and_loses_nothing(tmp_path, method):
    text, path = sentences(1, words=5), tmp_path / "model.arpa"
    model = train(text, 3, smoothing=method, output=path)
    header, *sections, end = path.read_bytes().decode().split("\n\n")
    assert end == "\\end\\\n"
    for order, section in enumerate(sections, 1):
        heading, *lines = section.split("\n")
        assert (heading, header.split("\n")[order]) == (f"\\{order}-grams:", f"ngram {order}={len(lines)}")
        number = r"\d+(\.\d+)?(e[-+]\d+)?"
        shape = rf"(0|-{number})\t\S+( \S+){{{order - 1}}}" + rf"\t-?{number}" * (order < 3)
        assert [line for line in lines if not re.fullmatch(shape, line)] == []
    for again in (LanguageModel(path).score, lambda line: sum(Backoff.read(path).scores(line))):
        assert list(map(again, text[:20])) == pytest.approx(list(map(model.score, text[:20])), abs=1e-4)


@pytest.mark.parametrize("name", ["model.arpa", "model.ARPA.gz", "model.arpa.bz2", "model.arpa.xz"])
def test_a_round_trip_changes_no_bit(tmp_path, name):
    model = train([*sentences(1), "\\end\\ -1 <UNK> a\u00a0b \\data\\"], 4, output=tmp_path / name)
    assert arrays(LanguageModel(tmp_path / name)) == arrays(model)


@pytest.mark.parametrize("method", ["mle", "add-k"])
def test_inexpressible_methods_are_refused_with_the_reason(tmp_path, method):
    with pytest.raises(InputError, match="cannot be written as ARPA: it "):
        train(["a b"], smoothing=method, output=tmp_path / "model.arpa")
    with pytest.raises(InputError, match="cannot be written as ARPA: it "):
        train(["a b"], smoothing=method).save(tmp_path / "model.arpa")
    assert list(tmp_path.iterdir()) == []
