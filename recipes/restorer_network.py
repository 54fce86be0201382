"""Train the hybrid restorer's network. Run it again to resume.

    python -m recipes.restorer_network DATA WORK --minutes 95

The result is WORK/export/network.npz, with its dev accuracy in report.json beside it.
To compare architectures, give each a folder of its own and a short run:

    python -m recipes.restorer_network DATA WORK --minutes 2 --blocks conv:1 conv:2 conv:4 conv:1
"""

import argparse
import math
import tempfile
from pathlib import Path

from chuviet import _native
from chuviet.training.restorer_corpus import Corpus
from chuviet.training.restorer_model import Architecture
from chuviet.training.restorer_training import Progress, Settings, Trainer
from recipes.corpus import domain_files, write_clean_corpus
from recipes.generated import write_generated

# N-grams are weakest on the small, informal domains, and nearly perfect on law.
WEIGHTS = {
    "blogs": 1.1,
    "forums": 3.0,
    "legal": 0.5,
    "literature": 3.5,
    "news_baomoi": 1.0,
    "news_dantri": 1.5,
    "news_vietnews": 0.7,
    "news_vnexpress": 1.3,
    "products": 1.0,
    "reviews": 1.8,
    "talk": 2.0,
    "wiki": 0.8,
    "addresses": 0.8,
    "names": 1.5,
    "transfers": 0.7,
}


def prepare_corpus(data: Path, split: str, cache: Path, *, open_only: bool) -> Corpus:
    """The cleaned corpus and the generated text of one split, made once."""
    if not (cache / "index.json").exists():
        with tempfile.TemporaryDirectory() as name:
            scratch = Path(name)
            files = write_clean_corpus(domain_files(data, split, open_only=open_only), scratch)
            write_generated(data, scratch / "generated")
            for file in sorted((scratch / "generated" / split).glob("*.txt")):
                file.write_bytes(_native.model_text(file.read_bytes(), True))
                files[file.stem] = file
            Corpus.read(files).save(cache)
    return Corpus.load(cache)


def show(progress: Progress) -> None:
    speed = progress.tokens / progress.cpu_seconds
    print(
        f"{progress.done:6.1%}  {progress.tokens:,} tokens  loss {progress.loss:.4f}  {speed:,.0f}/CPU s",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the hybrid restorer's network.")
    parser.add_argument("data", type=Path, help="the folder that holds corpus/ and places/")
    parser.add_argument("work", type=Path, help="a folder for the prepared corpus, checkpoints and result")
    parser.add_argument("--minutes", type=float, default=math.inf, help="finish the schedule in this time")
    parser.add_argument("--passes", type=float, default=Settings.passes, help="or after this many passes")
    parser.add_argument("--blocks", nargs="+", default=Architecture.blocks, help="the encoder's layers")
    parser.add_argument("--open-only", action="store_true", help="use the openly licensed files alone")
    options = parser.parse_args()

    cache = options.work / ("open-corpus" if options.open_only else "corpus")
    train, dev = (
        prepare_corpus(options.data, split, cache / split, open_only=options.open_only)
        for split in ("train", "dev")
    )
    settings = Settings(
        seconds=60 * options.minutes,
        passes=options.passes,
        architecture=Architecture(blocks=tuple(options.blocks)),
        weights=WEIGHTS,
    )
    report = Trainer(train, dev, settings, options.work).run(show)
    for domain, accuracy in report["dev_accuracy"].items():
        print(f"{domain:16}{accuracy:6.2f}")


if __name__ == "__main__":
    main()
