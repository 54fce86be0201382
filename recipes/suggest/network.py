"""The suggester's network, which adds to the n-grams' log probabilities what they cannot see.

src/chuviet/tasks/suggester/_network.py computes the same scores for one text.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from chuviet.lm.ngram._model import BEGIN, Ngram
from chuviet.tasks._mark_classes import CASES
from chuviet.tasks._vector_table import Indices
from chuviet.tasks.suggester._network_features import REPEATS, WINDOW, Vocabulary
from chuviet.training._device import has_bfloat16, sent
from chuviet.training.restorer._network import STYLE_DEVIATION, WORD_DEVIATION, _table
from chuviet.training.rnn._network import inclusion_probabilities
from recipes.suggest.ngrams import Trigrams, children, column_numbers, native_scores
from recipes.suggest.text import Batch

NEVER = -1e4
# An n-gram score is near -10, and a gate that multiplies it must not learn ten times as fast as the rest.
GATE_SCALES = (0.1, *[1.0] * REPEATS, *[0.1] * REPEATS)


@dataclass(frozen=True)
class Architecture:
    layers: int = 2  # each an LSTM and a gated layer
    width: int = 320
    lstm_units: int = 224  # the time to read a whole window afresh grows with their square
    gated_units: int = 704
    word_width: int = 224
    pair_width: int = 48
    words: int = 6_000
    pairs: int = 70_000
    samples: int = 1_600  # words in the softmax of a batch


class Layer(nn.Module):
    def __init__(self, shape: Architecture) -> None:
        super().__init__()
        self.lstm_norm, self.gated_norm = nn.LayerNorm(shape.width), nn.LayerNorm(shape.width)
        self.lstm = nn.LSTM(shape.width, shape.lstm_units, batch_first=True)
        self.lstm_out = nn.Linear(shape.lstm_units, shape.width)
        self.mix = nn.Linear(shape.width, 2 * shape.gated_units)
        self.gated_out = nn.Linear(shape.gated_units, shape.width)

    def forward(self, states: Tensor) -> Tensor:
        # cuDNN may take autocast to mean float16, in which small gradients vanish.
        with torch.autocast("cuda", enabled=False):
            read = self.lstm(self.lstm_norm(states.float()))[0]
        states = states + self.lstm_out(read)
        return states + self.gated_out(functional.glu(self.mix(self.gated_norm(states))))


class Encoder(nn.Module):
    def __init__(self, shape: Architecture) -> None:
        super().__init__()
        self.join = nn.Linear(shape.word_width + shape.pair_width, shape.width)
        self.layers = nn.Sequential(*(Layer(shape) for _ in range(shape.layers)))
        self.norm = nn.LayerNorm(shape.width)
        self.sizes = [shape.word_width, shape.pair_width, len(GATE_SCALES)]
        self.out = nn.Linear(shape.width, sum(self.sizes))
        nn.init.zeros_(self.out.weight[-len(GATE_SCALES) :])
        nn.init.zeros_(self.out.bias)
        scales = [size**-0.5 for size in self.sizes[:2] for _ in range(size)]
        self.register_buffer("scales", torch.tensor([*scales, *GATE_SCALES]))

    def forward(self, vectors: Tensor) -> tuple[Tensor, ...]:
        """From [windows, time, width], a query for words, one for pairs, and the gates, for each token."""
        with torch.autocast(vectors.device.type, torch.bfloat16, enabled=has_bfloat16(vectors.device)):
            states = self.out(self.norm(self.layers(self.join(vectors))))
        return (states.flatten(0, 1).float() * self.scales).split(self.sizes, dim=1)


def repeat_kinds(words: Tensor) -> Tensor:
    """`repeats` as [texts, place, source]: a word's kind stands where it was first met, and -1 elsewhere."""
    same = words[:, :, None] == words[:, None, :]
    after_one = functional.pad(same[:, :, :-1], (1, 0))
    after_two = after_one & functional.pad(after_one[:, :-1, :-1], (1, 0, 1, 0))
    kinds = (1 + after_one.long() + after_two.long()).tril()
    firsts = same.long().argmax(2)[:, None].expand_as(kinds)
    return torch.zeros_like(kinds).scatter_reduce_(2, firsts, kinds, "amax") - 1


