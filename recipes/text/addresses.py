"""Postal addresses from before and after the 2025 merger, spelled out or abbreviated."""

import csv
import random
import unicodedata
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from chuviet.text import strip

ABBREVIATIONS = {
    "Thành phố": ("TP.", "TP. ", "TP ", "Tp. "),
    "Tỉnh": ("T. ", "tỉnh ", "", ""),
    "Quận": ("Q.", "Q. ", "Q "),
    "Phường": ("P.", "P. ", "P "),
    "Huyện": ("H.", "H. "),
    "Thị xã": ("TX.", "TX. ", "TX "),
    "Thị trấn": ("TT.", "TT. ", "TT "),
    "Xã": ("X. ", "xã "),
}
STYLES = ("full", "lower", "short", "plain", "mixed")
HAMLETS = ("Thôn", "Ấp", "Xóm", "Tổ", "Khu phố", "Tổ dân phố", "Khóm", "Đội", "KP")
LEAD_INS = (
    "Địa chỉ:", "ĐC:", "Đc", "Đ/c:", "đ/c", "Giao hàng đến", "Nơi ở hiện tại:", "Thường trú tại", "Trụ sở:",
)  # fmt: skip
STREET_KINDS = ("đường", "Đường", "Đường", "phố", "Đ.")
# Each takes a letter, and a D there is no Đ.
BLOCKS = ("Lô", "Block", "Dãy", "Khu", "Tòa", "Nhà")
BUILDINGS = (
    "Chung cư", "Tòa nhà", "Khu đô thị", "Khu dân cư", "KDC", "KCN", "Khu công nghiệp", "Cư xá", "Dự án",
    "Khu tập thể", "Chợ", "Gần chợ", "Ngã tư", "Ngã ba", "Đối diện trường", "Cạnh nhà thờ", "Chân cầu",
)  # fmt: skip
# Street names that already say what kind of road they are.
ROAD_WORDS = ("đường", "phố", "quốc lộ", "tỉnh lộ", "hương lộ", "đại lộ")


class Unit(NamedTuple):
    kind: str
    name: str


class Ward(NamedTuple):
    units: tuple[Unit, ...]  # the ward, its district if it has one, its province
    streets: list[str]


class Address(NamedTuple):
    combination: str
    """The pair of a street or hamlet and the unit written after it."""
    text: str
    places: list[str]
    """As the text spells them, in order."""


def read_rows(file: Path) -> list[dict[str, str]]:
    lines = unicodedata.normalize("NFC", file.read_text(encoding="utf-8")).splitlines()
    return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def loose(name: str) -> str:
    """The tables differ in tone placement, case, spaces and hyphens, and in writing "Quận 9" or "9"."""
    return "".join(filter(str.isalnum, strip(name.removeprefix("Quận ")).lower()))


def spell_unit(unit: Unit, style: str, rng: random.Random) -> str:
    kind, name = unit
    if name == "Hồ Chí Minh" and style != "full" and rng.random() < 0.6:
        return rng.choice(("TP.HCM", "TP HCM", "TPHCM", "HCM"))
    if style == "mixed":
        style = rng.choice(STYLES[:-1])
    if style == "short" and name.isdigit() and rng.random() < 0.4:
        return kind[0] + name
    if style == "short" and kind in ABBREVIATIONS:
        return rng.choice(ABBREVIATIONS[kind]) + name
    if style in ("short", "plain") and not name.isdigit():
        return name
    return f"{kind.lower() if style == 'lower' else kind} {name}"


def _written(units: tuple[Unit, ...], rng: random.Random) -> tuple[str, list[str]]:
    """A separator, and the units in one writer's style."""
    style = rng.choice(STYLES)
    return rng.choices((", ", " - ", " "), (70, 12, 18))[0], [spell_unit(unit, style, rng) for unit in units]


