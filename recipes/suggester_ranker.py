"""Fit the ranker that weighs a writer's counts against the bundled suggester. Repeat it for a new network.

    python -m recipes.suggester_ranker DATA [-o FILE]

A stretch of a dev file stands for one writer. Every second run of its lines is learned, and the others are
predicted.
"""

import argparse
import json
import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from chuviet import Suggester, normalize, strip
from chuviet._files import atomic_file, read_lines
from chuviet.tasks.suggester._context import read_context
from chuviet.tasks.suggester._ranker import BUNDLED_RANKER, RANKED, Choice, Ranker
from chuviet.tasks.suggester._sources import RIVALS
from chuviet.text import tokens
from recipes.text.corpus import domain_files

# The lines that are predicted: most where one writer goes on for long.
LINES, OTHER_LINES = {"literature": 2_000, "fiction": 1_200, "blogs": 400, "forums": 400, "speech": 400}, 100
RUN_LINES = 20
HELD_OUT_RUNS = 5  # one in so many
UNFINISHED_SHARE = 0.25  # of words, which are asked for again after their first letter
# A stretch's lines, the share of those to learn that is learned, and of those to predict that is predicted.
WRITERS = ((40, 0.15, 0.2), (40, 1.0, 0.2), (200, 1.0, 0.4), (1_400, 1.0, 1.0), (5_000, 1.0, 0.4))
UNITS, STEPS, BATCH, RATE, DECAY = 24, 5_000, 512, 0.02, 0.03
SHOWN = 3


class Question(NamedTuple):
    histories: dict[tuple[str, ...], float]
    starts: tuple[str, ...]
    usual: dict[str, float]
    total: float
    answer: str


class Example(NamedTuple):
    evidence: np.ndarray
    answer: int
    held_out: bool


def questions(suggester: Suggester, line: str, rng: random.Random) -> Iterator[Question]:
    source = suggester._source
    for token in tokens(line):
        if token.kind == "word":
            for typed in ("", strip(token.text[0]))[: 1 + (rng.random() < UNFINISHED_SHARE)]:
                context = read_context(line[: token.start] + typed, bool(typed))
                histories = source.histories(context)
                found = source.next_words(histories, context.starts, RIVALS)
                yield Question(histories, context.starts, *found, normalize(token.text).lower())


def examples(lines: list[str], count: int, rng: random.Random) -> Iterator[Example]:
    """One for each question whose answer is among the ranked words."""
    suggester, places = Suggester(), range(len(lines))
    unseen = [at for at in places if at // RUN_LINES % 2]
    asked = {
        at: list(questions(suggester, lines[at], rng)) for at in rng.sample(unseen, min(count, len(unseen)))
    }
    for size, learned_share, asked_share in WRITERS:
        for stretch in (places[start : start + size] for start in places[::size]):
            chosen = [at for at in stretch if at in asked and rng.random() < asked_share]
            seen = [lines[at] for at in stretch if not at // RUN_LINES % 2 and rng.random() < learned_share]
            suggester.forget()
            suggester.learn("\n".join(seen) if chosen else "")
            learned = suggester._learned
            for at in chosen if learned else ():
                for histories, starts, usual, total, answer in asked[at]:
                    choice = Choice.of(learned, histories, starts, usual, total)
                    if len(choice.best) == RANKED and answer in choice.best:
                        evidence = choice.evidence(learned).astype(np.float32)
                        yield Example(
                            evidence, choice.best.index(answer), not at // (2 * RUN_LINES) % HELD_OUT_RUNS
                        )


def fitted(evidence: Tensor, answers: Tensor) -> Ranker:
    torch.manual_seed(0)
    mean, deviation = evidence.mean((0, 1)), evidence.std((0, 1)).clamp(min=0.1)
    hidden, out = nn.Linear(len(mean), UNITS), nn.Linear(UNITS, 1, bias=False)
    optimiser = torch.optim.AdamW([*hidden.parameters(), *out.parameters()], RATE, weight_decay=DECAY)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, STEPS)
    for rows in torch.randint(len(answers), (STEPS, BATCH)):
        batch = evidence[rows]
        scores = batch[..., 0] + out(hidden((batch - mean) / deviation).tanh())[..., 0]
        optimiser.zero_grad()
        nn.functional.cross_entropy(scores, answers[rows]).backward()
        optimiser.step()
        schedule.step()
    inputs = hidden.weight / deviation
    parts = inputs.T, hidden.bias - inputs @ mean, out.weight[0]
    return Ranker(*(part.detach().double().numpy().round(5) for part in parts))


def shown(scores: np.ndarray, answers: np.ndarray) -> str:
    return f"{100 * np.mean((np.argsort(-scores)[:, :SHOWN] == answers[:, None]).any(axis=1)):.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder that holds corpus/")
    parser.add_argument("--output", "-o", type=Path, default=BUNDLED_RANKER)
    options = parser.parse_args()
    found = [
        example
        for name, file in domain_files(options.data, "dev").items()
        for example in examples(list(read_lines(file)), LINES.get(name, OTHER_LINES), random.Random(name))
    ]
    evidence, answers, held_out = map(np.array, zip(*found, strict=True))
    ranker = fitted(torch.tensor(evidence[~held_out]), torch.tensor(answers[~held_out]))
    evidence, answers = evidence[held_out], answers[held_out]
    before, after = (shown(evidence[..., 0] + gain, answers) for gain in (0, ranker.gains(evidence)))
    print(f"Top-3 on {len(answers):,} held-out answers among the ranked words: from {before} to {after}")
    with atomic_file(options.output) as file:
        file.write(
            json.dumps({name: part.tolist() for name, part in ranker._asdict().items()}).encode() + b"\n"
        )


if __name__ == "__main__":
    main()
