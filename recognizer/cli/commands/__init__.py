"""The command registry. Command `a-b` is implemented by the module `a_b` of this package.

A module's docstring is its help. It defines `configure(parser)` and `run(args)`, which returns the exit
status. `awase --help` imports every module, so each imports heavy dependencies inside `run`.
"""

COMMANDS = (
    "check",
    "verify",
    "predict",
    "evaluate",
    "train",
    "sweep",
    "cross-validate",
    "ablate",
    "compare",
    "train-aligner",
    "download",
    "serve",
)
