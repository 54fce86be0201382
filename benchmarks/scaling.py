"""Every command on an input and on ten times as much: how its CPU time and peak memory grow.

    python -m benchmarks.scaling DATA WORK [--only TEXT] [--scale N]

Start-up is the same command on 30 lines, and is taken off the times. Linear growth is a ratio near 10, and
a command that streams keeps its memory near 1. benchmarks/server.py measures `serve`. Needs GNU time on PATH.
"""

import argparse
import csv
import lzma
import random
import resource
import warnings
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

import xlsxwriter

from benchmarks.measure import CHUVIET, Cost, print_table, run
from chuviet import ChuvietWarning, LanguageModel, Segmenter, strip
from chuviet.cli._convert import convert
from chuviet.lm import NgramCounts

START_UP_LINES = 30
LINES_OF_A_DOMAIN = 45_000
LEAST_SECONDS = 0.03  # a smaller difference is lost in the noise of starting

# Each command, and the lines of its smaller input. A word in capitals is a file that `Inputs` makes.
COMMANDS = {
    "strip -i TEXT": 40_000,
    "normalize -i TEXT": 40_000,
    "restore -i BARE": 1_000,
    "restore --fast -i BARE": 10_000,
    "restore --json -i BARE": 300,
    "restore -i BARE_LINE": 1_000,
    "suggest -i BARE": 300,
    "segment -i TEXT": 10_000,
    "segment -i LINE": 10_000,
    "ner -i TEXT": 200,
    "ner -i LINE": 200,
    "strip --column text -i CSV": 40_000,
    "strip --column text -i XLSX": 5_000,
    "convert ENTITIES --to conll": 900,
    "convert CONLL --to enamex": 900,
    "convert LINE --from text --sentences": 2_000,
    "eval restore TEXT --fast": 2_000,
    "eval segment SEGMENTED": 2_000,
    "eval ner ENTITIES ENTITIES": 900,
    "neighbours VECTORS 0": 10_000,
    "lm train TEXT --order 5 -o OUTPUT": 20_000,
    "lm train TEXT --order 5 --memory 100M -o OUTPUT": 20_000,
    "lm train COUNTS -o OUTPUT": 10_000,
    "lm train TEXT --rnn gru --size 64 --epochs 1 -o OUTPUT": 1_000,
    "lm counts TEXT": 4_000,
    "lm score FIXED_MODEL -i TEXT": 40_000,
    "lm perplexity FIXED_MODEL TEXT": 40_000,
    "lm next FIXED_MODEL -i TEXT": 2_000,
    "lm generate FIXED_MODEL --seed 0 --count COUNT": 100,
    "lm info MODEL": 20_000,
    "lm convert MODEL OUTPUT --compact": 20_000,
    "lm convert ARPA OUTPUT": 20_000,
    "lm prune MODEL --threshold 1e-7 -o OUTPUT": 20_000,
    "lm mix MODEL FIXED_MODEL -o OUTPUT": 20_000,
    "lm compare TEXT --test FIXED_TEXT --orders 3": 4_000,
    "lm split TEXT -o OUTPUT_FOLDER": 40_000,
    "train restorer TEXT --full --fast -o OUTPUT": 2_000,
    "train segmenter SEGMENTED --epochs 2 -o OUTPUT": 1_000,
    "train ner ENTITIES --epochs 1 -o OUTPUT": 400,
    "train embeddings TEXT --epochs 1 -o OUTPUT": 2_000,
    "train embeddings TEXT --method glove --epochs 1 -o OUTPUT": 6_000,
}
WITHOUT_THREADS = ("convert", "neighbours", "lm generate", "lm info", "lm split", "train segmenter")


