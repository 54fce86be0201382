"""Rebuild the bundled segmenter.

python -m recipes.segmenter DATA [--open-only] [-o FILE]
"""

import argparse
import csv
from collections.abc import Iterable, Iterator
from pathlib import Path

from chuviet._files import read_blocks, read_lines
from chuviet.formats.entities._segmented import read_segmented
from chuviet.tasks.segmenter._model import BUNDLED
from chuviet.text import strip
from chuviet.training.segmenter import _lexicon as lexicon
from chuviet.training.segmenter._lexicon import Facts
from chuviet.training.segmenter._passes import Schedule, fit, fit_new, labelled
from chuviet.training.segmenter._train import BUCKET_BITS
from recipes.text.corpus import domain_files

# These were chosen on the treebank's dev split.
OTHER_PAIRS = 110_000  # pairs of the plain text that join the lexicon, beside those that it lists
MACHINE = Schedule(epochs=3, rate=0.1, dropout=0.1)
TREEBANK = Schedule(epochs=16, rate=0.2, dropout=0.5, trust=1.5)
TREEBANK_ALONE = Schedule(epochs=12, rate=0.2, dropout=0.2)

_NOT_LETTERS = bytes(byte for byte in range(256) if not (byte < 128 and chr(byte).isalnum()) and byte != 10)
_NAME_ROLES = {"family": lexicon.NAME, "middle": lexicon.MIDDLE_NAME, "given": lexicon.GIVEN_NAME}


def fingerprints(lines: str) -> list[bytes]:
    """Of each line, whatever its marks, case, spaces and punctuation."""
    return strip(lines).encode().translate(None, _NOT_LETTERS).lower().split(b"\n")


def held_out(data: Path) -> set[bytes]:
    files = (data / "segment" / f"vtb-{split}.txt" for split in ("dev", "test"))
    return set(fingerprints("\n".join(line for file in files for line in read_lines(file))))


def sentences_of(file: Path, without: set[bytes]) -> list[str]:
    distinct = dict.fromkeys(map(labelled, read_segmented(file, "_", "utf-8")))
    kept = [sentence for sentence in distinct if fingerprints(sentence)[0] not in without]
    print(f"{file.name}: kept {len(kept):,} of {len(distinct):,} distinct sentences", flush=True)
    return kept


def plain_text(files: Iterable[Path], without: set[bytes]) -> Iterator[str]:
    for file in files:
        for block in filter(None, read_blocks(file)):
            text = block.decode()
            lines = zip(text.split("\n"), fingerprints(text), strict=True)
            yield "\n".join([line for line, fingerprint in lines if fingerprint not in without])


def listed(data: Path) -> Facts:
    def rows(name: str) -> Iterator[dict[str, str]]:
        return csv.DictReader(read_lines(data / name), delimiter="\t", quoting=csv.QUOTE_NONE)

    places = {
        row[column]
        for table in ("admin_pre2025", "admin_post2025", "streets")
        for row in rows(f"places/{table}.tsv")
        for column in row.keys() & {"province", "district", "ward", "street"}
    }
    names = [place for place in sorted(places) if " " in place]
    syllables = {part for name in names for part in name.split()}
    people = list(rows("name_components.tsv"))
    return lexicon.merged([
        lexicon.listed_facts(read_lines(data / "segment" / "wiktionary-words.txt"), lexicon.DICTIONARY),
        lexicon.listed_facts(names, lexicon.NAME),
        lexicon.listed_facts(syllables, lexicon.PLACE_PART),
        *(
            lexicon.listed_facts((row["name"] for row in people if row["role"] == role), bit)
            for role, bit in _NAME_ROLES.items()
        ),
    ])  # fmt: skip


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild the bundled segmenter.")
    parser.add_argument("data", type=Path, help="the folder that holds segment/, corpus/ and places/")
    parser.add_argument("--open-only", action="store_true", help="use the openly licensed files alone")
    parser.add_argument("--output", "-o", type=Path, default=BUNDLED)
    options = parser.parse_args()

    without = held_out(options.data)
    domains = domain_files(options.data, "train", open_only=options.open_only)
    syllables, pairs = lexicon.plain_facts(plain_text(domains.values(), without))
    known = lexicon.merged([listed(options.data), syllables])

    def enrich(counted: Facts) -> Facts:
        return lexicon.with_pairs(lexicon.merged([counted, known]), pairs, OTHER_PAIRS)

    treebank = sentences_of(options.data / "segment" / "vtb-train.txt", without)
    sources = ["vtb-train", "wiktionary-words", "places", "name_components", *domains]
    if options.open_only:
        model = fit_new(treebank, TREEBANK_ALONE, BUCKET_BITS, enrich=enrich, progress=True)
    else:
        machine = sentences_of(options.data / "segment" / "machine-segmented.txt.xz", without)
        model = fit_new(machine, MACHINE, BUCKET_BITS, enrich=enrich, progress=True)
        model = fit(model, treebank, TREEBANK, progress=True)
        sources.append("machine-segmented")
    model.save(options.output, {"sources": sources})
    print(f"{options.output}: {options.output.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
