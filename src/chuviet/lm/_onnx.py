"""ONNX Runtime, set up for every network. It is slow to import, so n-grams must do without this file."""

import os
from typing import Any

import onnxruntime  # type: ignore[import-untyped, unused-ignore]

from chuviet._forks import no_fork


@no_fork
def open_session(graph: bytes | memoryview) -> Any:
    """Run the session inside `no_fork` too."""
    # Importing chuviet set this. It comes too late for a program that had imported ONNX Runtime before, and
    # older builds for Windows ignore it.
    if os.environ.get("ORT_DISABLE_TELEMETRY") == "1":
        onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    # Callers spread sentences over their own threads; `run` releases the GIL.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    # Batches differ in shape, so a memory plan kept for each shape would only pile up.
    options.enable_mem_pattern = False
    options.log_severity_level = 4  # failures are raised; do not also print them
    return onnxruntime.InferenceSession(bytes(graph), options, ["CPUExecutionProvider"])
