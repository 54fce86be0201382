"""The bundled tagger's accuracy, and its speed and memory beside underthesea.

    python -m benchmarks.entities DATA WORK [--split dev] [--model FILE]

Needs GNU time on PATH, and underthesea.
"""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

from benchmarks.measure import CHUVIET, print_table, run
from chuviet import Tagger, evaluate_entities, strip
from chuviet.formats.entities._files import read_annotated

WAYS_OF_TYPING = {
    "As written": str,
    "Lower case": str.lower,
    "No marks": strip,
    "No marks, lower case": lambda text: strip(text).lower(),
    "No marks, capitals": lambda text: strip(text).upper(),
}
PEER = "import sys, underthesea\nfor line in sys.stdin: print(underthesea.ner(line))"
TIMED_LINES = 4_000


def retyped(text: str, retype: Callable[[str], str]) -> str:
    """A few letters, such as ß, change their length with their case, which would move the spans."""
    new = retype(text)
    return new if len(new) == len(text) else text


def accuracy(tagger: Tagger, file: Path) -> None:
    items, rows = list(read_annotated(file)), []
    for name, retype in WAYS_OF_TYPING.items():
        texts = [retyped(item.text, retype) for item in items]
        score = evaluate_entities([item.spans for item in items], tagger.entities(texts))
        parts = [score.all_levels, score.outermost, score.inner, *score.all_levels.by_label.values()]
        rows.append([name, *(f"{part.f1:.1f}" for part in parts)])
    print_table(["F1", "All levels", "Outermost", "Inner", *score.all_levels.by_label], rows)


def speed(data: Path, work: Path, model: list[object]) -> None:
    lines = [item.text for item in read_annotated(data / "ner" / "train.jsonl")][:TIMED_LINES]
    syllables, rates, rows = sum(len(line.split()) for line in lines), [], []
    ours = (*CHUVIET, "ner", "--json", "--threads", 1, *model)
    for name, command, retype in (
        ("underthesea", (sys.executable, "-c", PEER), str),
        ("chuviet", ours, str),
        ("chuviet, no marks", ours, strip),
    ):
        (work / "lines.txt").write_text(retype("\n".join(lines)) + "\n", "utf-8")
        cost = run(*command, stdin=work / "lines.txt")
        rates.append(syllables / cost.seconds)
        rows.append([name, f"{rates[-1]:,.0f}", f"{rates[-1] / rates[0]:.1f}", f"{cost.megabytes:.0f}"])
    print_table(["One thread", "Syllables a second", "Ratio", "Memory, MB"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the bundled tagger.")
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--split", default="test")
    parser.add_argument("--model", type=Path)
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    accuracy(Tagger(options.model), options.data / "ner" / f"{options.split}.jsonl")
    speed(options.data, options.work, ["--model", options.model] if options.model else [])


if __name__ == "__main__":
    main()
