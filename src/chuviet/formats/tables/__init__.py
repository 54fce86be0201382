"""Changing one column of a CSV, TSV, JSON Lines or XLSX table, and copying the rest. Start with _editing.py."""
