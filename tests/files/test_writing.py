"""Devices, pipes, links and permissions."""

import errno
import os
import shutil
import stat
from pathlib import Path

import pytest

from chuviet import InputError, LanguageModel
from chuviet._files import atomic_file, atomic_files
from tests.lm.samples import sentences, train


@pytest.fixture
def old(tmp_path):
    (tmp_path / "old.txt").write_bytes(b"the old text\n")
    return tmp_path / "old.txt"


def write(path, content=b"new\n"):
    with atomic_file(Path(path)) as file:
        file.write(content)


def test_a_descriptor_is_appended_to(old):
    with old.open("ab") as log:
        (old.parent / "link").symlink_to(f"/dev/fd/{log.fileno()}")
        write(f"/dev/fd/{log.fileno()}")
        write(old.parent / "link")
    assert old.read_bytes() == b"the old text\nnew\nnew\n"


def test_a_pipe_and_a_device_stay_what_they_are(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with open(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:  # noqa: PTH123
        write(tmp_path / "pipe")
        assert reader.read() == b"new\n"
    train(sentences(1, 60), output=os.devnull)
    assert (tmp_path / "pipe").is_fifo() and Path(os.devnull).is_char_device()


@pytest.mark.parametrize("content", [b"", b"short\n", b"much longer than the old text\n"])
@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_every_name_of_a_file_sees_the_new_content(old, link, content):
    link(old, old.parent / "link")
    write(old.parent / "link", content)
    assert old.read_bytes() == content and old.samefile(old.parent / "link")
    assert len(list(old.parent.iterdir())) == 2


def test_a_linked_model_does_not_change_under_its_readers(tmp_path):
    train(sentences(1, 60), output=tmp_path / "a.lm")
    os.link(tmp_path / "a.lm", tmp_path / "b.lm")
    train(sentences(1, 60), 2, output=tmp_path / "b.lm")
    assert [LanguageModel(tmp_path / name).order for name in ("a.lm", "b.lm")] == [3, 2]


@pytest.mark.parametrize(
    ("error", "at", "left"),
    [(OSError(errno.ENOSPC, "full"), 1, b"the old text\n"), (KeyboardInterrupt(), 2, b"new " * 9)],
)
def test_a_copy_into_the_old_file_is_never_left_half_done(old, monkeypatch, error, at, left):
    os.link(old, old.parent / "link")
    copy, calls = shutil.copyfileobj, iter(range(1, 9))

    def failing(source, target):
        if next(calls) == at:
            target.write(source.read(3))
            raise error
        copy(source, target)

    monkeypatch.setattr(shutil, "copyfileobj", failing)
    with pytest.raises(type(error)):
        write(old, b"new " * 9)
    assert old.read_bytes() == left


def test_a_mount_point_is_written_into(old, monkeypatch):
    def busy(*paths):
        raise OSError(errno.EBUSY, "busy")

    monkeypatch.setattr(os, "replace", busy)
    write(old)
    assert old.read_bytes() == b"new\n" and list(old.parent.iterdir()) == [old]


def test_permissions_are_kept_and_the_draft_is_private(old):
    old.chmod(0o640)
    with atomic_file(old) as file:
        assert stat.S_IMODE(os.fstat(file.fileno()).st_mode) == 0o600
    assert stat.S_IMODE(old.stat().st_mode) == 0o640


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
@pytest.mark.parametrize("may_give_away", [True, False])
def test_the_owner_is_kept(old, monkeypatch, may_give_away):
    def refuse(*arguments):
        raise PermissionError

    os.chown(old, 1234, 5678)
    if not may_give_away:
        monkeypatch.setattr(os, "fchown", refuse)
    write(old)
    assert (old.stat().st_uid, old.stat().st_gid, old.read_bytes()) == (1234, 5678, b"new\n")


def test_what_cannot_be_written_is_refused_before_the_work(old):
    old.chmod(0o444)
    (old.parent / "loop").symlink_to("loop")
    for name, cause in [
        ("old.txt", "read-only"),
        ("loop", "links"),
        (".", "folder"),
        ("old.txt/a", "folder"),
    ]:
        with pytest.raises(InputError, match=cause), atomic_file(old.parent / name):
            pytest.fail(name)
    assert old.read_bytes() == b"the old text\n"


def test_files_that_belong_together_are_refused_together(old):
    (old.parent / "a.pdf").write_bytes(b"%PDF-1.4\n")
    with pytest.raises(InputError), atomic_files(old, old.parent / "a.pdf") as files:
        for file in files:
            file.write(b"new\n")
    assert old.read_bytes() == b"the old text\n" and len(list(old.parent.iterdir())) == 2
