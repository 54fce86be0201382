"""File formats that other tools share."""
