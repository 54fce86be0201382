"""Unicode normal forms, in time that stays near linear."""

import re
import unicodedata
from itertools import groupby
from typing import Literal

# Python sorts combining marks by insertion, so thousands stacked on one letter would take minutes.
_MAYBE_MANY_MARKS = re.compile(r"[^\w\x00-\u02ff]{64,}")


def normal_form(form: Literal["NFC", "NFD"], text: str) -> str:
    # NFD has its marks in order, and asking whether it is NFC would compose it one more time.
    if unicodedata.is_normalized("NFD", text):
        return unicodedata.normalize(form, text)
    if unicodedata.is_normalized(form, text):
        return text
    return unicodedata.normalize(form, _MAYBE_MANY_MARKS.sub(_in_canonical_order, text))


def _in_canonical_order(run: re.Match[str]) -> str:
    parts = "".join(unicodedata.normalize("NFD", character) for character in run[0])
    groups = groupby(parts, lambda character: unicodedata.combining(character) > 0)
    return "".join(character for _, group in groups for character in sorted(group, key=unicodedata.combining))
