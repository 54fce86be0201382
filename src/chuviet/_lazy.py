"""A package's front door: the names in its `__init__.pyi`, each imported on first use."""

from collections.abc import Callable
from typing import Any

import lazy_loader

from chuviet._forks import no_fork


def front_door(package: str, file: str) -> tuple[Callable[[str], Any], Callable[[], list[str]], list[str]]:
    """The package's `__getattr__`, `__dir__` and `__all__`."""
    get, listing, names = lazy_loader.attach_stub(package, file)
    return no_fork(get), listing, names
