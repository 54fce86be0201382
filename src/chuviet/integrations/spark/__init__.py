"""What lies behind `chuviet.spark`. Read `_columns.py` first."""
