"""Chat, made from clean conversation: lower case, little punctuation, short forms and short lines."""

import random
import re
from collections.abc import Iterator
from pathlib import Path

# The share of each domain's conversational lines that is used.
SOURCES = {
    "blogs": 0.4, "fiction": 0.5, "forums": 1.0, "literature": 0.15, "prose": 0.2, "reviews": 0.5,
    "reviews_jobs": 0.5, "social": 1.0, "speech": 0.4, "talk": 0.6,
}  # fmt: skip
LONGEST = 30
# Model-written. The first form of each is the commonest.
SHORT_FORMS = {
    "không": "ko k k hk kh khg hok hông hong kg", "được": "dc đc đc dk đk", "gì": "j gi", "rồi": "r rùi òi",
    "vậy": "v z vầy dị zậy", "với": "vs", "mình": "m mk mik mh", "bạn": "b bn", "em": "e", "anh": "a",
    "chị": "c", "tôi": "t tui", "tao": "t", "mày": "m", "người": "ng", "mọi người": "mn mng",
    "người ta": "ngta", "người yêu": "ny", "cũng": "cx", "nhưng": "nhg nhưg", "biết": "bt bít bik",
    "bình thường": "bt bth", "bao nhiêu": "bn bnhiu", "nhiêu": "nhiu", "nhiều": "nhìu", "quá": "wa qá",
    "luôn": "lun", "thôi": "thui", "yêu": "iu", "trước": "trc", "nước": "nc", "nói chuyện": "nc",
    "như thế nào": "ntn", "bây giờ": "bh bjo", "giờ": "h", "điện thoại": "đt dt", "số điện thoại": "sđt sdt",
    "sản phẩm": "sp", "nhân viên": "nv", "công ty": "cty", "gia đình": "gđ gd", "vợ": "vk", "chồng": "ck",
    "vợ chồng": "vc vck", "anh em": "ae", "anh chị": "ac", "bác sĩ": "bs", "bệnh viện": "bv",
    "học sinh": "hs", "sinh viên": "sv", "trả lời": "tl rep", "nhắn tin": "nt ib", "tài khoản": "tk",
    "chuyển khoản": "ck", "cảm ơn": "tks thanks", "xin lỗi": "xl sr", "hôm nay": "hnay", "hôm qua": "hqua",
    "sinh nhật": "sn", "thời gian": "tg", "việt nam": "vn", "hà nội": "hn", "sài gòn": "sg", "phải": "p fai",
    "sao": "s", "thích": "thik", "nhé": "nha nhá nhen", "này": "nè", "ừ": "uh uk ừm", "trời": "tr",
    "cà phê": "cf cafe", "vào": "vô", "muốn": "mún", "buồn": "bùn", "đang": "đg", "địa chỉ": "đc",
}  # fmt: skip
LONG_FORM = re.compile(rf"(?<!\S)(?:{'|'.join(sorted(SHORT_FORMS, key=len, reverse=True))})(?!\S)")
PERSONAL = re.compile(r"(?<!\S)(?:tôi|mình|tớ|tao|mày|em|con|cháu|bạn|cậu|ạ|nhé|nha|à|ơi|\?)(?!\S)")
# The voice of translated costume fiction, which nobody chats in.
ARCHAIC = re.compile(r"(?<!\S)(?:hắn|nàng|ngươi|chàng|y|huynh|muội)(?!\S)")
SIGNS = re.compile(r"(?<!\S)[^\w\s<]+(?!\S)")
ENDINGS = ("<symbol>", "<symbol> <symbol>", ": ) )", "= ) )", "...", "haha", "hihi", "huhu", "kkk")
# Shares of lines.
UNPUNCTUATED, CUT_AT_COMMAS, RUN_ON, WITH_ENDING = 0.75, 0.3, 0.2, 0.08


def shortened(line: str, rng: random.Random) -> str:
    """Each writer shortens at a rate of their own."""
    rate = rng.random()

    def shorten(match: re.Match[str]) -> str:
        forms = SHORT_FORMS[match[0]].split()
        chance = rate if match[0] in ("không", "được") else rate**2 / 2
        return forms[int(len(forms) * rng.random() ** 2)] if rng.random() < chance else match[0]

    return LONG_FORM.sub(shorten, line)


def messages(lines: list[str], share: float, rng: random.Random) -> Iterator[str]:
    unsent = ""
    for line in map(str.lower, lines):
        if rng.random() > share or line.count(" ") >= LONGEST:
            continue
        if not PERSONAL.search(line) or ARCHAIC.search(line):
            continue
        line = shortened(line.strip('-" '), rng)
        for part in line.split(" , ") if rng.random() < CUT_AT_COMMAS else [line]:
            unsent += f" {SIGNS.sub('', part) if rng.random() < UNPUNCTUATED else part}"
            if unsent.strip() and rng.random() > RUN_ON:
                yield " ".join(unsent.split() + [rng.choice(ENDINGS)] * (rng.random() < WITH_ENDING))
                unsent = ""


def write_chat(files: dict[str, Path], output: Path) -> None:
    """From files of keys, by domain, to one."""
    rng = random.Random(0)
    with output.open("w", encoding="utf-8") as stream:
        for name in sorted(files.keys() & SOURCES):
            lines = files[name].read_text(encoding="utf-8").splitlines()
            stream.writelines(f"{message}\n" for message in messages(lines, SOURCES[name], rng))
