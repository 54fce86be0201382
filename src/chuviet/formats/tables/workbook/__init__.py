"""Reading and editing an XLSX workbook in its own XML. Start with _sheet.py."""
