"""How many names, addresses and bank lines come out wholly right.

python -m benchmarks.restore_records DATA TEXT... [--lines N] [--fast]

DATA holds places/. The names are those that the tagger finds in the TEXT files.
"""

import argparse
import random
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import fmean

from chuviet import Restorer, normalize, strip
from recipes.text.addresses import STYLES, Addresses, spell_unit
from recipes.text.mined_names import mine_names
from recipes.text.names import read_components, with_known_family

# Model-written, and unlike the templates that the models were trained on.
TEMPLATES = (
    "MBVCB.8812.{}.CT tu 0451 toi 0691",
    "CT tu 0451000 {} toi 0691000 TAI BIDV",
    "{} chuyen tien mua rau",
    "TKThe 1903, tai Techcombank. {} thanh toan don 55",
    "Nguoi dat hang {} 0905111222",
    "{} UNG HO BAO SO 3",
)
Restore = Callable[[list[str]], list[str]]


def wholly_right(restore: Restore, lines: Sequence[str]) -> float:
    restored = restore([strip(line) for line in lines])
    return 100 * fmean(normalize(got) == normalize(line) for got, line in zip(restored, lines, strict=True))


def right_in_templates(restore: Restore, names: Sequence[str]) -> float:
    pairs = [(TEMPLATES[number % len(TEMPLATES)], name) for number, name in enumerate(names)]
    restored = restore([template.format(strip(name)) for template, name in pairs])
    return 100 * fmean(name in normalize(got) for got, (_, name) in zip(restored, pairs, strict=True))


def name_rows(restorer: Callable[..., Restore], names: list[str]) -> Iterator[tuple[str, float]]:
    for label, recase in (("", str), (", in capitals", str.upper), (", in lower case", str.lower)):
        cased = list(map(recase, names))
        yield f"Names{label}", wholly_right(restorer(), cased)
        yield f"Names in a bank's templates{label}", right_in_templates(restorer(), cased)
    yield "Names in lower case, with `--field name`", wholly_right(restorer(field="name"), cased)


def place_rows(restorer: Callable[..., Restore], places: Path, count: int) -> Iterator[tuple[str, float]]:
    rng, addresses = random.Random(0), Addresses(places)
    wards = rng.sample(addresses.wards, min(count, len(addresses.wards)))
    for style in STYLES[:-1]:
        lines = [", ".join(spell_unit(unit, style, rng) for unit in ward.units) for ward in wards]
        yield f"Wards with their parents, {style}", wholly_right(restorer(), lines)
    run_on = [re.sub(",", "", line).lower() for line in lines]
    yield "The same in lower case, without commas", wholly_right(restorer(), run_on)
    yield "The same, with `--field address`", wholly_right(restorer(field="address"), run_on)
    inside = [f"Gửi hàng về {line} trước thứ bảy" for line in lines]
    yield "Plain, inside a sentence", wholly_right(restorer(), inside)
    streets = [
        f"{rng.randint(1, 200)} {rng.choice(ward.streets)}, "
        + ", ".join(unit.name for unit in ward.units[1:])
        for ward in wards
        if ward.streets and len(ward.units) == 3
    ]
    yield "Streets with their district and province", wholly_right(restorer(), streets)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("text", type=Path, nargs="+")
    parser.add_argument("--lines", type=int, default=20_000, help="the most wards to try")
    parser.add_argument("--fast", action="store_true")
    options = parser.parse_args()

    def restorer(**settings: str) -> Restore:
        return Restorer(fast=options.fast, **settings).restore

    names = with_known_family(mine_names(options.text), read_components(options.data / "name_components.tsv"))
    print(f"{len(names):,} names\n\n| Lines | Wholly right, % |\n|---|--:|")
    for rows in (name_rows(restorer, names), place_rows(restorer, options.data / "places", options.lines)):
        for label, share in rows:
            print(f"| {label} | {share:.1f} |", flush=True)


if __name__ == "__main__":
    main()
