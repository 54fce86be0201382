"""Putting the diacritics back, and decoding Telex and VNI keystrokes.

Read `_restorer.py` first, and then `_model.py`. The search and its sources of candidates are in
native/restore. `_files.py` leads to tables by rows, the review and the memory.
"""

from chuviet._lazy import front_door

__getattr__, __dir__, __all__ = front_door(__name__, __file__)
