"""The `awase` command."""

from recognizer.cli.app import main

__all__ = ["main"]
