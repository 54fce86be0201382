"""The model of people's names, as the text that native/restore/name_model.cpp reads."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import pairwise

from chuviet.text import strip
from recipes.text.names import FAMILY, GIVEN, MIDDLE, ROLES, roles_of

# A name that is mentioned often belongs to many people, or to one who is famous.
MENTION_POWER = 0.3
# How much a syllable's own share counts after another, for each syllable that was seen there.
UNSEEN_PAIRS = 8
# A syllable may take any role: it gets this share of its counts in the others, and this count besides.
OTHER_ROLES, LEAST_COUNT = 0.003, 0.02
# The sexes are learned from two middle names, and a form's split starts from this many sightings.
WOMEN, MEN, SEX_PRIOR, ROUNDS = "thị", "văn", 2, 6

Name = tuple[str, ...]
BySex = dict[tuple[int, str], tuple[float, float]]


def _lifts_by_sex(names: Mapping[Name, float]) -> tuple[float, BySex]:
    """The share of women, and how much likelier each sex makes a middle or given name. It is found by EM."""
    women = {name: 0.99 if WOMEN in name else 0.05 if MEN in name[1:-1] else 0.3 for name in names}
    for _ in range(ROUNDS):
        share = sum(names[name] * women[name] for name in names) / sum(names.values())
        seen: Counter[tuple[int, str]] = Counter()
        as_women: Counter[tuple[int, str]] = Counter()
        for name, weight in names.items():
            for key in roles_of(name)[1:]:
                seen[key] += weight
                as_women[key] += weight * women[name]
        lifts = {}
        for key, count in seen.items():
            female = (as_women[key] + SEX_PRIOR * share) / (count + SEX_PRIOR)
            lifts[key] = (1 - female) / (1 - share), female / share
        for name in names:
            man, woman = (math.prod(lifts[key][sex] for key in roles_of(name)[1:]) for sex in (0, 1))
            women[name] = share * woman / (share * woman + (1 - share) * man)
    return share, lifts


def _thousandths(probability: float) -> int:
    return max(0, round(-1000 * math.log10(probability)))


def name_model(mentions: Mapping[str, int], components: Mapping[int, Mapping[str, int]]) -> Iterator[str]:
    """The lines: the share of women, each form with its shares, and each pair of forms that was seen."""
    names = {tuple(name.lower().split()): count**MENTION_POWER for name, count in mentions.items()}
    counts: dict[int, Counter[str]] = {role: Counter() for role in ROLES}
    pairs: defaultdict[tuple[str, int], Counter[str]] = defaultdict(Counter)
    for name, weight in names.items():
        for role, form in roles_of(name):
            counts[role][form] += weight
        for (_, before), (role, form) in pairwise(roles_of(name)[1:]):
            pairs[before, role][form] += weight
    for role, table in components.items():
        counts[role].update({form.lower(): count for form, count in table.items()})
    anywhere = counts[FAMILY] + counts[MIDDLE] + counts[GIVEN]
    totals = {role: counts[role].total() for role in ROLES}

    def share(role: int, form: str) -> float:
        borrowed = 0 if role == FAMILY else OTHER_ROLES * anywhere[form]
        return (counts[role][form] + borrowed + LEAST_COUNT) / totals[role]

    def mass(before: str, role: int) -> float:
        return pairs[before, role].total() + UNSEEN_PAIRS * len(pairs[before, role])

    women, lifts = _lifts_by_sex(names) if names else (0.5, {})
    yield str(_thousandths(women))
    forms = sorted(anywhere, key=lambda form: (strip(form), form))  # those of the same letters stand together
    for form in forms:
        shares = [share(FAMILY, form)]
        for role in (MIDDLE, GIVEN):
            shares += [share(role, form) * lift for lift in lifts.get((role, form), (1, 1))]
        for role in (MIDDLE, GIVEN):
            shares.append(1 - pairs[form, role].total() / (mass(form, role) or 1))
        yield " ".join(map(str, [form, *map(_thousandths, shares)]))
    numbers = {form: number for number, form in enumerate(forms)}
    for (before, role), following in sorted(pairs.items()):
        whole = mass(before, role)
        for form, count in sorted(following.items()):
            yield f"{numbers[before]} {numbers[form]} {role} {_thousandths(count / whole)}"
