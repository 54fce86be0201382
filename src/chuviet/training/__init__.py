"""Trainers for the neural models: the only package that imports torch. Only `__all__` is public.

Importing this package does not import torch, so a missing extra can be reported in plain words.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from chuviet.training.rnn._train import train_rnn

__all__ = ["train_rnn"]


def __getattr__(name: str) -> Any:
    if name == "train_rnn":
        from chuviet.training.rnn._train import train_rnn

        return train_rnn
    raise AttributeError(f"module 'chuviet.training' has no attribute {name!r}")
