"""The file that holds what a suggester has learned. store/README.md describes it."""

import json
from pathlib import Path

from chuviet._files import atomic_file, kind_of
from chuviet.errors import InputError, ModelError
from chuviet.store._container import Container, ContainerWriter, is_container
from chuviet.tasks.suggester._learned import (
    LONGEST_WORD,
    MOST_FOLLOWERS,
    MOST_PHRASES,
    MOST_WORDS,
    Counts,
    Sightings,
)

KIND, VERSION = "learned words", 1
_LARGEST_FILE = 64 << 20  # above what the limits allow


def write_learned(counts: Counts, path: Path) -> None:
    if kind_of(path) == KIND:
        try:
            read_learned(path)
        except ModelError as error:  # it may still be mended, or read by a later version
            raise InputError(f"{error}; to replace it, delete it first") from None
    words, followers = counts
    rows = {"words": [(word, *seen) for word, seen in words.items()], "followers": list(followers.items())}
    with atomic_file(path, "learned words") as file:
        if not path.exists():  # it gives private text away, so it is for its owner alone
            Path(file.name).chmod(0o600)
        writer = ContainerWriter(file)
        for name, content in rows.items():
            writer.add(name, json.dumps(content, ensure_ascii=False, separators=(",", ":")).encode())
        writer.finish({"kind": KIND, "version": VERSION})


def read_learned(path: Path) -> Counts:
    try:
        if path.stat().st_size > _LARGEST_FILE or not is_container(path):
            raise ModelError(f"{path} is damaged, or is not a file of learned words")
        container = Container.open(path)
    except ModelError:
        raise
    except OSError as error:
        raise ModelError(f"cannot read {path}: {error.strerror}") from None
    if container.manifest.get("kind") != KIND:
        raise ModelError(f"{path} is a model or counts file, not a file of learned words")
    with container.reading():
        if (version := container.manifest["version"]) > VERSION:
            raise ModelError(
                f"{path} has format version {version}, and this chuviet reads {VERSION}; upgrade chuviet"
            )
        word_rows, follower_rows = (
            json.loads(bytes(container.arrays[name])) for name in ("words", "followers")
        )
        words = {word: Sightings(*seen) for word, *seen in word_rows}
        followers = {tuple(before): dict(counts.items()) for before, counts in follower_rows}
        if not _is_sound((words, followers)):
            raise ValueError("its counts are impossible")
    return words, followers


def _is_sound(counts: Counts) -> bool:
    def is_key(key: str) -> bool:
        return len(key) <= LONGEST_WORD and bool(key.encode())

    def is_seen(word: str, times: int) -> bool:
        return is_key(word) and word.isalpha() and 0 < times < 2**53

    words, followers = counts
    return (
        len(words) <= MOST_WORDS
        and sum(map(len, followers.values())) <= MOST_PHRASES
        and all(is_seen(word, seen.times) for word, seen in words.items())
        and all(0 <= part <= seen.times for seen in words.values() for part in seen[:4])
        and all(seen.spelling.lower() in ("", word) for word, seen in words.items())
        and all(len(before) <= 2 and all(map(is_key, before)) for before in followers)
        and all(0 < len(found) <= MOST_FOLLOWERS for found in followers.values())
        and all(is_seen(*item) for found in followers.values() for item in found.items())
    )
