"""The text that the bundled restorer learns from: the cleaned corpus, and generated lines."""

import json
from collections import Counter
from pathlib import Path

from chuviet._files import atomic_file, read_blocks
from chuviet.training.restorer._text import find_slips, is_fully_accented, model_sentences
from recipes.text.chat import write_chat
from recipes.text.generated import write_generated
from recipes.text.mined_names import mine_names
from recipes.text.pieces import write_pieces
from recipes.text.spelling import mend_spelling

OPENLY_LICENSED = ("legal", "literature", "wiki")
# Prefixes of domains. Edited text shows which bare spellings are words at all.
EDITED = ("legal", "literature", "wiki", "news")
INFORMAL = ("forums", "reviews", "social", "speech", "talk")
# Typed in haste, so no witness to how a word is spelled.
HASTY = ("forums", "places", "products", "reviews", "social")
# In catalogues, half of what looks like a slip is the trade's own word.
UNMENDED = (*EDITED, "places", "products")
# How often the restorer's network and topics see each domain in a pass: most where dev errors are commonest,
# but a small domain not so often that it is learned by heart.
RESTORER_WEIGHTS = {
    "blogs": 1.0, "fiction": 0.9, "forums": 1.5, "legal": 0.6, "literature": 1.6, "news_baomoi": 1.1,
    "news_dantri": 1.3, "news_vietnews": 1.0, "news_vnexpress": 1.3, "places": 2.0, "products": 1.0,
    "prose": 1.0, "reviews": 1.3, "reviews_jobs": 1.4, "social": 1.8, "speech": 1.3, "talk": 1.3, "wiki": 0.9,
    "chat": 0.7, "pieces": 0.5, "addresses": 0.5, "units": 0.5, "names": 1.0, "name_parts": 1.0,
    "transfers": 0.5, "banks": 0.4, "orders": 0.4,
}  # fmt: skip


def domain_files(data: Path, split: str, *, open_only: bool = False) -> dict[str, Path]:
    files = sorted((data / "corpus" / split).glob("*.txt*"))
    domains = {file.name.partition(".")[0]: file for file in files}
    return {name: file for name, file in domains.items() if name in OPENLY_LICENSED or not open_only}


def among(files: dict[str, Path], prefixes: tuple[str, ...]) -> dict[str, Path]:
    return {name: file for name, file in files.items() if name.startswith(prefixes)}


def write_accented(files: dict[str, Path], folder: Path) -> dict[str, Path]:
    """Write each domain's distinct, fully accented sentences."""
    written = {name: folder / f"{name}.txt" for name in files}
    edited: Counter[str] = Counter()
    for name, file in files.items():
        text = "\n".join(dict.fromkeys(model_sentences(read_blocks(file))))
        written[name].write_text(text, encoding="utf-8")
        if name in (among(files, EDITED) or files):
            for line in text.lower().splitlines():
                edited.update(line.split())
    slips = find_slips(edited)
    for name, file in written.items():
        lines = file.read_text(encoding="utf-8").splitlines()
        kept = [line for line in lines if is_fully_accented(line, slips)]
        file.write_text("\n".join(kept) + "\n", encoding="utf-8")
        print(f"{name}: kept {len(kept):,} of {len(lines):,} distinct sentences", flush=True)
    return written


def mined_names(data: Path, split: str, work: Path, *, open_only: bool = False) -> dict[str, int]:
    """The full names that the corpus mentions, and how often. They are mined once."""
    file = work / f"{'open-' * open_only}names-{split}.json"
    if not file.exists():
        # Fiction and encyclopaedias are full of Chinese and ancient names, which no customer has.
        files = among(domain_files(data, split, open_only=open_only), ("news", "prose", "social", "forums"))
        work.mkdir(parents=True, exist_ok=True)
        with atomic_file(file) as stream:
            stream.write(json.dumps(mine_names(files.values()), sort_keys=True).encode())
    return json.loads(file.read_bytes())


def generated_text(data: Path, work: Path, *, open_only: bool = False) -> Path:
    """The folder of `write_generated`, with names from the training corpus. It is made once."""
    folder = work / f"{'open-' * open_only}generated"
    if not folder.exists() and (data / "places").exists():
        # Each name once, so that the famous count for no more than others.
        names = list(mined_names(data, "train", work, open_only=open_only))
        partial = folder.with_suffix(".partial")
        write_generated(data, partial, names)
        partial.rename(folder)
    return folder


def prepared_text(data: Path, split: str, work: Path, *, open_only: bool = False) -> dict[str, Path]:
    """A file of keys for each domain. They are made once, and kept in `work`."""
    folder = work / f"{'open-' * open_only}text-{split}"
    if not folder.exists():
        partial = folder.with_suffix(".partial")
        partial.mkdir(parents=True, exist_ok=True)
        files = write_accented(domain_files(data, split, open_only=open_only), partial)
        if split == "train":  # dev text keeps its typos, as users' text does
            mend_spelling(files, witnesses=files.keys() - among(files, HASTY), spared=among(files, UNMENDED))
        write_chat(files, partial / "chat.txt")
        write_pieces(files, partial / "pieces.txt")
        for file in (generated_text(data, work, open_only=open_only) / split).glob("*.txt"):
            lines = model_sentences(read_blocks(file))
            (partial / file.name).write_text("\n".join(lines) + "\n", encoding="utf-8")
        partial.rename(folder)
    return {file.stem: file for file in sorted(folder.glob("*.txt")) if file.stat().st_size}
