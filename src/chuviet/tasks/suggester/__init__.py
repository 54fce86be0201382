"""Suggesting the next word, or the end of this one. Read `_suggester.py` first."""
