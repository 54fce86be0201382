"""Rebuild the bundled restorer's n-grams.

python -m recipes.restorer DATA WORK [--open-only] [-o FILE]
"""

import argparse
from itertools import cycle
from pathlib import Path

from chuviet._parallel import thread_count
from chuviet.tasks.restorer._model import BUNDLED_NGRAMS
from chuviet.training.restorer._ngrams import train_ngrams
from recipes.text.corpus import INFORMAL, among, prepared_text

SIZE = 37_000_000
LISTS = ("addresses", "banks", "name", "orders", "places", "transfers", "units")
PROSE = ("blogs", "legal", "literature", "news", "products", "prose", "wiki")
# The models that are mixed, by prefixes of domains. Fiction is large and full of its own names, so it stands
# apart and gets only the weight that it earns.
GROUPS = ((*INFORMAL, *PROSE, *LISTS), (*INFORMAL, "chat"), ("fiction",))
# Each kind of text's share of the dev text that the mixture is tuned on.
OBJECTIVE = {INFORMAL: 0.5, (*PROSE, "fiction"): 0.35, ("news",): 0.1, LISTS: 0.05}
DEV_BYTES = 4_000_000


def weighted_dev(files: dict[str, Path]) -> bytes:
    lines = []
    for prefixes, share in OBJECTIVE.items():
        domains = among(files, prefixes) or files
        for file in domains.values():
            missing = share * DEV_BYTES / len(domains)
            for line in cycle(file.read_bytes().splitlines(keepends=True)):
                if missing <= 0:
                    break
                lines.append(line)
                missing -= len(line)
    return b"".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild the bundled restorer's n-grams.")
    parser.add_argument("data", type=Path, help="the folder that holds corpus/ and places/")
    parser.add_argument("work", type=Path, help="a folder for the prepared text")
    parser.add_argument("--open-only", action="store_true", help="use the openly licensed files alone")
    parser.add_argument("--without", metavar="DOMAIN", nargs="+", default=[], help="leave these domains out")
    parser.add_argument("--output", "-o", type=Path, default=BUNDLED_NGRAMS)
    options = parser.parse_args()

    train, dev = (
        prepared_text(options.data, split, options.work, open_only=options.open_only)
        for split in ("train", "dev")
    )
    # Pieces repeat the other domains' text, which would spoil the discounts.
    files = {name: file for name, file in train.items() if name not in (*options.without, "pieces")}
    groups = [group for prefixes in GROUPS if (group := list(among(files, prefixes).values()))]
    if others := [file for name, file in files.items() if not name.startswith(sum(GROUPS, ()))]:
        groups.append(others)
    ngrams = train_ngrams(list(files.values()), SIZE, thread_count(None), groups, weighted_dev(dev))
    ngrams.model.manifest["sources"] = list(files)  # names, not this machine's paths
    model = ngrams.save(options.output)
    print(f"{options.output}: {len(model.container.bytes):,} bytes, n-grams {model.native.sizes()}")
    print("weights:", *(f"{weight:.3f}" for weight in model.manifest["parameters"]["weights"]))


if __name__ == "__main__":
    main()
