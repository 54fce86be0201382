"""A new tagger for some examples, and its training from first epoch to best."""

import copy
import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from chuviet._progress import stage
from chuviet.errors import InputError
from chuviet.tasks.embeddings import WordVectors
from chuviet.tasks.tagger._decoding import joint_tags
from chuviet.tasks.tagger._features import Features, word_key
from chuviet.tasks.tagger._lexicon import Lexicon
from chuviet.tasks.tagger._model import bundled_tagger
from chuviet.tasks.tagger._reading import Reading
from chuviet.text import normalize
from chuviet.training._checkpoint import Checkpoint
from chuviet.training._device import choose_device
from chuviet.training.tagger._examples import Example, retyped, spelled
from chuviet.training.tagger._heads import Chain, Spans
from chuviet.training.tagger._loop import Schedule, Trainer, f1, predict
from chuviet.training.tagger._network import Architecture, TaggerNetwork

MAX_JOINT_TAGS = 500
MAX_PRETRAINED_WORDS = 200_000
# No tuning is on record for the next three.
RETYPED_SHARE = 0.4  # of an epoch's sentences, read in another letter case or without marks
PRETRAINED_DEVIATION = 0.4  # the standard deviation that given vectors are scaled to
LEAST_STEPS = 16  # of an epoch, as little data needs small batches
# The sizes of the bundled tagger, in recipes/tagger.py, with more dropout.
SPANS = Architecture(word_width=64, units=128, layers=2, dropout=0.3)


def features_of(
    examples: Sequence[Example], lexicon: Lexicon | None, most_words: int | None = None
) -> Features:
    counts = Counter(word for example in examples for word in example.words)
    keys: Counter[str] = Counter()
    for word, count in counts.items():
        keys[word_key(word, keep_case=not lexicon)] += count
    letters = Counter("".join(counts) + "".join(counts).lower())
    # The rarest stay unknown, so that the network meets the unknown. A lexicon can speak for rare words.
    words = [word for word, count in keys.most_common(most_words) if count > bool(lexicon)]
    return Features(words, "".join(letter for letter, count in letters.most_common() if count > 2), lexicon)


def new_network(
    examples: Sequence[Example], labels: int, crf: bool, characters: bool, vectors: WordVectors | None
) -> TaggerNetwork:
    features = features_of(examples, None if crf else bundled_tagger().features.lexicon)
    width = Architecture.word_width if crf else SPANS.word_width
    if vectors:
        width = vectors.vectors.shape[1]
        spaced = "\n".join(vectors.words[:MAX_PRETRAINED_WORDS]).replace("_", " ")
        listed = normalize(spaced).replace(" ", "_").split("\n")
        words = dict.fromkeys([*features.words, *(word_key(word, keep_case=crf) for word in listed)])
        features = Features(list(words), features.letters, features.lexicon)
    head: Chain | Spans
    if crf:
        architecture = Architecture(width, characters)
        tags = {tag for words, mentions, _ in examples for tag in joint_tags(mentions, len(words))} | {()}
        if len(tags) > MAX_JOINT_TAGS:
            raise InputError(
                f"these labels nest into {len(tags):,} joint tags, and a CRF takes {MAX_JOINT_TAGS}; "
                "use the spans design"
            )
        head = Chain(architecture.state_width(features), sorted(tags))
    else:
        architecture = replace(SPANS, word_width=width, characters=characters)
        head = Spans(architecture.state_width(features), labels)
    network = TaggerNetwork(architecture, features, head)
    if vectors:
        _copy_vectors(vectors, network)
    return network


def _copy_vectors(vectors: WordVectors, network: TaggerNetwork) -> None:
    """Other words keep their Xavier weights. Vectors come at any scale, and are brought to one."""
    table, scale = (
        network.words.weight.detach().numpy(),
        PRETRAINED_DEVIATION / (np.std(vectors.vectors) or 1),
    )
    for row, word in enumerate(network.features.words, 1):
        if (vector := vectors.get(word)) is not None:
            table[row] = vector * scale


def fit(
    network: TaggerNetwork,
    train: Sequence[Example],
    dev: Sequence[Example],
    reading: Reading,
    epochs: int,
    seed: int,
    checkpoint: Checkpoint,
    progress: bool,
    on_epoch: Callable[[int, float, float | None], None] | None,
) -> tuple[int, float | None]:
    """Leaves the network at its best epoch, and gives that with its dev F1."""
    device = choose_device()
    batch_tokens = min(Schedule.batch_tokens, 1 + sum(len(example.words) for example in train) // LEAST_STEPS)
    trainer = Trainer(network.to(device), Schedule(epochs, batch_tokens=batch_tokens))
    rng, dev = random.Random(seed), spelled(dev, reading)
    share = RETYPED_SHARE if reading.restored else 0
    done, best, best_epoch, best_f1 = 0, None, epochs, None
    if saved := checkpoint.load():
        trainer.load_state_dict(saved["trainer"])
        rng.setstate(saved["random"])
        done, (best, best_epoch, best_f1) = saved["epoch"], saved["best"]
    for epoch in range(done + 1, epochs + 1):
        examples = [retyped(example, rng) if rng.random() < share else example for example in train]
        with stage(f"Epoch {epoch} of {epochs}", len(train), shown=progress) as advance:
            loss = trainer.run_epoch(epoch - 1, spelled(examples, reading), rng, advance)
        score = f1(dev, predict(network, dev)) if dev else None
        if score is not None and score >= (best_f1 or 0):
            best, best_epoch, best_f1 = copy.deepcopy(network.state_dict()), epoch, score
        if checkpoint.is_due:
            state = {"trainer": trainer.state_dict(), "random": rng.getstate()}
            checkpoint.save(state | {"epoch": epoch, "best": (best, best_epoch, best_f1)})
        if on_epoch:
            on_epoch(epoch, loss, score)
    if best:
        network.load_state_dict(best)
    return best_epoch, best_f1
