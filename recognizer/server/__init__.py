"""The HTTP service behind `awase serve`. `recognizer.server.app` requires the `serve` extra."""
