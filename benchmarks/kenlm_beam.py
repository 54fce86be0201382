"""The baseline for restoration. Needs build_binary and GNU time on PATH, and the kenlm module."""

import re
from collections import defaultdict
from pathlib import Path

import kenlm

from benchmarks.measure import CHUVIET, run, unpack
from chuviet import LanguageModel, strip
from chuviet.text import syllable

TOKEN = re.compile(r"\w+|[^\w\s]")


class PythonBeam:
    """The usual recipe: a pruned, quantised KenLM 4-gram of the lower-cased corpus, and a beam of 12."""

    def __init__(self, data: Path, work: Path) -> None:
        model, arpa, lowered = work / "baseline.trie", work / "baseline.arpa", work / "lowered.txt"
        if not model.exists():
            source = unpack(data, "train", work / "train1.txt")
            with source.open(encoding="utf-8") as lines, lowered.open("w", encoding="utf-8") as out:
                out.writelines(" ".join(TOKEN.findall(line.lower())) + "\n" for line in lines)
            # This is the model that lmplz estimates, as against_kenlm.py checks, and it is made sooner.
            run(*CHUVIET, "lm", "train", lowered, "--order", 4, "--prune", 2, 2, 3, 5, "-o", arpa)
            run("build_binary", "-q", 8, "-b", 8, "-a", 22, "trie", arpa, model)
        self.model = kenlm.Model(str(model))
        self.megabytes = model.stat().st_size / 1e6
        self.forms = defaultdict(list)
        for word in LanguageModel(arpa).vocabulary:
            if word.isascii() or syllable(word):
                self.forms[strip(word)].append(word)

    def restore(self, line: str) -> list[str]:
        start = kenlm.State()
        self.model.BeginSentenceWrite(start)
        beam = [(0.0, start, ())]
        for token in TOKEN.findall(line.lower()):
            best = {}  # of the paths that reach each state, since no other can win
            for score, state, words in beam:
                for word in self.forms.get(token) or [token]:
                    after = kenlm.State()
                    total = score + self.model.BaseScore(state, word, after)
                    if after not in best or total > best[after][0]:
                        best[after] = total, after, (*words, word)
            beam = sorted(best.values(), key=lambda item: -item[0])[:12]
        return list(
            max(beam, key=lambda item: item[0] + self.model.BaseScore(item[1], "</s>", kenlm.State()))[2]
        )
