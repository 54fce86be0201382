"""Commands that rebuild the bundled models from a data folder."""
