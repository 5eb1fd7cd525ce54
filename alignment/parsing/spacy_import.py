"""Imports spaCy without PyTorch, which Thinc otherwise imports whenever it is installed."""

import sys
import threading
from importlib import import_module
from importlib.abc import MetaPathFinder
from importlib.util import find_spec

# These spaCy plugins need Thinc's PyTorch support.
_TORCH_PLUGINS = ("spacy_transformers", "spacy_curated_transformers")


class _TorchBlocker(MetaPathFinder):
    """Makes `import torch` fail in the thread that created this finder."""

    def __init__(self) -> None:
        self._thread_id = threading.get_ident()

    def find_spec(self, fullname: str, path: object, target: object = None) -> None:
        if fullname == "torch" and threading.get_ident() == self._thread_id:
            raise ModuleNotFoundError("torch is not imported while Thinc loads", name=fullname)


def import_spacy_without_torch() -> None:
    """Import spaCy. Unless Thinc or PyTorch is already imported, Thinc's PyTorch support stays disabled."""
    if "thinc" not in sys.modules and not any(map(find_spec, _TORCH_PLUGINS)):
        blocker = _TorchBlocker()
        sys.meta_path.insert(0, blocker)
        try:
            import_module("thinc")
        finally:
            sys.meta_path.remove(blocker)
    import_module("spacy")
