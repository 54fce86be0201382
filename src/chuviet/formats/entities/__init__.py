"""Files of words and entities. Read `_files.py` first: it lists the formats, and each has a file."""
