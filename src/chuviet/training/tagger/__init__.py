"""Training an entity tagger. Read `_train.py` first, and then `_fitting.py`."""
