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
# How much an error matters in each domain, when choosing which n-grams to keep; any other has 1.
WEIGHTS = {
    "forums": 2.0,
    "literature": 2.0,
    "talk": 2.0,
    "products": 1.5,
    "reviews": 1.5,
    "addresses": 0.7,
    "names": 0.7,
    "transfers": 0.7,
}


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild the bundled restorer's n-grams.")
    parser.add_argument("data", type=Path, help="the folder that holds corpus/ and places/")
    parser.add_argument("work", type=Path, help="a folder for the prepared text")
    parser.add_argument("--open-only", action="store_true", help="use the openly licensed files alone")
    parser.add_argument("--without", metavar="DOMAIN", nargs="+", default=[], help="leave these domains out")
    parser.add_argument("--output", "-o", type=Path, default=BUNDLED_NGRAMS)
    options = parser.parse_args()

    files = prepared_text(options.data, "train", options.work, open_only=options.open_only)
    weights = {file: WEIGHTS.get(name, 1.0) for name, file in files.items() if name not in options.without}
    ngrams = train_ngrams(weights, SIZE, thread_count(None))
    ngrams.model.manifest["sources"] = [file.stem for file in weights]  # names, not this machine's paths
    model = ngrams.save(options.output)
    print(f"{options.output}: {len(model.container.bytes):,} bytes, n-grams {model.native.sizes()}")


if __name__ == "__main__":
    main()
