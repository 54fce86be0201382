import random
import struct
from contextlib import suppress

import pytest

from chuviet import ChuvietError, InputError, LanguageModel, ModelError, _native
from chuviet.lm import NgramCounts
from chuviet.store._container import Container, ContainerWriter
from tests.lm.samples import arrays, sentences, train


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
    level = bytearray(level)
    for _ in range(rng.choice([0, 1, 3, 30])):
        place = rng.choice([rng.randrange(len(level)), max(len(level) - rng.randint(1, 40), 0)])
        level[place] = rng.choice([0, 1, 0x7F, 0xFF, rng.randrange(256)])
    return bytes(level[: rng.randrange(len(level))] if rng.random() < 0.03 else level)


@pytest.mark.parametrize("compact", [False, True])
def test_damage_behind_a_valid_checksum_never_crashes(compact):
    rng, text = random.Random(0), sentences(1, 40, words=15)
    parts = arrays(train(text, 4, compact=compact))
    words, lines = parts.pop("words"), "\n".join(text).encode()
    for _ in range(300):
        with suppress(InputError):
            model = _native.Model(
                words, [damaged(rng, level) for level in parts.values()], compact, rng.random() < 0.5
            )
            model.score_lines(lines, True, True, True).totals()
            state = _native.State()
            for word in "<s> {} {}".format(*rng.sample(text, 2)).encode().split():
                model.step(state, model.word_id(word), state)
                model.distribution(state)
            for level, size in enumerate(model.sizes()):
                model.format_arpa(level, 0, size)
                model.write_compact(level, 8, 6, len)
            model.unpack()
