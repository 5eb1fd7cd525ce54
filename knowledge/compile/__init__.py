"""Compiles the lexical resources into the store: `python -m knowledge.compile BUNDLE_DIR`."""
