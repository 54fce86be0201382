"""Decoding Telex and VNI in several typing styles, and how much other text it disturbs.

    python -m benchmarks.keystrokes DATA WORK [--every N]

Needs the `treebank` package, whose test text stands for English.
"""

import argparse
import re
import time
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.measure import print_table, unpack
from chuviet import Restorer, normalize, strip
from chuviet.tasks.restorer._keystrokes import KeystrokeDecoder
from chuviet.tasks.restorer._model import bundled_model
from chuviet.text import syllable

WORD = re.compile(r"\w+")
TONES = "\u0301\u0300\u0309\u0303\u0323"
TELEX = dict(zip("âêôăơưđ" + TONES, "aeowwwdsfrxj", strict=True))
VNI = dict(zip("âêôăơưđ" + TONES, "666877912345", strict=True))


class Style(NamedTuple):
    """An encoder that shares nothing with the decoder: it goes from letters to keys by table."""

    method: str
    early_tone: bool = False
    late_shapes: bool = False
    short_horns: bool = False
    brackets: bool = False

    def type_word(self, word: str) -> str:
        keys = TELEX if self.method == "telex" else VNI
        typed = late = last = ""
        for place, letter in enumerate(word):
            parts = unicodedata.normalize("NFD", letter.lower())
            tone = "".join(keys[part] for part in parts if part in TONES)
            shaped = unicodedata.normalize("NFC", "".join(part for part in parts if part not in TONES))
            base, shape = strip(letter), keys.get(shaped, "")
            if self.brackets and shaped in "ơư" and len(word) > 1 and not word.isupper():
                base, shape = ("[]" if letter.islower() else "{}")["ơư".index(shaped)], ""
            elif shaped == "ư" and strip(word[place + 1 : place + 2]).lower() == "o":
                shape = "" if self.short_horns or self.late_shapes else shape
            elif shaped == "ư" and self.short_horns and self.method == "telex":
                base, shape = "w" if letter.islower() else "W", ""
            elif shaped == "o" and typed.lower().endswith("o") and self.method == "telex":
                base *= 2
            typed += base + shape * (not self.late_shapes) + tone * self.early_tone
            late += shape * self.late_shapes
            last += tone * (not self.early_tone)
        typed += late + last
        return typed.upper() if word.isupper() and word[1:] else typed

    def type_line(self, line: str, has_keys: Callable[[str], object] = syllable) -> str:
        """Any other word, English included, is typed without marks."""
        return WORD.sub(lambda word: self.type_word(word[0]) if has_keys(word[0]) else strip(word[0]), line)


STYLES = {
    "Telex, tone last: dduwowngf": Style("telex"),
    "Telex, tone after its vowel: dduwowfng": Style("telex", early_tone=True),
    "Telex, uow and lone w: dduowngf": Style("telex", short_horns=True),
    "Telex, every key last: duongdwf": Style("telex", late_shapes=True),
    "Telex, brackets: dd][ngf": Style("telex", brackets=True),
    "VNI, tone last: d9u7o7ng2": Style("vni"),
    "VNI, tone after its vowel: d9uo72ng": Style("vni", early_tone=True, short_horns=True),
    "VNI, every key last: duong972": Style("vni", late_shapes=True),
}


def word_pairs(expected: list[str], found: list[str]) -> Iterator[tuple[str, str]]:
    for one, other in zip(expected, found, strict=True):
        # Brackets that were not read as keys leave a word in pieces, so each chunk is compared apart.
        for chunk, same in zip(normalize(one).split(), normalize(other).split(), strict=True):
            wanted, given = WORD.findall(chunk), WORD.findall(same)
            yield from zip(wanted, given if len(given) == len(wanted) else [""] * len(wanted), strict=True)


def per_cent(pairs: list[tuple[str, str]], counted: Callable[[str], object]) -> str:
    same = [expected == found for expected, found in pairs if counted(expected)]
    return f"{100 * sum(same) / len(same):.2f}"


def is_foreign(word: str) -> bool:
    return word.isascii() and not word.isdigit() and not syllable(word)


def is_irregular(word: str) -> bool:
    """Such as Đắk and HĐND, but also slips and glued words, which no rule would decode."""
    has_capitals = word.isalpha() and len(word) > 1 and (word.isupper() or word.istitle())
    return has_capitals and not syllable(word) and bool(re.search("[ăâđêôơưạ-ỹ]", word.lower()))


def irregular_rows(lines: list[str]) -> Iterator[tuple[str, ...]]:
    decoder = KeystrokeDecoder(bundled_model(), "auto")
    lines = [line for line in lines if any(map(is_irregular, WORD.findall(line)))]
    for method in ("telex", "vni"):
        typed = (
            Style(method).type_line(line, lambda word: syllable(word) or is_irregular(word)) for line in lines
        )
        pairs = list(word_pairs(lines, [decoder.rewrite(line.encode()).decode() for line in typed]))
        yield method, str(sum(is_irregular(word) for word, _ in pairs)), per_cent(pairs, is_irregular)


def typed_rows(lines: list[str]) -> Iterator[tuple[str, ...]]:
    decoder, restorer = KeystrokeDecoder(bundled_model(), "auto"), Restorer(fast=True, keys="auto")
    for name, style in STYLES.items():
        typed = list(map(style.type_line, lines))
        start = time.process_time()
        decoded = [decoder.rewrite(line.encode()).decode() for line in typed]
        seconds = time.process_time() - start
        pairs, restored = list(word_pairs(lines, decoded)), list(word_pairs(lines, restorer.restore(typed)))
        shares = per_cent(pairs, syllable), per_cent(restored, syllable), per_cent(pairs, is_foreign)
        yield name, *shares, f"{len(pairs) / seconds:,.0f}"


def untyped_rows(texts: dict[str, list[str]]) -> Iterator[tuple[str, ...]]:
    decoder = KeystrokeDecoder(bundled_model(), "auto")
    for name, lines in texts.items():
        edits = [len(decoder.decode(line)) for line in lines]
        words = sum(len(WORD.findall(line)) for line in lines)
        yield (
            name,
            f"{words:,}",
            f"{100 * sum(edits) / words:.3f}",
            f"{100 * sum(map(bool, edits)) / len(lines):.2f}",
        )


def main() -> None:
    import treebank

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds corpus/")
    parser.add_argument("work", type=Path, help="a folder for the unpacked text")
    parser.add_argument("--every", type=int, default=25, help="use every so many lines of dev")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    sample = unpack(options.data, "dev", options.work / f"dev{options.every}.txt", every=options.every)
    lines = normalize(sample.read_text(encoding="utf-8")).splitlines()

    header = (
        "Style",
        "Syllables right, %",
        "After restoring, %",
        "Other words and codes kept, %",
        "Words a second",
    )
    print_table(header, typed_rows(lines))
    whole = normalize(unpack(options.data, "dev", options.work / "dev.txt").read_text(encoding="utf-8"))
    header = ("Method", "Names and abbreviations that are no syllables", "Right, %")
    print_table(header, irregular_rows(whole.split("\n")))
    # The treebank writes <unk> and N for rare words and numbers.
    english = [re.sub(r"<unk>|\bN\b", "", line) for line in treebank.penn["test"].splitlines()]
    texts = {"English": english, "Vietnamese": lines, "Vietnamese without marks": list(map(strip, lines))}
    print_table(
        ("Text without keystrokes", "Words", "Words changed, %", "Lines changed, %"), untyped_rows(texts)
    )


if __name__ == "__main__":
    main()
