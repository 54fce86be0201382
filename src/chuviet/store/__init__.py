"""The one file format of every model. Read `_container.py` first; README.md gives the bytes."""
