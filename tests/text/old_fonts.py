"""Writing old fonts by their rules, apart from the tables that read them."""

import re
import unicodedata

# The upper half of TCVN 5712, which test_old_fonts.py checks against iconv.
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
SENTENCES = [
    "Cộng hòa xã hội chủ nghĩa Việt Nam",
    "Đất nước ta có nhiều sông, suối và những cánh đồng rộng.",
    "Chị Nguyễn Thị Mỹ Hạnh sẽ gửi thư cho ông vào thứ bảy tuần tới.",
    "Kỵ binh vượt đèo lúc rạng sáng (khoảng 5 giờ), chẳng ai kịp trở tay!",
    "Quyết định số 12/QĐ-UBND của tỉnh Đắk Lắk về giá ôtô",
    "Bạn đi đâu? Tôi về nhà.",
]


def tcvn3(text):
    """A toned capital is its small letter in another font."""
    return "".join(TCVN3.get(c) or TCVN3.get(c.lower(), c) for c in text)


def vni(text):
    def spell(letter):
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


def viqr(text, escaped=True):
    def spell(letter):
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
