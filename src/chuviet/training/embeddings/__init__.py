"""Training word vectors by fastText or GloVe. Read `_train.py` first."""
