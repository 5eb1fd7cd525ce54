"""The base classes and options from which a system is built."""
