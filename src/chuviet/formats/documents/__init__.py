"""Editing the prose of a document, and copying every other byte.

Read `_prose.py` first: a reader gives each paragraph as spans of the source. `_engine.py` has a job rewrite
the paragraphs, and `_splicing.py` puts its changes back. Each format has a file.
"""
