"""The official lists of places, as the arrays that native/restore/gazetteer.h describes."""

import struct
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from chuviet.text import normalize, strip
from recipes.text.addresses import loose, read_rows

STREET, WARD, DISTRICT, PROVINCE = range(4)
# By level: each kind of place, and the other ways to write it.
KINDS = (
    {"Đường": ("Phố", "Đại lộ")},
    {"Phường": ("P", "F"), "Xã": ("X",), "Thị trấn": ("TT",), "Đặc khu": ()},
    {"Quận": ("Q",), "Huyện": ("H",), "Thị xã": ("TX",), "Thành phố": ("TP",)},
    {"Tỉnh": ("T",), "Thành phố": ("TP",)},
)
OTHER_NAMES = {"Hồ Chí Minh": ("Sài Gòn", "SG"), "Thừa Thiên Huế": ("TT Huế",)}


def _spellings(level: int, kind: str, name: str) -> Iterator[str]:
    if name.isdigit():  # a number is a place only with its kind
        for word in (kind, *KINDS[level][kind]):
            yield f"{word} {name}"
        yield kind[0] + name
        return
    yield name
    if level == WARD and " - " in name:  # Cam Ly - Đà Lạt
        yield name.partition(" - ")[0]
    if level == PROVINCE:
        yield from OTHER_NAMES.get(name, ())
        initials = "".join(word[0] for word in name.replace("-", " ").split())
        if initials[1:] and not set(strip(initials)) & set("AEIOUY"):  # or they could be a word
            yield initials
            if kind == "Thành phố":
                yield f"TP{initials}"


class _Lists:
    def __init__(self) -> None:
        self.areas = [[0, 0]]  # parent and successor; area 0 is none
        self.entries: defaultdict[str, set[tuple[int, int, int, int]]] = defaultdict(set)
        self._numbers: dict[tuple[int, int, str, bool], int] = {}
        for level, kinds in enumerate(KINDS):
            for number, (kind, others) in enumerate(kinds.items()):
                for spelling in (kind, *others):
                    self.entries[spelling].add((level, number, 0, 0))

    def add(self, level: int, kind: str, name: str, within: int, area: int = 0) -> None:
        for spelling in _spellings(level, kind, name):
            self.entries[normalize(spelling)].add((level, list(KINDS[level]).index(kind), within, area))

    def area(self, level: int, kind: str, name: str, within: int = 0, *, merged: bool = False) -> int:
        if (key := (level, within, name, merged)) not in self._numbers:
            self._numbers[key] = len(self.areas)
            self.areas.append([within, 0])
            self.add(level, kind, name, within, self._numbers[key])
        return self._numbers[key]


def place_arrays(folder: Path) -> tuple[bytes, bytes, bytes]:
    """The spellings, their entries and the areas."""
    lists = _Lists()
    districts: dict[tuple[str, str], int] = {}
    provinces: dict[str, int] = {}
    old_provinces: dict[str, int] = {}  # by the code of a ward, which a merged ward keeps
    for row in read_rows(folder / "admin_pre2025.tsv"):
        province = lists.area(PROVINCE, row["province_type"], row["province"])
        district = lists.area(DISTRICT, row["district_type"], row["district"], province)
        provinces[loose(row["province"])] = old_provinces[row["ward_code"]] = province
        districts[loose(row["province"]), loose(row["district"])] = district
        if row["ward"]:
            lists.add(WARD, row["ward_type"], row["ward"], district)
    successors: defaultdict[int, Counter[int]] = defaultdict(Counter)
    for row in read_rows(folder / "admin_post2025.tsv"):
        province = lists.area(PROVINCE, row["province_type"], row["province"], merged=True)
        lists.add(WARD, row["ward_type"], row["ward"], province)
        if row["ward_code"] in old_provinces:
            successors[old_provinces[row["ward_code"]]][province] += 1
    for old, new in successors.items():
        lists.areas[old][1] = new.most_common(1)[0][0]
    for row in read_rows(folder / "streets.tsv"):
        province_name, street = loose(row["province"]), row["street"]
        if not any(word.isalpha() and word[1:] and word != "Số" for word in street.split()):
            continue
        if (key := (province_name, loose(row["district"]))) not in districts and province_name in provinces:
            # The streets were listed before some districts were merged, and people still write those.
            districts[key] = lists.area(DISTRICT, *_district(row), provinces[province_name])
        if key in districts:
            lists.add(STREET, "Đường", street, districts[key])

    spellings = sorted(lists.entries)
    entries = (
        struct.pack("<HBBHH", number, *entry)
        for number, spelling in enumerate(spellings)
        for entry in sorted(lists.entries[spelling])
    )
    areas = (struct.pack("<HH", *area) for area in lists.areas)
    return "\n".join(spellings).encode(), b"".join(entries), b"".join(areas)


def _district(row: dict[str, str]) -> tuple[str, str]:
    kind = row["district_type"].capitalize()
    return kind if kind in KINDS[DISTRICT] else "Quận", row["district"].removeprefix("Quận ")
