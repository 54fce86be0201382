"""The cleaned and generated text that the recipes learn from. Read `corpus.py` first."""
