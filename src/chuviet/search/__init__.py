"""Search through lattices of word choices. It knows no language."""
