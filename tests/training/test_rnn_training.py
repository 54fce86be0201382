import json
import sys
from dataclasses import replace

import numpy as np
import pytest

from chuviet.errors import ChuvietError
from chuviet.lm._rnn import RnnModel
from chuviet.training.rnn import RnnOptions, train_rnn
from chuviet.training.rnn_plot import plot_learning_curve

torch = pytest.importorskip("torch")

SMALL = RnnOptions(
    size=16, batch_size=8, bptt=8, passage_words=16, epochs=2, learning_rate=0.03, dropout=0.1, device="cpu"
)
# The last word follows from the first, across a word that tells nothing. Each line also names the next.
TEXT = [[f"open{i % 4}", "and", f"close{i % 4}"] for i in range(160)]


def perplexity(scores) -> float:
    return 10 ** -np.concatenate(list(scores)).mean()


def interrupt_after(calls: int):
    left = iter(range(calls))

    def progress(_):
        if next(left, None) is None:
            raise KeyboardInterrupt

    return progress


@pytest.mark.parametrize("cell", ["rnn", "gru", "lstm"])
def test_one_model_learns_lines_alone_and_running_text(cell):
    onnx, vocabulary, report = train_rnn(
        TEXT, replace(SMALL, cell=cell, size=48, epochs=16, learning_rate=0.01), dev=TEXT[:40]
    )
    model = RnnModel(onnx, vocabulary)
    alone = perplexity(model.score(TEXT[:40]))
    assert alone == pytest.approx(report["dev_perplexity"], rel=1e-4)
    assert alone < 1.55  # The best possible is 4 ** (1 / 4) = 1.41, and a bigram's is 2.
    assert perplexity(model.score_running(TEXT[:40])) < 1.2
    assert json.loads(json.dumps(report, allow_nan=False)) == report


def test_a_sampled_softmax_learns_the_true_probabilities():
    random = np.random.default_rng(0)
    truth = 1 / np.arange(1, 41) / (1 / np.arange(1, 41)).sum()
    text = [[str(word) for word in random.choice(40, 20, p=truth)] for _ in range(400)]
    options = replace(SMALL, samples=10, batch_size=32, learning_rate=0.01)
    model = RnnModel(*train_rnn(text, options)[:2])
    learnt = 10 ** model.distribution(model.advance(model.start(), text[0][:5]))
    learnt = learnt[[model.index(str(word)) for word in range(40)]]
    assert np.abs(learnt / learnt.sum() - truth).sum() < 0.15


def test_progress_rises_to_one_and_the_callers_random_state_is_kept():
    updates, before = [], torch.get_rng_state()
    report = train_rnn(TEXT, SMALL, progress=updates.append).report
    fractions = [update.fraction for update in updates]
    assert fractions == sorted(fractions) and fractions[-1] == 1
    assert updates[-1].dev_perplexity == report["curve"][-1]["dev_perplexity"]
    assert (report["stopped_by"], report["dev_source"]) == ("epochs", "held out")
    assert torch.equal(torch.get_rng_state(), before)


def test_early_stopping_keeps_the_best_epoch():
    dev = [line[::-1] for line in TEXT[:4]]  # Learning the text can only make this less likely.
    onnx, vocabulary, report = train_rnn(TEXT, replace(SMALL, epochs=20, patience=2), dev=dev)
    assert report["stopped_by"] == "patience"
    assert len(report["curve"]) == report["best_epoch"] + 2
    best = min(point["dev_perplexity"] for point in report["curve"])
    assert perplexity(RnnModel(onnx, vocabulary).score(dev)) == pytest.approx(best, rel=1e-4)


def test_a_time_limit_still_gives_a_model():
    report = train_rnn(TEXT, replace(SMALL, minutes=1e-9)).report
    assert (report["stopped_by"], report["best_epoch"]) == ("minutes", 1)


def test_one_short_line_is_enough():
    assert train_rnn([["a", "a"]], SMALL).report["dev_source"] == "training text"


