import os
import time

import pytest

from chuviet import LanguageModel, ModelError
from chuviet.store import _container, _verified
from tests.lm.samples import train


@pytest.fixture
def model(tmp_path, monkeypatch):
    """A file that counts as large and settled."""
    train(["a b"], output=tmp_path / "model.lm")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(_verified, "LARGE_BYTES", 0)
    monkeypatch.setattr(_verified, "SETTLED_SECONDS", -1)
    return tmp_path / "model.lm"


def checksums_in_two_openings(path):
    calls, real = [], _container._checksum
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(_container, "_checksum", lambda *given: calls.append(1) or real(*given))
        assert LanguageModel(path).score("a b") == LanguageModel(path).score("a b")
    return len(calls)


def test_a_large_file_is_read_once_a_day(model, monkeypatch):
    for now in (time.time(), time.time() + 86_400):
        monkeypatch.setattr(time, "time", lambda now=now: now)
        assert checksums_in_two_openings(model) == 1


@pytest.mark.parametrize("limit", ["LARGE_BYTES", "SETTLED_SECONDS"])
def test_a_small_or_fresh_file_is_always_read_and_leaves_no_note(model, monkeypatch, limit):
    monkeypatch.setattr(_verified, limit, 10**6)
    assert checksums_in_two_openings(model) == 2
    assert not model.with_name("cache").exists()


def test_a_cache_that_cannot_be_written_is_done_without(model):
    model.with_name("cache").write_text("a file, not a folder")
    assert checksums_in_two_openings(model) == 2


@pytest.mark.skipif(os.name == "nt", reason="Windows keeps no time of last change")
def test_later_damage_is_noticed_even_with_the_old_date(model):
    LanguageModel(model)
    before = model.stat()
    with model.open("r+b") as file:
        file.seek(130)
        byte = file.read(1)[0]
        file.seek(130)
        file.write(bytes([byte ^ 1]))
    while (now := model.stat()).st_ctime_ns == before.st_ctime_ns or now.st_mtime_ns != before.st_mtime_ns:
        os.utime(model, ns=(before.st_atime_ns, before.st_mtime_ns))
    for _ in range(2):
        with pytest.raises(ModelError, match="checksum"):
            LanguageModel(model)
