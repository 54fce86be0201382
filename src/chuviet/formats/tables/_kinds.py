"""The table formats, and the suffixes that name them."""

from pathlib import Path

from chuviet._files import content_suffix

CSV, JSON_LINES, XLSX = "CSV or TSV", "JSON Lines", "XLSX"
_KINDS = {
    **dict.fromkeys((".csv", ".tsv"), CSV),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), JSON_LINES),
    **dict.fromkeys((".xlsx", ".xlsm", ".xls", ".xlsb", ".ods"), XLSX),
}


def named_kind(path: Path) -> str | None:
    return _KINDS.get(content_suffix(path))
