"""The restorer network: large sparse tables, which cost no arithmetic, around a small dense encoder."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from chuviet.errors import ChuvietError
from chuviet.tasks._mark_classes import CASES, CLASSES
from chuviet.tasks.restorer._network_features import Candidates, Tokens, Vocabulary
from chuviet.training._device import has_bfloat16
from chuviet.training.restorer._batches import Batch

# Over many passes, a rare pair's row would learn its few sentences by heart. Sometimes it reads as unknown.
PAIR_DROPOUT = 0.1
# Of the first, random rows. No tuning is on record.
WORD_DEVIATION, STYLE_DEVIATION = 0.3, 0.05


@dataclass(frozen=True)
class Architecture:
    # "lstm:H" is a BiLSTM with H units each way, "conv:D" a gated convolution over three tokens D apart,
    # and "mlp:H" a gated layer of H units that reads one token.
    blocks: tuple[str, ...] = ("conv:1", "lstm:96", "mlp:192")
    width: int = 128
    pair_width: int = 48
    form_width: int = 128
    words: int = 9_000
    pairs: int = 128_000


class Recurrent(nn.Module):
    def __init__(self, width: int, units: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(width, units, bidirectional=True)
        self.out = nn.Linear(2 * units, width)

    def forward(self, states: Tensor) -> Tensor:
        result: Tensor = self.out(self.lstm(states)[0])
        return result


class Convolution(nn.Module):
    def __init__(self, width: int, dilation: int) -> None:
        super().__init__()
        self.dilation = dilation
        self.mix = nn.Linear(3 * width, 2 * width)

    def forward(self, states: Tensor) -> Tensor:
        reach = 2 * self.dilation
        padded = functional.pad(states, (0, 0, 0, 0, self.dilation, self.dilation))
        return functional.glu(self.mix(torch.cat([padded[:-reach], states, padded[reach:]], dim=2)))


def _block(name: str, width: int) -> nn.Module:
    match name.split(":"):
        case ["lstm", units]:
            return Recurrent(width, int(units))
        case ["conv", dilation]:
            return Convolution(width, int(dilation))
        case ["mlp", units]:
            return nn.Sequential(nn.Linear(width, 2 * int(units)), nn.GLU(), nn.Linear(int(units), width))
    raise ChuvietError(f"unknown block {name!r}: use lstm:UNITS, conv:DILATION or mlp:UNITS")


class Encoder(nn.Module):
    """The dense part, and all that ONNX Runtime runs."""

    def __init__(self, architecture: Architecture) -> None:
        super().__init__()
        width = architecture.width
        self.join = nn.Linear(2 * architecture.pair_width, width)
        self.blocks = nn.ModuleList(
            nn.Sequential(nn.LayerNorm(width), _block(name, width)) for name in architecture.blocks
        )
        self.norm = nn.LayerNorm(width)
        self.out = nn.Linear(width, architecture.form_width)

    def forward(self, tokens: Tensor, pairs: Tensor) -> Tensor:
        """[length, batch, width] and [length + 1, batch, pair_width] -> [length, batch, form_width]."""
        states = tokens + self.join(torch.cat([pairs[:-1], pairs[1:]], dim=2))
        for block in self.blocks:
            states = states + block(states)
        result: Tensor = self.out(self.norm(states)) * self.out.out_features**-0.5
        return result


def _table(rows: int, width: int, deviation: float) -> nn.Embedding:
    table = nn.Embedding(rows, width, sparse=True)
    nn.init.normal_(table.weight, std=deviation)
    return table


class RestorerNetwork(nn.Module):
    def __init__(self, architecture: Architecture, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.vocabulary = vocabulary
        self.tables = nn.ModuleDict(
            {
                "words": _table(len(vocabulary.words), architecture.width, WORD_DEVIATION),
                "styles": _table(CLASSES * CASES, architecture.width, STYLE_DEVIATION),
                # A rare pair or form must start with no opinion: it may get few updates.
                "pairs": _table(len(vocabulary.pairs) + 1, architecture.pair_width, 0.0),
                "forms": _table(len(vocabulary.form_classes), architecture.form_width, 0.0),
            }
        )
        self.encoder = Encoder(architecture)

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.as_tensor(array, device=self.encoder.norm.weight.device)

    def forward(self, tokens: Tokens, candidates: Candidates) -> Tensor:
        """The log probability of each candidate among those of its token."""
        words = self.tables["words"](self._tensor(tokens.words))
        styles = self.tables["styles"](self._tensor(tokens.styles))
        pair_rows = self._tensor(self.vocabulary.pair_rows(tokens.words))
        if self.training:
            pair_rows = pair_rows * (torch.rand(pair_rows.shape, device=pair_rows.device) >= PAIR_DROPOUT)
        pairs = self.tables["pairs"](pair_rows)
        with torch.autocast(words.device.type, torch.bfloat16, enabled=has_bfloat16(words.device)):
            states = self.encoder(words + styles, pairs).flatten(0, 1).float()
        owners = self._tensor(candidates.tokens)
        # A batch uses the same few rows many times, so a dense gradient is the cheaper.
        forms = self.tables["forms"].get_parameter("weight").index_select(0, self._tensor(candidates.forms))
        scores: Tensor = (states.index_select(0, owners) * forms).sum(dim=1)
        scores = scores + self._tensor(self.vocabulary.form_priors[candidates.forms])
        zeros = scores.new_zeros(len(states))
        scores = scores - zeros.scatter_reduce(0, owners, scores.detach(), "amax", include_self=False)[owners]
        return scores - zeros.index_add(0, owners, scores.exp())[owners].log()

    def loss(self, batch: Batch) -> Tensor:
        """Summed over the tokens whose right form is a candidate."""
        candidates = self.vocabulary.candidates(batch.tokens)
        right = self.vocabulary.form_classes[candidates.forms] == batch.targets.ravel()[candidates.tokens]
        scores: Tensor = self(batch.tokens, candidates)
        return -scores[self._tensor(right)].sum()

    @torch.no_grad()
    def predict(self, tokens: Tokens) -> np.ndarray:
        """The likeliest class of each token; the typed one where there is no candidate."""
        candidates = self.vocabulary.candidates(tokens)
        scores = np.full((tokens.words.size, CLASSES), -np.inf, np.float32)
        scores[np.arange(len(scores)), tokens.marks.ravel()] = np.finfo(np.float32).min
        classes = self.vocabulary.form_classes[candidates.forms]
        scores[candidates.tokens, classes] = self(tokens, candidates).cpu().numpy()
        return np.asarray(scores.argmax(axis=1)).reshape(tokens.words.shape)
