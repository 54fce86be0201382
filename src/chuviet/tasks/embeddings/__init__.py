"""Word vectors, as users look them up and as the tagger reads them. It is all in `_vectors.py`."""

from chuviet._lazy import front_door

__getattr__, __dir__, __all__ = front_door(__name__, __file__)
