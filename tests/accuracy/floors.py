"""The least that the bundled models may score, per cent. figures.py defines and prints each figure.

A floor lies a few errors under its figure. Raise it when a model gets better; never lower it to pass a test.
"""

FLOORS = {
    "restore: all": 97.5,
    "restore: addresses": 99.0,
    "restore: bank": 96.0,
    "restore: chat": 94.8,
    "restore: names": 97.0,
    "restore: news": 98.2,
    "restore --fast: all": 95.8,
    "restore --fast: addresses": 97.6,
    "restore --fast: bank": 94.5,
    "restore --fast: chat": 92.3,
    "restore --fast: names": 94.5,
    "restore --fast: news": 96.5,
    "restore: accented lines left alone": 99.5,
    "restore --fast: accented lines left alone": 99.5,
    "repair: wrong marks": 69.0,
    "repair: slips": 75.0,
    "repair: right lines left alone": 97.5,  # three of the lines are chat
    "keystrokes: Telex": 99.8,
    "keystrokes: VNI": 99.8,
    "suggest: as written": 39.3,
    "suggest: no marks": 35.0,
    "suggest: after one letter": 68.3,
    "segment: as written": 96.4,
    "segment: no marks": 95.8,
    "segment: no marks, lower case": 95.3,
    "released segmenter: as written": 96.4,
    "released segmenter: no marks": 95.8,
    "released segmenter: no marks, lower case": 95.3,
    "ner: as written": 95.1,
    "ner: no marks": 93.7,
    "ner: no marks, lower case": 92.7,
    "released tagger: as written": 94.8,
    "released tagger: no marks": 93.5,
    "released tagger: no marks, lower case": 91.4,
}
