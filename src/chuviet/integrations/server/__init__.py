"""The HTTP server and its web page, which need the `serve` extra. Read `app.py` first."""
