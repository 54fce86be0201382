"""Train, export, load and score, on a language in which the first word decides the marks of the last."""

import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

pytest.importorskip("torch")
pytest.importorskip("onnx")

import numpy as np
import torch

from chuviet.errors import ChuvietError
from chuviet.tasks._mark_classes import CLASSES, COMPATIBLE, LOWER, UPPER, mark_class
from chuviet.tasks.restorer._network import FLOOR, Network
from chuviet.tasks.restorer._network_features import WINDOW, Tokens
from chuviet.training.restorer._batches import Typist
from chuviet.training.restorer._corpus import Corpus, build_vocabulary
from chuviet.training.restorer._export import load_exported
from chuviet.training.restorer._loop import Trainer
from chuviet.training.restorer._network import Architecture, RestorerNetwork
from chuviet.training.restorer._optimiser import Rates
from chuviet.training.restorer._schedule import Progress, Settings

pytestmark = pytest.mark.usefixtures("full_precision")

TOPICS = {"Mua": "bán", "Ghế": "bàn", "Tôi": "bạn"}
FILLERS = ("và", "rồi", "thì", ",", "<num>")
SETTINGS = Settings(
    architecture=Architecture(
        blocks=("conv:2", "lstm:16", "mlp:8"), width=24, pair_width=8, form_width=20, words=50, pairs=50
    ),
    rates=Rates(matrices=0.02),
    batch_tokens=64,
)


def read(folder: Path, **texts: str) -> Corpus:
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    return Corpus.read({name: folder / name for name in texts})


@pytest.fixture(scope="module")
def corpus(tmp_path_factory: pytest.TempPathFactory) -> Corpus:
    torch.set_num_threads(1)
    rng = random.Random(0)
    lines = [" ".join([first, *rng.choices(FILLERS, k=4), last]) for first, last in [*TOPICS.items()] * 100]
    return read(tmp_path_factory.mktemp("corpus"), toy="\n".join(lines))


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory: pytest.TempPathFactory) -> Path:
    return tmp_path_factory.mktemp("run") / "checkpoint.pt"


@pytest.fixture(scope="module")
def trainer(corpus: Corpus, checkpoint: Path) -> Trainer:
    trainer = Trainer(corpus, SETTINGS, checkpoint)
    trainer.hold(4 * trainer.pass_tokens)
    trainer.finish(tokens=6 * trainer.pass_tokens)
    return trainer


@pytest.fixture(scope="module")
def network(trainer: Trainer) -> Network:
    return Network.from_buffers(trainer.exported().to_buffers())


def random_sentences(lengths: list[int]) -> list[list[str]]:
    rng = random.Random(1)
    return [
        rng.choices(["ban", "BAN", "bán", "Ghe", "toi", "va", ",", "zzz"], k=length) for length in lengths
    ]


@pytest.mark.parametrize("first", ["Ghe", "ghe", "GHE", "Ghế"])
def test_context_beyond_an_ngram_decides(network: Network, first: str) -> None:
    scores = network.log_probabilities([[word, "va", "roi", "thi", "va", "ban"] for word in (first, "Toi")])
    assert scores[[5, 11]].argmax(axis=1).tolist() == [mark_class("bàn"), mark_class("bạn")]


def test_dev_accuracy_is_recorded_against_tokens(trainer: Trainer, corpus: Corpus) -> None:
    assert trainer.record(corpus)["toy"] > 99
    assert trainer.progress.history[-1]["tokens"] == pytest.approx(10 * trainer.pass_tokens, rel=0.1)


def test_an_exported_network_loads_for_more_training(trainer: Trainer) -> None:
    model = RestorerNetwork(SETTINGS.architecture, trainer.model.vocabulary)
    load_exported(model, trainer.exported())
    for name, weight in trainer.model.state_dict().items():
        torch.testing.assert_close(model.state_dict()[name], weight, atol=weight.abs().max() / 120, rtol=0)


def test_rows_are_distributions_or_silent(network: Network) -> None:
    scores = network.log_probabilities([["ban", "bán", "zzz", ",", "bản"]])
    assert scores.dtype == np.float32
    assert np.exp(scores[:2]).sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert (scores[1] > FLOOR).nonzero()[0].tolist() == [mark_class("bán")]
    assert not scores[2:].any()


def test_input_with_nothing_to_score(network: Network) -> None:
    assert network.log_probabilities([]).shape == network.log_probabilities([[]]).shape == (0, CLASSES)
    assert not network.log_probabilities([[], [","]]).any()


def test_the_export_agrees_with_torch(network: Network, trainer: Trainer) -> None:
    [sentence] = random_sentences([20])
    vocabulary = trainer.model.vocabulary
    tokens = Tokens(*np.array([vocabulary.describe(key) for key in sentence]).T[:, :, None])
    owners, classes, expected = (part.detach().cpu().numpy() for part in trainer.model(tokens))
    possible, scores = np.isfinite(expected), network.log_probabilities([sentence], floor=-1e3)
    assert not possible.all()
    offered = (scores > -1e3) & scores.any(axis=1, keepdims=True)
    assert np.array_equal([owners[possible], classes[possible]], offered.nonzero())
    found = scores[owners, classes]
    # Rounding to 8 bits shows most where two forms are about equally likely.
    assert np.exp(found) == pytest.approx(np.exp(expected), abs=0.03)


