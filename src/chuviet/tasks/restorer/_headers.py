"""What a column holds, by its header and its first cells. The lists of words are model-written."""

import re
from collections.abc import Sequence
from functools import cache
from typing import Literal, NamedTuple

from chuviet.tasks.restorer._spellings import WORD, letters_of
from chuviet.text import normalize, strip

# Places in _NAME and _ADDRESS.
GIVEN, STREET_ADDRESS = 3, 1

_PEOPLE = (
    "khách hàng, khách, kh, nhân viên, nv, học sinh, hs, sinh viên, sv, học viên, giáo viên, giảng viên, gv, "
    "bệnh nhân, thí sinh, ứng viên, cán bộ, thành viên, tác giả, tài xế, phụ huynh, cha, bố, mẹ, vợ, chồng, "
    "người nhận, người nhận hàng, người gửi, người mua, người mua hàng, người bán, người đặt, người liên hệ, "
    "người nộp, người chuyển, "
    "người đại diện, người lao động, người thụ hưởng, người thân, chủ hộ, chủ tài khoản, chủ tk, customer, "
    "client, employee, staff, student, patient, contact, recipient, receiver, sender, buyer, member, author, "
    "owner, person, father, mother, billing, shipping"
)
_PURPOSES = (
    "thường trú, tạm trú, hiện tại, hiện nay, liên hệ, liên lạc, giao hàng, nhận hàng, lấy hàng, giao, nhận, "
    "gửi, mới, cũ, nhà, công ty, delivery, home, mailing, permanent, current, company"
)
_FILLERS = "của, đầy đủ, chi tiết, cụ thể, không dấu, of, s, full, line"
# The names of each part, in the order in which the parts are written. The first entry is for the whole.
_NAME = (
    "họ tên, họ và tên, họ chữ đệm và tên, full name",
    "họ, họ đệm, họ lót, họ và, họ và đệm, họ tên đệm, họ tên lót, họ và tên đệm, họ và tên lót, "
    "họ và chữ đệm, họ và chữ lót, last name, surname, family name",
    "đệm, tên đệm, tên lót, chữ đệm, chữ lót, middle name",
    "tên gọi, đệm và tên, tên đệm và tên, first name, given name, forename",
)
_ADDRESS = (
    "nơi ở, chỗ ở, nơi sinh, nơi cư trú, nơi thường trú, quê quán, nguyên quán, hộ khẩu, hktt, trụ sở, "
    "hometown, home, birthplace, place of birth",
    "địa chỉ, đc, address, addr",
    "số nhà, số nhà tên đường, đường, phố, street",
    "thôn, xóm, ấp, khu phố, tổ dân phố, hamlet, village",
    "phường, xã, thị trấn, đặc khu, ward, commune",
    "quận, huyện, thị xã, district",
    "thành phố, tp, city, town",
    "tỉnh, tỉnh thành, province",
)
_UNIT = "đơn vị tính, đv tính, đvt, đơn vị đo, đơn vị đo lường, unit of measure, unit of measurement, uom"
_GOODS = "đơn giá, giá, giá bán, số lượng, sl, tồn kho, mã hàng, mã sp, sku, price, unit price, quantity, qty"
# The commonest in the training data's counts of names, without their marks.
_FAMILY_NAMES = re.compile(
    "nguyen|tran|le|pham|vo|huynh|bui|hoang|phan|vu|do|truong|dang|ho|ngo|duong|doan|dinh|trinh|cao|dao|mai|"
    "luong|luu|lam|ha|phung|thai|ta|ly"
)
_LONGEST_HEADER = 60


class Role(NamedTuple):
    field: Literal["name", "address", "unit"]
    part: int = 0
    """Its place among the parts of one name or address, or 0 if it is no part."""
    whose: str = ""
    """What sets it apart from another name or address in the row, as "billing" does."""
    sure: bool = True
    """If not, as for "tên" alone, the cells must bear it out."""


