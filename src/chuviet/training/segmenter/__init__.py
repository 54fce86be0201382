"""Training a segmenter. Read `_train.py` first."""
