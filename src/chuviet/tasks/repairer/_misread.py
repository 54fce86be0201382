"""UTF-8 that was read as a code page. ftfy decodes it; this adds what ftfy does not know of Vietnamese."""

import re
import unicodedata
from contextlib import suppress
from functools import lru_cache
from itertools import product
from operator import add

from chuviet import _native
from chuviet.tasks._edits import Edit
from chuviet.text import _encode

_GARBLED = 2
# The last byte of à, Ạ, Ơ and Ỡ shows as a no-break space, which often becomes a plain one.
_RUN = re.compile(r"[^\x00-\x7f]++(?:(?<=[ÃÆ]) |(?<=áº|á») )?")
_LONGEST_RUN = 1000
# ftfy's own search leaves out Windows-1258, and passes over short runs that native code is sure of.
_CODE_PAGES = ("sloppy-windows-1252", "latin-1", "sloppy-windows-1258", "macroman", "cp437")
# These bytes show as nothing, so they are often dropped or replaced.
_LOST_BYTES = "\x81\x8d\x8f\x90\x9d\xad"
_CUT_SHORT = re.compile("(?:(?<=á»|áº)|(?<=[ÄÃ]))(?:\ufffd|(?=[ÃÄÅÆá]|$))")
_PLAIN_LETTERS = re.compile("[A-Za-z]{0,8}")


def misread_edits(line: str) -> list[Edit]:
    """An edit for each run of misread characters."""
    runs = [(run, _verdict(line, run)) for run in _RUN.finditer(line) if len(run[0]) <= _LONGEST_RUN]
    if not any(verdict == _GARBLED for _, verdict in runs):
        return []
    # In a line that is partly sound, ĐÃ BÁN is likelier than a misread à.
    mixed = any(not verdict and _is_sound(run[0]) for run, verdict in runs)
    edits = []
    for run, verdict in runs:
        if verdict == _GARBLED or not mixed:
            before = _plain_letters(line[max(run.start() - 8, 0) : run.start()][::-1])[::-1]
            text = _decoded(run[0], before, line[run.end() : run.end() + 8], bool(verdict))
            if text != run[0]:
                edits.append(Edit(*run.span(), text))
    return edits


def _verdict(line: str, run: re.Match[str]) -> int:
    if run[0] in ("Ã ", "Ã\xa0") and not line[run.start() - 1 : run.start()].isupper():
        return _GARBLED
    return _native.misread(_encode(line[run.start() : run.end() + 1]))


def _is_sound(run: str) -> bool:
    return bool(re.search("[đơưĐƠƯẠ-ỹ]", run)) and _through_ftfy(run, False) == run


def _plain_letters(text: str) -> str:
    return next(_PLAIN_LETTERS.finditer(text))[0]


def _decoded(run: str, before: str, rest: str, is_suspect: bool) -> str:
    """`before` is the start of its word, and `rest` is what follows it."""
    after = _plain_letters(rest)
    if run.endswith(" "):
        letters = _through_ftfy(run[:-1] + "\xa0", False)
        if letters[-1] == "à" or (letters[-1] != "\xa0" and _is_syllable(before + letters + after)):
            # Two spaces may have become one: "hÃ ng" is hàng, but "vÃ con" is và con.
            goes_on = re.match("[ÃÄÅÆá]", rest[len(after) :])
            joins = (
                _is_syllable(before + letters + after) and not goes_on if after else rest[:1] in " .,;:!?)]-"
            )
            return letters if joins else letters + " "
        return _decoded(run[:-1], before, "", is_suspect) + " "
    first, *others = _CUT_SHORT.split(run)
    if 0 < len(others) <= 2:
        fillings = product(_LOST_BYTES, repeat=len(others))
        options = {_through_ftfy(first + "".join(map(add, lost, others)), False) for lost in fillings}
        syllables = [text for text in options if _is_syllable(before + text + after)]
        if len(syllables) == 1:
            return syllables[0]
    text = _through_ftfy(run, is_suspect)
    # A capital and a soft hyphen, say, are by chance a letter of another script.
    return run if "\ufffd" in text or ((before or after) and _has_other_script(text)) else text


def _is_syllable(word: str) -> bool:
    return word.isalpha() and (word[1:] == word[1:].lower() or word.isupper()) and _native.well_spelled(word)


def _has_other_script(text: str) -> bool:
    return any(c > "\u02ff" and c.isalpha() and not unicodedata.name(c, "").startswith("LATIN") for c in text)


@lru_cache(maxsize=1 << 12)
def _through_ftfy(run: str, is_suspect: bool) -> str:
    import ftfy

    for page in _CODE_PAGES:
        with suppress(UnicodeError):
            text = ftfy.apply_plan(run, [("encode", page), ("decode", "utf-8")])
            if not _has_other_script(text):
                return text
    return ftfy.fix_encoding(run, fix_c1_controls=False, restore_byte_a0=False) if is_suspect else run
