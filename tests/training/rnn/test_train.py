import json
import sys
from dataclasses import replace

import numpy as np
import pytest

from chuviet import ChuvietError, LanguageModel
from chuviet.lm.rnn._network import RnnModel
from chuviet.training import train_rnn
from chuviet.training.rnn._options import RnnOptions
from chuviet.training.rnn._run import fit
from tests.lm.samples import write_lines

torch = pytest.importorskip("torch")

SMALL = RnnOptions(
    size=16, batch_size=8, bptt=8, passage_words=16, epochs=2, learning_rate=0.03, dropout=0.1, device="cpu"
)
QUICK = {"size": 16, "batch_size": 8, "bptt": 8, "epochs": 2, "dropout": 0.1, "device": "cpu", "threads": 1}
# The last word follows from the first, across a word that tells nothing. Each line also names the next.
TEXT = [[f"open{i % 4}", "and", f"close{i % 4}"] for i in range(160)]
OLD_MODEL = b"\\data\\\nngram 1=3\n"


def interrupt_after(calls: int):
    left = iter(range(calls))

    def progress(_):
        if next(left, None) is None:
            raise KeyboardInterrupt

    return progress


def test_a_sampled_softmax_learns_the_true_probabilities():
    random = np.random.default_rng(0)
    truth = 1 / np.arange(1, 41) / (1 / np.arange(1, 41)).sum()
    text = [[str(word) for word in random.choice(40, 20, p=truth)] for _ in range(400)]
    options = replace(SMALL, samples=10, batch_size=32, learning_rate=0.01)
    model = RnnModel(*fit(text, options)[:2])
    learnt = 10 ** model.distribution(model.read(model.start(), text[0][:5])[1])
    learnt = learnt[[model.index(str(word)) for word in range(40)]]
    assert np.abs(learnt / learnt.sum() - truth).sum() < 0.15


def test_progress_rises_to_one_and_the_callers_random_state_is_kept():
    updates, before = [], torch.get_rng_state()
    report = fit(TEXT, SMALL, progress=updates.append).report
    fractions = [update.fraction for update in updates]
    assert fractions == sorted(fractions) and fractions[-1] == 1
    assert updates[-1].dev_perplexity == report["curve"][-1]["dev_perplexity"]
    assert (report["stopped_by"], report["dev_source"]) == ("epochs", "held out")
    assert torch.equal(torch.get_rng_state(), before)


def test_early_stopping_keeps_the_best_epoch():
    dev = [line[::-1] for line in TEXT[:4]]  # Learning the text can only make this less likely.
    onnx, vocabulary, report = fit(TEXT, replace(SMALL, epochs=20, patience=2), dev=dev)
    assert report["stopped_by"] == "patience"
    assert len(report["curve"]) == report["best_epoch"] + 2
    best = min(point["dev_perplexity"] for point in report["curve"])
    model = RnnModel(onnx, vocabulary)
    scores = [model.read(model.start(), [*line, "</s>"])[0] for line in dev]
    assert 10 ** -np.mean(scores) == pytest.approx(best, rel=1e-4)


def test_a_time_limit_still_gives_a_model():
    report = fit(TEXT, replace(SMALL, minutes=1e-9)).report
    assert (report["stopped_by"], report["best_epoch"]) == ("minutes", 1)


def test_one_short_line_is_enough():
    assert fit([["a", "a"]], SMALL).report["dev_source"] == "training text"


@pytest.mark.parametrize("calls", [3, 18])
def test_an_interrupted_run_resumes_to_the_same_model(tmp_path, monkeypatch, calls):
    monkeypatch.setattr("chuviet.training._checkpoint.SAVE_SECONDS", 0)
    options, path = replace(SMALL, samples=6), tmp_path / "run"
    with pytest.raises(KeyboardInterrupt):
        fit(TEXT, options, checkpoint=path, progress=interrupt_after(calls))
    resumed = fit(TEXT, options, checkpoint=path)
    assert resumed.report["resumed_at_step"] >= calls
    assert resumed.onnx == fit(TEXT, options).onnx


