"""Converting old fonts and mending encodings, on dev text that is damaged by rule.

python -m benchmarks.old_fonts DATA WORK [--every N]
"""

import argparse
import re
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks.measure import print_table, unpack
from chuviet import Repairer, normalize

# The upper half of TCVN 5712, which the tests check against iconv.
TCVN3_BYTES = {
    "ĂÂÊÔƠƯĐăâêôơưđ": "a1a2a3a4a5a6a7a8a9aaabacadae",
    "àảãáạằẳẵắặầẩẫấậ": "b5b6b7b8b9bbbcbdbec6c7c8c9cacb",
    "èẻẽéẹềểễếệìỉĩíị": "cccecfd0d1d2d3d4d5d6d7d8dcddde",
    "òỏõóọồổỗốộờởỡớợ": "dfe1e2e3e4e5e6e7e8e9eaebecedee",
    "ùủũúụừửữứựỳỷỹýỵ": "eff1f2f3f4f5f6f7f8f9fafbfcfdfe",
}
TCVN3 = {
    letter: chr(byte)
    for letters, codes in TCVN3_BYTES.items()
    for letter, byte in zip(letters, bytes.fromhex(codes), strict=True)
}
TONES = ["", "\u0301", "\u0300", "\u0309", "\u0303", "\u0323"]
CIRCUMFLEX, BREVE, HORN = "\u0302", "\u0306", "\u031b"
VIQR_SIGNS = dict(zip([CIRCUMFLEX, BREVE, HORN, *TONES[1:]], "^(+'`?~.", strict=True))


def tcvn3(text: str) -> str:
    """A toned capital is its small letter in another font."""
    return "".join(TCVN3.get(c) or TCVN3.get(c.lower(), c) for c in text)


def vni(text: str) -> str:
    def spell(letter: str) -> str:
        base, *marks = unicodedata.normalize("NFD", letter)
        tone = next((TONES.index(mark) for mark in marks if mark in TONES), 0)
        if letter in "đỵ":
            return {"đ": "ñ", "ỵ": "î"}[letter]
        if base == "i":
            return "iíìæóò"[tone]
        signs = "âáàåãä" if CIRCUMFLEX in marks else "êéèúüë" if BREVE in marks else " ùøûõï"
        return ({"o": "ô", "u": "ö"}[base] if HORN in marks else base) + signs[tone].strip()

    return "".join(
        c if c.lower() not in TCVN3 else spell(c) if c.islower() else spell(c.lower()).upper() for c in text
    )


def viqr(text: str, escaped: bool = True) -> str:
    def spell(letter: str) -> str:
        base, *marks = unicodedata.normalize("NFD", letter)
        return base + "".join(VIQR_SIGNS[mark] for mark in sorted(marks, key=TONES.__contains__))

    if escaped:
        text = re.sub(
            r"(?i)(?<=[aeiouy" + "".join(TCVN3).replace("đ", "").replace("Đ", "") + r"])(?=[(+'`?~.^])",
            r"\\",
            text,
        )
    return "".join(spell(c) if c.lower() in TCVN3 else c for c in text.replace("đ", "dd").replace("Đ", "DD"))


WRITERS = {"tcvn3": tcvn3, "vni": vni, "viqr": viqr}


def misread(text: str, page: str = "cp1252") -> str:
    """As Windows does it, a byte that the page lacks becomes the control character of its number."""
    return "".join(bytes([byte]).decode(page, "ignore") or chr(byte) for byte in text.encode())


DAMAGE: dict[str, tuple[Callable[[str], str], str | None]] = {
    "TCVN3, apart from letter case": (tcvn3, "tcvn3"),
    "VNI": (vni, "vni"),
    "VIQR": (viqr, "viqr"),
    "VIQR without backslashes": (lambda text: viqr(text, escaped=False), "viqr"),
    "UTF-8 read as Windows-1252": (misread, None),
    "The same, with runs of spaces made one": (lambda text: re.sub("[ \xa0]+", " ", misread(text)), None),
    "The same, with five bytes dropped": (lambda text: text.encode().decode("cp1252", "ignore"), None),
}


def rows(lines: list[str], repairer: Repairer) -> Iterator[tuple[str, str, str]]:
    def share(found: list[str], fold: Callable[[str], str]) -> str:
        right = sum(fold(normalize(one)) == fold(other) for one, other in zip(found, lines, strict=True))
        return f"{100 * right / len(lines):.1f}"

    for name, (damage, font) in DAMAGE.items():
        damaged, fold = list(map(damage, lines)), str.lower if font == "tcvn3" else str
        named = share([normalize(line, legacy=font) for line in damaged], fold) if font else ""
        yield name, named, share(repairer.repair(damaged), fold)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds corpus/")
    parser.add_argument("work", type=Path, help="a folder for the unpacked text")
    parser.add_argument("--every", type=int, default=25, help="damage every so many lines of dev")
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    whole = unpack(options.data, "dev", options.work / "dev.txt").read_text(encoding="utf-8").split("\n")
    repairer = Repairer(only="encoding")
    changed = sum(old != new for old, new in zip(whole, repairer.repair(whole), strict=True))
    print(f"{changed} of {len(whole):,} lines change as they stand")
    # A font has no other letters to write.
    writable = (
        line for line in whole[:: options.every] if all(c.isascii() or c.lower() in TCVN3 for c in line)
    )
    lines = [normalize(line) for line in writable if not line.isascii()]
    print_table(("Lines that come back whole, %", "normalize --legacy", "repair"), rows(lines, repairer))


if __name__ == "__main__":
    main()
