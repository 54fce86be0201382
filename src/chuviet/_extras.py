"""Optional dependencies."""

from importlib import import_module
from typing import Any

from chuviet.errors import ChuvietError


def require(module: str, extra: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        raise ChuvietError(
            f"this needs {module.partition('.')[0]}; install it with: pip install 'chuviet[{extra}]'"
        ) from None