class Inputs:
    """The files that commands name. Text is never repeated, so vocabularies grow as they really do."""

    def __init__(self, data: Path, work: Path, scale: int) -> None:
        self._data, self._work = data, work
        self._sentences: list[str] = []
        for packed in sorted((data / "corpus" / "train").glob("*.txt.xz")):
            with lzma.open(packed, "rt", encoding="utf-8", newline="\n") as lines:
                self._sentences += map(str.rstrip, islice(lines, LINES_OF_A_DOMAIN * scale))
        random.Random(0).shuffle(self._sentences)

    def argument(self, word: str, lines: int) -> object:
        if not word.isupper() or not word[0].isalpha():
            return word
        if word == "COUNT":
            return lines if lines > START_UP_LINES else 1
        if word.startswith("OUTPUT"):
            return self._work / word.lower()
        if word.startswith("FIXED_"):
            return self._file(word.removeprefix("FIXED_").lower(), 2_000)
        return self._file(word.lower(), lines)

    def _file(self, kind: str, lines: int) -> Path:
        path = self._work / f"{lines}.{'jsonl' if kind == 'entities' else kind}"
        if not path.exists():
            self._write(kind, lines, path)
        return path

    def _write(self, kind: str, lines: int, path: Path) -> None:
        if lines > len(self._sentences):
            raise SystemExit(f"the corpus has fewer than {lines:,} lines")
        sentences = self._sentences[:lines]
        match kind:
            case "model":
                LanguageModel.train(self._file("text", lines), output=path)
            case "arpa":
                LanguageModel(self._file("model", lines)).save(path)
            case "counts":
                NgramCounts(sentences).save(path)
            case "conll":
                convert([self._file("entities", lines)], output=path)
            case "csv":
                with path.open("w", encoding="utf-8", newline="") as file:
                    csv.writer(file).writerows([("id", "text"), *enumerate(sentences)])
            case "xlsx":
                with xlsxwriter.Workbook(path) as workbook:
                    workbook.add_worksheet().write_column("A1", ["text", *sentences])
            case _:
                path.write_text("\n".join(self._lines(kind, sentences)) + "\n", encoding="utf-8")

    def _lines(self, kind: str, sentences: list[str]) -> list[str]:
        if kind == "entities":
            with (self._data / "ner" / "train.jsonl").open(encoding="utf-8") as file:
                return list(map(str.rstrip, islice(cycle(file), len(sentences))))
        if kind == "vectors":
            rng, numbers = random.Random(0), [f"{step / 1000:.3f}" for step in range(-999, 1000)]
            return [f"{word} {' '.join(rng.choices(numbers, k=50))}" for word in range(len(sentences))]
        if kind == "segmented":
            return Segmenter().join(sentences)
        if kind.startswith("bare"):
            sentences = list(map(strip, sentences))
        return [" ".join(sentences)] if kind.endswith("line") else sentences


def cpu_cost(command: str, lines: int, inputs: Inputs) -> Cost:
    arguments = [inputs.argument(word, lines) for word in command.split()]
    arguments += () if command.startswith(WITHOUT_THREADS) else ("--threads", 1)
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    megabytes = run(*CHUVIET, *arguments).megabytes
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return Cost(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, megabytes)


def measure(commands: list[str], inputs: Inputs, scale: int) -> Iterator[tuple[str, ...]]:
    for command in commands:
        lines = COMMANDS[command] * scale
        # The largest goes first, so that start-up is not measured with cold caches.
        large, small, start = (
            cpu_cost(command, size, inputs) for size in (10 * lines, lines, START_UP_LINES)
        )
        once, tenfold = (max(cost.seconds - start.seconds, 0) for cost in (small, large))
        yield (
            f"`{command.removesuffix(' -o OUTPUT')}`",
            f"{lines:,}",
            f"{start.seconds:.2f}",
            f"{once:.2f}, {tenfold:.2f}",
            f"{tenfold / once:.1f}" if once > max(LEAST_SECONDS, start.seconds / 10) else "too quick",
            f"{small.megabytes:.0f}, {large.megabytes:.0f}",
            f"{large.megabytes / small.megabytes:.1f}",
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--only", action="append", metavar="TEXT", help="just the commands that hold this")
    parser.add_argument("--scale", type=int, default=1, help="make both inputs this many times larger")
    options = parser.parse_args()
    warnings.simplefilter("ignore", ChuvietWarning)  # of making the inputs
    options.work.mkdir(parents=True, exist_ok=True)
    commands = [command for command in COMMANDS if any(text in command for text in options.only or [""])]
    print_table(
        ("Command", "Lines", "Start-up, s", "CPU s at 1×, 10×", "Ratio", "MB at 1×, 10×", "Ratio"),
        measure(commands, Inputs(options.data, options.work, options.scale), options.scale),
    )


if __name__ == "__main__":
    main()
