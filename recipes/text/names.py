"""Personal names, from counts of family, middle and given syllables and from names that a corpus holds."""

import csv
import random
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import accumulate
from pathlib import Path

from chuviet import _native
from chuviet.text import strip, syllable

FAMILY, MIDDLE, GIVEN = ROLES = range(3)
# The counts come from one small forum. Flattening them gives rarer names, women's above all, a turn.
FLATTENING = 0.85
# A bare spelling this much rarer than an accented one is a member who typed without marks.
SLIP_RATIO = 10
# Of the names, those whose middle and given syllables stood together in a mined one.
MINED_SHARE = 0.75
# A first syllable of fewer mined names is a title or the tagger's mistake, unless the table has it.
LEAST_FAMILY = 25
LEAD_INS = (
    "Ông", "Bà", "Anh", "Chị", "Cô", "Chú", "Em", "Họ và tên:", "Họ tên:", "Người nhận:", "Người gửi:",
    "Khách hàng", "Chủ tài khoản:", "Kính gửi", "Tôi tên là", "Liên hệ:", "BS.", "ThS.", "TS.",
)  # fmt: skip


def _without_slips(counts: Counter[str]) -> dict[str, int]:
    accented: Counter[str] = Counter()
    for name, count in counts.items():
        if not name.isascii():
            accented[strip(name)] += count
    return {
        name: count
        for name, count in counts.items()
        if syllable(name) and count * SLIP_RATIO > accented[name]
    }


def read_components(file: Path) -> dict[int, dict[str, int]]:
    """By role, the count of each syllable."""
    counts: dict[int, Counter[str]] = {role: Counter() for role in ROLES}
    with file.open(encoding="utf-8", newline="") as stream:
        for row in csv.DictReader(stream, delimiter="\t"):
            # One tone placement, so that a name cannot reach two splits under two spellings.
            name = _native.model_text(row["name"].encode(), True).decode().strip()
            counts[("family", "middle", "given").index(row["role"])][name] += int(row["count"])
    return {role: _without_slips(names) for role, names in counts.items()}


def with_known_family(mined: Collection[str], components: dict[int, dict[str, int]]) -> list[str]:
    families = Counter(name.split()[0] for name in mined)
    known = {name for name, count in families.items() if count >= LEAST_FAMILY} | set(components[FAMILY])
    return [name for name in mined if name.split()[0] in known]


def roles_of(name: Sequence[str]) -> list[tuple[int, str]]:
    return [(FAMILY, name[0]), *((MIDDLE, middle) for middle in name[1:-1]), (GIVEN, name[-1])]


class Names:
    def __init__(self, components: Path, mined: Sequence[str] = ()) -> None:
        counts = read_components(components)
        self._mined = [name.split() for name in with_known_family(mined, counts)]
        self._roles = {
            role: (list(names), list(accumulate(count**FLATTENING for count in names.values())))
            for role, names in counts.items()
        }

    def _draw(self, role: int, rng: random.Random) -> str:
        names, weights = self._roles[role]
        return rng.choices(names, cum_weights=weights)[0]

    def full_name(self, rng: random.Random) -> str:
        if self._mined and rng.random() < MINED_SHARE:
            family, *rest = rng.choice(self._mined)
            return " ".join([family if rng.random() < 0.5 else self._draw(FAMILY, rng), *rest])
        middle_count = rng.choices((0, 1, 2), (4, 71, 25))[0]
        middles = list(dict.fromkeys(self._draw(MIDDLE, rng) for _ in range(middle_count)))
        if middle_count == 2 and "Thị" not in middles and rng.random() < 0.4:
            middles = ["Thị", middles[-1]]
        middles.sort(key=lambda middle: middle != "Thị")  # it always follows the family name
        return " ".join([self._draw(FAMILY, rng), *middles, self._draw(GIVEN, rng)])

    def line(self, rng: random.Random) -> tuple[str, str]:
        """The name, and a line that holds it."""
        name = self.full_name(rng)
        return name, f"{rng.choice(LEAD_INS)} {name}" if rng.random() < 0.3 else name

    def part(self, rng: random.Random) -> tuple[str, str]:
        """The name, and what one column of a customer list holds of it."""
        name = self.full_name(rng)
        parts = name.split()
        called = [rng.choice(LEAD_INS[:7]), parts[-1]]
        kept = rng.choices((parts[:1], parts[-1:], parts[-2:], parts[:-1], called), (25, 15, 30, 15, 15))[0]
        return name, " ".join(kept)
