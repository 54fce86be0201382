import math
import random
from collections import Counter

import numpy as np
import pytest

from chuviet.training.embeddings import _glove_counts
from chuviet.training.embeddings._text import Text

torch = pytest.importorskip("torch")

from chuviet.training.embeddings._glove import Glove  # noqa: E402

pytestmark = pytest.mark.filterwarnings("ignore:Sparse")

WORDS = [f"từ{number}" for number in range(11)]


def random_text(folder, seed):
    rng = random.Random(seed)
    lines = [rng.choices([*WORDS, "rare"], range(12, 0, -1), k=rng.randrange(15)) for _ in range(40)]
    (folder / "text").write_text("".join(" ".join(line) + "\n" for line in lines), "utf-8")
    return lines, Text(folder / "text", dict.fromkeys(WORDS, 1), sum(map(len, lines)))


def slow_counts(lines, window):
    counts = Counter()
    for line in lines:
        ids = [WORDS.index(word) for word in line if word in WORDS]
        for i, word in enumerate(ids):
            for j, context in enumerate(ids):
                if 0 < abs(i - j) <= window:
                    counts[word, context] += 1 / abs(i - j)
    return counts


@pytest.mark.parametrize("run_pairs", [40, _glove_counts.RUN_PAIRS])
@pytest.mark.parametrize(("window", "blocks"), [(1, 1), (3, 4), (10, 3), (100, 64)])
def test_counts_equal_a_slow_count(tmp_path, monkeypatch, run_pairs, window, blocks):
    monkeypatch.setattr(_glove_counts, "RUN_PAIRS", run_pairs)
    lines, text = random_text(tmp_path, seed=window)
    found = {}
    for (first, second), cells in _glove_counts.count_tiles(text.path, WORDS, window, blocks, tmp_path, id):
        for row, column, count in zip(*cells, strict=True):
            word, context = row * blocks + first, column * blocks + second
            assert (word, context) not in found
            found[word, context] = found[context, word] = count
    assert found == pytest.approx(dict(slow_counts(lines, window)), rel=1e-5)


def by_word(model, tables):
    return tables.transpose(1, 2).flatten(1, 2)[:, : model.words]


def papers_loss(tables, counts):
    words, contexts = tables
    return sum(
        min(count / 10, 1) ** 0.75
        * (words[i, :-2] @ contexts[j, :-2] + words[i, -2] + contexts[j, -1] - math.log(count)) ** 2
        for (i, j), count in counts.items()
    ) / 2  # fmt: skip


def counted_model(folder, blocks):
    lines, text = random_text(folder, seed=blocks)
    model = Glove(len(WORDS), 6, blocks, folder, seed=0)
    model.count(text, 4, id)
    return model, slow_counts(lines, 4)


@pytest.mark.parametrize("blocks", [1, 3, 4])
def test_an_epochs_gradients_add_up_to_that_of_the_papers_loss(tmp_path, blocks):
    model, counts = counted_model(tmp_path, blocks)
    model.tables[..., :-2] *= 10
    total = torch.zeros_like(model.tables)

    def add_up(tile, rows, columns):
        gradients = tile.gradients(model.tables[rows], model.tables[columns])
        total[rows] += gradients[0]
        total[columns] += gradients[1]

    model._step = add_up
    model.epoch(1, id)
    tables = by_word(model, model.tables).double().requires_grad_()
    papers_loss(tables, counts).backward()
    found = by_word(model, total).double()
    found[0, :, -1] = found[1, :, -2] = 0  # the constant ones
    assert torch.allclose(found, tables.grad, atol=1e-4)


def test_training_fits_the_counts(tmp_path):
    model, counts = counted_model(tmp_path, 3)
    before = papers_loss(by_word(model, model.tables), counts)
    for _ in range(60):
        model.epoch(1, id)
    words, contexts = tables = by_word(model, model.tables)
    assert papers_loss(tables, counts) < before / 30
    assert (words[:, -1] == 1).all()
    assert (contexts[:, -2] == 1).all()
    assert np.array_equal(model.vectors(), (words + contexts)[:, :-2])
