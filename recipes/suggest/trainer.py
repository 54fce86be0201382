"""Training the suggester's network on the restorer's schedule, and measuring it on dev text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from chuviet.lm.ngram._model import BEGIN
from chuviet.tasks.suggester._network import Mixing
from chuviet.tasks.suggester._network_features import WINDOW, Vocabulary
from chuviet.training.restorer import _optimiser
from chuviet.training.restorer._schedule import Schedule, Settings
from recipes.suggest.network import NEVER, SuggesterNetwork
from recipes.suggest.text import Batch, Passes, Text, build_vocabulary, word_counts

SHOWN = 3
DEV_WINDOWS = 32  # at a time
# A row starts as if it had already met this many examples, or its first few would throw it far.
PRIOR_EXAMPLES = 30
MIXINGS = [Mixing(*pair) for pair in product((0.9, 0.95, 1.0, 1.05), (0.7, 0.8, 0.9, 1.0, 1.1))]


@dataclass(frozen=True)
class Rates(_optimiser.Rates):
    outputs: float = 0.15


class Trainer(Schedule):
    """Resumes from `checkpoint` if it exists. A new run starts from `vocabulary`, or chooses its own."""

    def __init__(
        self,
        folds: Sequence[Text],
        settings: Settings,
        checkpoint: Path,
        vocabulary: Vocabulary | None = None,
    ) -> None:
        super().__init__(" ".join(fold.fingerprint for fold in folds), settings, checkpoint)
        self._passes = Passes(folds, settings.weights, settings.seed)
        self.pass_tokens = self._passes.tokens
        saved, shape = self._checkpoint.load(), settings.architecture
        if saved:
            vocabulary = Vocabulary.from_arrays({name: a.numpy() for name, a in saved["vocabulary"].items()})
        vocabulary = vocabulary or build_vocabulary(folds, settings.weights, shape.words, shape.pairs)
        words = folds[0].ngram.words
        counts = dict(zip(words, word_counts(folds, settings.weights, words).tolist(), strict=True))
        torch.manual_seed(settings.seed)
        self._begin(SuggesterNetwork(shape, vocabulary, counts), saved)
        if not saved:
            for name in ("outputs", "pairs"):
                width = self.model.tables[name].embedding_dim
                self.optimiser.row_squares[name].fill_(PRIOR_EXAMPLES / width / settings.step_tokens**2)

    def _batches(self, tokens: int) -> list[Batch]:
        return list(self._passes.batches(self.progress.turns, tokens, self._settings.batch_tokens))

    @torch.no_grad()
    def _predictions(self, dev: Text, domain: str, tokens: int) -> Iterator[tuple[Tensor, Tensor, Tensor]]:
        """For the words of lone sentences: the network's two results, and which columns are words."""
        starts = dev.starts(domain)
        starts = starts[:: max(1, len(starts) * WINDOW // tokens)]
        is_word = np.array([word.isalpha() for word in dev.ngram.words])
        columns = np.delete(np.arange(len(is_word)), BEGIN)
        for first in range(0, len(starts), DEV_WINDOWS):
            batch = dev.batch(dev.windows(domain, starts[first : first + DEV_WINDOWS]))
            places = np.flatnonzero(((batch.words == BEGIN).cumsum(axis=1) == 1) & is_word[batch.targets])
            scores, added = self.model(batch, places, columns)
            yield scores, added, torch.as_tensor(np.append(True, is_word[columns]), device=scores.device)

    def record(self, dev: Text, tokens: int) -> dict[str, tuple[float, float]]:
        """Each domain's top-3 by the n-grams alone and with the network. It is added to the history."""
        results = {}
        for domain in dev.domains:
            hits = [
                torch.stack([_is_shown(scores, is_word), _is_shown(scores + added, is_word)], dim=1)
                for scores, added, is_word in self._predictions(dev, domain, tokens)
            ]
            results[domain] = tuple(
                round(100 * share, 2) for share in torch.cat(hits).float().mean(0).tolist()
            )
        self._add_to_history(dev_top_3=results)
        return results

    def best_mixing(self, dev: Text, tokens: int) -> Mixing:
        """The n-grams in use are not those of training, so the weights of the two are tuned again."""
        totals = torch.zeros(len(MIXINGS))
        for domain in dev.domains:
            for scores, added, is_word in self._predictions(dev, domain, tokens):
                scores = scores.masked_fill(~is_word, NEVER)
                mixed = ((ngrams * scores).add_(added, alpha=network) for ngrams, network in MIXINGS)
                totals += torch.stack([each.log_softmax(1)[:, 0].sum() for each in mixed]).cpu()
        return MIXINGS[totals.argmax()]


def _is_shown(scores: Tensor, is_word: Tensor) -> Tensor:
    return ((scores[:, 1:] >= scores[:, :1]) & is_word[1:]).sum(dim=1) < SHOWN
