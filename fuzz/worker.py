"""The process that is fuzzed: TARGET FOLDER, then libFuzzer's arguments or `--replay FILE...`."""

import importlib.util
import os
import random
import sys
import traceback
import warnings
from pathlib import Path

import atheris


def use_native_module(path: str) -> None:
    import chuviet

    spec = importlib.util.spec_from_file_location("chuviet._native", path)
    chuviet._native = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(chuviet._native)


def keep_finding(findings: Path, data: bytes, error: Exception) -> None:
    """One input for each kind of exception and the line of ours that it came through."""
    frames = traceback.extract_tb(error.__traceback__)
    frame = ([frame for frame in frames if "chuviet" in Path(frame.filename).parts] or frames)[-1]
    path = findings / f"{type(error).__name__}-{Path(frame.filename).stem}-{frame.lineno}"
    if not path.exists():
        path.write_bytes(data)
        path.with_suffix(".txt").write_text("".join(traceback.format_exception(error)), errors="replace")


def replay(name: str, folder: Path, files: list[str]) -> None:
    from fuzz.targets import TARGETS

    escaped = False
    for file in files:
        errors = list(TARGETS[name].escapes(Path(file).read_bytes(), folder / "scratch"))
        print(file, "fails" if errors else "passes", flush=True)
        for error in errors:
            traceback.print_exception(error)
            escaped = True
    sys.exit(escaped)


def search(name: str, folder: Path, options: list[str]) -> None:
    from fuzz.targets import TARGETS

    target = TARGETS[name]
    for number, seed in enumerate(target.seeds(folder / "scratch")):
        (folder / "corpus" / f"seed-{number}").write_bytes(seed)

    def run(data: bytes) -> None:
        for error in target.escapes(data, folder / "scratch"):
            keep_finding(folder / "findings", data, error)

    def mutate(data: bytes, limit: int, seed: int) -> bytes:
        return target.mutate(data, random.Random(seed))[:limit]

    atheris.Setup([sys.argv[0], *options], run, custom_mutator=mutate)
    atheris.Fuzz()


def main() -> None:
    name, folder, *options = sys.argv[1:]
    warnings.simplefilter("ignore")
    if module := os.environ.get("FUZZ_NATIVE_MODULE"):
        use_native_module(module)
    if options[0] == "--replay":
        replay(name, Path(folder), options[1:])
    with atheris.instrument_imports(include=["chuviet"]):  # throughout, as chuviet imports on first use
        search(name, Path(folder), options)


if __name__ == "__main__":
    main()
