"""What the bundled models score on the labelled lines. This prints each figure beside its floor:

python -m tests.accuracy.figures
"""

import re
from functools import partial
from pathlib import Path
from statistics import fmean

from benchmarks.keystrokes import STYLES
from benchmarks.measure import print_table
from benchmarks.repair_damage import Damage
from chuviet import (
    Restorer,
    Segmenter,
    Tagger,
    evaluate_entities,
    evaluate_repair,
    evaluate_restoration,
    evaluate_segmentation,
    normalize,
    repair,
    strip,
    suggest,
)
from tests.accuracy.floors import FLOORS
from tests.accuracy.labelled import KINDS, LINES

TEXTS = [line.text for line in LINES]
SYLLABLE = re.compile(r"\b[^\W\d]+\b")
SIGN = re.compile(r"(?<=\w)[,.:](?= |$)")
TYPINGS = {"as written": str, "no marks": strip, "no marks, lower case": lambda text: strip(text).lower()}


def restoration(fast, lines):
    """Syllables right."""
    return evaluate_restoration([line.text for line in lines], Restorer(fast=fast)).syllable_accuracy


def left_alone(fast):
    """Accented lines that stay as they are."""
    return 100 * fmean(map(str.__eq__, TEXTS, Restorer(fast=fast).restore(TEXTS)))


def repair_of(kind):
    """Error reduction, with one word of each line damaged."""
    damage = Damage(TEXTS)
    return evaluate_repair([damage.one_word(text, kind) for text in TEXTS], TEXTS).error_reduction


def keystrokes(method):
    """Syllables right, with the lines typed in each of the method's styles in turn."""
    styles = [style for style in STYLES.values() if style.method == method]
    typed = [styles[number % len(styles)].type_line(text) for number, text in enumerate(TEXTS)]
    return evaluate_restoration(TEXTS, Restorer(keys="auto").restore(typed)).syllable_accuracy


def suggestion(retype, letters):
    """Syllables that are among three suggestions, once so many of their letters are typed."""

    def is_offered(text, syllable):
        typed = retype(text[: syllable.start()]) + strip(syllable[0][:letters])
        offered = [normalize(found.text).lower() for found in suggest(typed, 3, complete=bool(letters))]
        return normalize(syllable[0]).lower() in offered

    return 100 * fmean(is_offered(text, syllable) for text in TEXTS for syllable in SYLLABLE.finditer(text))


def segmentation(retype, model=None):
    """Word F1."""
    gold = [SIGN.sub(r" \g<0>", retype(line.segmented)) for line in LINES]
    return evaluate_segmentation(gold, Segmenter(model).segment(list(map(retype, TEXTS)))).f1


def entities(retype, model=None):
    """F1 of all levels."""
    found = Tagger(model).entities(list(map(retype, TEXTS)))
    return evaluate_entities([line.spans for line in LINES], found).all_levels.f1


# A saved segmenter or tagger reads bare text through whichever restorer is bundled. Those in
# tests/store/version_1 are too small to show what a change of restorer does to them.
RELEASED = Path(__file__).with_name("released")
MEASURES = {
    **{
        f"{name}: {kind}": partial(restoration, fast, lines)
        for name, fast in [("restore", False), ("restore --fast", True)]
        for kind, lines in {"all": LINES, **KINDS}.items()
    },
    "restore: accented lines left alone": partial(left_alone, False),
    "restore --fast: accented lines left alone": partial(left_alone, True),
    "repair: wrong marks": partial(repair_of, "wrong_mark"),
    "repair: slips": partial(repair_of, "slip"),
    "repair: right lines left alone": lambda: 100 * fmean(map(str.__eq__, TEXTS, repair(TEXTS))),
    "keystrokes: Telex": partial(keystrokes, "telex"),
    "keystrokes: VNI": partial(keystrokes, "vni"),
    "suggest: as written": partial(suggestion, str, 0),
    "suggest: no marks": partial(suggestion, strip, 0),
    "suggest: after one letter": partial(suggestion, str, 1),
    **{f"segment: {name}": partial(segmentation, retype) for name, retype in TYPINGS.items()},
    **{
        f"released segmenter: {name}": partial(segmentation, retype, RELEASED / "segmenter.lm")
        for name, retype in TYPINGS.items()
    },
    **{f"ner: {name}": partial(entities, retype) for name, retype in TYPINGS.items()},
    **{
        f"released tagger: {name}": partial(entities, retype, RELEASED / "tagger.lm")
        for name, retype in TYPINGS.items()
    },
}

if __name__ == "__main__":
    rows = ((name, f"{measure():.2f}", FLOORS.get(name, "")) for name, measure in MEASURES.items())
    print_table(("Per cent", "Now", "Floor"), rows)
