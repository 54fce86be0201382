"""Writing an answer as JSON without holding up the other threads."""

from typing import Any

from pydantic_core import to_json

# Encoding holds the GIL, for a fifth of a second on the largest answer. So it is done in slices.
_SLICE = 1000


def encode_answer(answer: dict[str, Any]) -> bytes:
    return b"{%b}" % b",".join(
        b"%b:%b" % (to_json(name), _encode_list(value) if isinstance(value, list) else to_json(value))
        for name, value in answer.items()
    )


def _encode_list(items: list[Any]) -> bytes:
    slices = (items[start : start + _SLICE] for start in range(0, len(items), _SLICE))
    return b"[%b]" % b",".join(to_json(part, inf_nan_mode="null")[1:-1] for part in slices)
