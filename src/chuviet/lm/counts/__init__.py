"""Counting n-grams, and keeping the counts. Read `_counts.py` first."""
