"""Lets `python -m recognizer.cli` stand for `awase`."""

from recognizer.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
