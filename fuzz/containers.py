"""Taking a container apart, and sealing it again so that damage gets past the checksum."""

import json
import struct
from typing import Any

import xxhash

HEADER = struct.Struct("<8sI4xQQQ24x")  # as store/README.md has it
MAGIC = b"\x89CHUVIET"


def unpack(data: bytes) -> tuple[dict[str, Any], dict[str, bytes]]:
    """The manifest and the arrays."""
    manifest = json.loads(data[HEADER.unpack_from(data)[2] :])
    return manifest, {
        name: data[start : start + size] for name, (start, size) in manifest.pop("arrays").items()
    }


def pack(manifest: dict[str, Any], arrays: dict[str, bytes]) -> bytes:
    body, places = bytearray(), {}
    for name, array in arrays.items():
        body += bytes(-len(body) % 64)
        places[name] = [HEADER.size + len(body), len(array)]
        body += array
    return seal(bytes(body), json.dumps({"arrays": places} | manifest).encode())


def split(data: bytes) -> tuple[bytes, bytes]:
    """What `seal` takes."""
    offset = HEADER.unpack_from(data)[2]
    return data[HEADER.size : offset], data[offset:]


def seal(body: bytes, manifest: bytes) -> bytes:
    offset = HEADER.size + len(body)
    checksum = xxhash.xxh3_64(body + manifest, seed=offset).intdigest()
    return HEADER.pack(MAGIC, 1, offset, offset + len(manifest), checksum) + body + manifest
