"""JAIST's predicate-argument baseline."""

from alignment import Alignment, Chunk, Mark
from knowledge.types import Relation
from recognizer.analysis import Analysis
from recognizer.components.base import FeatureDict, feature_group
from recognizer.features.measures import compute_ratio

MATCHED_PREDICATES = "predicates"


@feature_group
def extract_predicate_ratio(analysis: Analysis) -> FeatureDict:
    """The ratio of the hypothesis's predicates that the premise states with all their arguments."""
    chunks = [c for c in analysis.hypothesis.chunks if c.content and (c.predicate or c.parent is None)]
    return {
        MATCHED_PREDICATES: compute_ratio(
            sum(_is_predicate_matched(analysis.alignment, c) for c in chunks), len(chunks)
        )
    }


def _is_predicate_matched(alignment: Alignment, predicate: Chunk) -> bool:
    """Return whether its words, arguments and their modifiers are entailed in the same roles."""
    graph, members = alignment.hypothesis, [predicate.id]
    for member in members:
        for edge in graph.incoming[member]:
            if edge in alignment.unaligned.edges:
                return False
            if edge.dependent not in members and not graph.chunks[edge.dependent].predicate:
                members.append(edge.dependent)
    links = [alignment.link_of.get(word) for member in members for word in graph.chunks[member].content]
    if not all(link and link.relation in (Relation.EQUAL, Relation.NARROWER) for link in links):
        return False
    premise_chunk = alignment.premise.chunks[alignment.premise_chunk_ids[predicate.id]]
    return (Mark.NEGATED in premise_chunk.marks) == (Mark.NEGATED in predicate.marks)
