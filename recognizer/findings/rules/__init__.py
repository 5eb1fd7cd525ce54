"""The rules that derive findings from an alignment."""
