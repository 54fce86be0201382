"""The end of a text, as suggestions need it."""

import re
import unicodedata
from functools import cache
from typing import NamedTuple, get_args

from chuviet import _native
from chuviet.errors import InputError
from chuviet.tasks.restorer import Keys, KeystrokeDecoder, bundled_model
from chuviet.tasks.suggester._keys import starts_of
from chuviet.text import Token, sentence_tokens
from chuviet.text._invisible import visible

BEGIN = "<s>"
# Nothing earlier is read, so a call costs the same however long the text is.
_CHARACTERS = 400
_SENTENCE_TOKENS = 16
_SURROGATE = re.compile("[\ud800-\udfff]")
# Telex's brackets are keys after a letter, as in t][ng, unless they pair with each other.
_BRACKET_KEYS = re.compile(r"(?<![\w\[\]{}])[^\W\d_]+[\[\]{}][A-Za-z\[\]{}]*\Z")
_PAIRED = re.compile(r"\[[^\[\]]*\][A-Za-z\[{]*\Z|\{[^{}]*\}[A-Za-z\[{]*\Z")


class Context(NamedTuple):
    recent: str
    """The end of the text, without the unfinished piece."""
    tokens: list[Token]
    """The last few of the sentence that is being written; empty at its start."""
    opens_sentence: bool
    """Whether those are all of it."""
    starts: tuple[str, ...]
    """What the unfinished piece may stand for, the likeliest first; empty if there is none."""

    @property
    def unfinished(self) -> str:
        return self.starts[0] if self.starts else ""

    @property
    def earlier(self) -> str:
        return self.recent[: self.tokens[0].start] if self.tokens else self.recent

    @property
    def sentence(self) -> str:
        return self.recent[self.tokens[0].start : self.tokens[-1].end] if self.tokens else ""


def read_context(text: str, complete: bool, keys: Keys | None = None) -> Context:
    if keys not in (None, *get_args(Keys)):
        raise InputError(f"keys must be telex, vni or auto, not {keys!r}")
    recent = cleaned(text, _CHARACTERS)
    cut = _unfinished_start(recent, keys in ("telex", "auto")) if complete else len(recent)
    recent, piece = recent[:cut], recent[cut:]
    if keys:
        recent = _decoder(keys).rewrite(recent.encode()).decode()
    # Only the word that follows shows whether a full stop ended the sentence.
    tokens = sentence_tokens(f"{recent} A")[-1][:-1]
    return Context(
        recent, tokens[-_SENTENCE_TOKENS:], len(tokens) <= _SENTENCE_TOKENS, starts_of(piece, keys)
    )


def cleaned(text: str, last: int = 0) -> str:
    """The text, or its `last` characters, in a form that can be encoded and compared."""
    if not isinstance(text, str):
        raise TypeError(f"expected str, not {type(text).__name__}")
    return _SURROGATE.sub("\ufffd", unicodedata.normalize("NFC", visible(text[-last:])))


def keys_of(text: str) -> list[str]:
    """Its words in lower case and one tone placement, its signs, and classes such as <num>."""
    return _native.model_text(cleaned(text).encode(), False).decode().split()


def _unfinished_start(recent: str, brackets: bool) -> int:
    if brackets and (keyed := _BRACKET_KEYS.search(recent)) and not _PAIRED.search(recent):
        return keyed.start()
    return sentence_tokens(recent)[-1][-1].start if recent[-1:].isalnum() else len(recent)


@cache
def _decoder(keys: Keys) -> KeystrokeDecoder:
    return KeystrokeDecoder(bundled_model(), keys)
