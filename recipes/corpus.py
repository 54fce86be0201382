"""The text that the bundled restorer learns from: the cleaned corpus, and generated lines."""

from collections import Counter
from pathlib import Path

from chuviet._files import read_blocks
from chuviet.training.restorer_text import find_slips, is_fully_accented, model_sentences
from recipes.generated import write_generated

OPENLY_LICENSED = ("legal", "literature", "wiki")
# Edited text shows which bare spellings are words at all.
EDITED = ("legal", "literature", "wiki", "news")


def domain_files(data: Path, split: str, *, open_only: bool = False) -> dict[str, Path]:
    files = sorted((data / "corpus" / split).glob("*.txt.xz"))
    domains = {file.name.removesuffix(".txt.xz"): file for file in files}
    return {name: file for name, file in domains.items() if name in OPENLY_LICENSED or not open_only}


def write_clean_corpus(files: dict[str, Path], folder: Path) -> None:
    """Write each domain's distinct, fully accented sentences."""
    edited: Counter[str] = Counter()
    for name, file in files.items():
        text = "\n".join(dict.fromkeys(model_sentences(read_blocks(file))))
        (folder / f"{name}.txt").write_text(text, encoding="utf-8")
        if name.startswith(EDITED):
            for line in text.lower().splitlines():
                edited.update(line.split())
    slips = find_slips(edited)
    for name in files:
        file = folder / f"{name}.txt"
        lines = file.read_text(encoding="utf-8").splitlines()
        kept = [line for line in lines if is_fully_accented(line, slips)]
        file.write_text("\n".join(kept) + "\n", encoding="utf-8")
        print(f"{name}: kept {len(kept):,} of {len(lines):,} distinct sentences")


def prepared_text(data: Path, split: str, work: Path, *, open_only: bool = False) -> dict[str, Path]:
    """A file of keys for each domain. They are made once, and kept in `work`."""
    folder = work / f"{'open-' * open_only}text-{split}"
    if not folder.exists():
        partial = folder.with_suffix(".partial")
        partial.mkdir(parents=True, exist_ok=True)
        write_clean_corpus(domain_files(data, split, open_only=open_only), partial)
        write_generated(data, work / "generated")
        for file in (work / "generated" / split).glob("*.txt"):
            lines = model_sentences(read_blocks(file))
            (partial / file.name).write_text("\n".join(lines) + "\n", encoding="utf-8")
        partial.rename(folder)
    return {file.stem: file for file in sorted(folder.glob("*.txt"))}
