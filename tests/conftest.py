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


@pytest.fixture(scope="module")
def full_precision():
    """Networks compute in 32 bits on any processor: bfloat16 is too coarse for a reference."""
    from chuviet.training._device import has_bfloat16

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("torch.cpu._is_avx512_bf16_supported", lambda: False)
        has_bfloat16.cache_clear()
        yield
    has_bfloat16.cache_clear()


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
