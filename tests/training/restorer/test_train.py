import random
import unicodedata

import numpy as np
import pytest

from chuviet import InputError, LanguageModel, Restorer, strip, train_restorer
from chuviet.tasks._mark_classes import mark_class
from chuviet.tasks.restorer._model import bundled_model
from chuviet.tasks.restorer._network import Network
from chuviet.tasks.restorer._network_weights import NetworkWeights
from chuviet.training.restorer._adaptation import adapt_network, shift_priors
from chuviet.training.restorer._ngrams import train_ngrams

# Spellings that general text would never choose.
OWN = ["Quán Mưa Bản mở cửa", "gọi một ly trà sưa đạ", "anh Xoẳng giao hàng"]
GENERAL = "Chính phủ vừa ban hành nghị định mới về thuế thu nhập cá nhân."


def own_text(lines=300):
    rng = random.Random(0)
    endings = ["hôm nay", "nhé", "rồi", "lúc sáng", "buổi tối", "cho khách", "ngay", "đi", "ở đây", "nữa"]
    return [" ".join([rng.choice(OWN), *rng.sample(endings, 3)]) for _ in range(lines)]


def test_adapting_learns_the_text_and_keeps_the_rest(tmp_path):
    model = tmp_path / "own.lm"
    result = train_restorer([*own_text(), "khong biet nguoi nay duoc khong"], model)
    assert result.skipped_sentences == 1
    assert 0.3 < result.weight < 1
    for fast in (True, False):
        assert Restorer(fast=fast).restore(list(map(strip, OWN))) != OWN
        assert Restorer(model, fast=fast).restore([*map(strip, OWN), strip(GENERAL)]) == [*OWN, GENERAL]


def test_a_restorer_records_how_its_text_was_prepared(tmp_path):
    train_restorer(
        [f"{line}, giá 25 đồng, hòa vốn" for line in own_text()], tmp_path / "own.lm", full=True, fast=True
    )
    model = LanguageModel(tmp_path / "own.lm")
    written = unicodedata.normalize("NFD", "Anh Xoẳng giao hàng, giá 70 đồng, HOÀ vốn.")
    assert model.perplexity([written]).oov == 0


@pytest.mark.parametrize("fast", [True, False])
def test_a_new_restorer_knows_its_text_alone(tmp_path, fast):
    model = tmp_path / "own.lm"
    train_restorer(own_text(), model, full=True, fast=fast)
    assert Restorer(model).restore([*map(strip, OWN), "viet nam"]) == [*OWN, "viet nam"]
    assert list(tmp_path.iterdir()) == [model]


def test_only_our_own_file_leaves_the_work_folder(tmp_path):
    corpus = tmp_path / "own.lm.work" / "corpus.txt"
    corpus.parent.mkdir()
    corpus.write_text("\n".join(own_text(50)), "utf-8")
    train_restorer(corpus, tmp_path / "own.lm", full=True)
    assert list(corpus.parent.iterdir()) == [corpus]


def test_ngrams_are_pruned_to_the_size_and_keep_what_decides(tmp_path):
    rng = random.Random(0)
    filler = [f"x{first}{second}" for first in "bcdfghjklm" for second in "bcdfghjklm"]
    lines = [" ".join([*rng.choices(filler, k=8), rng.choice(["mua bán", "cái bàn"])]) for _ in range(3000)]
    file = tmp_path / "keys.txt"
    file.write_text("\n".join(lines), "utf-8")
    model = train_ngrams([file], 12_000, 2).save(tmp_path / "small.lm")
    assert 10_000 < len(model.container.bytes) <= 12_000
    assert Restorer(LanguageModel(tmp_path / "small.lm")).restore(["xbb mua ban", "xbb cai ban"]) == [
        "xbb mua bán",
        "xbb cái bàn",
    ]


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ([], {}, "no fully accented"),
        (["toi di hoc"], {}, "no fully accented"),
        (OWN, {"weight": 1.0}, "between 0 and 1"),
        (OWN, {"minutes": 3}, "new network"),
    ],
)
def test_bad_input_writes_nothing(tmp_path, text, options, cause):
    with pytest.raises(InputError, match=cause):
        train_restorer(text, tmp_path / "own.lm", **options)
    assert not list(tmp_path.iterdir())


def test_the_network_takes_on_the_shares_of_a_users_forms():
    bundled = NetworkWeights.from_buffers(bundled_model().network_arrays)
    texts = ["quán bàn đạ"] * 1000

    def shares(network, bare):
        vocabulary = network.vocabulary
        word = vocabulary.words.index(bare)
        forms = slice(*vocabulary.form_starts[word : word + 2])
        return dict(zip(vocabulary.form_classes[forms], np.exp(vocabulary.form_priors[forms]), strict=True))

    shifted = shift_priors(bundled, texts, 0.5)
    for word in ("bàn", "đạ"):
        before, after = (shares(network, strip(word)) for network in (bundled, shifted))
        assert after[mark_class(word)] == pytest.approx(0.5 + before.get(mark_class(word), 0) / 2, abs=0.01)
        assert sum(after.values()) == pytest.approx(1, abs=0.01)
    assert shares(shifted, "toi") == pytest.approx(shares(bundled, "toi"))


def test_the_network_learns_which_form_goes_with_which_context():
    own = ["một ly sưa nóng", "đi sữa xe đạp", "ba hộp sửa tươi"]  # each is another's usual form
    arrays = bundled_model().network_arrays

    def chosen(buffers):
        scores = Network.from_buffers(buffers).log_probabilities([strip(line).split() for line in own])
        return scores[[2, 5, 10]].argmax(axis=1).tolist()

    wanted = list(map(mark_class, ["sưa", "sữa", "sửa"]))
    assert set(enumerate(chosen(arrays))).isdisjoint(enumerate(wanted))
    assert chosen(adapt_network(arrays, own * 30, 0.5)) == wanted
