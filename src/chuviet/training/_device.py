"""Where and how torch computes."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import numpy as np
import torch

from chuviet._parallel import thread_count
from chuviet.errors import ChuvietError


def choose_device(name: str | None = None) -> torch.device:
    """By default, a GPU if there is one."""
    try:
        return torch.empty(0, device=name or ("cuda" if torch.cuda.is_available() else "cpu")).device
    except (RuntimeError, AssertionError, ImportError) as error:
        raise ChuvietError(f"cannot train on the device {name!r}: {error}") from error


@cache
def has_bfloat16(device: torch.device) -> bool:
    """Training in bf16 is about twice as fast where the hardware has it, and far slower elsewhere."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()


def sent(array: np.ndarray, device: torch.device) -> torch.Tensor:
    """The array on `device`. A plain copy would first wait for a GPU to finish all its work."""
    tensor = torch.as_tensor(array)
    return tensor.pin_memory().to(device, non_blocking=True) if device.type == "cuda" else tensor.to(device)


@contextmanager
def torch_threads(threads: int | None) -> Iterator[None]:
    """None leaves the choice to torch."""
    before = torch.get_num_threads()
    torch.set_num_threads(before if threads is None else thread_count(threads))
    try:
        yield
    finally:
        torch.set_num_threads(before)


@contextmanager
def without_denormals() -> Iterator[None]:
    """Vanishing LSTM gradients become denormal numbers, which are many times slower."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)
