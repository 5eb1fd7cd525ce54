"""User dictionaries and their file formats."""
