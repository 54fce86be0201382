"""Kneser-Ney 5-gram perplexity on the Penn Treebank.

    python -m benchmarks.treebank

Needs the `treebank` package.
"""

import treebank

from benchmarks.measure import print_table
from chuviet import LanguageModel


def main() -> None:
    model = LanguageModel.train(treebank.penn["train"].splitlines(), 5)
    results = {split: model.perplexity(treebank.penn[split].splitlines()) for split in ("valid", "test")}
    rows = [(split, f"{result.tokens:,}", f"{result.perplexity:.2f}") for split, result in results.items()]
    print_table(("Split", "Tokens", "Perplexity"), rows)


if __name__ == "__main__":
    main()
