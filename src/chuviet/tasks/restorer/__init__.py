"""Putting the diacritics back. Read `_restorer.py` first; the search itself is in native/restore."""