def test_a_failed_save_keeps_the_last_checkpoint(tmp_path, monkeypatch):
    path = tmp_path / "run"
    finished = fit(TEXT, SMALL, checkpoint=path)

    def fill_the_disk(_, file):
        file.write(b"half")
        raise OSError("No space left on device")

    monkeypatch.setattr(torch, "save", fill_the_disk)
    with pytest.raises(ChuvietError, match="No space left"):
        fit(TEXT, replace(SMALL, epochs=3), checkpoint=path)
    assert list(tmp_path.iterdir()) == [path]
    assert fit(TEXT, SMALL, checkpoint=path).onnx == finished.onnx


def test_a_checkpoint_in_the_form_of_version_0_1_resumes(tmp_path):
    path = tmp_path / "run"
    finished = fit(TEXT, SMALL, checkpoint=path)
    state = torch.load(path)
    torch.save({"format": "chuviet RNN checkpoint 1", "run": state.pop("identity"), "state": state}, path)
    assert fit(TEXT, SMALL, checkpoint=path, progress=pytest.fail).onnx == finished.onnx


def test_a_wrong_checkpoint_is_refused_and_left_alone(tmp_path):
    path = tmp_path / "run"
    fit(TEXT, SMALL, checkpoint=path)
    with pytest.raises(ChuvietError, match="other size"):
        fit(TEXT, replace(SMALL, size=8), checkpoint=path)
    with pytest.raises(ChuvietError, match="other text"):
        fit(TEXT[:-4], SMALL, checkpoint=path)
    path.write_bytes(damaged := path.read_bytes()[:500])
    with pytest.raises(ChuvietError, match="not a readable checkpoint"):
        fit(TEXT, SMALL, checkpoint=path)
    assert path.read_bytes() == damaged
    with pytest.raises(ChuvietError, match="folder does not exist"):
        fit(TEXT, SMALL, checkpoint=tmp_path / "missing" / "run", progress=pytest.fail)


@pytest.mark.parametrize("rate", [50, 1e30])
def test_a_diverging_loss_stops_and_can_be_retried_as_advised(tmp_path, rate):
    with pytest.raises(ChuvietError, match=r"diverged in epoch 1.*learning rate below"):
        fit(TEXT, replace(SMALL, learning_rate=rate), checkpoint=tmp_path / "run")
    assert fit(TEXT, SMALL, checkpoint=tmp_path / "run").report["dev_perplexity"] < 6


@pytest.mark.parametrize(
    ("text", "dev", "message"),
    [
        ([], None, "training text has no words"),
        ([[], []], None, "training text has no words"),
        ([["a", "b"]], None, "lower the minimum count"),
        (TEXT, [[]], "dev text has no words"),
    ],
)
def test_unusable_text_is_explained(text, dev, message):
    with pytest.raises(ChuvietError, match=message):
        fit(text, SMALL, dev=dev)


@pytest.mark.parametrize(
    "bad", [{"cell": "cnn"}, {"epochs": 0}, {"dropout": 1}, {"learning_rate": np.nan}, {"device": "abacus"}]
)
def test_a_bad_option_is_named(bad):
    with pytest.raises(ChuvietError, match=next(iter(bad))):
        fit(TEXT, replace(SMALL, **bad))


@pytest.mark.parametrize(("module", "extra"), [("torch", "train"), ("onnx", "train"), ("matplotlib", "plot")])
def test_a_missing_extra_names_the_install_command(monkeypatch, tmp_path, module, extra):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(ChuvietError, match=rf"pip install 'chuviet\[{extra}\]'"):
        train_rnn(TEXT, plot=tmp_path / "curve.png" if extra == "plot" else None)


