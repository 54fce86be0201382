import os
import signal
import subprocess
import sys
from collections.abc import Callable, Mapping
from typing import Any

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=200)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def run() -> Callable[..., subprocess.CompletedProcess[bytes]]:
    """Run `python -m chuviet ARGS`. Output is bytes; `env` adds to the environment."""

    def run(
        *args: object, stdin: bytes = b"", env: Mapping[str, str] | None = None, **options: Any
    ) -> subprocess.CompletedProcess[bytes]:
        return subprocess.run(
            [sys.executable, "-m", "chuviet", *map(str, args)],
            input=stdin,
            env={**os.environ, **(env or {})},
            capture_output=True,
            timeout=300,
            **options,
        )

    return run
