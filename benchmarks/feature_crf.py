"""A baseline for entities: a linear-chain CRF over features of words and their shapes, trained by CRFsuite.

It nests by joint tags, such as I-ORG+B-LOC, and knows nothing but its training sentences.
"""

import re
from collections.abc import Iterable
from itertools import zip_longest
from pathlib import Path

import pycrfsuite

from chuviet import strip
from chuviet.formats.entities._annotated import Annotated, Span
from chuviet.text import Token, tokens

TRAINING = {"c2": 0.1, "max_iterations": 25}
WINDOW = range(-2, 3)


def shape(word: str) -> str:
    """Huế has the shape Xx, and TP.HCM has X.X."""
    classes = ("X" if c.isupper() else "x" if c.isalpha() else "0" if c.isdigit() else c for c in word)
    return re.sub(r"(.)\1+", r"\1", "".join(classes))


def features(sentence: list[Token]) -> list[list[str]]:
    """For each token: the words and shapes around it, and its own first and last letters."""
    padded = ["<s>"] * 2 + [token.text for token in sentence] + ["</s>"] * 2
    words, shapes = [word.lower() for word in padded], [shape(word) for word in padded]
    return [
        [
            "bias",
            f"bare={strip(words[at])}",
            f"prefix={words[at][:3]}",
            f"suffix={words[at][-3:]}",
            f"shapes={shapes[at - 1 : at + 2]}",
            f"after={words[at - 1]} {shapes[at]}",
            f"before={shapes[at]} {words[at + 1]}",
            *(f"word{step}={words[at + step]}" for step in WINDOW),
            *(f"shape{step}={shapes[at + step]}" for step in WINDOW),
            *(f"pair{step}={words[at + step]} {words[at + step + 1]}" for step in WINDOW[:-1]),
        ]
        for at in range(2, len(padded) - 2)
    ]


def joint_tags(sentence: list[Token], spans: list[Span]) -> list[str]:
    return [
        "+".join(
            f"{'B' if token.start <= span.start else 'I'}-{span.label}"
            for span in spans
            if span.start < token.end and token.start < span.end
        )
        or "O"
        for token in sentence
    ]


def spans_of(sentence: list[Token], tags: list[str]) -> list[Span]:
    spans: list[Span] = []
    for level in zip_longest(*(tag.split("+") for tag in tags), fillvalue="O"):
        open_label = ""
        for token, tag in zip(sentence, level, strict=True):
            if tag == f"I-{open_label}":
                spans[-1] = spans[-1]._replace(end=token.end)
            elif open_label := tag[2:]:
                spans.append(Span(token.start, token.end, open_label))
    return spans


def train(items: Iterable[Annotated], model: Path) -> None:
    trainer = pycrfsuite.Trainer("l2sgd", TRAINING, verbose=False)
    for item in items:
        sentence = tokens(item.text)
        trainer.append(features(sentence), joint_tags(sentence, item.spans))
    trainer.train(str(model))


def entities(model: Path, texts: Iterable[str]) -> list[list[Span]]:
    tagger = pycrfsuite.Tagger()
    with tagger.open(str(model)):
        return [spans_of(sentence, tagger.tag(features(sentence))) for sentence in map(tokens, texts)]
