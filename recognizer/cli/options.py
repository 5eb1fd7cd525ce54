"""Options that several commands share. `recognizer.cli.loading` applies them."""

import json
import re
from argparse import Action, ArgumentParser, ArgumentTypeError, Namespace

from knowledge.utils.defaults import DEFAULT_FOLD_COUNT
from knowledge.utils.languages import LANGUAGES

PAIR_ROLES = ("premise", "hypothesis")
RECORD_ROLES = ("source", "text", "question")
SHARED_ROLES = ("label", "id", "category", "group", "split")

# Library parameters whose option has another name. Any other parameter `a_b` is the option `--a-b`.
_OPTIONS_BY_PARAMETER = {
    "dictionaries": "--dictionary",
    "language": "--lang",
    "n_jobs": "--jobs",
    "names": "--labels",
    "options": "--set",
}
_OPTIONS_BY_DESTINATION = {"settings": "--set"}
_POSITIONAL_DESTINATIONS = frozenset(("premise", "hypothesis", "file", "files", "first", "second"))


def format_error(error: Exception, args: Namespace) -> str:
    """Return the message of `error`, with its `parameter` translated to an option of the running command.

    The parameter is replaced where the message has it in backticks, or as an identifier with an underscore.
    Otherwise the option is appended.
    """
    message, parameter = str(error), getattr(error, "parameter", None)
    if parameter == "columns":
        return re.sub(r"`columns\['(\w+)'\]`", r"--\1-column NAME", message)
    if not parameter:
        return message
    options = {
        _OPTIONS_BY_DESTINATION.get(name, f"--{name.replace('_', '-')}")
        for name in vars(args).keys() - _POSITIONAL_DESTINATIONS
    }
    option = _OPTIONS_BY_PARAMETER.get(parameter, f"--{parameter.replace('_', '-')}")
    if option not in options:
        return message
    pattern = f"`{parameter}`" + (rf"|\b{parameter}\b" if "_" in parameter else "")
    message = re.sub(pattern, option, message)
    return message if option in message else f"{message} (see {option})"


def add_recognizer_options(parser: ArgumentParser, *, model: bool = True, system: bool = True) -> None:
    """Add the options that select and configure the recognizer."""
    add = parser.add_argument_group("recognizer").add_argument
    if model:
        add("--model", metavar="FILE", help="a model from `awase train` (default: the bundled one)")
    if system:
        add("--system", metavar="NAME", help="default, symbolic, overlap, or a paper's system such as tkddi")
    add("--lang", choices=LANGUAGES, help="the language (default: decided from the script)")
    add(
        "--threshold", metavar="P", type=parse_probability, help="the minimum score that counts as entailment"
    )
    add("--entailing-label", metavar="LABEL", help="the label that means entailment, such as 1 or OK")
    add("--dictionary", metavar="FILE", action="append", default=[], help="your own terms; repeatable")
    add(
        "--without",
        metavar="NAME,...",
        type=parse_names,
        action="extend",
        default=[],
        help="stages, lexicons or feature groups to disable",
    )
    add(
        "--set",
        metavar="NAME=VALUE",
        type=parse_setting,
        action="append",
        default=[],
        dest="settings",
        help="a setting of the system; repeatable",
    )


def add_file_options(parser: ArgumentParser, *, pairs: bool = True, records: bool = False) -> None:
    """Add the options for a data file of premise-hypothesis `pairs`, source-text `records`, or both."""
    add = parser.add_argument_group("data file").add_argument
    add("--split", metavar="NAME", help="only the rows of this split, such as train or test")
    add("--encoding", metavar="NAME", help="the encoding of text files (default: detected)")
    for role in (*PAIR_ROLES * pairs, *RECORD_ROLES * records, *SHARED_ROLES):
        add(f"--{role}-column", metavar="NAME", help=f"the column that holds the {role}")


def add_output_options(parser: ArgumentParser, *extra_formats: str) -> None:
    """Add the options of a command that writes one result for each row of a data file."""
    add = parser.add_argument_group("results of a data file").add_argument
    add("-o", "--output", metavar="OUT", help="the file to write (default: standard output)")
    add(
        "--format",
        choices=("jsonl", "json", "csv", "tsv", "xlsx", *extra_formats),
        help="(default: by the suffix of OUT, or else jsonl)",
    )
    add("--resume", action="store_true", help="continue an interrupted run with the same -o")


