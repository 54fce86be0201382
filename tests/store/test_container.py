import random
import re
import struct
from collections import Counter

import pytest

from chuviet import ChuvietError, LanguageModel, ModelError
from chuviet.lm import NgramCounts
from chuviet.store._container import Container, ContainerWriter
from tests.lm.samples import sentences, train

TRIALS = 200
TRAILER_BYTES = 36
COMPLAINTS = {
    "FILE is corrupt: a level has the wrong size",
    "FILE is corrupt: its unigrams do not match its vocabulary",
    "FILE is corrupt: it gives a probability that is not from 0 to 1",
    "the model's n-grams are not linked properly",
}


def test_arrays_are_aligned_and_come_back(tmp_path):
    with (tmp_path / "file").open("w+b") as file:
        writer = ContainerWriter(file)
        for name, data in [("a", b"one"), ("a", b"two"), ("empty", b""), ("b", b"three")]:
            writer.add(name, data)
        writer.finish({"tên": [1]})
    container = Container.open(tmp_path / "file")
    assert (container.manifest, container.arrays) == (
        {"tên": [1]},
        {"a": b"onetwo", "empty": b"", "b": b"three"},
    )
    assert (tmp_path / "file").read_bytes().index(b"three") % 64 == 0


@pytest.fixture(params=["flat", "compact", "counts"])
def saved(request, tmp_path):
    """A small file's bytes, and a function that opens other bytes in its place."""
    path = tmp_path / "saved"
    if request.param == "counts":
        NgramCounts(["a b"], 2).save(path)
    else:
        train(["a b"], 2, output=path, compact=request.param == "compact")

    def reopen(content):
        path.unlink()
        path.write_bytes(content)
        return (NgramCounts if request.param == "counts" else LanguageModel)(path)

    return path.read_bytes(), reopen


def test_every_truncation_is_named(saved):
    content, reopen = saved
    for size in range(1, len(content)):
        with pytest.raises(ModelError, match="truncated"):
            reopen(content[:size])


def test_every_flipped_byte_is_noticed(saved):
    content, reopen = saved
    for place in range(len(content)):
        with pytest.raises(ChuvietError):
            reopen(content[:place] + bytes([content[place] ^ (1 << place % 8)]) + content[place + 1 :])
    with pytest.raises(ModelError, match="corrupt"):
        reopen(content + b"\n")


def test_a_newer_version_asks_for_an_upgrade(saved):
    content, reopen = saved
    with pytest.raises(ModelError, match=r"version 2.*upgrade"):
        reopen(content[:8] + struct.pack("<I", 2) + content[12:])


def test_an_unfinished_model_is_named(tmp_path):
    train(["a b"], output=tmp_path / "model.lm")
    (tmp_path / "cut.lm").write_bytes(bytes(64) + (tmp_path / "model.lm").read_bytes()[64:])
    with pytest.raises(ModelError, match="unfinished"):
        LanguageModel(tmp_path / "cut.lm")


def test_an_open_model_outlives_its_file(tmp_path):
    train(["a b"], output=tmp_path / "model.lm")
    model = LanguageModel(tmp_path / "model.lm")
    before = model.score("a b")
    model.save(tmp_path / "model.lm", compact=True)
    train(["c"], output=tmp_path / "model.lm")
    assert model.score("a b") == before


def damaged(rng, level):
    """Damage to a compact level's trailer seldom opens, so most trials leave it alone."""
    level = bytearray(level)
    places = range(-TRAILER_BYTES, 0) if rng.random() < 0.15 else range(len(level) - TRAILER_BYTES)
    for place in rng.sample(places, rng.choice([1, 3, 30])):
        level[place] ^= rng.choice([1, 0x80, 0xFF, rng.randrange(1, 256)])
    return bytes(level[: rng.randrange(len(level))] if rng.random() < 0.03 else level)


def damaged_copy(rng, container, level, path):
    manifest = container.manifest | {"suffix_closed": rng.random() < 0.5}
    with path.open("w+b") as file:
        writer = ContainerWriter(file)
        for name, data in container.arrays.items():
            writer.add(name, damaged(rng, data) if name == f"level{level}" else data)
        writer.finish(manifest)
    return path


def check_scores(model, sound, lines, level):
    """Each word has a score, and it is the sound one until a look-up can reach the damaged level."""
    out_of_reach = max(level - 1, 0)
    for line in lines:
        found, expected = model.score_words(line), sound.score_words(line)
        assert [(word.word, word.oov) for word in found] == [(word.word, word.oov) for word in expected]
        assert found[:out_of_reach] == expected[:out_of_reach]


def check_next_words(model, sound, lines):
    for line in lines:
        offered = dict(model.next(line, None))
        assert offered.keys() <= set(sound.vocabulary)
        assert all(probability >= 0 for probability in offered.values())


def check_export(model, path):
    model.save(path)
    assert len(re.findall(r"(?m)^\S+\t", path.read_text(encoding="utf-8"))) == sum(model.info["ngrams"])


def check_conversion(model, sound, path):
    model.save(path, compact=not sound.info["compact"])
    assert LanguageModel(path).vocabulary == sound.vocabulary


@pytest.mark.parametrize("compact", [False, True])
def test_damage_behind_a_valid_checksum_is_named_or_stays_in_bounds(tmp_path, compact):
    """Opening does not follow the n-grams' links, so each use must cope. `make sanitize` sees stray reads."""
    rng, text = random.Random(0), sentences(1, 40, words=15)
    sound, passed, complaints = train(text, 4, compact=compact), Counter(), set()
    sound_scores, changed = list(map(sound.score, text)), 0

    def attempt(use, *arguments):
        try:
            result = use(*arguments)
        except ChuvietError as error:
            complaints.add(str(error).replace(str(path), "FILE"))
            return None
        passed[use] += 1
        return result

    for trial in range(TRIALS):
        level, lines = trial % sound.order, rng.sample(text, 5)
        path = damaged_copy(rng, sound._ngram.container, level, tmp_path / f"damaged{trial}.lm")
        if (model := attempt(LanguageModel, path)) is not None:
            changed += list(map(model.score, text)) != sound_scores
            attempt(check_scores, model, sound, lines, level)
            attempt(check_next_words, model, sound, lines)
            attempt(check_export, model, tmp_path / "exported.arpa")
            attempt(check_conversion, model, sound, tmp_path / "converted.lm")

    assert complaints <= COMPLAINTS
    # Or the trials would show little.
    assert len(complaints) >= 3
    assert len(passed) == 5
    assert min(*passed.values(), changed) > TRIALS / 2
