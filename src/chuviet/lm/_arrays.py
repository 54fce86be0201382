"""The type of an array. It stands apart from other files, since scoring starts without NumPy."""

from typing import Any, TypeAlias

from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
