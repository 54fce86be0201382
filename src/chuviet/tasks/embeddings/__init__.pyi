from ._vectors import WordVectors as WordVectors
