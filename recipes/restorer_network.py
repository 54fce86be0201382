"""Train the hybrid restorer's network. Run it again to resume.

    python -m recipes.restorer_network DATA WORK [--minutes N] [--open-only] [-o FILE]

To compare architectures, give each a folder of its own and a short run:

    python -m recipes.restorer_network DATA WORK --minutes 2 --blocks conv:1 conv:2 conv:4 conv:1 -o trial.lm
"""

import argparse
import math
from pathlib import Path

from chuviet._files import atomic_file
from chuviet.store._container import ContainerWriter
from chuviet.tasks._restorer_model import BUNDLED_NETWORK
from chuviet.training.restorer_corpus import Corpus
from chuviet.training.restorer_export import export
from chuviet.training.restorer_model import Architecture
from chuviet.training.restorer_training import Progress, Settings, Trainer
from recipes.corpus import prepared_text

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


def show(progress: Progress) -> None:
    speed = progress.tokens / progress.cpu_seconds
    print(
        f"{progress.done:6.1%}  {progress.tokens:,} tokens  loss {progress.loss:.4f}  {speed:,.0f}/CPU s",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the hybrid restorer's network.")
    parser.add_argument("data", type=Path, help="the folder that holds corpus/ and places/")
    parser.add_argument("work", type=Path, help="a folder for the prepared text and checkpoints")
    parser.add_argument("--minutes", type=float, default=math.inf, help="finish the schedule in this time")
    parser.add_argument("--passes", type=float, default=Settings.passes, help="or after this many passes")
    parser.add_argument("--blocks", nargs="+", default=Architecture.blocks, help="the encoder's layers")
    parser.add_argument("--open-only", action="store_true", help="use the openly licensed files alone")
    parser.add_argument("--output", "-o", type=Path, default=BUNDLED_NETWORK)
    options = parser.parse_args()

    train, dev = (
        Corpus.read(prepared_text(options.data, split, options.work, open_only=options.open_only))
        for split in ("train", "dev")
    )
    settings = Settings(
        seconds=60 * options.minutes,
        passes=options.passes,
        architecture=Architecture(blocks=tuple(options.blocks)),
        weights=WEIGHTS,
    )
    trainer = Trainer(train, dev, settings, options.work / f"{'open-' * options.open_only}network")
    report = trainer.run(show)
    with atomic_file(options.output) as file:
        writer = ContainerWriter(file)
        for name, data in export(trainer.model).to_buffers().items():
            writer.add(name, data)
        writer.finish({"kind": "a restorer's network", "sources": list(train.domains), **report})
    for domain, accuracy in report["dev_accuracy"].items():
        print(f"{domain:16}{accuracy:6.2f}")


if __name__ == "__main__":
    main()