@pytest.mark.parametrize("calls", [3, 18])
def test_an_interrupted_run_resumes_to_the_same_model(tmp_path, monkeypatch, calls):
    monkeypatch.setattr("chuviet.training.rnn_loop._CHECKPOINT_SECONDS", 0)
    options, path = replace(SMALL, samples=6), tmp_path / "run"
    with pytest.raises(KeyboardInterrupt):
        train_rnn(TEXT, options, checkpoint=path, progress=interrupt_after(calls))
    resumed = train_rnn(TEXT, options, checkpoint=path)
    assert resumed.report["resumed_at_step"] >= calls
    assert resumed.onnx == train_rnn(TEXT, options).onnx


def test_a_failed_save_keeps_the_last_checkpoint(tmp_path, monkeypatch):
    path = tmp_path / "run"
    finished = train_rnn(TEXT, SMALL, checkpoint=path)

    def fill_the_disk(_, file):
        file.write(b"half")
        raise OSError("No space left on device")

    monkeypatch.setattr(torch, "save", fill_the_disk)
    with pytest.raises(ChuvietError, match="No space left"):
        train_rnn(TEXT, replace(SMALL, epochs=3), checkpoint=path)
    assert list(tmp_path.iterdir()) == [path]
    assert train_rnn(TEXT, SMALL, checkpoint=path).onnx == finished.onnx


def test_a_wrong_checkpoint_is_refused_and_left_alone(tmp_path):
    path = tmp_path / "run"
    train_rnn(TEXT, SMALL, checkpoint=path)
    with pytest.raises(ChuvietError, match="different size"):
        train_rnn(TEXT, replace(SMALL, size=8), checkpoint=path)
    with pytest.raises(ChuvietError, match="different text"):
        train_rnn(TEXT[:-4], SMALL, checkpoint=path)
    path.write_bytes(damaged := path.read_bytes()[:500])
    with pytest.raises(ChuvietError, match="not a readable checkpoint"):
        train_rnn(TEXT, SMALL, checkpoint=path)
    assert path.read_bytes() == damaged
    with pytest.raises(ChuvietError, match="cannot write the checkpoint"):
        train_rnn(TEXT, SMALL, checkpoint=tmp_path / "missing" / "run", progress=pytest.fail)


@pytest.mark.parametrize("rate", [50, 1e30])
def test_a_diverging_loss_stops_and_can_be_retried_as_advised(tmp_path, rate):
    with pytest.raises(ChuvietError, match=r"diverged in epoch 1.*learning rate below"):
        train_rnn(TEXT, replace(SMALL, learning_rate=rate), checkpoint=tmp_path / "run")
    assert train_rnn(TEXT, SMALL, checkpoint=tmp_path / "run").report["dev_perplexity"] < 6


@pytest.mark.parametrize(
    ("text", "dev", "message"),
    [
        ([], None, "training text has no words"),
        ([[], []], None, "training text has no words"),
        ([["a", "b"]], None, "lower min_count"),
        (iter(TEXT), None, "read twice"),
        (TEXT, [[]], "dev text has no words"),
    ],
)
def test_unusable_text_is_explained(text, dev, message):
    with pytest.raises(ChuvietError, match=message):
        train_rnn(text, SMALL, dev=dev)


@pytest.mark.parametrize(
    "bad", [{"cell": "cnn"}, {"epochs": 0}, {"dropout": 1}, {"learning_rate": np.nan}, {"device": "abacus"}]
)
def test_a_bad_option_is_named(bad):
    with pytest.raises(ChuvietError, match=next(iter(bad))):
        train_rnn(TEXT, replace(SMALL, **bad))


def test_a_missing_extra_names_the_install_command(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(ChuvietError, match=r"pip install 'chuviet\[train\]'"):
        train_rnn(TEXT)
    with pytest.raises(ChuvietError, match=r"pip install 'chuviet\[plot\]'"):
        plot_learning_curve({}, tmp_path / "curve.png")


def test_the_learning_curve_is_drawn(tmp_path):
    pytest.importorskip("matplotlib")
    report = train_rnn(TEXT, SMALL).report
    plot_learning_curve(report, tmp_path / "curve.png")
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(ChuvietError, match="cannot write the plot"):
        plot_learning_curve(report, tmp_path / "curve.unknown")
