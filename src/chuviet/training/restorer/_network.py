"""The restorer network: large sparse tables, which cost no arithmetic, around a small dense encoder."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from chuviet.errors import ChuvietError
from chuviet.tasks._mark_classes import CASES, CLASSES, COMPATIBLE
from chuviet.tasks.restorer._network_features import BOUNDARY, WINDOW, Tokens, Vocabulary
from chuviet.training._device import has_bfloat16, sent
from chuviet.training.restorer._batches import Batch

# Over many passes, a rare pair's row would learn its few sentences by heart. Sometimes it reads as unknown.
PAIR_DROPOUT = 0.2
# Of the first, random rows. No tuning is on record.
WORD_DEVIATION, STYLE_DEVIATION = 0.3, 0.05
RULED_OUT = -1e4
HEAD_WIDTH = 32
# Attention scores are cosines times this. Unbounded ones grow until rounding to 8 bits changes the answers.
ATTENTION_SCALE = 10.0


@dataclass(frozen=True)
class Architecture:
    # "lstm:H" is a BiLSTM with H units each way, "conv:D" a gated convolution over three tokens D apart,
    # "attention:H" has H heads that read the whole window, and "mlp:H" H gated units that read one token.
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
        # Autocast gives cuDNN's LSTM float16, in which the gradients of a large batch round to 0.
        with torch.autocast("cuda", enabled=False):
            outputs = self.lstm(states)[0]
        result: Tensor = self.out(outputs)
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


class Gated(nn.Sequential):
    def __init__(self, width: int, units: int) -> None:
        super().__init__(nn.Linear(width, 2 * units), nn.GLU(), nn.Linear(units, width))


class Attention(nn.Module):
    penalties: Tensor

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.mix = nn.Linear(width, 3 * heads * HEAD_WIDTH)
        self.out = nn.Linear(heads * HEAD_WIDTH, width)
        # Each head looks farther than the one before (Press et al. 2022). Convolutions tell left from right.
        places, slopes = torch.arange(WINDOW), 2 ** (-8 * torch.arange(1, heads + 1) / heads)
        penalties = -slopes[:, None, None] * (places[:, None] - places).abs()
        self.register_buffer("penalties", penalties, persistent=False)

    def forward(self, states: Tensor) -> Tensor:
        queries, keys, values = self.mix(states).unflatten(2, (3, self.heads, -1)).permute(2, 1, 3, 0, 4)
        cosines = functional.normalize(queries, dim=3) @ functional.normalize(keys, dim=3).mT
        scores = self.penalties[:, : len(states), : len(states)].add(cosines, alpha=ATTENTION_SCALE)
        read = scores.softmax(dim=3) @ values
        result: Tensor = self.out(read.permute(2, 0, 1, 3).flatten(2))
        return result


def _block(name: str, width: int) -> nn.Module:
    match name.split(":"):
        case ["lstm", units]:
            return Recurrent(width, int(units))
        case ["conv", dilation]:
            return Convolution(width, int(dilation))
        case ["attention", heads]:
            return Attention(width, int(heads))
        case ["mlp", units]:
            return Gated(width, int(units))
    raise ChuvietError(f"unknown block {name!r}: use lstm:UNITS, conv:DILATION, attention:HEADS or mlp:UNITS")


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
    table = nn.Embedding(rows, width)
    nn.init.normal_(table.weight, std=deviation)
    return table


class Scored(NamedTuple):
    """An entry for each form of each token's word, with the tokens numbered in flattened order."""

    tokens: Tensor
    classes: Tensor
    scores: Tensor  # the log probability among the forms that keep the typed marks


class RestorerNetwork(nn.Module):
    pairs: Tensor
    form_starts: Tensor
    form_classes: Tensor
    form_priors: Tensor
    compatible: Tensor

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
        for name in ("pairs", "form_starts", "form_classes", "form_priors"):
            self.register_buffer(name, torch.tensor(getattr(vocabulary, name)), persistent=False)
        self.register_buffer("compatible", torch.tensor(COMPATIBLE), persistent=False)

    def _rows(self, table: str, rows: Tensor) -> Tensor:
        # To sum a sparse gradient, a GPU must stop and count its rows.
        return functional.embedding(rows, self.tables[table].get_parameter("weight"), sparse=rows.is_cpu)

    def _pair_rows(self, words: Tensor) -> Tensor:
        padded = functional.pad(words, (0, 0, 1, 1), value=BOUNDARY)
        codes = padded[:-1] * len(self.vocabulary.words) + padded[1:]
        found = torch.searchsorted(self.pairs, codes).clamp(max=len(self.pairs) - 1)
        known = self.pairs[found] == codes
        if self.training:
            known &= torch.rand(known.shape, device=known.device) >= PAIR_DROPOUT
        return (found + 1) * known

    def _candidates(self, words: Tensor, total: int) -> tuple[Tensor, Tensor]:
        starts = self.form_starts[words]
        counts = self.form_starts[words + 1] - starts
        owners = torch.repeat_interleave(counts, output_size=total)
        return owners, (starts + counts - counts.cumsum(0))[owners] + torch.arange(total, device=words.device)

    def forward(self, tokens: Tokens) -> Scored:
        """It does the look-ups of `Vocabulary` in torch, so that a GPU never waits for the processor."""
        device = self.pairs.device
        words, styles, marks = sent(np.stack([tokens.words, tokens.styles, tokens.marks]), device)
        vectors = self._rows("words", words) + self._rows("styles", styles)
        pairs = self._rows("pairs", self._pair_rows(words))
        with torch.autocast(device.type, torch.bfloat16, enabled=has_bfloat16(device)):
            states = self.encoder(vectors, pairs).flatten(0, 1).float()
        total = int(np.diff(self.vocabulary.form_starts)[tokens.words].sum())
        owners, forms = self._candidates(words.flatten(), total)
        classes = self.form_classes[forms]
        drops_a_mark = ~self.compatible[marks.flatten()[owners], classes]
        # A batch uses the same few rows many times, so a dense gradient is the cheaper.
        rows = self.tables["forms"].get_parameter("weight").index_select(0, forms)
        scores = (states.index_select(0, owners) * rows).sum(dim=1) + self.form_priors[forms]
        scores = scores.masked_fill(drops_a_mark, RULED_OUT)
        zeros = scores.new_zeros(len(states))
        scores = scores - zeros.scatter_reduce(0, owners, scores.detach(), "amax", include_self=False)[owners]
        scores = scores - zeros.index_add(0, owners, scores.exp()).index_select(0, owners).log()
        return Scored(owners, classes, scores.masked_fill(drops_a_mark, -torch.inf))

    def loss(self, batch: Batch) -> Tensor:
        """Summed over the tokens whose right form is a candidate."""
        owners, classes, scores = self(batch.tokens)
        right = classes == sent(batch.targets.ravel(), owners.device)[owners]
        return -torch.where(right, scores, 0).sum()

    @torch.no_grad()
    def predict(self, tokens: Tokens) -> np.ndarray:
        """The likeliest class of each token; the typed one where there is no candidate."""
        owners, classes, found = (part.cpu().numpy() for part in self(tokens))
        scores = np.full((tokens.words.size, CLASSES), -np.inf, np.float32)
        scores[owners, classes] = found
        typed = np.arange(len(scores)), tokens.marks.ravel()
        scores[typed] = scores[typed].clip(min=np.finfo(np.float32).min)
        return np.asarray(scores.argmax(axis=1)).reshape(tokens.words.shape)
