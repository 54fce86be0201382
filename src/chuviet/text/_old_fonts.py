"""Text that was typed for TCVN3 or VNI fonts, or in VIQR. Their tables are in native/text/old_fonts.cpp.

A font's text reaches Unicode as the Latin-1 characters of its bytes. Some of those are Vietnamese letters
too, so a word such as "có" or "cã" may be in either. The other words of its line tell which.
"""

import re
from collections.abc import Iterator
from enum import Enum
from functools import lru_cache
from itertools import groupby
from typing import Literal, NamedTuple, TypeAlias, get_args

from chuviet import _native
from chuviet._unicode import normal_form
from chuviet.errors import InputError
from chuviet.text._viqr import read_viqr, viqr_runs

OldFont: TypeAlias = Literal["tcvn3", "vni", "viqr"]
OLD_FONTS: tuple[OldFont, ...] = get_args(OldFont)

_LETTER = r"A-Za-z\xc0-\xd6\xd8-\xf6\xf8-\u024f\u0300-\u036f\u1e00-\u1eff"
_TCVN3_LETTER = rf"{_LETTER}\xa1-\xae\xb5-\xb9\xbb-\xbe\xd7\xf7\u03bc"
_WORDS = {"vni": re.compile(f"[{_LETTER}]+"), "tcvn3": re.compile(f"[{_TCVN3_LETTER}]+")}
# TCVN3's ư is Latin-1's soft hyphen, which web pages and PDFs turn into a hyphen or a minus, or drop.
_WORD_WITH_HYPHEN = re.compile(
    rf"(?<![{_TCVN3_LETTER}\d-])(?=[-\u2212]?[{_TCVN3_LETTER}])"
    rf"[bcdghlmnprstvxBCDGHLMNPRSTVX®§]{{0,3}}[-\u2212][{_TCVN3_LETTER}]*+(?![\d-])|[{_TCVN3_LETTER}]+"
)
_SHOWN_OTHERWISE = str.maketrans("-\u2212\u03bc", "\xad\xad\xb5")
_PIECE = re.compile(r".{1,12}[^b-df-hj-np-tv-xzB-DF-HJ-NP-TV-XZ]*")  # native code reads short words only
_MEMORY = 3
_LONGEST = 200  # more letters in a row are data, and would swell the caches
_LINE = re.compile(r"[^\r\n]+")


class _Sign(Enum):
    """What a word shows of how it is written."""

    PLAIN = 0  # it is the same either way
    EITHER = 1
    UNICODE = 2
    FONT = 3


class _Reading(NamedTuple):
    letters: str
    sign: _Sign
    weight: int = 0
    """Of its evidence for the font: 1 if a foreign word or a slip could look the same, and 2 if not."""
    is_syllable: bool = True


class _Word(NamedTuple):
    start: int
    end: int
    reading: _Reading


Change: TypeAlias = tuple[int, int, str]


class OldFontReader:
    """Converts the lines of one text, in order, from a font that the user has named."""

    def __init__(self, font: OldFont) -> None:
        if font not in OLD_FONTS:
            raise InputError(f"legacy must be 'tcvn3', 'vni' or 'viqr', not {font!r}")
        self._font = font
        self._lead = 0  # of lines in the font over lines in Unicode, among the last few

    def convert(self, text: str) -> str:
        return _LINE.sub(lambda line: self._convert_line(line[0]), text)

    def _convert_line(self, line: str) -> str:
        if self._font != "viqr" and line.isascii():
            return line
        words = _words(line, self._font)
        old, new = _count(words, _Sign.FONT), _count(words, _Sign.UNICODE)
        self._lead = max(-_MEMORY, min(self._lead + (old > new) - (new > old), _MEMORY))
        whole = _is_whole(words) if old or new else self._lead >= 0
        pieces: list[str] = []
        copied = 0
        for start, end, letters in _changes(line, words if whole else _stretches(words, 1), self._font):
            pieces += line[copied:start], letters
            copied = end
        return "".join([*pieces, line[copied:]])


