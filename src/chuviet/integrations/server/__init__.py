"""The HTTP server and its web page. They need the `serve` extra."""
