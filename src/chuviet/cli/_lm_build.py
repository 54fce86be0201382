"""The lm commands that write a model: train, convert, prune and mix."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from chuviet._files import STDIN
from chuviet._progress import stage
from chuviet.cli import _lm_options as options
from chuviet.cli._common import Encoding, Threads, numbers
from chuviet.errors import InputError
from chuviet.lm._model import LanguageModel
from chuviet.lm._smoothing import Smoothing
from chuviet.lm._storage import check_destination, is_counts_file


def train(
    corpora: options.Corpora,
    output: options.ModelOutput,
    order: Annotated[int | None, typer.Option(help="Default: 3 for text, and their own for counts.")] = None,
    smoothing: Annotated[Smoothing, typer.Option()] = "kneser-ney",
    dev: options.Dev = None,
    k: Annotated[float | None, typer.Option("--k", help="For add-k. Default: 1.")] = None,
    weights: Annotated[
        str | None, typer.Option(help="For linear, the highest order first. Default: equal.")
    ] = None,
    gamma: Annotated[float | None, typer.Option(help="For bucketed. Default: 10.")] = None,
    beta: Annotated[float | None, typer.Option(help="For katz. Default: 0.5.")] = None,
    prune: Annotated[
        str | None, typer.Option(help="Such as 0 0 1: drop n-grams seen this often or less, by order.")
    ] = None,
    units: options.UnitsOption = "words",
    vietnamese: options.Vietnamese = False,
    lowercase: options.Lowercase = False,
    min_count: options.MinCount = 1,
    vocabulary_size: options.VocabularySize = None,
    vocabulary: options.Vocabulary = None,
    compact: options.Compact = False,
    memory: options.Memory = None,
    temp_dir: options.TempDir = None,
    encoding: Encoding = "utf-8",
    threads: Threads = None,
) -> None:
    """Train an n-gram model on text, a sentence a line, or on saved counts."""
    if dev and not dev.is_file() and not dev.is_dir():
        raise InputError(f"the dev text {dev} must be a file or folder, as it is read twice")
    model = LanguageModel.train(
        corpora,
        order,
        smoothing=smoothing,
        k=k,
        weights=numbers(weights, float, "--weights") or None,
        gamma=gamma,
        beta=beta,
        dev=dev,
        prune=numbers(prune, int, "--prune"),
        units=units,
        vietnamese=vietnamese,
        lowercase=lowercase,
        min_count=min_count,
        vocabulary_size=vocabulary_size,
        vocabulary=vocabulary,
        encoding=encoding,
        output=_destination(output, compact),
        compact=compact,
        memory=memory,
        temp_dir=temp_dir,
        threads=threads,
        progress=True,
    )
    _report(model, output)
    if dev:
        result = model.perplexity(dev, encoding=encoding, threads=threads)
        print(
            f"dev perplexity: {result.perplexity:.2f} ({result.perplexity_without_oov:.2f} without unknown words)"
        )


def convert(
    model: options.ModelPath,
    output: Annotated[Path, typer.Argument(help="ARPA if it ends in .arpa or .arpa.gz; otherwise binary.")],
    compact: options.Compact = False,
    encoding: Encoding = "utf-8",
    threads: Threads = None,
) -> None:
    """Convert between ARPA, the binary form and the compact binary form."""
    _destination(output, compact)
    with stage("Reading", shown=True):
        opened = LanguageModel(model, encoding=encoding)
    opened.save(output, compact=compact, threads=threads, progress=True)


def prune(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="A model; for --counts, a counts file.")],
    output: options.ModelOutput,
    size: Annotated[
        str | None, typer.Option(help="By entropy, to a binary file of at most this size: 30M.")
    ] = None,
    ngrams: Annotated[int | None, typer.Option(help="By entropy, to at most this many n-grams.")] = None,
    threshold: Annotated[float | None, typer.Option(help="By entropy, as SRILM's -prune: 1e-8.")] = None,
    counts: Annotated[str | None, typer.Option(help="Such as 0 0 1: by count, for each order.")] = None,
    compact: options.Compact = False,
    threads: Threads = None,
) -> None:
    """Make a model smaller, by relative entropy or by count."""
    _destination(output, compact)
    if [size, ngrams, threshold, counts].count(None) != 3:
        raise InputError("give exactly one of --size, --ngrams, --threshold and --counts")
    if counts is not None:
        if model.exists() and not is_counts_file(model):
            raise InputError(
                f"{model} keeps no counts. Prune it with --size, --ngrams or --threshold; or prune by count "
                "with `lm train --prune`, or from a file made by `lm counts`"
            )
        thresholds = numbers(counts, int, "--counts")
        pruned = LanguageModel.train(model, prune=thresholds, compact=compact, threads=threads, progress=True)
    else:
        with stage("Pruning", shown=True):
            pruned = LanguageModel(model).prune(
                size=size, ngrams=ngrams, threshold=threshold, compact=compact, threads=threads
            )
    pruned.save(output, threads=threads, progress=True)
    _report(pruned, output)


def mix(
    models: Annotated[list[Path], typer.Argument(metavar="MODEL...", help="chuviet models or ARPA files.")],
    output: options.ModelOutput,
    weights: Annotated[
        str | None, typer.Option(help="Such as 0.7 0.3. Default: equal, or tuned on --dev.")
    ] = None,
    dev: options.Dev = None,
    compact: options.Compact = False,
    encoding: Encoding = "utf-8",
    threads: Threads = None,
) -> None:
    """Interpolate several models into one."""
    _destination(output, compact)
    with stage("Mixing", shown=True):
        shares = numbers(weights, float, "--weights") or None
        mixed = LanguageModel.mix(models, shares, dev=dev, encoding=encoding, threads=threads)
    mixed.save(output, compact=compact, threads=threads, progress=True)
    _report(mixed, output)


def _destination(output: Path, compact: bool) -> Path:
    if output == STDIN:
        raise InputError("a model cannot go to standard output; name a file")
    check_destination(output, compact=compact)
    return output


def _report(model: LanguageModel, output: Path) -> None:
    info = model.info
    print(f"{output}: {' + '.join(f'{size:,}' for size in info['ngrams'])} n-grams")
    for name, value in info.get("parameters", {}).items():
        print(f"{name}: {describe_parameter(value)}")
    sys.stdout.flush()


def describe_parameter(value: Any) -> str:
    if not isinstance(value, list):
        return f"{value:.4g}"
    return (" / " if isinstance(value[0], list) else " ").join(map(describe_parameter, value))
