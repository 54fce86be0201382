"""Rebuild the bundled restorer's n-grams.

python -m recipes.restorer DATA WORK [--open-only] [-o FILE]
"""

import argparse
from pathlib import Path

from chuviet._parallel import thread_count
from chuviet.tasks._restorer_model import BUNDLED_NGRAMS
from chuviet.training.restorer_ngrams import train_ngrams
from recipes.corpus import prepared_text

SIZE = 31_900_000


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild the bundled restorer's n-grams.")
    parser.add_argument("data", type=Path, help="the folder that holds corpus/ and places/")
    parser.add_argument("work", type=Path, help="a folder for the prepared text")
    parser.add_argument("--open-only", action="store_true", help="use the openly licensed files alone")
    parser.add_argument("--without", metavar="DOMAIN", nargs="+", default=[], help="leave these domains out")
    parser.add_argument("--output", "-o", type=Path, default=BUNDLED_NGRAMS)
    options = parser.parse_args()

    files = prepared_text(options.data, "train", options.work, open_only=options.open_only)
    domains = [name for name in files if name not in options.without]
    ngrams = train_ngrams([files[name] for name in domains], SIZE, thread_count(None))
    ngrams.model.manifest["sources"] = domains  # names, not this machine's paths
    model = ngrams.save(options.output)
    print(f"{options.output}: {len(model.container.bytes):,} bytes, n-grams {model.native.sizes()}")


if __name__ == "__main__":
    main()
