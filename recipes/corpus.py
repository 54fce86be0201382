"""The training corpus as models see it, without the lines that would teach them to leave marks off."""

import lzma
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from chuviet import _native
from chuviet.text import strip, syllable

OPENLY_LICENSED = ("legal", "literature", "wiki")
# Edited text shows which bare spellings are words at all.
EDITED = ("legal", "literature", "wiki", "news")
# A bare spelling is a slip when edited text gives it marks at least this often.
SLIP_SHARE = 0.99
BLOCK_BYTES = 1 << 22


def domain_files(data: Path, split: str, *, open_only: bool = False) -> dict[str, Path]:
    files = sorted((data / "corpus" / split).glob("*.txt.xz"))
    domains = {file.name.removesuffix(".txt.xz"): file for file in files}
    return {name: file for name, file in domains.items() if name in OPENLY_LICENSED or not open_only}


def model_sentences(file: Path) -> Iterator[str]:
    """Each sentence as space-separated keys, in its original letter case."""
    with lzma.open(file) as stream:
        while lines := stream.readlines(BLOCK_BYTES):
            yield from _native.model_text(b"".join(lines), True).decode().splitlines()


def find_slips(counts: Counter[str]) -> set[str]:
    """Bare spellings, such as "khong", that are nearly always a word whose marks were left off."""
    with_marks: Counter[str] = Counter()
    for word, count in counts.items():
        if not word.isascii() and syllable(word):
            with_marks[strip(word)] += count
    return {
        bare
        for bare, count in with_marks.items()
        if count >= 100 and count >= SLIP_SHARE * (count + counts[bare]) and not syllable(bare)
    }


def is_fully_accented(words: list[str], slips: set[str]) -> bool:
    slip_count = sum(map(slips.__contains__, words))
    if not slip_count:
        return True
    # One slip in an accented sentence is usually a foreign word: "The", "duo".
    marked = len(words) - sum(map(str.isascii, words))
    return slip_count == 1 and marked >= 8


def unique(sentences: Iterable[str]) -> Iterator[str]:
    return iter(dict.fromkeys(sentences))


def write_clean_corpus(files: dict[str, Path], folder: Path) -> dict[str, Path]:
    """Write each domain's distinct, fully accented sentences, and return the files."""
    folder.mkdir(parents=True, exist_ok=True)
    cleaned = {name: folder / f"{name}.txt" for name in files}
    edited: Counter[str] = Counter()
    for name, file in files.items():
        text = "\n".join(unique(model_sentences(file)))
        cleaned[name].write_text(text, encoding="utf-8")
        if name.startswith(EDITED):
            for line in text.lower().splitlines():
                edited.update(line.split())
    slips = find_slips(edited)
    for name, file in cleaned.items():
        lines = file.read_text(encoding="utf-8").splitlines()
        kept = [line for line in lines if is_fully_accented(line.lower().split(), slips)]
        file.write_text("\n".join(kept) + "\n", encoding="utf-8")
        print(f"{name}: kept {len(kept):,} of {len(lines):,} distinct sentences")
    return cleaned
