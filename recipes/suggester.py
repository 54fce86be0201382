"""Train the suggester's network. Run it again to resume.

python -m recipes.suggester DATA WORK [--start NETWORK] [--open-only] [-o FILE]
"""

from dataclasses import asdict, replace
from pathlib import Path
from statistics import fmean

import torch

from chuviet.lm.ngram._model import Ngram
from chuviet.store._container import Container
from chuviet.tasks.restorer._model import BUNDLED_NGRAMS
from chuviet.tasks.suggester._network import Mixing
from chuviet.tasks.suggester._network_features import Vocabulary
from chuviet.tasks.suggester._suggester import BUNDLED_NETWORK, NETWORK_KIND
from chuviet.training.restorer._schedule import Settings
from recipes.long_run import checkpoint_and_start, progress_after, run, run_parser
from recipes.suggest.export import load_network, write_network
from recipes.suggest.folds import ngrams_without, split_text
from recipes.suggest.network import Architecture
from recipes.suggest.text import MARKERS, Text
from recipes.suggest.trainer import Rates, Trainer
from recipes.text.corpus import INFORMAL, domain_files, prepared_text

SIZES = {
    "tiny": Architecture(2, 24, 16, 16, word_width=16, pair_width=8, words=500, pairs=500, samples=64),
    "full": Architecture(),
}
# How often a pass sees each domain. A long run makes several passes, so no small domain may weigh much more.
WEIGHTS = {
    "blogs": 1.0, "fiction": 0.6, "forums": 2.0, "legal": 0.3, "literature": 1.2, "news_baomoi": 1.4,
    "news_dantri": 1.5, "news_vietnews": 1.1, "news_vnexpress": 1.5, "places": 1.0, "products": 0.5,
    "prose": 0.7, "reviews": 1.5, "reviews_jobs": 1.6, "social": 2.0, "speech": 1.7, "talk": 1.7, "wiki": 0.4,
}  # fmt: skip
TOKENS = 100e6
BATCH_TOKENS = 1536
STEP_BATCHES = {"tiny": 1, "full": 4}
TURN_TOKENS = 500_000
ON_GPU = {
    "batch_tokens": 49_152,
    "step_batches": 1,
    "turn_tokens": 12_000_000,
    "rates": Rates(matrices=0.004, decay=0.05, pair_decay=1e-4),
}
RECORD_TURNS, RECORD_TOKENS, MIXING_TOKENS = 8, 6_000, 3_000  # of each domain


def started_from(network: Container, folds: list[Text], settings: Settings, checkpoint: Path) -> Trainer:
    manifest = network.manifest
    if (manifest["kind"], manifest.get("architecture")) != (NETWORK_KIND, asdict(settings.architecture)):
        raise SystemExit(f"{network.name} is not a suggester's network of this size")
    trainer = Trainer(folds, settings, checkpoint, Vocabulary.from_arrays(network.arrays))
    load_network(trainer, network)
    trainer.progress = progress_after(network)
    return trainer


def summary(results: dict[str, tuple[float, float]]) -> str:
    parts = []
    for name, prefixes in {"all": "", "news": "news", "informal": INFORMAL}.items():
        if found := [pair for domain, pair in results.items() if domain.startswith(prefixes)]:
            alone, mixed = map(fmean, zip(*found, strict=True))
            parts.append(f"{name} {mixed:.2f} ({mixed - alone:+.2f})")
    return ", ".join(parts)


def main() -> None:
    parser = run_parser(__doc__, SIZES, "full", TOKENS, BUNDLED_NETWORK)
    parser.add_argument("--ngrams", type=Path, default=BUNDLED_NGRAMS, help="the restorer that it corrects")
    options = parser.parse_args()

    def real_text(split: str) -> dict[str, Path]:
        """Chat and pieces that were made from the corpus could not be held out, and lists teach no prose."""
        files = prepared_text(options.data, split, options.work, open_only=options.open_only)
        return {name: files[name] for name in domain_files(options.data, split) if name in files}

    ngram, prefix = Ngram(Container.open(options.ngrams)), "open-" * options.open_only
    folder = options.work / f"{prefix}folds"
    parts = split_text(real_text("train"), folder)
    folds = [
        Text(files, ngrams_without(number, parts, ngram.words[MARKERS:], folder))
        for number, files in enumerate(parts)
    ]
    dev = Text(real_text("dev"), ngram)
    size = options.size
    settings = Settings(SIZES[size], Rates(), WEIGHTS, BATCH_TOKENS, STEP_BATCHES[size], TURN_TOKENS)
    if torch.cuda.is_available():
        settings = replace(settings, **ON_GPU)
        torch.backends.cuda.matmul.allow_tf32 = True
    checkpoint, start = checkpoint_and_start(options, "suggester")
    trainer = (
        started_from(start, folds, settings, checkpoint) if start else Trainer(folds, settings, checkpoint)
    )

    def write(mixing: Mixing, output: Path) -> None:
        facts = {"sources": list(parts[0]), **asdict(settings), "progress": asdict(trainer.progress)}
        write_network(trainer, {"mixing": mixing, **facts}, output)

    def dev_top_3() -> str:
        write(Mixing(), checkpoint.with_suffix(".lm"))  # to try while the run goes on
        return f"dev top-3 (gain on the n-grams): {summary(trainer.record(dev, RECORD_TOKENS))}"

    run(trainer, options, dev_top_3, RECORD_TURNS * settings.turn_tokens)
    mixing = trainer.best_mixing(dev, MIXING_TOKENS)
    write(mixing, options.output)
    print(f"{options.output}: {options.output.stat().st_size:,} bytes, {mixing}")


if __name__ == "__main__":
    main()
