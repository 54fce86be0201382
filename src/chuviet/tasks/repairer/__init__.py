"""Turning messy Vietnamese into standard Vietnamese.

Read `_repairer.py` first. The stages and their sources of candidates are in native/repair.
"""

from chuviet._lazy import front_door

__getattr__, __dir__, __all__ = front_door(__name__, __file__)
