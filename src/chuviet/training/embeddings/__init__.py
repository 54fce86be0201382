"""Training word vectors by fastText or GloVe. Read `_train.py` first."""

from chuviet._lazy import front_door

__getattr__, __dir__, __all__ = front_door(__name__, __file__)
