"""Finding nested named entities. Read `_tagger.py` first, and then `_model.py`."""
