import random
from pathlib import Path

import pytest

from recipes.text.addresses import Addresses
from recipes.text.generated import LINES, SPLITS, split_of, write_generated
from recipes.text.names import Names

GIVEN = ("An", "Bình", "Cúc", "Dũng", "Hà", "Lan", "Mai", "Nam", "Sơn", "Tú")
TABLES = {
    "name_components.tsv": [
        "role|name|count",
        *("family|Nguyễn|90", "family|Nguyen|3", "family|Trần|30", "family|Tran|2", "family|Hùynh|20"),
        *(f"{role}|{name}|5" for role in ("middle", "given") for name in GIVEN),
    ],
    "places/admin_pre2025.tsv": [
        "province_type|province|district_type|district|ward_type|ward|ward_code",
        "Thành phố|Hồ Chí Minh|Quận|9|Phường|Long Bình|1",
        "Tỉnh|Hoà Bình|Huyện|Mai Châu|Xã|Mai Hạ|2",
        "Tỉnh|Quảng Trị|Huyện|Cồn Cỏ|||",
    ],
    "places/admin_post2025.tsv": [
        "province_type|province|ward_type|ward|ward_code",
        "Tỉnh|Phú Thọ|Xã|Bao La|2",
    ],
    "places/streets.tsv": [
        "province|district|street",
        "Hồ Chí Minh|Quận 9|Lê Lợi",
        "Hòa Bình|Mai Châu|Tản Đà",
    ],
}


@pytest.fixture
def data(tmp_path: Path) -> Path:
    (tmp_path / "places").mkdir()
    for name, rows in TABLES.items():
        (tmp_path / name).write_text("\n".join(rows).replace("|", "\t"), encoding="utf-8")
    return tmp_path


def test_names_drop_bare_slips_and_place_tones(data: Path) -> None:
    names, rng = Names(data / "name_components.tsv"), random.Random(0)
    assert {names.full_name(rng).split()[0] for _ in range(200)} == {"Nguyễn", "Trần", "Huỳnh"}


def test_mined_names_keep_their_middle_and_given_syllables_together(data: Path) -> None:
    names, rng = Names(data / "name_components.tsv", ["Trần Thị Quyên", "Anh Văn Khoẻ"]), random.Random(0)
    drawn = {names.full_name(rng) for _ in range(200)}
    assert {name for name in drawn if "Quyên" in name} == {
        f"{family} Thị Quyên" for family in ("Nguyễn", "Trần", "Huỳnh")
    }
    assert not any("Văn" in name for name in drawn)  # Anh is no family name


def test_streets_stay_in_their_district_across_the_merger(data: Path) -> None:
    addresses, rng = Addresses(data / "places"), random.Random(0)
    lines = [addresses.line(rng)[1] for _ in range(500)]
    for street, units in {"Lê Lợi": ("Long Bình", "9"), "Tản Đà": ("Mai Châu", "Bao La")}.items():
        tails = [line.partition(street)[2] for line in lines if street in line]
        assert all(any(unit in tail for unit in units) for tail in tails)
        assert all(any(unit in tail for tail in tails) for unit in units)


def test_held_out_names_are_in_no_training_line(data: Path) -> None:
    write_generated(data, data / "out", scale=0.01)
    for split in SPLITS:
        lines = (data / "out" / split / "names.txt").read_text(encoding="utf-8").splitlines()
        names = [line for line in lines if line.startswith(("Nguyễn", "Trần", "Huỳnh"))]
        assert {split_of(name) for name in names} == {split}


def test_a_seed_gives_the_same_text(data: Path) -> None:
    texts = []
    for folder in (data / "first", data / "second"):
        write_generated(data, folder, scale=0.002)
        texts.append([file.read_bytes() for file in sorted(folder.glob("*/*.txt"))])
    assert len(texts[0]) == len(SPLITS) * len(LINES)
    assert texts[0] == texts[1]