def recognised_changes(line: str) -> list[Change]:
    """The words that are in whichever old font the line shows, each with its span and its letters."""
    found = [(font, _recognised(line, font)) for font in OLD_FONTS]
    font, words = max(found, key=lambda pair: _weight(pair[1]))
    return list(_changes(line, words, font))


def _recognised(line: str, font: OldFont) -> list[_Word]:
    words = _words(line, font)
    if not _is_whole(words):
        return _stretches(words, 3)
    weight = _weight(words)
    strange = [line[word.start : word.end] for word in words if not word.reading.is_syllable]
    if font == "viqr":  # most of whose signs turn up in any text
        enough = weight >= 2 and 4 * weight >= len(words)
    else:
        # Êy and êi are slips, but no Vietnamese keyboard gives häc.
        is_telling = (
            len(words) > 1 and not strange and not _native.strip(line.encode(errors="ignore")).isascii()
        )
        enough = (weight >= 2 or (weight == 1 and is_telling)) and 6 * weight >= len(words)
    # In another language, some accented words would be syllables by chance, and as many would not.
    is_foreign = (
        len(strange) > max(len(words) // 2, weight) or 2 * sum(not w.isascii() for w in strange) > weight
    )
    return words if enough and not is_foreign else []


def _is_whole(words: list[_Word]) -> bool:
    """Whether the line is in the font, but for a stray word."""
    return _count(words, _Sign.FONT) > 4 * _count(words, _Sign.UNICODE)


def _stretches(words: list[_Word], least_weight: int) -> list[_Word]:
    """The parts of a mixed line that start and end with a word in the font, and have none in Unicode."""
    chosen: list[_Word] = []
    for _, group in groupby(words, lambda word: word.reading.sign is _Sign.UNICODE):
        run = list(group)
        if _weight(run) >= least_weight:
            shown = [at for at, word in enumerate(run) if word.reading.sign is _Sign.FONT]
            chosen += run[shown[0] : shown[-1] + 1]
    return chosen


def _count(words: list[_Word], sign: _Sign) -> int:
    return sum(word.reading.sign is sign for word in words)


def _weight(words: list[_Word]) -> int:
    return sum(word.reading.weight for word in words)


def _words(line: str, font: OldFont) -> list[_Word]:
    if font == "viqr":
        return [_Word(*run.span(), _read_viqr(run[0])) for run in viqr_runs(line) if len(run[0]) <= _LONGEST]
    pattern = _WORD_WITH_HYPHEN if font == "tcvn3" and "\xad" not in line else _WORDS[font]
    words = (word for word in pattern.finditer(line) if len(word[0]) <= _LONGEST)
    return [_Word(*word.span(), _read(word[0], font)) for word in words]


@lru_cache(maxsize=1 << 14)
def _read_viqr(typed: str) -> _Reading:
    letters = read_viqr(typed)
    is_syllable = _native.well_spelled(letters.rstrip("^(+'`?~."))
    if not typed.isascii():
        return _Reading(typed, _Sign.UNICODE if is_syllable else _Sign.PLAIN, 0, is_syllable)
    if letters == typed:
        return _Reading(typed, _Sign.PLAIN, 0, is_syllable)
    if not is_syllable or not re.search(r"[\^+`~]|[('?.][a-z]|^[dD][dD]", typed):
        return _Reading(letters, _Sign.EITHER, 0, is_syllable)
    is_sure = re.search(r"[\^(+]['`?~.]|[\^+`~][A-Za-z]", typed) and not re.search(r"\^\^|~~|\+\+", typed)
    return _Reading(letters, _Sign.FONT, 2 if is_sure else 1)


@lru_cache(maxsize=1 << 14)
def _read(word: str, font: OldFont) -> _Reading:
    typed = normal_form("NFC", word)
    letters = _letters(typed.translate(_SHOWN_OTHERWISE), font)
    is_syllable = letters is not None and _native.well_spelled(letters)
    if hyphen := re.search("[-\u2212]", typed):
        if is_syllable and letters:
            return _Reading(letters, _Sign.EITHER) if typed.isascii() else _Reading(letters, _Sign.FONT, 1)
        before, after = (_read(part, font) for part in (typed[: hyphen.start()], typed[hyphen.end() :]))
        return after._replace(letters=before.letters + hyphen[0] + after.letters)
    if letters == typed:
        return _Reading(word, _Sign.PLAIN, 0, is_syllable or _could_gain_tone(typed))
    if _native.well_spelled(typed) and not (is_syllable and _is_mixed(typed)):
        either = is_syllable or len(typed) == 1
        return _Reading(letters, _Sign.EITHER) if letters and either else _Reading(word, _Sign.UNICODE)
    if letters is None:
        return _Reading(word, _Sign.UNICODE if re.search("[ăđơưĂĐƠƯẠ-ỹ]", typed) else _Sign.PLAIN, 0, False)
    if font == "tcvn3" and not is_syllable:
        with_horn = re.sub("(?=[ơờởỡớợ])", "ư", letters, count=1)
        if _native.well_spelled(with_horn):
            letters, is_syllable = with_horn, True
    weight = _evidence(typed, letters, font) if is_syllable else 0
    return _Reading(letters, _Sign.FONT if weight else _Sign.EITHER, weight, is_syllable)


def _could_gain_tone(word: str) -> bool:
    """Such as hoc and tôt, whose last letter needs one."""
    return _native.well_spelled(re.sub("(?i)([aeiouyâêô])(?=[cpt]h?$)", "\\1\u0301", word))


def _letters(typed: str, font: OldFont) -> str | None:
    pieces = [_native.read_old_font(piece, font) for piece in _PIECE.findall(typed)]
    return None if None in pieces else "".join(filter(None, pieces))


def _evidence(typed: str, letters: str, font: OldFont) -> int:
    if len(typed) == 1 or typed in ("µm", "μm") or (_could_gain_tone(typed) and not _is_mixed(typed)):
        return 0
    if _native.syllable(typed.encode()) and not _is_mixed(typed):
        return 1  # xaõ is VNI's xã, or a slip for xão
    if font == "vni":
        if len(letters) < len(typed):
            return 2
        return 0 if re.fullmatch("[A-Za-zöÖ]+", typed) else 1  # OCR often gives ö for ô
    has_symbol = not typed.isalpha() or re.search("[ªµß]", typed)
    return 2 if has_symbol or _is_mixed(typed) else 1


def _is_mixed(word: str) -> bool:
    return word[1:] != word[1:].lower() and not word.isupper()


def _changes(line: str, words: list[_Word], font: OldFont) -> Iterator[Change]:
    spellings = [word.reading.letters for word in words]
    for word, letters in zip(words, _in_capitals(spellings) if font == "tcvn3" else spellings, strict=True):
        if word.reading.letters != line[word.start : word.end]:
            yield word.start, word.end, letters


def _in_capitals(words: list[str]) -> list[str]:
    """TCVN3 has no toned capitals; a second font drew them. So HộI is HỘI, and Xã beside it is XÃ."""
    cases = [_is_large(word) for word in words]
    before, after = _nearest(cases), _nearest(cases[::-1])[::-1]
    return [
        word.upper() if case or (case is None and {left, right} - {None} == {True}) else word
        for word, case, left, right in zip(words, cases, before, after, strict=True)
    ]


@lru_cache(maxsize=1 << 14)
def _is_large(word: str) -> bool | None:
    """None if its letters do not show. An abbreviation is in capitals in either font."""
    if re.search("[a-z]", word):
        return False
    if any(map(str.isupper, word[1:])):
        return True if _native.syllable(word.encode()) or not word.isupper() else None
    return False if re.match("[ăâêôơưđ]", word) else None


def _nearest(cases: list[bool | None]) -> list[bool | None]:
    found: list[bool | None] = []
    last = None
    for case in cases:
        found.append(last)
        last = last if case is None else case
    return found
