"""Counts as JSON Lines, a context a line: {"s": "lập", "sum": 2461684, "next": {"tức": 297978}}."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from chuviet._files import content_suffix, read_blocks, read_lines
from chuviet._files.kinds import COUNT_LINE
from chuviet.errors import InputError

_SEPARATORS = re.compile("[ \t\r\n\0]+")
_MAX_COUNT = 2**53
_EXAMPLE = '{"s": "a", "sum": 3, "next": {"b": 2}}'


class CountLine(NamedTuple):
    context: list[str]
    total: int
    """May exceed the sum of `followers`, when rare ones were left out."""
    followers: dict[str, int]
    preparation: dict[str, Any] | None = None
    """How the text became these words. A file's first line has it, unless they are as written."""


def is_count_lines(path: Path) -> bool:
    if content_suffix(path) in (".json", ".jsonl"):
        return True
    with suppress(InputError):  # whoever reads it as text will report that
        if path.is_file():
            return any(map(COUNT_LINE.match, islice(filter(bytes.strip, read_blocks(path, size=4096)), 1)))
    return False


def read_count_lines(path: Path, encoding: str = "utf-8") -> Iterator[CountLine]:
    for number, line in enumerate(read_lines(path, encoding), 1):
        if not line.strip():
            continue
        try:
            yield _parse(line)
        except (ValueError, RecursionError) as error:
            reason = error if isinstance(error, InputError) else "this line alone is not valid JSON"
            raise InputError(f"{path}, line {number}: {reason}; counts look like {_EXAMPLE}") from None


def _parse(line: str) -> CountLine:
    entry = json.loads(line)
    if (
        not isinstance(entry, dict)
        or not isinstance(entry.get("s"), str)
        or not isinstance(entry.get("next"), dict)
    ):
        raise InputError('it needs a text "s" and an object "next"')
    followers, total = entry["next"], entry.get("sum", 0)
    if not all(
        type(count) in (int, float) and 0 <= count < _MAX_COUNT and count % 1 == 0
        for count in (total, *followers.values())
    ):
        raise InputError("counts must be whole numbers from 0 to 2^53")
    joined = "".join(followers)
    if "" in followers or _SEPARATORS.search(joined):
        raise InputError('each key of "next" must be one word')
    (entry["s"] + joined).encode()  # JSON can spell lone surrogates, which are no text
    context = [word for word in _SEPARATORS.split(entry["s"]) if word]
    if context[:2] == ["<s>", "<s>"]:  # padding would count the same event as with one <s> again
        raise InputError("a context may start with only one <s>")
    counts = {word: int(count) for word, count in followers.items()}
    return CountLine(context, int(total), counts, entry.get("preparation"))


def format_count_line(line: CountLine) -> bytes:
    entry = {"s": " ".join(line.context), "sum": line.total, "next": line.followers}
    if line.preparation:
        entry["preparation"] = line.preparation
    return json.dumps(entry, ensure_ascii=False).encode() + b"\n"
