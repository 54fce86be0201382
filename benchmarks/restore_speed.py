"""Speed, start-up and memory of restoration, beside a Python beam search over the kenlm module.

    python -m benchmarks.restore_speed DATA WORK [--huge]

Needs lmplz, build_binary and GNU time on PATH, and the kenlm module.
"""

import argparse
import re
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import kenlm

from benchmarks.measure import CHUVIET, print_table, run, unpack
from chuviet import LanguageModel, strip
from chuviet.text import syllable

TOKEN = re.compile(r"\w+|[^\w\s]")
SYLLABLE = re.compile(r"[^\W\d_]+")

Row = tuple[str, str, str]


class PythonBeam:
    """The usual recipe: a pruned, quantised KenLM 4-gram of the lower-cased corpus, and a beam of 12."""

    def __init__(self, data: Path, work: Path) -> None:
        model, arpa, lowered = work / "baseline.trie", work / "baseline.arpa", work / "lowered.txt"
        if not model.exists():
            source = unpack(data, "train", work / "train1.txt")
            with source.open(encoding="utf-8") as lines, lowered.open("w", encoding="utf-8") as out:
                out.writelines(" ".join(TOKEN.findall(line.lower())) + "\n" for line in lines)
            run(
                *CHUVIET, "lm", "train", lowered, "--order", 4, "--prune", 2, 2, 3, 5, "-o", arpa
            )  # equals lmplz's
            run("build_binary", "-q", 8, "-b", 8, "-a", 22, "trie", arpa, model)
        self.model = kenlm.Model(str(model))
        self.forms = defaultdict(list)
        for word in LanguageModel(arpa).vocabulary:
            if word.isascii() or syllable(word):
                self.forms[strip(word)].append(word)

    def restore(self, line: str) -> list[str]:
        start = kenlm.State()
        self.model.BeginSentenceWrite(start)
        beam = [(0.0, start, ())]
        for token in TOKEN.findall(line.lower()):
            extended = []
            for score, state, words in beam:
                for word in self.forms.get(token) or [token]:
                    after = kenlm.State()
                    extended.append((score + self.model.BaseScore(state, word, after), after, (*words, word)))
            beam = sorted(extended, key=lambda item: -item[0])[:12]
        return list(
            max(beam, key=lambda item: item[0] + self.model.BaseScore(item[1], "</s>", kenlm.State()))[2]
        )

    def syllables_a_second(self, lines: list[str]) -> float:
        start = time.perf_counter()
        for line in lines:
            self.restore(line)
        return len(SYLLABLE.findall("\n".join(lines))) / (time.perf_counter() - start)


def speed(options: tuple[str, ...], text: str, source: Path, baseline: float) -> Iterator[Row]:
    restore = (*CHUVIET, "restore", *options)
    source.write_text(text, encoding="utf-8")
    syllables = len(SYLLABLE.findall(text))
    one, two = (syllables / run(*restore, "-i", source, "--threads", n, repeat=3).seconds for n in (1, 2))
    yield "One thread", f"{one:,.0f} syllables/s", f"{one / baseline:.1f} × the Python beam"
    yield "Two threads", f"{two:,.0f} syllables/s", f"{two / one:.2f} × one thread"

    sentence = run(*restore, "toi yeu viet nam", repeat=10).seconds
    numpy = run(sys.executable, "-c", "import numpy", repeat=10).seconds
    yield "One sentence", f"{sentence:.3f} s", f"{sentence / numpy:.2f} × `import numpy`"


def growth(options: tuple[str, ...], text: str, source: Path, sizes: list[int]) -> Iterator[Row]:
    encoded = text.encode("ascii", "ignore")
    for megabytes, one_line in [*((size, False) for size in sizes), (1, True), (10, True)]:
        piece = encoded.replace(b"\n", b" ") if one_line else encoded
        with source.open("wb") as file:
            while (missing := megabytes * 10**6 - file.tell()) > 0:
                file.write(piece[:missing])
        cost = run(*CHUVIET, "restore", *options, "-i", source)
        name = f"{megabytes:,} MB{' in one line' * one_line}"
        yield name, f"{cost.seconds:.1f} s, {cost.megabytes:.0f} MB of memory", ""


def measure(data: Path, work: Path, huge: bool) -> Iterator[tuple[str, ...]]:
    bare = strip(unpack(data, "dev", work / "dev.txt").read_text(encoding="utf-8"))
    peer = PythonBeam(data, work)
    baseline = max(peer.syllables_a_second(bare.splitlines()[::50]) for _ in range(3))
    yield "Python beam", "One thread", f"{baseline:,.0f} syllables/s", ""

    source = work / "bare.txt"
    for name, options, copies, sizes in (
        ("`--fast`", ("--fast",), 4, [1, 1000 if huge else 100]),
        ("Default", (), 1, [1, 30]),
    ):
        for row in chain(
            speed(options, bare * copies, source, baseline), growth(options, bare, source, sizes)
        ):
            yield name, *row
    source.unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--huge", action="store_true", help="give --fast 1 GB, not 100 MB")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    print_table(("Restorer", "Job", "Result", "Ratio"), measure(options.data, options.work, options.huge))


if __name__ == "__main__":
    main()
