"""Spreadsheet formulas: which cells of a CSV file are one, and what one reads and looks for."""

import re
from typing import NamedTuple

from chuviet._native import strip

MAX_COLUMNS = 16384
_SIGN = re.compile(r"[\s\ufeff]*+([-=+@－＝＋＠])(\s?)")
_STRING = r'"(?:[^"]|"")*+"'
_TWO_WORDS = re.compile(r"\w[.,:!?]?\s++\w")
_OPERATION = re.compile(r"[\w)]\s*+[-+*/^&=<>]\s*+[\w(]|\w\(|\||^\W*+[A-Za-z]{1,3}\$?\d++\s*$")
_TOKEN = re.compile(
    rf"""(?P<string>{_STRING})
    |(?:(?P<sheet>'(?:[^']|'')++'|[\w.]++(?::[\w.]++)?)!)?
     (?:(?P<cells>\$?[A-Z]{{1,3}}\$?\d++(?::\$?[A-Z]{{1,3}}\$?\d++)?|\$?[A-Z]{{1,3}}:\$?[A-Z]{{1,3}}|\$?\d++:\$?\d++)
        (?![\w.(\[])
       |(?P<name>[\w.\\]++)(?:(?P<call>\()|\[(?P<parts>(?:'.|[^\[\]]|\[(?:'.|[^\[\]])*+\])*+)\])?)
    |(?P<sign>[()=<>])""",
    re.VERBOSE | re.IGNORECASE,
)
_MATCHES_WHOLE = re.compile(r"\w+IFS?|\w*LOOKUP|X?MATCH|EXACT|SWITCH")
_MATCHES_PART = re.compile(
    r"(?:SEARCH|FIND)B?|SUBSTITUTE|TEXT(?:BEFORE|AFTER|SPLIT)|REGEX\w+|D(?:SUM|COUNTA?|AVERAGE|MAX|MIN|GET)"
)
_CUTS = ("LEFT", "RIGHT", "MID")
_CHOOSES = ("IF", "IFS", "IFERROR", "IFNA")
_COMPUTES_ADDRESS = ("INDIRECT", "OFFSET")


def is_formula(cell: str) -> bool:
    """Whether it was written as one. `- giao hang`, `@lan`, `=> xem them` and `+84912345678` are text."""
    if not (sign := _SIGN.match(cell)):
        return False
    rest = cell[sign.end() :]
    if sign[1] in "=＝":
        return rest[:1] not in ("", ">", ")", "=")
    if sign[2]:
        return False
    rest = strip(re.sub(_STRING, "s", rest).encode(errors="replace")).decode()
    return not _TWO_WORDS.search(rest) and bool(_OPERATION.search(rest))


def would_run(cell: str) -> bool:
    """Also what reads as text, but could call a function or a program."""
    return bool(_SIGN.match(cell)) and ("(" in cell or "|" in cell or is_formula(cell))


class Span(NamedTuple):
    """Whole columns, which count from 1. The sheet is in lower case, and None if it could be any."""

    sheet: str | None
    left: int
    right: int

    def holds(self, sheet: str, column: int) -> bool:
        return self.sheet in (None, sheet) and self.left <= column <= self.right


class Formula:
    def __init__(self, text: str, sheet: str | None) -> None:
        self.spans: set[Span] = set()
        self.names: set[tuple[str, str]] = set()
        """Defined names and tables, each with what follows it in brackets."""
        self.strings: set[str] = set()
        """But for those that it only gives as its result."""
        self.compares = self.in_part = False
        calls: list[str] = []
        for token in _TOKEN.finditer(text):
            if token["string"]:
                alone = text[token.start() - 1] in ",;" and text[token.end() : token.end() + 1] in ",;)"
                if not (alone and calls and calls[-1] in _CHOOSES):
                    self.strings.add(token[0][1:-1].replace('""', '"'))
            elif token["cells"]:
                self.spans.add(_span(token["cells"], _sheet(token["sheet"]) if token["sheet"] else sheet))
            elif token["call"]:
                calls.append(token["name"].upper().rpartition(".")[2])
                self._called(calls[-1])
            elif token["name"]:
                self.names.add((token["name"].lower(), token["parts"] or ""))
            elif token[0] == "(":
                calls.append("")
            elif token[0] == ")":
                del calls[-1:]
            else:
                self.compares = True

    def _called(self, function: str) -> None:
        searches = bool(_MATCHES_PART.fullmatch(function))
        self.compares |= searches or bool(_MATCHES_WHOLE.fullmatch(function))
        self.in_part |= searches or function in _CUTS
        if function in _COMPUTES_ADDRESS:
            self.spans.add(Span(None, 1, MAX_COLUMNS))


def column_number(letters: str) -> int:
    return sum(26**power * (ord(letter) - ord("A") + 1) for power, letter in enumerate(letters.upper()[::-1]))


def _span(cells: str, sheet: str | None) -> Span:
    columns = [column_number(letters) for letters in re.findall("[A-Za-z]+", cells)] or [1, MAX_COLUMNS]
    return Span(sheet, min(columns), max(columns))


def _sheet(written: str) -> str | None:
    return None if ":" in written else written.strip("'").replace("''", "'").lower()
