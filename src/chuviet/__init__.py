"""Vietnamese as people really type it."""
