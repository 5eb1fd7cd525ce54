"""Experiments on labelled pairs: threshold sweeps, cross-validation, ablations and comparisons."""

from recognizer.experiments.ablation import Ablation, Removal, ablate
from recognizer.experiments.comparison import Contrast, compare
from recognizer.experiments.curves import Point, RecordPoint, Sweep
from recognizer.experiments.experiment import Experiment, cross_validate
from recognizer.experiments.sweeping import evaluate_at, sweep

__all__ = [
    "Ablation",
    "Contrast",
    "Experiment",
    "Point",
    "RecordPoint",
    "Removal",
    "Sweep",
    "ablate",
    "compare",
    "cross_validate",
    "evaluate_at",
    "sweep",
]
