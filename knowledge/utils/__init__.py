"""File, terminal and Unicode utilities that all packages share."""
