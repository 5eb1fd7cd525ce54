"""Access to the compiled store, the grammar tables and Sudachi."""
