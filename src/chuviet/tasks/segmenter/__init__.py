"""Joining syllables into words.

Read `_segmenter.py` first. The features and the search are in native/segment.
"""

from chuviet._lazy import front_door

__getattr__, __dir__, __all__ = front_door(__name__, __file__)
