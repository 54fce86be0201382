"""The lm commands that study a corpus: counts, compare and split."""

import csv
import io
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, cast, get_args

import typer

from chuviet import lm
from chuviet._extras import require
from chuviet._files import STDIN, atomic_file, atomic_files, check_output, protect_inputs
from chuviet.cli._common import Encoding, Json, Threads, aligned, numbers, to_json
from chuviet.cli.lm import _options as options
from chuviet.cli.lm._build import describe_parameter
from chuviet.errors import InputError
from chuviet.formats._count_lines import format_count_line
from chuviet.lm.ngram._smoothing import Smoothing

if TYPE_CHECKING:
    from chuviet.lm import NgramCounts
    from chuviet.lm._corpus import Corpus


def counts(
    corpora: options.Corpora,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="JSON Lines if it ends in .jsonl; otherwise binary.")
    ] = None,
    order: Annotated[int | None, typer.Option(help="Default: 2 for text, and their own for counts.")] = None,
    table: Annotated[bool, typer.Option("--table", help="Print the co-occurrence table.")] = False,
    matrix: Annotated[
        Path | None,
        typer.Option(
            help="Save co-occurrences: .csv or .tsv table, .npz SciPy matrix, .png or .svg heat map."
        ),
    ] = None,
    top: Annotated[int, typer.Option(help="How many of the commonest words a table or heat map shows.")] = 20,
    units: options.UnitsOption = "words",
    vietnamese: options.Vietnamese = False,
    lowercase: options.Lowercase = False,
    min_count: options.MinCount = 1,
    vocabulary_size: options.VocabularySize = None,
    vocabulary: options.Vocabulary = None,
    memory: options.Memory = None,
    temp_dir: options.TempDir = None,
    encoding: Encoding = "utf-8",
    threads: Threads = None,
) -> None:
    """Count n-grams, or merge and convert counts files. With no other output, print JSON Lines.

    \b
    Example:
      chuviet lm counts corpus.txt --order 3 -o corpus.counts
    """
    from chuviet.lm._corpus import Corpus
    from chuviet.lm.counts._counting import holds_counts

    text = Corpus(corpora)
    output_file = None if output == STDIN else output
    if output and output.suffix.lower() in (".csv", ".tsv", ".npz", ".png", ".svg"):
        raise InputError(f"-o saves binary or .jsonl counts; for {output.suffix}, use --matrix")
    if matrix:
        _check_matrix(matrix, text, vocabulary)
    if output_file:
        _check_counts_output(output_file, text, corpora, vocabulary)
    from_text = not any(map(holds_counts, text.files))
    counted = lm.NgramCounts(
        text.files,
        2 if order is None and from_text else order,
        units=units,
        vietnamese=vietnamese,
        lowercase=lowercase,
        min_count=min_count,
        vocabulary_size=vocabulary_size,
        vocabulary=vocabulary,
        encoding=encoding,
        memory=memory,
        temp_dir=temp_dir,
        threads=threads,
        progress=True,
    )
    if output_file:
        counted.save(output_file)
    elif output or not (table or matrix):
        sys.stdout.buffer.writelines(map(format_count_line, counted._lines()))
    if table:
        print(*aligned(_table_rows(counted, top)), sep="\n")
    if matrix:
        _save_matrix(counted, matrix, top)


def _check_counts_output(output: Path, text: "Corpus", named: list[Path], vocabulary: Path | None) -> None:
    from chuviet.lm.counts._counting import holds_counts

    protect_inputs(output, [vocabulary])
    if not all(map(holds_counts, text.files)):
        text.protect(output)
    # Counts may be merged into one of their own files, but only one that is named as an input.
    elif any(folder.is_dir() and output.resolve().is_relative_to(folder.resolve()) for folder in named):
        raise InputError(
            f"{output} is in a folder of the counts, so a second run would add it in; choose another folder"
        )
    check_output(output, "counts")


def _check_matrix(path: Path, text: "Corpus", vocabulary: Path | None) -> None:
    labels = [_labels_of(path)] if path.suffix.lower() == ".npz" else []
    for file in (path, *labels):
        text.protect(file, ours=file in labels and path.exists())
        protect_inputs(file, [vocabulary])
        check_output(file)
    if labels and labels[0].exists() and not path.exists():  # the user never named it
        raise InputError(f"the matrix's words would overwrite {labels[0]}; choose another name")


def _labels_of(matrix: Path) -> Path:
    return matrix.with_suffix(".words.txt")