def add_force_option(parser: ArgumentParser) -> None:
    """Add `--force`, which `check_output` reads."""
    parser.add_argument(
        "--force",
        action="store_true",
        help="overwrite an unfinished output, or a file that Awase did not write",
    )


def add_labels_option(parser: ArgumentParser) -> None:
    """Add `--labels`, which renames the labels of a data file."""
    parser.add_argument(
        "--labels",
        metavar="OLD=NEW,...",
        type=parse_label_mapping,
        help="what labels mean, as in 0=entailment,1=neutral,2=contradiction",
    )


def add_job_options(parser: ArgumentParser) -> None:
    """Add the options for worker processes and Dask clusters."""
    add = parser.add_argument_group("workers").add_argument
    add(
        "--jobs",
        "-j",
        metavar="N",
        type=parse_job_count,
        help="worker processes; -1 for every core (default: 1)",
    )
    add("--scheduler", metavar="ADDRESS", help="run on the Dask cluster at this address")


def add_experiment_options(parser: ArgumentParser) -> None:
    """Add the options that select the training data of an experiment."""
    add = parser.add_argument_group("training").add_argument
    add(
        "--folds",
        metavar="K",
        type=parse_fold_count,
        help=f"cross-validate in K folds (default: {DEFAULT_FOLD_COUNT})",
    )
    add("--seed", metavar="N", type=parse_seed, default=0, help="another choice of folds")
    add("--train", metavar="FILE", action="append", help="train on this file, without folds; repeatable")
    add("--train-split", metavar="NAME", help="train on this split of --train, or of FILE itself")


def add_metric_option(parser: ArgumentParser, *choices: str) -> None:
    """Add `--metric`, with the given metric names."""
    parser.add_argument("--metric", choices=choices, default="macro_f1", help="(default: macro_f1)")


def add_json_option(parser: ArgumentParser) -> None:
    """Add `--json`."""
    parser.add_argument("--json", action="store_true", help="write JSON")


def add_explanation_options(parser: ArgumentParser) -> None:
    """Add the options for the output format of verdicts."""
    add_json_option(parser)
    parser.add_argument("--html", metavar="FILE", help="also write a page with the pictures")
    add_force_option(parser)
    parser.add_argument(
        "--explain-in", choices=("en", "ja"), default="en", help="the language of the reasons (default: en)"
    )


class VersionAction(Action):
    """Prints the version. Unlike the built-in action, it reads the package metadata only when called."""

    def __call__(self, parser: ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(parser.prog, version("awase"))
        parser.exit()


def parse_probability(text: str) -> float:
    """Parse a number from 0 to 1."""
    if not 0 <= float(text) <= 1:
        raise ArgumentTypeError(f"{text} is not between 0 and 1")
    return float(text)


def parse_job_count(text: str) -> int:
    """Parse a worker count. Negative values count back from the number of cores."""
    if int(text) == 0:
        raise ArgumentTypeError("must be at least 1, or -1 for every core")
    return int(text)


def parse_fold_count(text: str) -> int:
    """Parse a fold count."""
    if int(text) < 2:
        raise ArgumentTypeError("must be at least 2")
    return int(text)


def parse_seed(text: str) -> int:
    """Parse a seed in the range that NumPy accepts."""
    if not 0 <= int(text) < 2**32:
        raise ArgumentTypeError(f"must be from 0 to {2**32 - 1}")
    return int(text)


def parse_probabilities(text: str) -> list[float]:
    """Parse comma-separated numbers from 0 to 1."""
    return [parse_probability(value) for value in parse_names(text)]


def parse_names(text: str) -> list[str]:
    """Parse comma-separated names."""
    return [name.strip() for name in text.split(",") if name.strip()]


def parse_setting(text: str) -> tuple[str, object]:
    """Parse NAME=VALUE. VALUE is decoded if it is valid JSON, and is a string otherwise."""
    name, value = _parse_assignment(text)
    try:
        return name, json.loads(value)
    except ValueError:
        return name, value


def parse_label_mapping(text: str) -> dict[str, str]:
    """Parse comma-separated OLD=NEW pairs."""
    return dict(map(_parse_assignment, parse_names(text)))


def _parse_assignment(text: str) -> tuple[str, str]:
    name, _, value = (part.strip() for part in text.partition("="))
    if not name or not value:
        raise ArgumentTypeError(f"{text!r} is not of the form NAME=VALUE")
    return name, value
