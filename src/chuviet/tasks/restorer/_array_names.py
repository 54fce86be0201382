"""What a restorer's file holds beside its n-grams. docs/formats.md describes each array."""

CASE_SHARES = "restore.case_shares"
ENGLISH = "restore.english"
NETWORK = "network."  # how the name of each of the network's arrays starts
