"""The suggester's network, from its recipe to its use, at a tiny size."""

import math
import pickle
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import numpy as np
import pytest
import torch

from chuviet import ModelError, Suggester
from chuviet.lm.ngram._model import BEGIN
from chuviet.store._container import Container, ContainerWriter
from chuviet.tasks.restorer import bundled_model
from chuviet.tasks.suggester._network import Network
from chuviet.tasks.suggester._network_features import WINDOW, Vocabulary, repeats
from chuviet.training.restorer._schedule import Settings
from recipes import suggester as recipe
from recipes.suggest import folds
from recipes.suggest.export import load_network
from recipes.suggest.network import repeat_kinds
from recipes.suggest.ngrams import Trigrams, native_scores
from recipes.suggest.text import Text
from recipes.suggest.trainer import Rates, Trainer
from tests.recipes.cooking import cook

# The food depends on the animal, which no trigram can see.
LIKES = {"Mèo": "cá", "Thỏ": "rau", "Gà": "thóc", "Khỉ": "chuối"}
OWNERS = ("của tôi", "của bà", "nhà bác", "nhà em", "ở quê", "ở đây")
TIMES = ("hôm nay", "sáng mai", "tối qua", "dạo này", "năm nay", "bây giờ", "lúc nào cũng")
LINES = [
    f"{animal} {how} thích ăn {food} {owner} {time}."
    for animal, food in LIKES.items()
    for owner in OWNERS
    for time in TIMES
    for how in ("rất", "chỉ", "vẫn")
]
TEXTS = ["Mèo của tôi rất thích", "ga nha em hom nay van thich an", "Thỏ ở quê. Thỏ ở", "bà " * 70]


def cook_tiny(*arguments):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(folds, "RUN_LINES", 10)
        patch.setattr(recipe, "Rates", lambda: Rates(matrices=0.03, vectors=0.02))
        patch.setattr(recipe, "BATCH_TOKENS", 4 * WINDOW)
        patch.setattr(recipe, "MIXING_TOKENS", 4 * WINDOW)
        cook(recipe, "--size", "tiny", *arguments)


@pytest.fixture(scope="module")
def folder(tmp_path_factory, full_precision):
    folder, lines = tmp_path_factory.mktemp("suggester"), random.Random(0).sample(LINES, len(LINES))
    for split, chosen in {"dev": lines[:40], "train": lines[40:]}.items():
        (folder / "corpus" / split).mkdir(parents=True)
        (folder / "corpus" / split / "wiki.txt").write_text("\n".join(chosen), "utf-8")
    cook_tiny(folder, folder / "work", "--tokens", 30_000, "--minutes", 1e-9, "-o", folder / "network.lm")
    return folder


def test_it_learns_what_trigrams_cannot_see(folder):
    def right(suggester):
        # Animals are compared, since the bundled n-grams favour some foods, unlike those of training.
        after = {animal: dict(suggester.suggest(f"{animal} rất thích ăn", 1000)) for animal in LIKES}
        return [max(LIKES, key=lambda a: after[a].get(food, 0)) == animal for animal, food in LIKES.items()]

    assert all(right(Suggester(folder / "network.lm")))
    assert sum(right(Suggester(folder / "network.lm", fast=True))) == 1
    (last,) = Container.open(folder / "network.lm").manifest["progress"]["history"]
    alone, mixed = last["dev_top_3"]["wiki"]
    assert last["tokens"] >= 30_000 and mixed > alone


def test_each_fold_has_ngrams_that_never_read_it(tmp_path, monkeypatch):
    monkeypatch.setattr(folds, "RUN_LINES", 2)
    words = [f"từ{number}" for number in range(11)]
    (tmp_path / "text").write_text("".join(f"{word}\n" for word in words), "utf-8")
    parts = folds.split_text({"text": tmp_path / "text"}, tmp_path / "folds")
    held = [part["text"].read_text("utf-8").split() for part in parts]
    assert sorted(word for own in held for word in own) == sorted(words)
    for number, own in enumerate(held):
        ngram = folds.ngrams_without(number, parts, words, tmp_path / "folds")
        assert [word for word in words if not ngram.knows(word.encode())] == own


def test_trigrams_in_tensors_give_the_native_scores(tmp_path):
    rng, words = np.random.default_rng(0), [f"từ{number}" for number in range(40)]
    lines = (" ".join(f"từ{n}" for n in rng.zipf(1.4, rng.integers(1, 9))) for _ in range(2000))
    (tmp_path / "text").write_text("\n".join(lines), "utf-8")
    parts = folds.split_text({"text": tmp_path / "text"}, tmp_path / "folds")
    text = Text(parts[0], folds.ngrams_without(0, parts, words, tmp_path / "folds"))
    batch = text.batch(text.windows("text", text.starts("text")))
    places = np.flatnonzero(rng.random(batch.words.size) < 0.9)
    columns = np.setdiff1d(rng.integers(len(text.ngram.words), size=25), BEGIN)
    found = Trigrams(text.ngram, torch.device("cpu")).scores(batch, places, columns)
    np.testing.assert_allclose(found, native_scores(batch, places, columns), atol=1e-5)


