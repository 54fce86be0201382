"""Rebuild what the bundled restorer knows of people's names and of places.

python -m recipes.restorer_lists DATA WORK [--open-only] [-o FILE]
"""

import argparse
from pathlib import Path

from chuviet._files import atomic_file
from chuviet.store._container import ContainerWriter
from chuviet.tasks.restorer._array_names import NAMES, PLACES
from chuviet.tasks.restorer._model import BUNDLED_LISTS
from recipes.restorer_names import name_model
from recipes.restorer_places import place_arrays
from recipes.text.corpus import mined_names
from recipes.text.names import read_components, with_known_family


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild the bundled restorer's names and places.")
    parser.add_argument("data", type=Path, help="the folder that holds corpus/ and places/")
    parser.add_argument("work", type=Path, help="a folder for the mined names")
    parser.add_argument("--open-only", action="store_true", help="use the openly licensed files alone")
    parser.add_argument("--output", "-o", type=Path, default=BUNDLED_LISTS)
    options = parser.parse_args()

    components = read_components(options.data / "name_components.tsv")
    mined = mined_names(options.data, "train", options.work, open_only=options.open_only)
    people = {name: mined[name] for name in with_known_family(mined, components)}
    with atomic_file(options.output) as file:
        writer = ContainerWriter(file)
        writer.add(NAMES, "\n".join(name_model(people, components)).encode())
        for name, data in zip(PLACES, place_arrays(options.data / "places"), strict=True):
            writer.add(name, data)
        writer.finish({"kind": "a restorer's names and places", "mined_names": len(people)})
    print(f"{options.output}: {options.output.stat().st_size:,} bytes, {len(people):,} mined names")


if __name__ == "__main__":
    main()
