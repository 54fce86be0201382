"""Print the lowest version of each dependency that pyproject.toml declares, as requirements for pip."""

import re
import tomllib
from pathlib import Path


def lowest_requirements():
    settings = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text("utf-8"))
    project = settings["project"]
    extras = [names for extra, names in project["optional-dependencies"].items() if extra != "dev"]
    for requirements in (settings["build-system"]["requires"], project["dependencies"], *extras):
        for requirement in requirements:
            pinned, floors = re.subn(r">=([\w.]+)[^;]*", r"==\1", requirement)
            if not floors:
                raise SystemExit(f"{requirement} has no lowest version")
            yield pinned


if __name__ == "__main__":
    print(*lowest_requirements(), sep="\n")
