"""Word vectors, as users look them up and as the tagger reads them. It is all in `_vectors.py`."""
