"""The values that a recognizer returns."""
