"""The `chuviet lm` commands. `_app.py` lists them."""
