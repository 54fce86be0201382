"""The trainer on people's labels: PhoNER_COVID19 (Truong, Dao and Nguyen, 2021), by syllables.

    python -m benchmarks.phoner FOLDER WORK [--design crf] [--vectors FILE]

FOLDER is data/syllable of VinAIResearch/PhoNER_COVID19. That data is for research only and may not be
passed on, nor may the model that this leaves in WORK.
"""

import argparse
from pathlib import Path

from benchmarks.entity_systems import score
from benchmarks.measure import print_table
from chuviet import train_tagger

PUBLISHED = 90.6  # their BiLSTM-CNN-CRF


def main() -> None:
    parser = argparse.ArgumentParser(description="Train and test on PhoNER_COVID19.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--design", choices=["spans", "crf"], default="spans")
    parser.add_argument("--vectors", type=Path)
    parser.add_argument("--epochs", type=int)
    parser.add_argument("--threads", type=int)
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    train, dev, test = (options.folder / f"{split}_syllable.conll" for split in ("train", "dev", "test"))
    model = options.work / f"phoner-{options.design}.lm"
    result = train_tagger(
        train, model, dev=dev, design=options.design, vectors=options.vectors, as_written=True,
        epochs=options.epochs, threads=options.threads,
        on_epoch=lambda epoch, _, f1: print(f"epoch {epoch}: dev F1 {f1:.2f}", flush=True),
    )  # fmt: skip
    found = score(model, test).all_levels
    print_table(["Type", "Test F1"], [[label, f"{part.f1:.1f}"] for label, part in found.by_label.items()])
    row = [options.design, result.epoch, f"{result.dev_f1:.2f}", f"{found.f1:.2f}", PUBLISHED]
    print_table(["Design", "Best epoch", "Dev F1", "Test F1", "Published test F1"], [row])


if __name__ == "__main__":
    main()
