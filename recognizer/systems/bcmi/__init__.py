"""Wang, Zhao and Lu (2013): n-gram overlap, a normal alignment, or a labelled one, for an RBF SVM."""

from functools import partial

from alignment import Aligner
from alignment.learned import LearnedAligner, LinkWeights
from knowledge.errors import InputError
from recognizer.classifiers.svm import Svm
from recognizer.components.attachments import read_texts
from recognizer.components.base import Options, System
from recognizer.components.options import AttachmentListOption
from recognizer.systems.bcmi.link_types import extract_alignment_quality, extract_link_types
from recognizer.systems.bcmi.ngrams import extract_ngram_overlap


def _create_learned_aligner(rule_based: Aligner, options: Options, labelled: bool) -> Aligner:
    """The option `weights` names a file from `awase train-aligner`."""
    files = AttachmentListOption("weights").get_value(options)
    if len(files) > 1:
        raise InputError("the option weights must name one file")
    weights = LinkWeights.from_json("".join(read_texts(files[0])), str(files[0])) if files else None
    return LearnedAligner(**vars(rule_based), weights=weights, labelled=labelled)


_SVM_OPTIONS = Svm.create_options([0.3, 1, 3], [0.1, 0.3, 1])
_QUALITY_GROUPS = {"overlap": extract_ngram_overlap, "quality": extract_alignment_quality}
_LABELLED_SYSTEM = System(
    _QUALITY_GROUPS | {"types": extract_link_types},
    Svm,
    options=_SVM_OPTIONS | {"weights": None},
    aligner=partial(_create_learned_aligner, labelled=True),
    attached=("weights",),
)

SYSTEMS = {
    "bcmi": _LABELLED_SYSTEM,
    "bcmi-overlap": System({"overlap": extract_ngram_overlap}, Svm, options=_SVM_OPTIONS),
    "bcmi-normal": System(
        _QUALITY_GROUPS,
        Svm,
        options=_SVM_OPTIONS | {"weights": None},
        aligner=partial(_create_learned_aligner, labelled=False),
        attached=("weights",),
    ),
    "bcmi-labelled": _LABELLED_SYSTEM,
}
