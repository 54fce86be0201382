"""N-gram models: estimating, pruning and mixing them, and ARPA files. Read `_model.py` first."""
