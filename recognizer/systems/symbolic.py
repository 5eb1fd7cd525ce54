"""Labelled links and findings, classified by an SVM. It needs no pretrained weights."""

from recognizer.classifiers.svm import Svm
from recognizer.components.base import System
from recognizer.features.findings import FindingCues, FindingTallies
from recognizer.features.links import measure_links

SYSTEMS = {
    "symbolic": System(
        {"composition": FindingCues, "tallies": FindingTallies, "links": measure_links},
        Svm,
        options=Svm.create_options([1, 3], [0.15, 0.4]),
    )
}
