"""Default values that several packages share. The command line imports them before any library."""

DEFAULT_COSINE = 0.7
"""The minimum character-bigram cosine for the fuzzy lookup of an unknown word."""
DEFAULT_FOLD_COUNT = 5
