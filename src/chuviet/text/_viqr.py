"""Words in VIQR, as RFC 1456 has it. Its signs are punctuation too, and few writers escape them."""

import re
from collections.abc import Iterator
from functools import lru_cache

from chuviet import _native

# A link, or letters with the signs among and after them. A backslash keeps a sign or a d from joining.
_RUN = re.compile(
    r"(?P<link>(?:[a-z]{1,8}://|www\.)\S++|[\w.+-]{1,64}+@\w[\w.-]*+)"
    r"|[^\W\d_](?:[^\W\d_]|[\u0300-\u036f]|\\?[\^(+'`?~.]|(?<=[dD])\\(?=[dD]))*+"
)
_ESCAPE = re.compile(r"\\(?=.)")
_LETTERS = re.compile(r"(?:[aeiouyAEIOUY][\^(+]?['`?~.]?|[A-Za-z]){1,24}")
_SURE_SIGN = re.compile(r"(?i)[aeo]\^|[ou]\+|a\(['`?~.]|[aeiouy][`~]|^dd")
_ABBREVIATION = re.compile(r"[B-DF-HJ-NP-TV-XZ]*DD[A-Z]{0,4}")
_LONGEST = 48


def viqr_runs(line: str) -> Iterator[re.Match[str]]:
    return (run for run in _RUN.finditer(line) if not run["link"])


@lru_cache(maxsize=1 << 14)
def read_viqr(run: str) -> str:
    """The letters of a run, with the signs that are punctuation."""
    if not run.isascii():
        return run
    pieces = []
    for part in _ESCAPE.split(run):
        at = 0
        while at < len(part):
            size, letters = _first_word(part[at : at + _LONGEST])
            pieces.append(letters)
            at += size
    return "".join(pieces)


def _first_word(text: str) -> tuple[int, str]:
    """How much of `text` its first word or sign takes, and what that spells."""
    if not (found := _LETTERS.match(text)):
        return 1, text[0]
    word = found[0]
    if text[len(word) - 1 :].startswith("...") and not text[len(word) - 1 :].startswith("...."):
        word = word[:-1]
    ends = [len(word), *(at for at in range(len(word) - 1, 0, -1) if word[at] in "('?.~`")]
    readings = [(end, _native.read_old_font(word[:end], "viqr")) for end in ends]
    for end, letters in readings:
        if letters and _is_meant(word[:end], letters, text[end:]):
            return end, letters
    bare = word.rstrip("('?.") if not _native.well_spelled(_like_native(readings[0][1] or "")) else word
    if _SURE_SIGN.search(bare) and (letters := _native.read_old_font(bare, "viqr")):
        return len(bare), letters  # o^to^, Kro^ng
    if _ABBREVIATION.fullmatch(bare):
        return len(bare), bare.replace("DD", "Đ")
    return len(word), word


def _is_meant(typed: str, letters: str, rest: str) -> bool:
    if len(letters) == 1 and not rest:
        return True
    if typed == "I'm" or re.match(r"[^a-z]?[a-z]*[\^+]|[`~]|[.?'(][a-z]", rest):  # o^to^, ho.c.vn
        return False
    if _native.well_spelled(_like_native(letters)):
        return True
    # A tone on the wrong vowel is a slip, unless its sign could be punctuation.
    return typed[-1] not in "'?." and _native.syllable(letters.encode()) is not None


def _like_native(letters: str) -> str:
    """Place names have k for c: Đắk Lắk, Bắc Kạn."""
    return (
        re.sub(r"^K(?![hHeEiIyY])(?=.*[nN])|(?<=.)[kK]$", "c", letters) if letters[:1].isupper() else letters
    )
