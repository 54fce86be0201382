"""Orders at a café, with labels that the bundled tagger lacks. A FLAVOUR lies inside a DRINK."""

import json
import random

OPENINGS = ["cho tôi một ly", "em muốn uống", "lấy thêm hai cốc", "quán còn"]
DRINKS = ["trà sữa", "sinh tố", "nước ép"]
FLAVOURS = ["xoài", "dâu tây", "mãng cầu", "bơ"]
ENDINGS = ["nhé", "được không", "mang về"]


def orders(count, seed):
    rng = random.Random(seed)
    for _ in range(count):
        opening, drink, flavour, ending = map(rng.choice, (OPENINGS, DRINKS, FLAVOURS, ENDINGS))
        start, end = len(opening) + 1, len(f"{opening} {drink} {flavour}")
        yield (
            f"{opening} {drink} {flavour} {ending}",
            [(start, end, "DRINK"), (end - len(flavour), end, "FLAVOUR")],
        )


def write_orders(path, count, seed):
    rows = (
        {
            "text": text,
            "entities": [dict(zip(("start", "end", "label"), span, strict=True)) for span in spans],
        }
        for text, spans in orders(count, seed)
    )
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path
