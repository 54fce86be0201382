"""A header, named arrays and a JSON manifest, memory-mapped and checksummed. See docs/formats.md."""

import copy
import json
import mmap
import os
import struct
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import xxhash

from chuviet.errors import ModelError
from chuviet.store._verified import is_intact

MAGIC = b"\x89CHUVIET"
VERSION = 1
_HEADER = struct.Struct("<8sI4xQQQ24x")  # magic, version, manifest offset, file size, checksum
_ALIGNMENT = 64


class ContainerWriter:
    """Fills an empty file. The header comes last, so an unfinished file is never taken for a model."""

    def __init__(self, file: BinaryIO) -> None:
        if not file.readable():
            raise ModelError(f"cannot write {file.name}: a binary model needs an ordinary file")
        self.file = file
        self._arrays: dict[str, tuple[int, int]] = {}
        self._end = _HEADER.size

    def reserve(self, name: str, size: int) -> int:
        """The offset of an array that the caller will write."""
        offset = -(-self._end // _ALIGNMENT) * _ALIGNMENT
        self._arrays[name] = offset, size
        self._end = offset + size
        return offset

    def add(self, name: str, data: bytes | memoryview) -> None:
        """Write an array, or more of the one added last."""
        offset, size = self._arrays.get(name) or (self.reserve(name, 0), 0)
        self.file.seek(offset + size)
        size += self.file.write(data)
        self._arrays[name] = offset, size
        self._end = offset + size

    def finish(self, manifest: dict[str, Any]) -> None:
        self.file.seek(self._end)
        text = json.dumps(manifest | {"arrays": self._arrays}).encode()
        self.file.write(text)
        self.file.seek(_HEADER.size)
        checksum = _checksum(iter(lambda: self.file.read(1 << 18), b""), self._end)
        self.file.seek(0)
        self.file.write(_HEADER.pack(MAGIC, VERSION, self._end, self._end + len(text), checksum))
        self.file.flush()


class Container:
    """An open file. It stays readable when its path is replaced or removed."""

    def __init__(self, file: BinaryIO, name: str, *, verify: bool = True) -> None:
        self.name = name
        status = os.fstat(file.fileno())
        size = status.st_size
        file.seek(0)
        header = file.read(_HEADER.size)
        if len(header) < _HEADER.size:
            raise ModelError(f"{name} is truncated: it has only {size} bytes")
        magic, version, manifest_offset, promised, checksum = _HEADER.unpack(header)
        if version > VERSION:
            raise ModelError(
                f"{name} has format version {version}, and this chuviet reads {VERSION}; upgrade chuviet"
            )
        if size < promised:
            raise ModelError(f"{name} is truncated: it has {size:,} of {promised:,} bytes")
        if header != _HEADER.pack(MAGIC, VERSION, manifest_offset, size, checksum) or magic != MAGIC:
            raise ModelError(f"{name} is corrupt: its header is damaged")
        if verify and sys.platform == "linux":
            self._map = mmap.mmap(file.fileno(), 0, mmap.MAP_SHARED | mmap.MAP_POPULATE, mmap.PROT_READ)
        else:
            self._map = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        self.bytes = memoryview(self._map)
        body = self.bytes[_HEADER.size :]
        if verify and not is_intact(status, checksum, lambda: _checksum([body], manifest_offset) == checksum):
            raise ModelError(f"{name} is corrupt: its checksum does not match")
        self._read_manifest(manifest_offset)

    def _read_manifest(self, offset: int) -> None:
        try:
            self.manifest: dict[str, Any] = json.loads(bytes(self.bytes[offset:]))
            self.arrays = {
                key: self.bytes[start : start + length]
                for key, (start, length) in self.manifest.pop("arrays").items()
            }
        except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
            raise ModelError(f"{self.name} is corrupt: its manifest cannot be read") from None
        # Or a small file of mixtures within mixtures could stand for any amount of work.
        if sum(map(len, self.arrays.values())) > min(offset, len(self.bytes)) - _HEADER.size:
            raise ModelError(f"{self.name} is corrupt: its arrays overlap")

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Blames the file for content that is missing or of the wrong type, which a checksum allows."""
        try:
            yield
        except KeyError as error:
            raise ModelError(f"{self.name} is corrupt: it lacks {error}") from None
        except (TypeError, ValueError, AttributeError, OverflowError, RecursionError) as error:
            raise ModelError(f"{self.name} is corrupt: {error}") from None

    @classmethod
    def open(cls, path: Path, *, verify: bool = True) -> "Container":
        with path.open("rb") as file:
            return cls(file, str(path), verify=verify)

    def embedded(self, name: str) -> "Container":
        """The container that is stored as the array `name`. The outer checksum covers it."""
        inner = copy.copy(self)
        inner.bytes = self.arrays[name]
        if len(inner.bytes) < _HEADER.size or _HEADER.unpack_from(inner.bytes)[:2] != (MAGIC, VERSION):
            raise ModelError(f"{self.name} is corrupt: its {name} is not a model")
        inner._read_manifest(_HEADER.unpack_from(inner.bytes)[2])
        return inner

    def release_pages(self) -> None:
        """Stop counting the pages read so far as this process's memory. They stay in the system's cache."""
        if sys.platform != "win32":
            self._map.madvise(mmap.MADV_DONTNEED)

    def copy_to(self, file: BinaryIO) -> None:
        for start in range(0, len(self.bytes), 1 << 22):
            file.write(self.bytes[start : start + (1 << 22)])
            self.release_pages()


def is_container(path: Path) -> bool:
    if not path.is_file():  # reading a pipe would take its bytes away
        return False
    with path.open("rb") as file:
        head = file.read(len(MAGIC))
    return bool(head) and MAGIC.startswith(head)


def _checksum(pieces: Iterable[bytes | memoryview], manifest_offset: int) -> int:
    digest = xxhash.xxh3_64(seed=manifest_offset)
    for piece in pieces:
        digest.update(piece)
    return digest.intdigest()
