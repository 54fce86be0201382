"""Word vectors from a user's text, by fastText or GloVe."""

import tempfile
from importlib import import_module
from pathlib import Path
from typing import Literal, NamedTuple

from chuviet._extras import require
from chuviet._files import STDIN, AnyPath, check_output, content_suffix
from chuviet._parallel import thread_count
from chuviet.errors import InputError
from chuviet.formats.entities._files import SUFFIXES, format_by_content, sampled_lines
from chuviet.lm._corpus import Corpus, CorpusLike
from chuviet.store._container import is_container
from chuviet.tasks.embeddings._vectors import WordVectors
from chuviet.training.embeddings._text import Settings, prepare_text


class _Trainer(NamedTuple):
    module: str
    needs: str
    window: int
    epochs: int


_TRAINERS = {
    "fasttext": _Trainer("chuviet.training.embeddings._fasttext", "gensim", window=5, epochs=5),
    "glove": _Trainer("chuviet.training.embeddings._glove", "torch", window=10, epochs=25),
}
_RANGES = {
    "width": (1, 4096),
    "window": (1, 100),
    "min_count": (1, 10**9),
    "epochs": (1, 10_000),
    "seed": (0, 2**32 - 1),
}


def train_embeddings(
    corpus: CorpusLike,
    output: AnyPath,
    *,
    method: Literal["fasttext", "glove"] = "fasttext",
    width: int = 100,
    window: int | None = None,
    min_count: int = 5,
    epochs: int | None = None,
    segmented: bool = False,
    lowercase: bool = False,
    seed: int = 0,
    encoding: str = "utf-8",
    threads: int | None = None,
    progress: bool = False,
) -> WordVectors:
    """Train word vectors and save them: as word2vec binary if `output` ends in .bin, and otherwise as text.

    `segmented` takes the words between white space as they are. By default the window is 5 words on each
    side for fastText and 10 for GloVe, and there are 5 and 25 epochs. This needs the `train` extra.
    """
    if method not in _TRAINERS:
        raise InputError(f"the method must be fasttext or glove, not {method!r}")
    trainer = _TRAINERS[method]
    settings = Settings(
        width=width,
        window=trainer.window if window is None else window,
        min_count=min_count,
        epochs=trainer.epochs if epochs is None else epochs,
        seed=seed,
        threads=thread_count(threads),
        progress=progress,
    )
    for name, (least, most) in _RANGES.items():
        if not least <= (value := getattr(settings, name)) <= most:
            raise InputError(f"{name} must be from {least} to {most:,}, not {value}")
    source = Corpus(corpus, encoding)
    source.protect(output)
    if Path(output) == STDIN:
        raise InputError("vectors cannot go to standard output; name a file")
    check_output(Path(output), "model")
    for file in filter(Path.is_file, source.files):  # a pipe could not be read again
        _require_plain(file, encoding)
    require(trainer.needs, "train")
    with tempfile.TemporaryDirectory(prefix="chuviet-") as folder:
        text = prepare_text(source, Path(folder, "text"), settings, segmented=segmented, lowercase=lowercase)
        vectors = WordVectors(text.counts, import_module(trainer.module).train_vectors(text, settings))
    vectors.save(output)
    return vectors


def _require_plain(file: Path, encoding: str) -> None:
    if is_container(file):
        return  # the corpus says so
    sample, _ = sampled_lines(file, encoding)
    suffix = content_suffix(file)
    if suffix in SUFFIXES or suffix == ".csv" or format_by_content(sample):
        raise InputError(
            f"{file} is not plain text, and its tags, keys or columns would be learned as words; "
            "give only its sentences, in a .txt file such as `chuviet convert --to text` writes"
        )
