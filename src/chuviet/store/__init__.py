"""The one file format of every model."""
