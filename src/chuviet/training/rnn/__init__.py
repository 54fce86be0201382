"""Training a recurrent language model. Read `_train.py` first, and then `_loop.py`."""
