"""Changing columns of a CSV, TSV, JSON Lines or XLSX table. Start with _editing.py."""
