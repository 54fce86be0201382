"""Train the restorer's network, and measure it on dev text."""

from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

import torch

from chuviet.tasks._mark_classes import CASELESS
from chuviet.tasks.restorer._network_features import Vocabulary
from chuviet.tasks.restorer._network_weights import NetworkWeights
from chuviet.training.restorer._batches import Batch, Sentences, Typist
from chuviet.training.restorer._corpus import Corpus, build_vocabulary
from chuviet.training.restorer._export import export
from chuviet.training.restorer._network import RestorerNetwork
from chuviet.training.restorer._schedule import Schedule, Settings

SAMPLE_TOKENS = 20_000


def accuracy(model: RestorerNetwork, sentences: Sentences) -> float:
    """The percentage of words that the network alone gets right."""
    right = total = 0
    for tokens, targets in sentences.batches(2048):
        is_word = tokens.cases != CASELESS
        right += int((model.predict(tokens) == targets)[is_word].sum())
        total += int(is_word.sum())
    return round(100 * right / max(total, 1), 2)


class Trainer(Schedule):
    """Resumes from `checkpoint` if it exists. A new run starts from `vocabulary`, or chooses its own."""

    def __init__(
        self, train: Corpus, settings: Settings, checkpoint: Path, vocabulary: Vocabulary | None = None
    ) -> None:
        super().__init__(train.fingerprint(), settings, checkpoint)
        self.pass_tokens = train.weighted_size(settings.weights)
        saved, shape = self._checkpoint.load(), settings.architecture
        if saved:
            vocabulary = Vocabulary.from_arrays({name: a.numpy() for name, a in saved["vocabulary"].items()})
        vocabulary = vocabulary or build_vocabulary(train, settings.weights, shape.words, shape.pairs)
        self._typist = Typist(train, vocabulary)
        self._drawer = ThreadPoolExecutor(1)
        self._ahead: dict[int, Future[list[Batch]]] = {}

        torch.manual_seed(settings.seed)
        self._begin(RestorerNetwork(shape, vocabulary), saved)

    def record(self, dev: Corpus, tokens: int | None = None) -> dict[str, float]:
        """Add the accuracy on each domain, or on about `tokens` of it, to the history, and return it."""
        typist = Typist(dev, self.model.vocabulary)
        scores = {name: accuracy(self.model, typist.stripped(name, tokens)) for name in dev.domains}
        self._add_to_history(dev_accuracy=scores)
        return scores

    def exported(self) -> NetworkWeights:
        sample = self._typist.draw(self._settings.weights, SAMPLE_TOKENS, 0, self._settings.seed)
        return export(self.model, sample.batches(self._settings.batch_tokens))

    def _batches(self, tokens: int) -> list[Batch]:
        turn = self.progress.turns
        batches = self._ahead.pop(turn).result() if turn in self._ahead else self._drawn(tokens, turn)
        if not self.model.pairs.is_cpu:  # a GPU learns a turn about as fast as a core draws one
            self._ahead = {turn + 1: self._drawer.submit(self._drawn, tokens, turn + 1)}
        return batches

    def _drawn(self, tokens: int, turn: int) -> list[Batch]:
        settings = self._settings
        sentences = self._typist.draw(settings.weights, tokens, turn, settings.seed)
        return list(sentences.batches(settings.batch_tokens))