def _house_and_street(street: str, rng: random.Random) -> tuple[str, str]:
    number, lane = rng.randint(1, 300), rng.randint(1, 200)
    block = f"{rng.choice(BLOCKS)} {rng.choice('ABCDE')}{rng.choice(',,.')}"
    house = rng.choices(
        (f"{number}", f"Số {number}", f"{number}/{lane}", f"{number}A", f"Số nhà {number},",
         f"Số {number} ngõ {lane}", f"Hẻm {lane}", f"Tầng {number % 20 + 1}, {lane}", f"Lô {number},",
         f"{number}-{number + 2}", f"Kiệt {lane}", f"Ngách {lane}/{number}",
         f"Lầu {number % 9 + 1}, {lane}", block, f"{block} {number}", ""),
        (40, 20, 12, 6, 5, 7, 4, 3, 3, 2, 1, 1, 1, 2, 2, 20),
    )[0]  # fmt: skip
    named = street.lower().startswith(ROAD_WORDS)
    if not named and (street[0].isdigit() or street.startswith("Số ") or rng.random() < 0.3):
        street = f"{rng.choice(STREET_KINDS)} {street}"
    return house, street


class Addresses:
    def __init__(self, places: Path) -> None:
        streets = defaultdict(list)
        for row in read_rows(places / "streets.tsv"):
            if row["street"]:
                streets[loose(row["province"]), loose(row["district"])].append(row["street"])
        self.wards: list[Ward] = []
        # The street table predates the merger. A new ward borrows from the old one whose code it kept.
        by_code = {}
        for row in read_rows(places / "admin_pre2025.tsv"):
            by_code[row["ward_code"]] = streets[loose(row["province"]), loose(row["district"])]
            self._add(row, ("ward", "district", "province"), by_code[row["ward_code"]])
        for row in read_rows(places / "admin_post2025.tsv"):
            self._add(row, ("ward", "province"), by_code.get(row["ward_code"], []))
        self._urban = [ward for ward in self.wards if ward.streets and ward.units[0].kind != "Xã"]

    def _add(self, row: dict[str, str], levels: tuple[str, ...], streets: list[str]) -> None:
        units = tuple(Unit(row[f"{level}_type"], row[level]) for level in levels if row[level])
        self.wards.append(Ward(units, streets))

    def line(self, rng: random.Random) -> tuple[str, str]:
        return self.draw(rng)[:2]

    def units_line(self, rng: random.Random) -> tuple[str, str]:
        """A ward with its parents, or some of them, and no house."""
        units = rng.choice(self.wards).units
        kept = rng.choices((units, units[:2], units[1:], units[:1], units[::2]), (70, 10, 7, 5, 8))[0]
        separator, written = _written(kept, rng)
        line = separator.join(written)
        return line, line

    def draw(self, rng: random.Random) -> Address:
        house = ""
        units, streets = rng.choice(self._urban if self._urban and rng.random() < 0.35 else self.wards)
        if streets and rng.random() < (0.4 if units[0].kind == "Xã" else 0.9):
            place = rng.choice(streets)
            house, first = _house_and_street(place, rng)
            if len(units) == 3 and rng.random() < 0.15:
                units = units[1:]
        elif rng.random() < 0.5:
            first = place = f"{rng.choice(HAMLETS)} {rng.randint(1, 15)}"
        else:
            # No table lists hamlets, but they are named as wards are.
            place = rng.choice(self.wards).units[0].name
            first = f"{rng.choice(HAMLETS[:3])} {place}"
        if len(units) == 3 and rng.random() < 0.1:
            units = units[:2]
        separator, written = _written(units, rng)
        places = [first, *written]
        address = f"{house} {separator.join(places)}".lstrip()
        if rng.random() < 0.06:
            address = f"{rng.choice(BUILDINGS)} {rng.choice(self.wards).units[0].name}{separator}{address}"
        if rng.random() < 0.04:
            places.append("Việt Nam")
            address += f"{separator}Việt Nam"
        if rng.random() < 0.08:
            address = f"{rng.choice(LEAD_INS)} {address}"
        return Address(f"{loose(place)} {loose(units[0].name)}", address, places)
