"""Learn the repairer's table of spellings from the informal text of the corpus.

python -m recipes.repairer DATA WORK
"""

import argparse
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from chuviet.lm import LanguageModel
from chuviet.tasks.repairer._weights import BUNDLED_SPELLINGS
from chuviet.tasks.restorer._model import BUNDLED_NGRAMS, bundled_model
from recipes.repair.counts import Counts, count
from recipes.repair.forms import Miner, rude_meanings, written_forms
from recipes.repair.pairs import misspelled_pairs
from recipes.repair.rules import Misspellings, written_lines
from recipes.repair.style import style_weights

Row = tuple[str | float, ...]


def spelling_rows(counts: Counts) -> Iterator[Row]:
    misspellings = Misspellings(counts)
    rates = misspellings.rates(set(written_forms()))
    yield from (("rule", *rule, rate) for rule, rate in rates.items())
    english = set(bytes(bundled_model().english).decode().split()[::2])
    model = LanguageModel(BUNDLED_NGRAMS)
    yield from (("pair", *pair) for pair in misspelled_pairs(counts, misspellings, model))
    miner = Miner(counts, model, english)
    rude = rude_meanings()
    for form in sorted(miner.forms(misspellings, rates)):
        scored = (("!" * ((form.text, text) in rude) + text, score) for text, score in form.meanings.items())
        yield ("form", *form[:-1], *chain.from_iterable(scored))
    yield from (("coarse", word) for _, words in written_lines("coarse.txt") for word in words)


def line_of(row: Row) -> str:
    return "\t".join(cell if isinstance(cell, str) else str(round(100 * cell)) for cell in row) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description="Learn the repairer's table of spellings.")
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--output", type=Path, default=BUNDLED_SPELLINGS)
    options = parser.parse_args()

    rows = [*spelling_rows(count(options.data, options.work))]
    rows += (("style", name, *weights) for name, weights in style_weights(options.data).items())
    heading = "# Made by recipes/repairer.py. repairer.md describes it.\n"
    options.output.write_text(heading + "".join(map(line_of, rows)), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
