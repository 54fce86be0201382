"""Other entity taggers, trained on our data: a feature CRF, and the five BiLSTM-CRFs of a VLSP 2018 report.

    python -m benchmarks.entity_systems DATA WORK [--systems features|bilstm] [--epochs N]

The feature CRF needs python-crfsuite. The report's data is VLSP's, labelled by people, and ours is
model-labelled, so only the order of its systems can be compared. Vectors and BiLSTMs are kept in WORK, so a
second run goes on where the first stopped.
"""

import argparse
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from matplotlib.figure import Figure

from benchmarks.entities import WAYS_OF_TYPING, retyped
from benchmarks.measure import print_table
from chuviet import EntityScore, Tagger, evaluate_entities, train_embeddings, train_tagger
from chuviet.formats.entities._files import read_annotated


class System(NamedTuple):
    name: str
    segment: bool
    characters: bool
    vectors: str | None
    published: float


SYSTEMS = [
    System("Baseline", False, False, None, 76.98),
    System("Characters", False, True, None, 80.72),
    System("Segmented", True, True, None, 81.30),
    System("fastText", True, True, "fasttext", 89.20),
    System("GloVe", True, True, "glove", 88.63),
]


def score(model: Path, file: Path) -> EntityScore:
    items = list(read_annotated(file))
    found = Tagger(model).entities([item.text for item in items])
    return evaluate_entities([item.spans for item in items], found)


def vectors(method: str, data: Path, work: Path) -> Path:
    path, text = work / f"{method}.bin", work / "sample.txt"
    if not path.exists():
        if not text.exists():
            subprocess.run([sys.executable, "-m", "recipes.embeddings_sample", data, text], check=True)
        train_embeddings(text, path, method=method)
    return path


def trained(system: System, data: Path, work: Path, epochs: int, threads: int | None) -> Path:
    model = work / f"{system.name}-{epochs}.lm"
    if not model.exists():
        train_tagger(
            data / "ner" / "train.jsonl", model, dev=data / "ner" / "dev.jsonl", design="crf",
            segment=system.segment, characters=system.characters, as_written=True, epochs=epochs,
            vectors=vectors(system.vectors, data, work) if system.vectors else None, threads=threads,
            on_epoch=lambda epoch, _, f1: print(f"{system.name}, epoch {epoch}: {f1:.2f}", flush=True),
        )  # fmt: skip
    return model


def plot(ours: list[float], path: Path) -> None:
    figure = Figure(figsize=(7, 3.4), layout="constrained")
    axes = figure.subplots()
    for label, values in (
        ("Published: VLSP 2018, labelled by people", [system.published for system in SYSTEMS]),
        ("chuviet: other text, model-labelled, nested", ours),
    ):
        axes.plot([system.name for system in SYSTEMS], values, "o-", label=label)
    axes.set_ylabel("Dev F1")
    axes.grid(axis="y", alpha=0.3)
    axes.legend(frameon=False)
    figure.savefig(path, dpi=100)


def bilstm_systems(data: Path, work: Path, epochs: int, threads: int | None) -> None:
    rows, ours = [], []
    for system in SYSTEMS:
        model = trained(system, data, work, epochs, threads)
        dev, test = (score(model, data / "ner" / f"{split}.jsonl") for split in ("dev", "test"))
        parts = [dev.all_levels, *dev.all_levels.by_label.values(), test.outermost, test.all_levels]
        rows.append([system.name, f"{system.published:.2f}", *(f"{part.f1:.2f}" for part in parts)])
        ours.append(dev.all_levels.f1)
    header = ["F1", "Published dev, other data", "Dev", *dev.all_levels.by_label]
    print_table([*header, "Test, outermost", "Test, all levels"], rows)
    plot(ours, work / "entity-systems.png")


def feature_system(data: Path, work: Path) -> None:
    """Each row has a CRF of its own, which learned from sentences typed that way."""
    from benchmarks import feature_crf

    model, rows = work / "features.crfsuite", []
    for name in ("As written", "No marks, lower case"):
        train, dev, test = (
            [item._replace(text=retyped(item.text, WAYS_OF_TYPING[name])) for item in read_annotated(file)]
            for file in (data / "ner" / f"{split}.jsonl" for split in ("train", "dev", "test"))
        )
        feature_crf.train(train, model)
        rows.append([name])
        for items in (dev, test):
            found = feature_crf.entities(model, [item.text for item in items])
            rows[-1].append(f"{evaluate_entities([item.spans for item in items], found).all_levels.f1:.1f}")
    print_table(["Feature CRF, F1 of all levels", "Dev", "Test"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description="Train and score other entity taggers.")
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--systems", choices=("features", "bilstm"), help="only these; by default, both")
    parser.add_argument("--epochs", type=int, default=8, help="of each BiLSTM")
    parser.add_argument("--threads", type=int)
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    if options.systems != "bilstm":
        feature_system(options.data, options.work)
    if options.systems != "features":
        bilstm_systems(options.data, options.work, options.epochs, options.threads)


if __name__ == "__main__":
    main()
