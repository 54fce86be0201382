"""What a restorer's file holds beside its n-grams. store/README.md describes each array."""

CASE_SHARES = "restore.case_shares"
ENGLISH = "restore.english"
# Empty. It says that the restorer reads the bundled names and places, which have a file of their own.
USES_LISTS = "restore.uses_lists"
NAMES = "names"
PLACES = ("places.spellings", "places.entries", "places.areas")
NETWORK = "network."  # how the name of each of the network's arrays starts