@pytest.mark.parametrize("cell", ["rnn", "gru", "lstm"])
def test_one_model_learns_lines_alone_and_running_text(tmp_path, cell):
    options = QUICK | {"size": 48, "epochs": 16, "learning_rate": 0.01}
    train_rnn(iter(TEXT), cell, dev=TEXT[:40], output=tmp_path / "model.lm", **options)
    assert [path.name for path in tmp_path.iterdir()] == ["model.lm"]
    model = LanguageModel(tmp_path / "model.lm")
    alone = model.perplexity(TEXT[:40]).perplexity
    assert alone == pytest.approx(model.info["training"]["dev_perplexity"], rel=1e-4)
    assert alone < 1.6  # The best possible is 4 ** (1 / 4) = 1.41, and a bigram's is 2.
    assert model.perplexity(TEXT[:40], running=True).perplexity < 1.2
    assert model.generate("open2", search="greedy") == "open2 and close2"
    assert json.loads(json.dumps(model.info, allow_nan=False)) == model.info


def test_text_is_prepared_as_for_ngrams():
    model = train_rnn(["Hoà bình"] * 3, units="characters", vietnamese=True, lowercase=True, **QUICK)
    assert model.score("HÒA") == model.score("hoà")
    assert [(word.word, word.oov) for word in model.score_words("h z", eos=False)] == [
        ("h", False),
        ("▁", False),
        ("z", True),
    ]
    assert train_rnn(TEXT, vocabulary=["and", "absent"], **QUICK).vocabulary[3:] == ("and",)


def test_an_interrupted_run_keeps_the_old_model_and_resumes_by_itself(tmp_path, monkeypatch):
    monkeypatch.setattr("chuviet.training._checkpoint.SAVE_SECONDS", 0)
    path = tmp_path / "model.lm"
    path.write_bytes(OLD_MODEL)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("chuviet.training.rnn._train._bar", lambda _: interrupt_after(3))
        train_rnn(TEXT, output=path, **QUICK)
    assert path.read_bytes() == OLD_MODEL
    resumed = train_rnn(TEXT, output=path, **QUICK)
    assert resumed.info["training"]["resumed_at_step"] == 4
    assert resumed.score("open1 and") == train_rnn(TEXT, **QUICK).score("open1 and")
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("paths", "message"),
    [
        ({"output": "model.arpa"}, "only n-grams"),
        ({"output": "text.txt"}, "overwrite"),
        ({"output": "model.lm", "checkpoint": "model.lm"}, "of their own"),
        ({"checkpoint": "text.txt"}, "also an input"),
        ({"plot": "curve.txt"}, "must end in"),
        ({"plot": "nowhere/curve.png"}, "folder does not exist"),
    ],
    ids=str,
)
def test_bad_paths_are_refused_before_training(tmp_path, monkeypatch, paths, message):
    monkeypatch.setattr("chuviet.training.rnn._train._bar", lambda _: pytest.fail)
    text = write_lines(tmp_path / "text.txt", ["a a"])
    with pytest.raises(ChuvietError, match=message):
        train_rnn(text, **{name: tmp_path / path for name, path in paths.items()}, **QUICK)
    assert (list(tmp_path.iterdir()), text.read_text()) == ([text], "a a\n")


def test_counts_and_giant_networks_are_refused(tmp_path):
    with pytest.raises(ChuvietError, match="learns from text"):
        train_rnn(write_lines(tmp_path / "c.jsonl", ['{"s": "a", "next": {"b": 2}}']))
    with pytest.raises(ChuvietError, match="the limit is"):
        train_rnn(TEXT, size=4096, layers=16)


def test_from_the_command_line(run, tmp_path):
    pytest.importorskip("matplotlib")
    command = "lm train - --rnn gru --size 8 --untied --epochs 2 --plot curve.png --threads 1 -o gru.lm"
    result = run(*command.split(), stdin="\n".join(map(" ".join, TEXT)).encode(), cwd=tmp_path)
    assert result.returncode == 0, result.stderr.decode()
    info = LanguageModel(tmp_path / "gru.lm").info
    assert [info["options"][name] for name in ("cell", "size", "tied", "epochs")] == ["gru", 8, False, 2]
    assert f"dev perplexity: {info['training']['dev_perplexity']:.2f}" in result.stdout.decode()
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")
