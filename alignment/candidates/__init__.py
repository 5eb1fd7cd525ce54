"""The stages that generate candidate word links. Each stage reads the candidates of the earlier stages."""

from collections.abc import Callable, Iterable

from alignment.candidates.candidate_set import CandidateSet
from alignment.candidates.inference import generate_inference_links, generate_slot_links
from alignment.candidates.lexical import generate_knowledge_links, generate_similarity_links
from alignment.candidates.surface import generate_surface_links
from alignment.structures.links import WordLink

STAGES: dict[str, Callable[[CandidateSet], Iterable[WordLink]]] = {
    "surface": generate_surface_links,
    "knowledge": generate_knowledge_links,
    "similarity": generate_similarity_links,
    "inference": generate_inference_links,
    "slot": generate_slot_links,
}

__all__ = ["STAGES", "CandidateSet"]
