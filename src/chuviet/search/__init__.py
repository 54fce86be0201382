"""Search through lattices of word choices. It knows no language.

`_lattice.py` is the whole interface. The work is done in native/search.
"""
