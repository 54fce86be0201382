"""Whether a sentence goes on over a line break, as far as stops, capitals and list markers tell."""

import re

_CLOSERS, _OPENERS = "\"')]”’»", "\"'([“‘«"
_LIST_MARKER = re.compile(r"[-–—•*+♪]|(?:\d{1,2}|[a-zđ])[.)]")


def ends_sentence(before: str, after: str) -> bool:
    """Only where it is beyond doubt. The tokenizer decides about `TP.` and the like."""
    line = before.rstrip(_CLOSERS)
    if not line.endswith((".", "!", "?")) or not after[:1].isupper():
        return False
    word = line[-6:].rpartition(" ")[2]
    return word.islower() or len(word) > 5


def starts_anew(before: str, after: str) -> bool:
    """Whether `after` looks like a new sentence or item, though no stop came before it."""
    ending, beginning = before.rsplit(maxsplit=1), after.split(maxsplit=2)
    if not (ending and beginning):
        return False
    last, first = ending[-1], beginning[0].lstrip(_OPENERS)
    if first[:1].islower() and first[-1] not in ".)":  # by far the commonest case
        return False
    if _LIST_MARKER.fullmatch(beginning[0]) or (first[:1] == "-" and first[1:2].isupper()):
        return True
    if not first[:1].isupper() or last[-1] in ",;":
        return False
    if before.isupper():  # a title, unless all is in capitals
        return not after.isupper()
    in_name = last.lstrip(_OPENERS)[:1].isupper() or (len(beginning) > 1 and beginning[1][0].isupper())
    return not in_name
