"""Writing a file whole or not at all, and only where the user can have meant it."""

import errno
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import BinaryIO, cast

from chuviet._files.kinds import Kind, check_kind, check_replacement, is_mapped_kind
from chuviet._files.reading import COMPRESSIONS, STDIN, AnyPath
from chuviet.errors import InputError

_MAX_LINKS = 40


def same_file(source: Path | None, output: AnyPath | None) -> bool:
    """Whether `source`, which may be standard input, is the ordinary file `output` under any name."""
    if not source or not output or Path(output) == STDIN:
        return False
    try:
        written = Path(output).stat()
        read = os.fstat(0) if source == STDIN else source.stat()
    except (OSError, ValueError):
        return False
    return stat.S_ISREG(written.st_mode) and os.path.samestat(read, written)


def protect_inputs(output: AnyPath | None, inputs: Iterable[Path | None]) -> None:
    """Refuse an output that would take the place of one of `inputs`."""
    if any(same_file(file, output) for file in inputs):
        raise InputError(f"{output} is also an input, and the output would overwrite it; choose another name")


def check_output(path: Path, kind: Kind | None = None) -> None:
    """Refuse now what would otherwise fail only after the work."""
    if _descriptor(path) is not None:
        return
    try:
        mode = path.stat().st_mode
    except (FileNotFoundError, NotADirectoryError):
        folder = Path(os.path.realpath(path)).parent
        if not folder.is_dir():
            raise InputError(f"cannot write {path}: its folder does not exist") from None
        if not os.access(folder, os.W_OK):
            raise InputError(f"cannot write {path}: its folder is read-only; choose another") from None
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    else:
        if stat.S_ISDIR(mode):
            raise InputError(f"cannot write {path}: it is a folder")
        # Access alone lets root through. On Windows, a device such as NUL shows no permissions.
        if stat.S_ISREG(mode) and (not mode & 0o222 or not os.access(path, os.W_OK)):
            raise InputError(
                f"cannot write {path}: it is read-only; make it writable, or choose another name"
            )
    if kind:
        check_kind(path, kind)


