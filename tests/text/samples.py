"""Syllables and sentences that between them have every kind of letter, sign and word."""

from itertools import product

from chuviet import _native
from chuviet.text import syllable

_ONSETS = ["", "đ", "d", "gi", "qu", "ngh", "th", "s", "x", "r"]
_VOWELS = [*"aăâeêioôơuưy", "ia", "iê", "oa", "oă", "oe", "oo", "ưa", "ươ", "yê"]
_VOWELS += ["ua", "uâ", "uê", "uô", "uơ", "uy", "uya", "uyê"]
_TONES = ["", *"\u0301\u0300\u0309\u0303\u0323"]
_ENDINGS = ["", "c", "n", "ng", "nh", "t", "i", "o", "u", "y"]
_SPELLINGS = " ".join(filter(syllable, map("".join, product(_ONSETS, _VOWELS, _TONES, _ENDINGS))))
SYLLABLES = _native.model_text(_SPELLINGS.encode(), True).decode().split()  # with the tones in place

SENTENCES = [
    "Cộng hòa xã hội chủ nghĩa Việt Nam",
    "Đất nước ta có nhiều sông, suối và những cánh đồng rộng.",
    "Chị Nguyễn Thị Mỹ Hạnh sẽ gửi thư cho ông vào thứ bảy tuần tới.",
    "Kỵ binh vượt đèo lúc rạng sáng (khoảng 5 giờ), chẳng ai kịp trở tay!",
    "Quyết định số 12/QĐ-UBND của tỉnh Đắk Lắk về giá ôtô",
    "Bạn đi đâu? Tôi về nhà.",
]