class SuggesterNetwork(nn.Module):
    def __init__(self, shape: Architecture, vocabulary: Vocabulary, counts: dict[str, float]) -> None:
        """`counts` says how often each word is predicted, and so how often it joins the softmax."""
        super().__init__()
        self.shape, self.vocabulary, self._counts = shape, vocabulary, counts
        self.tables = nn.ModuleDict(
            {
                "words": _table(len(vocabulary.words), shape.word_width, WORD_DEVIATION),
                "styles": _table(CASES, shape.word_width, STYLE_DEVIATION),
                # With these at zero, the network starts as the n-grams.
                "pairs": _table(len(vocabulary.pairs) + 1, shape.pair_width, 0.0),
                "outputs": _table(len(vocabulary.words), shape.word_width, 0.0),
            }
        )
        self.encoder = Encoder(shape)
        self._rows = cache(lambda ngram: vocabulary.rows_of(ngram.words))
        self._inclusion, self._pair_ends = cache(self._chances), cache(self._ends_of_pairs)
        self._trigrams = cache(lambda ngram: Trigrams(ngram, self.encoder.scales.device))

    def _chances(self, ngram: Ngram) -> Tensor:
        counts = torch.tensor([self._counts.get(word, 0.0) for word in ngram.words])
        chances = inclusion_probabilities(counts, self.shape.samples)
        chances[BEGIN] = 0
        return chances

    def _ends_of_pairs(self, ngram: Ngram) -> tuple[Tensor, Tensor]:
        """Where the pairs of each left row start, and each pair's right word in `ngram`."""
        word_of = np.full(len(self.vocabulary.words), BEGIN)
        word_of[self._rows(ngram)] = np.arange(len(ngram.words))
        return self._tensor(self.vocabulary.starts), self._tensor(word_of[self.vocabulary.rights])

    def _tensor(self, array: np.ndarray) -> Tensor:
        return sent(array, self.encoder.scales.device)

    def _look_up(self, table: str, rows: Tensor) -> Tensor:
        # A batch uses most rows, or the same few many times, so a dense gradient is the cheaper.
        return self.tables[table].weight.index_select(0, rows.flatten())

    def _ngram_scores(self, batch: Batch, places: Indices, columns: Indices) -> Tensor:
        if batch.ngram.order == 3 and not batch.ngram.manifest["compact"]:
            return self._trigrams(batch.ngram).scores(batch, places, columns)
        return self._tensor(native_scores(batch, places, columns))

    def forward(self, batch: Batch, places: Indices, columns: Indices) -> tuple[Tensor, Tensor]:
        """The n-grams' scores and what the network adds to them, both as [places, 1 + columns].

        A target has only the first column: among `columns` it is ruled out.
        """
        row_of, scores = self._rows(batch.ngram), self._ngram_scores(batch, places, columns)
        rows = row_of[batch.words]
        read, ended, cases, words, asked, targets, rivals, output_of = map(
            self._tensor,
            (
                rows, self.vocabulary.pair_rows(rows), batch.cases, batch.words,
                places, batch.targets.ravel()[places], columns, row_of,
            ),
        )  # fmt: skip
        column_of, numbers = (
            column_numbers(rivals, len(row_of)),
            torch.arange(len(asked), device=asked.device),
        )

        def cells(owners: Tensor, candidates: Tensor) -> tuple[Tensor, Tensor]:
            """Whether each word is in the softmax of its place, and its flat index there."""
            is_target, column = candidates == targets[owners], column_of[candidates]
            return is_target | (column > 0), owners * scores.shape[1] + column * ~is_target

        # The pairs that each last word opens. Counting them waits for a GPU, so it comes first.
        starts, rights = self._pair_ends(batch.ngram)
        owners, pairs = children(starts, read.flatten()[asked])
        is_kept, pair_cells = cells(owners, rights[pairs])
        kept = is_kept.nonzero().flatten()

        vectors = self._look_up("words", read) + self._look_up("styles", cases)
        encoded = self.encoder(torch.cat([vectors, self._look_up("pairs", ended)], 1).view(*read.shape, -1))
        for_words, for_pairs, gates = (part.index_select(0, asked) for part in encoded)

        kinds = repeat_kinds(words).flatten(0, 1)[asked]
        is_kept, repeat_cells = cells(numbers[:, None], words[asked // WINDOW])
        bonuses, slopes = (part.gather(1, kinds.clamp(min=0)) for part in gates[:, 1:].split(REPEATS, dim=1))
        values = [
            (for_words * self._look_up("outputs", output_of[targets])).sum(1),
            (for_pairs.index_select(0, owners[kept]) * self._look_up("pairs", pairs[kept] + 1)).sum(1),
            ((bonuses + slopes * scores.take(repeat_cells)) * (is_kept & (kinds >= 0))).flatten(),
        ]
        outputs = functional.pad(self._look_up("outputs", output_of[rivals]), (0, 0, 1, 0))
        added = (gates[:, :1] * scores).addmm_(for_words, outputs.T)
        flat = torch.cat([numbers * scores.shape[1], pair_cells[kept], repeat_cells.flatten()])
        added = added.view(-1).index_add(0, flat, torch.cat(values))
        ruled_out = scores.scatter(1, column_of[targets, None], NEVER)
        ruled_out[:, 0] = scores[:, 0]
        return ruled_out, added.view_as(scores)

    def loss(self, batch: Batch) -> Tensor:
        """The summed loss of a sampled softmax, as in `chuviet.training.rnn`."""
        chances = self._inclusion(batch.ngram)
        columns = (torch.rand_like(chances) < chances).nonzero().flatten().numpy()
        scores, added = self(batch, np.arange(batch.targets.size), columns)
        logs = chances.log().numpy()
        scores[:, 0] -= self._tensor(logs[batch.targets.ravel()])
        scores[:, 1:] -= self._tensor(logs[columns])
        first = torch.zeros(len(scores), dtype=torch.long, device=scores.device)
        return functional.cross_entropy(scores + added, first, reduction="sum")
