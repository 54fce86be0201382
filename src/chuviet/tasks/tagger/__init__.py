"""Finding nested named entities.

Read `_tagger.py` first, and then `_model.py`, which takes text through `_reading.py`, `_features.py`, the
network and `_decoding.py`.
"""

from chuviet._lazy import front_door

__getattr__, __dir__, __all__ = front_door(__name__, __file__)
