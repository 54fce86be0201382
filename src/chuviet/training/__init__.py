"""A trainer for each task, under the task's own name. Only this package imports torch or gensim.

They are imported once training starts, so a missing extra is reported in plain words. The trainers that use
torch share `_device.py` and `_checkpoint.py`.
"""

from chuviet._lazy import front_door as _front_door

__getattr__, __dir__, __all__ = _front_door(__name__, __file__)
