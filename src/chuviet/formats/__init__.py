"""File formats that other tools share: `tables/`, `entities/`, counts as JSON Lines, and word vectors."""
