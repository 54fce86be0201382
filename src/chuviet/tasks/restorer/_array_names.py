"""What a restorer's file holds beside its n-grams. store/README.md describes each array."""

CASE_SHARES = "restore.case_shares"
ENGLISH = "restore.english"
# Empty. It marks a restorer that was adapted from the bundled one, and reads its names, places and topics.
FROM_BUNDLED = "restore.uses_lists"
NAMES = "names"
PLACES = ("places.spellings", "places.entries", "places.areas")
TOPICS = ("words", "pairs", "values", "scales", "mixes")
NETWORK = "network."  # how the name of each of the network's arrays starts
