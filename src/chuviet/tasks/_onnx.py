"""ONNX Runtime, set up for the restorer's and the tagger's networks."""

from typing import Any

import onnxruntime  # type: ignore[import-untyped, unused-ignore]


def open_session(graph: bytes | memoryview) -> Any:
    options = onnxruntime.SessionOptions()
    # Callers spread sentences over their own threads; `run` releases the GIL.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    # Batches differ in shape, so a memory plan kept for each shape would only pile up.
    options.enable_mem_pattern = False
    options.log_severity_level = 4  # failures are raised; do not also print them
    return onnxruntime.InferenceSession(bytes(graph), options, ["CPUExecutionProvider"])
