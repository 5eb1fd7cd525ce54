"""From a string to normalized sentences with offsets into it."""
