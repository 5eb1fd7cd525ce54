"""Whether the premise mentions the hypothesis's numbers, prefectures and names."""

from alignment import Entity, Graph
from knowledge.lexicon import Lexicon
from knowledge.quantities import compare
from knowledge.types import Relation
from recognizer.analysis import Analysis
from recognizer.components.base import FeatureDict, feature_group
from recognizer.features.measures import compute_cosine
from recognizer.features.words import find_new_entities, get_entity_spellings

_ENTITY_TYPES = ("person", "place", "organization", "name")


@feature_group
def extract_number_features(analysis: Analysis) -> FeatureDict:
    """How the sides' values and ranges contain each other. Empty unless both sides have a value."""
    graphs = (analysis.premise, analysis.hypothesis)
    premise_values, hypothesis_values = (
        [word.quantity for word in graph.words if word.quantity] for graph in graphs
    )
    if not premise_values or not hypothesis_values:
        return {}
    table = [[compare(a, b) for b in hypothesis_values] for a in premise_values]
    columns = [set(column) for column in zip(*table, strict=True)]
    exact = all(Relation.EQUAL in column for column in columns)
    contained, containing = {Relation.EQUAL, Relation.BROADER}, {Relation.EQUAL, Relation.NARROWER}
    return {
        "numbers.exact": float(exact),
        "numbers.partial": float(not exact and all(column & contained for column in columns)),
        "numbers.reverse": float(all(containing.intersection(row) for row in table)),
        "numbers.unmatched": float(any(column.isdisjoint(contained | containing) for column in columns)),
    }


@feature_group
def extract_prefecture_features(analysis: Analysis) -> FeatureDict:
    """Whether each place of the hypothesis can lie in a prefecture that the premise mentions."""
    premise_places, hypothesis_places = (
        [analysis.lexicon.prefectures(word.term) for word in graph.words if word.entity == "place"]
        for graph in (analysis.premise, analysis.hypothesis)
    )
    premise_prefectures = frozenset[str]().union(*premise_places)
    return {"prefectures": float(all(place & premise_prefectures for place in hypothesis_places if place))}


@feature_group
def extract_entity_features(analysis: Analysis) -> FeatureDict:
    """Whether the premise has all the hypothesis's names, which types it lacks, and the names' cosine."""
    premise, hypothesis = analysis.premise, analysis.hypothesis
    missing_types = {
        _get_entity_type(hypothesis, entity, analysis.lexicon)
        for entity in find_new_entities(premise, hypothesis)
    }
    premise_names, hypothesis_names = (
        [get_entity_spellings(g, entity) for entity in g.entities] for g in (premise, hypothesis)
    )
    row = {
        "entities.all": float(not missing_types),
        "entities.cosine": compute_cosine(premise_names, hypothesis_names),
    }
    return row | {f"entities.new.{kind}": float(kind in missing_types) for kind in _ENTITY_TYPES}


def _get_entity_type(graph: Graph, entity: Entity, lexicon: Lexicon) -> str:
    """Return the entity's type. The lexicon identifies organizations, for which Sudachi has no tag."""
    last = graph.words[entity.words[-1]]
    categories = {lexicon.category(last.term), *map(lexicon.category, last.parts[-1:])}
    if entity.kind == "name" and "organization" in categories:
        return "organization"
    return entity.kind
