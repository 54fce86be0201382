"""Trainers for the neural models: the only package that imports torch.

Importing this package does not import torch, so a missing extra can be reported in plain words.
"""

from importlib.util import find_spec

from chuviet.errors import ChuvietError


def require_extra(extra: str, purpose: str, *modules: str) -> None:
    """Name the install command unless all of `modules`, which `extra` provides, are installed."""
    missing = [name for name in modules if find_spec(name) is None]
    if missing:
        raise ChuvietError(f"{purpose} needs {' and '.join(missing)}: run pip install 'chuviet[{extra}]'")