@contextmanager
def atomic_file(path: Path, kind: Kind | None = None, *, edit: bool = False) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only if the block ends well, and only of its own kind.

    Content tells the kind. Naming it refuses sooner, and tells a table from text.
    With `edit`, the content is an edit of `path` itself, whatever that holds.
    """
    with _drafts([path], kind, edit) as (file,):
        yield file


@contextmanager
def atomic_files(*paths: Path) -> Iterator[list[BinaryIO]]:
    """Files that belong together. None takes its place until all are on the disk."""
    with _drafts(paths, None, False) as files:
        yield files


@contextmanager
def atomic_stream(path: Path, kind: Kind | None = None, *, edit: bool = False) -> Iterator[BinaryIO]:
    """An atomic_file that compresses as its suffix says."""
    with atomic_file(path, kind, edit=edit) as file:
        for suffix, module, _ in COMPRESSIONS:
            if path.suffix.lower() == suffix:
                level = {"compresslevel": 6} if module == "gzip" else {}
                with import_module(module).open(_Nameless(file), "wb", **level) as compressed:
                    yield compressed
                return
        yield file


@contextmanager
def _drafts(paths: Iterable[Path], kind: Kind | None, edit: bool) -> Iterator[list[BinaryIO]]:
    files, drafts = [], []
    with ExitStack() as stack:
        for path in paths:
            check_output(path, None if edit else kind)
            stack.enter_context(_writing(path))
            if is_stream(path):
                files.append(stack.enter_context(_open_stream(path)))
            else:
                drafts.append(draft := _Draft(path))
                stack.callback(draft.discard)  # first, as a signal may come at any moment
                files.append(draft.open())
        yield files
        for draft in drafts:
            draft.file.flush()
            os.fsync(draft.file.fileno())
            if not edit:
                check_replacement(draft.path, draft.file, kind)
        for draft in drafts:
            draft.publish()


def is_stream(path: Path) -> bool:
    """A device, a pipe or an inherited descriptor, none of which can be replaced."""
    return _descriptor(path) is not None or (path.exists() and not path.is_file())


def _open_stream(path: Path) -> BinaryIO:
    if (number := _descriptor(path)) is not None:
        # Opening it by name would start again at the top of a file that the shell is appending to.
        return open(path, "wb", opener=lambda name, flags: os.dup(number))
    return path.open("wb")


def _descriptor(path: Path) -> int | None:
    """The number behind a name such as /dev/stdout or /dev/fd/3."""
    with suppress(OSError, ValueError):  # the last name is no link; Windows says so of some by ValueError
        for _ in range(_MAX_LINKS):
            if path.name.isdecimal() and os.path.realpath(path.parent) == os.path.realpath("/dev/fd"):
                return int(path.name)
            path = path.parent / path.readlink()
    return None


class _Draft:
    """New content beside its target. It keeps the old file's owner, permissions and other names."""

    file: BinaryIO

    def __init__(self, path: Path) -> None:
        self.path, self._target = path, Path(os.path.realpath(path))
        self._old = self._target.stat() if self._target.exists() else None
        self._partial = self._target.with_name(f".{self._target.name[:50]}.{os.urandom(4).hex()}.partial")

    def open(self) -> BinaryIO:
        mode = 0o600 if self._old else 0o666  # nobody else may open it before it has the old permissions
        try:
            self.file = open(self._partial, "x+b", opener=lambda name, flags: os.open(name, flags, mode))  # noqa: SIM115
        except OSError as error:
            if not self._old or error.errno not in (errno.EACCES, errno.EPERM, errno.EROFS):
                raise
            import tempfile

            # Only the file is writable, not its folder.
            self.file = cast(BinaryIO, tempfile.TemporaryFile())  # noqa: SIM115
        return self.file

    def publish(self) -> None:
        # Other processes have a binary model mapped, so its bytes must never change under them.
        mapped = self._old is not None and is_mapped_kind(self.file)
        if self._old and not (self._inherit(self._old) and (self._old.st_nlink == 1 or mapped)):
            if mapped:
                raise InputError(
                    f"cannot write {self.path}: a model is replaced by a new file, and you may not make one "
                    "there with the same owner; choose another name"
                )
            _overwrite(self._target, self.file)
            return
        self.file.close()  # Windows renames no open file
        try:
            self._partial.replace(self._target)
        except OSError as error:
            if sys.platform == "win32" and isinstance(error, PermissionError):
                raise OSError(
                    error.errno, "a program has it open; close it, or choose another name"
                ) from None
            if error.errno != errno.EBUSY or mapped:
                raise
            with self._partial.open("rb") as file:  # the target is a mount point, as in a container
                _overwrite(self._target, file)

    def _inherit(self, old: os.stat_result) -> bool:
        """Whether the draft can stand for the old file."""
        import shutil

        try:
            new = self._partial.stat()
            if sys.platform != "win32" and (new.st_uid, new.st_gid) != (old.st_uid, old.st_gid):
                os.fchown(self.file.fileno(), old.st_uid, old.st_gid)
        except OSError:
            return False
        with suppress(OSError):  # some file systems keep no permissions
            shutil.copystat(self._target, self._partial)  # with Linux's access lists
            os.utime(self._partial)
        return True

    def discard(self) -> None:
        try:
            with suppress(AttributeError, OSError):  # it never opened, or cannot flush what nobody wants
                self.file.close()
        finally:
            if os.path.lexists(self._partial):
                self._partial.unlink()


def _overwrite(target: Path, draft: BinaryIO) -> None:
    """Copy a finished draft into the old file itself. No full disk or signal leaves it half done."""
    import shutil

    def copy_from(start: int) -> None:
        with target.open("r+b") as file:
            draft.seek(start)
            file.seek(start)
            shutil.copyfileobj(draft, file)
            if start == 0:
                file.truncate()
            file.flush()
            os.fsync(file.fileno())

    size = target.stat().st_size
    try:
        copy_from(size)  # claims any more space while the old content is whole
    except BaseException:
        os.truncate(target, size)
        raise
    try:
        copy_from(0)
    except (KeyboardInterrupt, SystemExit):
        copy_from(0)
        raise


class _Nameless:
    """Hides a temporary file's name, which gzip would record."""

    def __init__(self, file: BinaryIO) -> None:
        self.write, self.flush = file.write, file.flush


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno is None or str(error.strerror).startswith("cannot write"):
            raise
        raise OSError(error.errno, f"cannot write {path}: {error.strerror}") from None