def test_batch_and_threads_change_no_bit(network: Network) -> None:
    sentences = random_sentences([1, 2, 7, 30, 0] * 20 + [WINDOW, 3 * WINDOW])
    with ThreadPoolExecutor(4) as pool:
        alone = list(pool.map(lambda sentence: network.log_probabilities([sentence]), sentences))
    assert np.array_equal(network.log_probabilities(sentences), np.concatenate(alone))


@pytest.mark.parametrize("length", [WINDOW - 1, WINDOW, WINDOW + 1, 2 * WINDOW, 1000])
def test_a_long_sentence_is_scored_to_its_end(network: Network, length: int) -> None:
    [sentence] = random_sentences([length])
    scores = network.log_probabilities([sentence])
    assert scores.any(axis=1).tolist() == [key not in (",", "zzz") for key in sentence]
    assert np.array_equal(scores[-5:], network.log_probabilities([sentence[-WINDOW:]])[-5:])


def test_inference_does_not_import_torch() -> None:
    check = "import sys, chuviet.tasks.restorer._network; sys.exit('torch' in sys.modules)"
    subprocess.run([sys.executable, "-c", check], check=True)


def test_an_interrupted_run_resumes_exactly(corpus: Corpus, tmp_path: Path) -> None:
    def interrupt(_: Progress) -> None:
        raise KeyboardInterrupt

    whole = Trainer(corpus, SETTINGS, tmp_path / "whole.pt")
    tokens = 2 * whole.pass_tokens
    whole.finish(tokens=tokens)
    with pytest.raises(KeyboardInterrupt):
        Trainer(corpus, SETTINGS, tmp_path / "parts.pt").finish(tokens=tokens, on_turn=interrupt)
    resumed = Trainer(corpus, SETTINGS, tmp_path / "parts.pt")
    assert 0 < resumed.progress.done < 1
    resumed.finish(tokens=tokens)
    torch.testing.assert_close(resumed.model.state_dict(), whole.model.state_dict())


def test_the_rates_hold_then_fall_and_a_finished_run_goes_on(corpus: Corpus, tmp_path: Path) -> None:
    trainer, paces = Trainer(corpus, SETTINGS, tmp_path / "run.pt"), []
    trainer.optimiser.step = paces.append
    trainer.hold(4 * trainer.pass_tokens)
    assert paces == sorted(paces)
    assert paces[-10:] == [1] * 10
    paces.clear()
    trainer.finish(tokens=trainer.pass_tokens)
    assert paces == sorted(paces, reverse=True)
    assert paces[0] == 1 > 0.1 > paces[-1]
    paces.clear()
    trainer.hold(trainer.progress.tokens + 1)
    assert paces[0] < 0.1
    assert trainer.progress.done == 0


def test_the_clock_ends_a_run(corpus: Corpus, tmp_path: Path) -> None:
    trainer = Trainer(corpus, SETTINGS, tmp_path / "run.pt")
    trainer.finish(seconds=0.1)
    assert trainer.progress.done == 1


@pytest.mark.usefixtures("trainer")
def test_another_runs_checkpoint_is_refused_by_name(corpus: Corpus, checkpoint: Path, tmp_path: Path) -> None:
    for text, settings, cause in (
        (corpus, replace(SETTINGS, architecture=Architecture()), "architecture"),
        (corpus, replace(SETTINGS, weights={"toy": 2}), "weights"),
        (read(tmp_path, toy="Mua bán\n" * 5), SETTINGS, "text"),
    ):
        with pytest.raises(ChuvietError, match=f"checkpoint.pt is from a run with other {cause};"):
            Trainer(text, settings, checkpoint)


def test_a_diverging_loss_stops_and_saves_nothing(corpus: Corpus, tmp_path: Path) -> None:
    with pytest.raises(ChuvietError, match="diverged"):
        Trainer(corpus, replace(SETTINGS, rates=Rates(matrices=1e30)), tmp_path / "run.pt").hold(10_000)
    assert not list(tmp_path.iterdir())


def test_text_without_marks_is_refused(tmp_path: Path) -> None:
    with pytest.raises(ChuvietError, match="no accented word"):
        build_vocabulary(read(tmp_path, bare="toi di hoc\n" * 3), {}, 10, 10)


def test_typing_varies_marks_case_and_punctuation(corpus: Corpus) -> None:
    tokens, targets, lengths = Typist(corpus, build_vocabulary(corpus, {}, 50, 50)).draw({}, 20_000, 0, 0)
    assert COMPATIBLE[tokens.marks, targets].all()
    assert 0 < (tokens.marks > 0).mean() < 0.1
    assert ((tokens.marks > 0) & (tokens.marks != targets)).any()
    assert {LOWER, UPPER} < set(tokens.cases[np.cumsum(lengths) - lengths].tolist())
    assert lengths.min() < lengths.max()


def test_batches_hold_every_token_once(tmp_path: Path) -> None:
    lengths = [1, 0, 5, 5, 5, WINDOW + 1, 3 * WINDOW - 1]
    corpus = read(tmp_path, text="\n".join(" ".join(["bán"] * length) for length in lengths))
    sentences = Typist(corpus, build_vocabulary(corpus, {}, 5, 5)).stripped("text")
    numbered = sentences._replace(targets=np.arange(sum(lengths)))
    batches = [batch.targets for batch in numbered.batches(10)]
    assert max(map(len, batches)) <= WINDOW
    assert sorted(np.concatenate([batch.ravel() for batch in batches])) == list(range(sum(lengths)))
