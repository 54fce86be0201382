"""Accuracy of restoration, what it leaves alone, and how far its confidence can be trusted.

    python -m benchmarks.restore_accuracy SHARED WORK [--tables NAME...]

SHARED holds data/, eval/ and cases/. The English rows need the `treebank` package, and kenlm_baseline needs
build_binary and GNU time on PATH, and the kenlm module.
"""

import argparse
import json
import random
import re
import unicodedata
from bisect import bisect
from collections.abc import Callable
from pathlib import Path
from statistics import fmean

from benchmarks.measure import print_table, unpack
from chuviet import LanguageModel, RestorationScore, Restorer, evaluate_restoration, normalize, strip
from chuviet._files import read_lines
from recipes.text.corpus import domain_files, generated_text

TEST_FILES = ("behitek-news", "news", "wiki", "legal", "vtb", "literature", "reviews", "talk", "everyday")
BUCKETS = (0, 0.5, 0.7, 0.9, 0.99, 0.999)
RESTORERS = {"Default": Restorer(), "`--fast`": Restorer(fast=True)}


def lines_of(file: Path) -> list[str]:
    return [unicodedata.normalize("NFC", line) for line in read_lines(file)]


def both(score: RestorationScore) -> str:
    return f"{score.syllable_accuracy:.2f} / {score.sentence_accuracy:.2f}"


def test_sets(shared: Path, work: Path) -> None:
    rows = []
    for name in TEST_FILES:
        gold = lines_of(shared / "eval" / "restore" / f"{name}.txt")
        scores = [both(evaluate_restoration(gold, restorer)) for restorer in RESTORERS.values()]
        changed = [fmean(map(str.__ne__, gold, restorer.restore(gold))) for restorer in RESTORERS.values()]
        rows.append((name, *scores, " / ".join(f"{100 * share:.2f}" for share in changed)))
    print_table(("Syllables / sentences right, %", *RESTORERS, "Accented lines changed, %"), rows)

    cases = [json.loads(line) for line in read_lines(shared / "cases" / "restore.jsonl")]
    for name, restorer in RESTORERS.items():
        failed = [case["input"] for case in cases if restorer.restore(case["input"]) != case["output"]]
        print(f"{name}: {len(cases) - len(failed)} of {len(cases)} cases", *failed, sep="\n  ")


def kenlm_baseline(shared: Path, work: Path) -> None:
    from benchmarks.kenlm_beam import PythonBeam

    peer, rows = PythonBeam(shared / "data", work), []
    for name in TEST_FILES:
        gold = lines_of(shared / "eval" / "restore" / f"{name}.txt")
        restored = (" ".join(peer.restore(strip(line))) for line in gold)
        rows.append((name, both(evaluate_restoration(gold, restored))))
    print_table(("Syllables / sentences right, %", f"KenLM baseline, {peer.megabytes:.0f} MB"), rows)


def real_input(shared: Path, work: Path) -> None:
    import treebank

    held_out = generated_text(shared / "data", work) / "test"
    texts = {f"Held-out {file.stem}": lines_of(file) for file in sorted(held_out.iterdir())}
    texts["Product titles (dev)"] = lines_of(domain_files(shared / "data", "dev")["products"])
    texts["News"] = lines_of(shared / "eval" / "restore" / "news.txt")
    rows = []
    for name, lines in texts.items():
        recased = [[recase(line) for line in lines] for recase in (str, str.lower, str.upper)]
        scores = [
            [evaluate_restoration(gold, restorer) for gold in recased] for restorer in RESTORERS.values()
        ]
        rows.append((name, *(" / ".join(f"{s.syllable_accuracy:.2f}" for s in three) for three in scores)))
    english = [line.replace(" <unk>", "") for line in treebank.penn["test"].splitlines()]
    kept = [evaluate_restoration(english, restorer) for restorer in RESTORERS.values()]
    rows.append(("English words / lines left alone", *map(both, kept)))
    print_table(("Syllables right, %: as written / lower case / capitals", *RESTORERS), rows)


def by_confidence(restorer: Restorer, typed: str, gold: str) -> list[str]:
    syllables = restorer.analyze(typed).syllables
    buckets: list[list[tuple[float, bool]]] = [[] for _ in BUCKETS]
    for text, start, end, confidence in syllables:
        buckets[bisect(BUCKETS, confidence) - 1].append((confidence, normalize(text) == gold[start:end]))
    figures = [(len(found) / len(syllables), *map(fmean, zip(*found, strict=True))) for found in buckets]
    return [" / ".join(f"{100 * share:.2f}" for share in row) for row in figures]


def calibration(shared: Path, work: Path) -> None:
    """On the test files, which tuned nothing."""
    files = (shared / "eval" / "restore" / f"{name}.txt" for name in TEST_FILES)
    lines = (normalize(line) for file in files for line in read_lines(file))
    # Offsets in the stripped text fit the gold text only where no mark stands alone.
    gold = "\n".join(line for line in lines if len(strip(line)) == len(line))
    rng = random.Random(0)
    half = re.sub(r"\w+", lambda word: strip(word[0]) if rng.random() < 0.5 else word[0], gold)
    for name, typed in {"Bare": strip(gold), "Half bare": half, "Accented": gold}.items():
        columns = [by_confidence(restorer, typed, gold) for restorer in RESTORERS.values()]
        rows = zip((f"From {least}" for least in BUCKETS), *columns, strict=True)
        print_table((f"{name}: share of syllables / mean confidence / right, %", *RESTORERS), list(rows))


def add_one_bigram(shared: Path, work: Path) -> None:
    text = unpack(shared / "data", "train", work / "train1.txt")
    counts = work / "bigrams.jsonl"
    if not counts.exists():
        write_bigrams(text, counts)
    model = LanguageModel.train(counts, smoothing="add-k", k=1)
    gold = lines_of(shared / "eval" / "restore" / "behitek-news.txt")
    restorers = {f"Add-one bigram, beam {beam}": Restorer(model, beam=beam) for beam in (1, 3, 10)}
    rows = [(name, both(evaluate_restoration(gold, restorer))) for name, restorer in restorers.items()]
    print_table(("behitek-news", "Syllables / sentences right, %"), rows)


def write_bigrams(text: Path, output: Path) -> None:
    """The baseline's counts: lower-case syllables, with no sentence markers."""
    from chuviet.lm import NgramCounts
    from chuviet.text import syllable

    counts = NgramCounts(text, 2, units="tokens", vietnamese=True, lowercase=True)
    followers: dict[str, dict[str, int]] = {word: {} for word in counts.vocabulary if syllable(word)}
    for words, count in counts:
        if len(words) == 2 and words[0] in followers and words[1] in followers:
            followers[words[0]][words[1]] = count
    rows = (
        {"s": word, "sum": sum(after.values()), "next": after} for word, after in followers.items() if after
    )
    output.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")


TABLES: dict[str, Callable[[Path, Path], None]] = {
    table.__name__: table for table in (test_sets, kenlm_baseline, real_input, calibration, add_one_bigram)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=TABLES)
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    for name in options.tables:
        TABLES[name](options.shared, options.work)


if __name__ == "__main__":
    main()
