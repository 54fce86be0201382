"""Fuzzing the parsers. `python -m fuzz --help` explains it."""