def _table_rows(counted: "NgramCounts", top: int) -> list[list[object]]:
    words, table = counted.table(top)
    return [["", *words], *([word, *row] for word, row in zip(words, table.tolist(), strict=True))]


def _save_matrix(counted: "NgramCounts", path: Path, top: int) -> None:
    suffix = path.suffix.lower()
    if suffix == ".npz":
        matrix = counted.matrix()
        with atomic_files(path, _labels_of(path)) as (file, labels):
            require("scipy.sparse", "sparse").save_npz(file, matrix)
            labels.write("".join(f"{word}\n" for word in counted.vocabulary).encode())
    elif suffix in (".csv", ".tsv"):
        text = io.StringIO()
        writer = csv.writer(text, "excel" if suffix == ".csv" else "excel-tab")
        for row in _table_rows(counted, top):
            # A spreadsheet would run a word that starts with one of these as a formula.
            writer.writerow(f"'{cell}" if str(cell).startswith(tuple("=+-@")) else cell for cell in row)
        with atomic_file(path, "table") as file:
            file.write(text.getvalue().encode("utf-8-sig"))  # without a BOM, Excel misreads UTF-8
    else:
        counted.plot(path, top)


def compare(
    corpora: options.Corpora,
    test: Annotated[Path, typer.Option(help="Held-out text to measure on.")],
    dev: options.Dev = None,
    orders: Annotated[str, typer.Option(help="Such as 2 3 4.")] = "1,2,3",
    methods: Annotated[str, typer.Option(help="Between commas.")] = ",".join(get_args(Smoothing)),
    models: Annotated[
        list[Path] | None, typer.Option("--model", help="Add a finished model, such as an RNN. Repeatable.")
    ] = None,
    plot: Annotated[Path | None, typer.Option(help="Draw the table too, as .png, .svg or .pdf.")] = None,
    units: options.UnitsOption = "words",
    vietnamese: options.Vietnamese = False,
    lowercase: options.Lowercase = False,
    min_count: options.MinCount = 1,
    vocabulary_size: options.VocabularySize = None,
    json: Json = False,
    encoding: Encoding = "utf-8",
    threads: Threads = None,
) -> None:
    """Perplexity by order and smoothing method.

    \b
    Example:
      chuviet lm compare train.txt --test test.txt --orders 2 3
    """
    from chuviet.lm._corpus import Corpus

    text = Corpus(corpora)
    text.protect(plot)
    wanted = numbers(orders, int, "--orders")
    finished = {str(path): lm.LanguageModel(path) for path in models or ()}
    counted = lm.NgramCounts(
        text.files,
        max(wanted, default=1),
        units=units,
        vietnamese=vietnamese,
        lowercase=lowercase,
        min_count=min_count,
        vocabulary_size=vocabulary_size,
        encoding=encoding,
        threads=threads,
        progress=True,
    )
    names = cast(list[Smoothing], methods.replace(",", " ").split())
    rows = lm.compare(
        counted,
        test,
        orders=wanted,
        methods=names,
        models=finished,
        dev=dev,
        plot=plot,
        encoding=encoding,
        threads=threads,
        progress=True,
    )
    table: list[list[object]] = [["model", "order", "perplexity", "without oov", "parameters"]]
    for label, order, parameters, result in rows:
        figures = {"perplexity": result.perplexity, "perplexity_without_oov": result.perplexity_without_oov}
        if json:
            print(to_json({"name": label, "order": order, "parameters": parameters} | figures))
        shown = [
            f"{name} {describe_parameter(value)}" for name, value in parameters.items() if name != "discounts"
        ]
        table.append([label, order or "-", *(f"{figure:.2f}" for figure in figures.values()), "".join(shown)])
    if not json:
        print(*aligned(table), sep="\n")
        if any(row.result.impossible for row in rows):
            print("\ninf: some test token has probability 0. See `chuviet lm perplexity` for the cause.")


def split(
    corpora: Annotated[list[Path], typer.Argument(metavar="CORPUS...", help="Text files or folders.")],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The folder for train.txt, dev.txt and test.txt.")
    ],
    dev: Annotated[float, typer.Option(help="Its share of the lines.")] = 0.1,
    test: Annotated[float, typer.Option(help="Its share of the lines.")] = 0.1,
    seed: int = 0,
    encoding: Encoding = "utf-8",
) -> None:
    """Split text into train, dev and test parts, the same way for the same seed.

    \b
    Example:
      chuviet lm split corpus.txt -o parts
    """
    for part, lines in lm.split_corpus(
        corpora, output, dev=dev, test=test, seed=seed, encoding=encoding
    ).items():
        print(f"{output / part}.txt: {lines:,} lines")
