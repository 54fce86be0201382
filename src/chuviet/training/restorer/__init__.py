"""Training or adapting a restorer. Read `_train.py` first; `_loop.py` trains the network."""

from chuviet._lazy import front_door

__getattr__, __dir__, __all__ = front_door(__name__, __file__)
