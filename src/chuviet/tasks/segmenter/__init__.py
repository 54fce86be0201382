"""Joining syllables into words. Read `_segmenter.py` first; the search itself is in native/segment."""
