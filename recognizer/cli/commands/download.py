"""Download the default system's pretrained model (about 570 MB), so that judging needs no network."""

from argparse import ArgumentParser, Namespace


def configure(parser: ArgumentParser) -> None:
    """The command has no options."""


def run(args: Namespace) -> int:
    from recognizer.scorer.session import get_scorer

    print(get_scorer().prepare_cache())
    return 0
