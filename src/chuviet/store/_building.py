"""Making a container that is wanted open at once."""

from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

from chuviet._files import atomic_file
from chuviet._forks import no_fork
from chuviet.store._container import COPIED_BYTES, Container


def build(
    write: Callable[[BinaryIO], None], path: Path | None = None, folder: Path | None = None
) -> Container:
    """Write a container and open it. Without a path, it lives in a nameless file in `folder`."""
    if path:
        with atomic_file(path) as file:
            write(file)
        # Only now, as Windows cannot rename a mapped file.
        container = Container.open(path, verify=path.stat().st_size <= COPIED_BYTES)
        container.origin = None  # a pickle of what was just made needs no file
        return container
    with no_fork:
        import tempfile

    with tempfile.TemporaryFile(dir=folder) as file:
        write(file)
        return Container(file, "the model", verify=False, nameless=True)
