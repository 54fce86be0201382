"""The unlabelled text that the bundled tagger learns from."""

import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from chuviet._files import read_lines
from chuviet.text import strip
from recipes.text.corpus import domain_files

# A line that starts or ends like a labelled sentence is taken for that sentence.
MATCHED_LETTERS = 40
# The sample leans to news and Wikipedia, where the names are.
ONE_LINE_IN = {
    "news": 9, "wiki": 8, "blogs": 30, "forums": 8, "legal": 24,
    "literature": 14, "products": 24, "reviews": 20, "talk": 16,
}  # fmt: skip
ONE_OTHER_LINE_IN = 30  # as for blogs, the least sampled


def _ends(line: str) -> tuple[str, str]:
    letters = "".join(strip(line).lower().split()).strip('."“”-')
    return letters[:MATCHED_LETTERS], letters[-MATCHED_LETTERS:]


def unlabelled_lines(
    data: Path, *, open_only: bool = False, sample: bool = False
) -> Iterator[tuple[str, str]]:
    """Each distinct corpus line with its domain, less any that resembles the entity dev or test text."""
    held_out = {
        end
        for split in ("dev", "test")
        for row in read_lines(data / "ner" / f"{split}.jsonl")
        for end in _ends(json.loads(row)["text"])
    }
    seen = set()
    for domain, file in domain_files(data, "train", open_only=open_only).items():
        step = ONE_LINE_IN.get(domain.split("_")[0], ONE_OTHER_LINE_IN) if sample else 1
        for line in islice(read_lines(file), 0, None, step):
            if hash(line) not in seen and held_out.isdisjoint(_ends(line)):
                seen.add(hash(line))
                yield domain, line