def role_of(header: str) -> Role | None:
    for text in (header, re.sub(r"\(.*", "", header, flags=re.DOTALL)):  # a remark may follow
        letters = _joined(text)
        for pattern, roles in _patterns() if 0 < len(letters) <= _LONGEST_HEADER else ():
            if match := pattern.fullmatch(letters):
                before, *names, after = match.groups()
                role = next(role for role, name in zip(roles, names, strict=True) if name)
                whose = strip(_fillers().sub("", before + after))
                if (role.field, role.part) != ("address", STREET_ADDRESS):  # which may have lines 1 and 2
                    whose += "".join(re.findall(r"\d", text))
                is_named = role.part == GIVEN and bool(whose.strip("0123456789"))
                return role._replace(whose=whose, sure=role.sure or is_named)
    return None


def bears_out(role: Role, cells: Sequence[str], header: Sequence[str]) -> bool:
    """Whether the first `cells` of a column are what its `role` says they may be."""
    filled = [cell for cell in cells if WORD.search(cell)]

    def mostly(found: Sequence[object], share: float) -> bool:
        return len(found) >= share * len(filled)

    if role.field == "unit":
        return mostly([cell for cell in filled if len(cell.split()) == 1], 0.7)
    # In a list of goods, "tên" is theirs.
    has_goods = any(_goods().fullmatch(_joined(name)) for name in header)
    if family_share(filled) > (0.7 if has_goods else 0.4):
        return True
    short = [cell for cell in filled if len(cell.split()) == 1 or (len(cell.split()) == 2 and cell.istitle())]
    return role.part == GIVEN and not has_goods and mostly(short, 0.8)


def family_share(cells: Sequence[str]) -> float:
    """Of the cells, those that start as a person's name does."""
    names = [words for cell in cells if (words := letters_of(cell).split())]
    return sum(bool(_FAMILY_NAMES.fullmatch(words[0])) and len(words) <= 6 for words in names) / max(
        len(names), 1
    )


def _joined(header: str) -> str:
    """So "Họ tên", "ho_ten" and "HoTen" differ only in marks."""
    return "".join(WORD.findall(normalize(header[: 10 * _LONGEST_HEADER]).lower()))


def _any_of(*lists: str) -> str:
    """A pattern for `_joined` headers. A mark may be missing, but a wrong one makes another word: "Quán"."""
    names = sorted(", ".join(lists).replace(" ", "").split(","), key=len, reverse=True)
    letters = (
        "".join(each if each.isascii() else f"[{each}{strip(each)}]" for each in name) for name in names
    )
    return f"(?:{'|'.join(letters)})"


@cache
def _patterns() -> list[tuple[re.Pattern[str], list[Role]]]:
    """Each has a group for what stands before, one for each of its roles, and one for what stands after."""

    def around(
        others: str, roles: dict[Role, str], start: str = "", end: str = ""
    ) -> tuple[re.Pattern[str], list[Role]]:
        names = "|".join(f"({_any_of(names)})" for names in roles.values())
        return re.compile(f"({others}*?){start}(?:{names}){end}({others}*)"), list(roles)

    addresses = {Role("address", part): names for part, names in enumerate(_ADDRESS)}
    names = {Role("name", part): names for part, names in enumerate(_NAME)} | {
        Role("name", GIVEN, sure=False): "tên, name"
    }
    alone = {
        Role("name", sure=False): _PEOPLE,
        Role("unit"): _UNIT,
        Role("unit", sure=False): "đơn vị, đv, unit, units",
    }
    name = _any_of("tên, name") + "?"
    return [
        around(_any_of(_PEOPLE, _PURPOSES, _FILLERS), addresses, name, f"{_any_of(*_ADDRESS[2:])}*{name}"),
        around(_any_of(_PEOPLE, _FILLERS), names),
        around("(?!)", alone),
    ]


@cache
def _fillers() -> re.Pattern[str]:
    return re.compile(_any_of(_FILLERS))


@cache
def _goods() -> re.Pattern[str]:
    return re.compile(_any_of(_GOODS, _UNIT))
