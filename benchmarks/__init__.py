"""One command for each table of docs/benchmarks.md."""
