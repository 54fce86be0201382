"""Penn Treebank perplexity of a Kneser-Ney 5-gram, an LSTM and their mixture.

    python -m benchmarks.treebank [WORK_FOLDER]

Needs the `treebank` package. The LSTM is trained only if a folder is given, where an interrupted run
resumes; it needs the `train` extra. Only the validation text chooses the epoch and the mixture's weights.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import treebank

from benchmarks.measure import print_table
from chuviet import LanguageModel
from chuviet.training import train_rnn


def measure(work: Path | None) -> Iterator[tuple[str, ...]]:
    train, valid, test = (treebank.penn[split].splitlines() for split in ("train", "valid", "test"))

    def row(name: str, model: LanguageModel, running: bool = False) -> tuple[str, ...]:
        results = (model.perplexity(text, running=running).perplexity for text in (valid, test))
        return name, "running text" if running else "each line alone", *(f"{value:.2f}" for value in results)

    ngram = LanguageModel.train(train, 5)
    yield row("Kneser-Ney 5-gram", ngram)
    if work is None:
        return
    work.mkdir(parents=True, exist_ok=True)
    # The text has its <unk> already, so both models keep all of its words.
    lstm = train_rnn(
        train,
        dev=valid,
        min_count=1,
        output=work / "lstm.lm",
        checkpoint=work / "lstm.checkpoint",
        progress=True,
    )
    mixed = LanguageModel.mix([lstm, ngram], dev=valid)
    share = mixed.info["parameters"]["weights"][0]
    for running in (False, True):
        yield row("LSTM", lstm, running)
        yield row(f"{share:.2f} LSTM + {1 - share:.2f} 5-gram", mixed, running)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path, nargs="?", help="a folder for the LSTM and its checkpoint")
    print_table(("Model", "Context", "Valid", "Test"), measure(parser.parse_args().work))


if __name__ == "__main__":
    main()