def test_it_resumes_and_goes_on_from_its_own_output(folder):
    first, briefly = Container.open(folder / "network.lm"), ("--tokens", 0, "--minutes", 1e-9)
    cook_tiny(folder, folder / "work", *briefly, "-o", folder / "again.lm")
    assert Container.open(folder / "again.lm").arrays == first.arrays
    more = "--tokens", first.manifest["progress"]["tokens"] + 1, "--minutes", 1e-9, "--open-only"
    cook_tiny(folder, folder / "new", *more, "--start", folder / "network.lm", "-o", folder / "next.lm")
    before, after = (Container.open(folder / name).manifest["progress"] for name in ("network.lm", "next.lm"))
    assert after["tokens"] > before["tokens"] and after["history"][0] == before["history"][0]
    assert after["loss"] < 1.3 * before["loss"]


def test_use_gives_the_scores_of_training(folder):
    container, ngram = Container.open(folder / "network.lm"), bundled_model().ngram
    text = Text({"wiki": folder / "work" / "text-dev" / "wiki.txt"}, ngram)
    settings = Settings(recipe.SIZES["tiny"], Rates())
    assert asdict(settings.architecture) == container.manifest["architecture"]
    trainer = Trainer([text], settings, folder / "unused.pt", Vocabulary.from_arrays(container.arrays))
    load_network(trainer, container)
    batch = text.batch(text.windows("wiki", text.starts("wiki")[:2]))
    columns, network = np.delete(np.arange(len(ngram.words)), 1), Network(container, ngram)
    with torch.no_grad():
        scores, added = trainer.model(batch, np.arange(batch.words.size), columns)
    by_ngrams, by_network = container.manifest["mixing"]
    expected = (by_ngrams * scores + by_network * added).softmax(1)[:, 0].view(batch.words.shape)
    for words, cases, targets, wanted in zip(*batch[1:], expected.tolist(), strict=True):
        history = [
            ngram.words[w].title() if c == 1 else ngram.words[w] for w, c in zip(words, cases, strict=True)
        ]
        found = []
        for end, target in enumerate(targets, 1):
            sentence = " ".join(history[:end]).lower().rpartition("<s>")[2].split()
            logs = ngram.distribution(ngram.state_after(sentence)) * math.log(10)
            found.append(network.probabilities(history[:end], logs)[target])
        assert found == pytest.approx(wanted, rel=2e-3)


def test_repeats_against_their_definition():
    words = np.random.default_rng(0).integers(4, size=(5, 14))
    expected = {}
    for text, row in enumerate(words.tolist()):
        for place in range(len(row)):
            for source in range(place + 1):
                alike = [
                    n
                    for n in (1, 2)
                    if source >= n and row[source - n : source] == row[place + 1 - n : place + 1]
                ]
                key = text * len(row) + place, row[source]
                expected[key] = max([expected.get(key, 0), *alike])
    wanted = sorted((*key, kind) for key, kind in expected.items())
    assert sorted(zip(*repeats(words, 14), strict=True)) == wanted
    kinds = repeat_kinds(torch.tensor(words)).flatten(0, 1).numpy()
    owners, sources = np.nonzero(kinds >= 0)
    assert sorted(zip(owners, words[owners // 14, sources], kinds[owners, sources], strict=True)) == wanted


def test_typing_reads_each_word_once_and_changes_no_score(folder, monkeypatch):
    suggester, text = Suggester(folder / "network.lm"), " ".join(LINES[:3])
    network, read = suggester._source._network, []
    run = network._session.run
    monkeypatch.setattr(
        network._session, "run", lambda _, fed: read.append(len(fed["vectors"])) or run(_, fed)
    )
    typed = [suggester.suggest(text[:end], complete=True) for end in range(len(text))]
    assert len(text.split()) <= sum(read) <= 2 * len(text.split())
    for end in range(0, len(text), 13):
        network._readings.clear()
        assert suggester.suggest(text[:end], complete=True) == typed[end]


def test_threads_and_pickles_agree(folder):
    suggester = Suggester(folder / "network.lm")
    texts = [text[:end] for text in TEXTS for end in range(0, len(text), 7)]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(suggester.suggest, texts))
    assert found == list(map(pickle.loads(pickle.dumps(suggester)).suggest, texts))


def test_fast_does_without_onnx_runtime(folder):
    code = "import sys, chuviet; chuviet.Suggester(sys.argv[1], fast=True).suggest('xin'); "
    code += "sys.exit('onnxruntime' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code, folder / "network.lm"]).returncode == 0


@pytest.mark.parametrize("name", ["encoder", "words", "pairs", "words.values", "styles.scales"])
def test_a_network_with_a_part_cut_short(folder, tmp_path, name):
    sound = Container.open(folder / "network.lm")
    with (tmp_path / "cut.lm").open("w+b") as file:
        writer = ContainerWriter(file)
        for part, data in sound.arrays.items():
            writer.add(part, data[: len(data) // 2] if part == name else data)
        writer.finish(sound.manifest)
    with pytest.raises(ModelError, match=r"cut\.lm is corrupt"):
        Suggester(tmp_path / "cut.lm").suggest(TEXTS[0])
