"""Training or adapting a restorer. Read `_train.py` first; `_loop.py` trains the network."""
