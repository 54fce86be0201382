"""Word vectors from a user's text, by fastText or GloVe."""

import tempfile
import warnings
from importlib import import_module
from pathlib import Path
from typing import Literal, NamedTuple

from chuviet._extras import require
from chuviet._files import STDIN, AnyPath, content_suffix
from chuviet._parallel import thread_count
from chuviet.errors import ChuvietWarning, InputError
from chuviet.formats._entity_files import SUFFIXES
from chuviet.lm._corpus import Corpus, CorpusLike
from chuviet.tasks._word_vectors import WordVectors
from chuviet.training.embeddings_text import Settings, prepare_text


class _Trainer(NamedTuple):
    module: str
    needs: str
    window: int
    epochs: int


_TRAINERS = {
    "fasttext": _Trainer("chuviet.training.embeddings_fasttext", "gensim", window=5, epochs=5),
    "glove": _Trainer("chuviet.training.glove", "torch", window=10, epochs=25),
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
    _check_output(Path(output))
    if marked_up := [file for file in source.files if content_suffix(file) in SUFFIXES]:
        warnings.warn(
            f"{marked_up[0]} is read as plain text, with any tags, keys and columns as words; "
            "`chuviet convert --to text` gives the text of an entity file",
            ChuvietWarning,
            stacklevel=2,
        )
    require(trainer.needs, "train")
    with tempfile.TemporaryDirectory(prefix="chuviet-") as folder:
        text = prepare_text(source, Path(folder, "text"), settings, segmented=segmented, lowercase=lowercase)
        vectors = WordVectors(text.counts, import_module(trainer.module).train_vectors(text, settings))
    vectors.save(output)
    return vectors


def _check_output(path: Path) -> None:
    """Refuse now what would otherwise fail only after the work."""
    if path == STDIN:
        raise InputError("vectors cannot go to standard output; name a file")
    if path.is_dir():
        raise InputError(f"cannot write {path}: it is a folder")
    if not path.resolve().parent.is_dir():
        raise InputError(f"cannot write {path}: its folder does not exist")
