"""What `chuviet repair` mends, what it leaves alone, and how fast it is.

    python -m benchmarks.repair SHARED [--comments FILE] [--lines N] [--tables NAME...]

SHARED holds eval/restore. FILE is test_data.json of AnhHoang0529/Small-LexNormViHSD, which is for
research only.
"""

import argparse
import json
import re
import time
from collections.abc import Callable
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from benchmarks.measure import print_table
from benchmarks.repair_damage import WORD, Damage
from chuviet import Repairer, Restorer, evaluate_repair, normalize, strip
from chuviet._files import read_lines
from chuviet.tasks.repairer._weights import BUNDLED_SPELLINGS

ONE_ERROR = {
    "A wrong mark": "wrong_mark", "Hỏi against ngã": "hook_for_tilde", "A regional confusion": "regional",
    "A slip of one key": "slip",
}  # fmt: skip
FOREIGN_ACCENTS = str.maketrans("ôăư", "öãü")
LOST_LETTERS = re.compile("[\u1ea0-\u1ef9]")


class Texts(NamedTuple):
    folder: Path
    limit: int
    comments: list[tuple[str, str]]
    """As typed, and as meant."""

    def lines(self, name: str) -> list[str]:
        return list(read_lines(self.folder / f"{name}.txt"))[: self.limit]


@cache
def systems() -> dict[str, Callable[..., list[str]]]:
    return {
        "repair": Repairer().repair,
        "repair --fast": Repairer(fast=True).repair,
        "restore": Restorer().restore,
    }


def per_cent(part: float, whole: float) -> str:
    return f"{100 * part / whole:.1f}"


def changed(before: list[str], after: list[str]) -> str:
    return f"{100 * sum(map(str.__ne__, before, after)) / len(before):.2f}"


def comments(texts: Texts) -> None:
    typed, gold = map(list, zip(*texts.comments, strict=True))
    rows = []
    for name, mend in (
        systems() | {"repair --min-confidence 0.9": Repairer(min_confidence=0.9).repair}
    ).items():
        score = evaluate_repair(typed, gold, mend(typed))
        rows.append(
            [name, *(f"{rate:.1f}" for rate in (score.error_reduction, score.precision, score.recall))]
        )
    print_table(["Real comments", "Error reduction", "Precision", "Recall"], rows)


def right_text(texts: Texts) -> None:
    sets = {name: texts.lines(name) for name in ("news", "behitek-news", "literature", "wiki", "legal")}
    rows = (
        [name, *(changed(lines, mend(lines)) for lines in sets.values())] for name, mend in systems().items()
    )
    print_table(["Sentences changed, %", *sets], rows)


def damaged_news(texts: Texts) -> None:
    news = texts.lines("news")
    damage, rows = Damage(news), []
    sets = {name: [damage.one_word(line, kind) for line in news] for name, kind in ONE_ERROR.items()}
    sets["Foreign accents on every ô, ă and ư"] = [line.translate(FOREIGN_ACCENTS) for line in news]
    sets["Every letter from U+1EA0 lost"] = [LOST_LETTERS.sub("", line) for line in news]
    for name, typed in sets.items():
        scores = [
            evaluate_repair(typed, news, systems()[system](typed)) for system in ("repair", "repair --fast")
        ]
        rows.append([name, *(f"{rate:.1f}" for score in scores for rate in (score.recall, score.precision))])
    print_table(["Put into news", "Mended", "Edits right", "Mended, --fast", "Edits right, --fast"], rows)


def boundaries(line: str) -> set[int]:
    return set(accumulate(map(len, strip(line).split()[:-1])))


def spaces(texts: Texts) -> None:
    news = [normalize(line) for line in texts.lines("news")]
    glued = [strip(line).replace(" ", "") for line in news]
    repaired = systems()["repair"](glued)
    pairs = [
        (boundaries(right), boundaries(got) if strip(got).replace(" ", "") == typed else set())
        for right, typed, got in zip(news, glued, repaired, strict=True)
    ]
    found, wanted, made = (
        sum(map(len, sets)) for sets in zip(*((w & g, w, g) for w, g in pairs), strict=True)
    )
    words = sum(len(WORD.findall(line)) for line in news)
    right = words - evaluate_repair(glued, news, repaired).errors_after
    row = ["repair", per_cent(found, wanted), per_cent(found, made), per_cent(right, words)]
    print_table(
        ["Bare news without spaces", "Boundaries found", "Boundaries right", "Syllables right"], [row]
    )


def twice(texts: Texts) -> None:
    news, mend = texts.lines("news"), systems()["repair"]
    sets = {"news": news, "bare news": list(map(strip, news)), "reviews": texts.lines("reviews")}
    sets |= {"comments": [typed for typed, _ in texts.comments]} if texts.comments else {}
    rows = []
    for name, lines in sets.items():
        once = mend(lines)
        words = sum(len(line.split()) for line in once)
        again = sum(len(result.edits) for result in Repairer()._analyze_batch(once))
        rows.append([name, changed(once, mend(once)), f"{100 * again / words:.3f}"])
    print_table(["Repaired a second time", "Lines changed, %", "Words changed, %"], rows)


def speed(texts: Texts) -> None:
    def seconds(mend: Callable[..., object], lines: list[str]) -> float:
        start = time.process_time()
        mend(lines, threads=1)
        return time.process_time() - start

    news, peers = texts.lines("news"), [*systems().values(), Restorer(fast=True).restore]
    rows = []
    for name, lines in {
        "news": news,
        "bare news": list(map(strip, news)),
        "reviews": texts.lines("reviews"),
    }.items():
        repair, fast, restore, fast_restore = (min(seconds(mend, lines) for _ in range(2)) for mend in peers)
        rows.append([name, f"{restore / repair:.2f}", f"{restore / fast:.2f}", f"{fast_restore / fast:.2f}"])
    print_table(["Speed", "repair / restore", "repair --fast / restore", "Both --fast"], rows)
    run = "".join(WORD.findall(strip(" ".join(news)).lower()))
    rows = [
        [f"{size:,}", f"{seconds(peers[0], [(run * (size // len(run) + 1))[:size]]):.1f}"]
        for size in (10**5, 10**6)
    ]
    print_table(["Letters in one line without spaces", "CPU seconds"], rows)
    print(f"\nThe table of spellings has {BUNDLED_SPELLINGS.stat().st_size:,} bytes.")


TABLES = {table.__name__: table for table in (comments, right_text, damaged_news, spaces, twice, speed)}


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure chuviet repair.")
    parser.add_argument("shared", type=Path)
    parser.add_argument("--comments", type=Path)
    parser.add_argument("--lines", type=int, default=1500, help="of each test file")
    parser.add_argument("--tables", nargs="+", choices=TABLES, default=TABLES)
    options = parser.parse_args()

    labelled = json.loads(options.comments.read_text(encoding="utf-8")) if options.comments else []
    pairs = [(" ".join(comment["input"]), " ".join(comment["output"])) for comment in labelled]
    for name in options.tables:
        if pairs or name != "comments":
            TABLES[name](Texts(options.shared / "eval" / "restore", options.lines, pairs))


if __name__ == "__main__":
    main()
