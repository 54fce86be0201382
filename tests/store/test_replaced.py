"""A process keeps the model that it opened or stops with one error, and a pickle knows its model."""

import os
import pickle
import shutil
import signal
import subprocess
import sys

import pytest

from chuviet import LanguageModel, ModelError, Restorer, Segmenter, Suggester, Tagger, kenlm
from chuviet.lm import NgramCounts
from chuviet.store import _container
from chuviet.store._container import Container, ContainerWriter
from tests.lm.samples import SAVED, sentences, train

TEXT = "toi yeu viet nam"
USES = {
    "score": (LanguageModel, "flat.lm", lambda model: model.score(TEXT)),
    "next": (LanguageModel, "compact.lm", lambda model: model.next(TEXT)),
    "mixture": (LanguageModel, "mixture.lm", lambda model: model.perplexity([TEXT])),
    "kenlm": (kenlm.Model, "flat.lm", lambda model: model.score(TEXT)),
    "restore": (Restorer, "restorer.lm", lambda model: model.analyze(TEXT)),
    "suggest": (Suggester, "restorer.lm", lambda model: model.suggest(TEXT)),
    "rnn": (LanguageModel, "lstm.lm", lambda model: model.score(TEXT)),
    "segment": (Segmenter, "segmenter.lm", lambda model: model.segment(TEXT)),
    "ner": (Tagger, "tagger.lm", lambda model: model.entities(TEXT)),
}
WITHOUT_NGRAMS = ("rnn", "segment", "ner")
posix_only = pytest.mark.skipif(os.name == "nt", reason="Windows lets nobody shorten a mapped file")


@pytest.fixture(params=USES)
def opening(request, tmp_path):
    opener, name, use = USES[request.param]
    return shutil.copyfile(SAVED / name, tmp_path / "model.lm"), opener, use


@pytest.fixture
def all_files_are_large(monkeypatch):
    monkeypatch.setattr(_container, "COPIED_BYTES", 0)


def write_twin(path, mode="w+b"):
    """Another sound model of the same kind."""
    original = _container.from_bytes(path.read_bytes())
    with path.open(mode) as file:
        writer = ContainerWriter(file)
        for name, data in original.arrays.items():
            writer.add(name, data)
        writer.finish(original.manifest | {"twin": "x" * 1000})


def empty(path):
    path.write_bytes(b"")


@pytest.mark.parametrize("spoil", [empty, write_twin])
def test_a_small_model_is_kept(opening, spoil):
    path, opener, use = opening
    expected, model = use(opener(path)), opener(path)
    spoil(path)
    assert use(model) == use(pickle.loads(pickle.dumps(model))) == expected


@pytest.mark.parametrize(
    "spoil",
    [
        pytest.param(empty, marks=posix_only),
        pytest.param(write_twin, marks=posix_only),
        lambda path: write_twin(path, "r+b"),
    ],
)
def test_large_ngrams_stop_and_other_models_are_kept(opening, spoil, all_files_are_large, request):
    path, opener, use = opening
    model = opener(path)
    expected = use(model)
    spoil(path)
    if request.node.callspec.params["opening"] in WITHOUT_NGRAMS:
        assert use(model) == expected
    else:
        with pytest.raises(ModelError, match=r"model\.lm was overwritten while in use"):
            use(model)


@posix_only
def test_nothing_is_made_from_an_overwritten_model(tmp_path, all_files_are_large):
    path, output = tmp_path / "model.lm", tmp_path / "output"
    train(sentences(1), output=path)
    output.mkdir()
    model = LanguageModel(path)
    empty(path)
    for job in (
        lambda: model.save(output / "copy.lm"),
        lambda: model.save(output / "copy.lm", compact=True),
        lambda: model.save(output / "copy.arpa"),
        lambda: model.prune(threshold=0),
        lambda: LanguageModel.mix([model, SAVED / "flat.lm"]),
        lambda: LanguageModel.mix([model, SAVED / "lstm.lm"]),
        lambda: pickle.dumps(model),
    ):
        with pytest.raises(ModelError, match="overwritten"):
            job()
    assert not list(output.iterdir())


@posix_only
def test_a_large_model_outlives_a_rename_and_a_copy_of_itself(tmp_path, all_files_are_large):
    path = shutil.copyfile(SAVED / "flat.lm", tmp_path / "model.lm")
    model = LanguageModel(path)
    expected = model.score(TEXT)
    shutil.copyfile(SAVED / "flat.lm", path)
    assert model.score(TEXT) == expected
    shutil.copyfile(SAVED / "compact.lm", tmp_path / "new.lm").replace(path)
    assert model.score(TEXT) == pickle.loads(pickle.dumps(model)).score(TEXT) == expected


@posix_only
def test_a_bus_error_that_is_not_ours_still_ends_the_process(tmp_path):
    program = """if True:
        import mmap, resource, chuviet
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        chuviet.restore("a", fast=True)
        with open("other", "w+b") as file:
            file.truncate(9)
            mapped = mmap.mmap(file.fileno(), 0)
            file.truncate(0)
        mapped[0]"""
    assert (
        subprocess.run([sys.executable, "-c", program], cwd=tmp_path, timeout=60).returncode == -signal.SIGBUS
    )


def test_a_pickle_names_its_file_and_checks_it(opening):
    path, opener, use = opening
    model = opener(path)
    pickled = pickle.dumps(model)
    assert Container.open(path).bytes[:64].tobytes() not in pickled
    assert use(pickle.loads(pickled)) == use(model)
    write_twin(path)
    with pytest.raises(ModelError, match=r"model\.lm is no longer the model that was pickled"):
        pickle.loads(pickled)
    path.unlink()
    with pytest.raises(ModelError, match="is gone"):
        pickle.loads(pickled)


def test_a_pickle_checks_an_arpa_file(tmp_path):
    path = tmp_path / "model.arpa"
    train(sentences(1), output=path)
    model = LanguageModel(path)
    pickled = pickle.dumps(model)
    assert len(pickled) < 1000
    assert pickle.loads(pickled).score("từ1 từ2") == model.score("từ1 từ2")
    train(sentences(2), output=path)
    with pytest.raises(ModelError, match="no longer the model"):
        pickle.loads(pickled)


def test_a_restorer_made_from_counts_needs_them_no_more(tmp_path):
    path = tmp_path / "text.counts"
    NgramCounts(["tối yếu"], 2).save(path)
    with pytest.warns(UserWarning):
        pickled = pickle.dumps(Restorer(path))
    path.unlink()
    assert pickle.loads(pickled).restore("toi yeu") == "tối yếu"


def test_pickles_of_the_first_release_open():
    path, expected = SAVED / "flat.lm", LanguageModel(SAVED / "flat.lm").score(TEXT)
    for state in ((path, "utf-8"), path.read_bytes()):
        model = LanguageModel.__new__(LanguageModel)
        model.__setstate__(state)
        assert model.score(TEXT) == expected
