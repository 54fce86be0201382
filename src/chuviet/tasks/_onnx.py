"""ONNX Runtime, for the restorer's network."""

from chuviet.lm._onnx import open_session

__all__ = ["open_session"]
