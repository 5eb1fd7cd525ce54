"""English text to chunk graphs, with the real model."""

import pytest
import spacy
from spacy.tokens import Doc

from alignment.parsing import english, get_parser
from alignment.structures.linguistic_labels import OPERATORS
from tests.alignment.parsing.helpers import get_marks, list_edges


@pytest.fixture(scope="module")
def parser():
    return get_parser("en")


@pytest.mark.parametrize(
    "text",
    [
        "A dog is chasing a cat.",
        "A cat was chased by a dog.",
        "The dog that chased the cat is tired.",
        "The cat that the dog chased is tired.",
        "The dog chasing the cat is tired.",
        "The cat chased by the dog is tired.",
        "There is a dog chasing a cat.",
        "Some of the dogs chased the cat.",
        "The dog barked and chased the cat.",
        "The dog is going to chase the cat.",
    ],
)
def test_constructions_give_the_same_roles(parser, text):
    assert {"dog subject chase", "cat object chase"} <= list_edges(parser.parse(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ann is a doctor.", {"ann subject doctor"}),
        ("The car is red.", {"car subject red"}),
        ("He drives a red car.", {"car subject red"}),
        ("Tom is taller than Ann.", {"tom subject tall", "ann standard tall"}),
        ("She flew from Paris to Rome.", {"paris source fly", "rome goal fly"}),
        ("He was sent to prison.", {"he object send", "prison goal send"}),
        ("He bought apples and pears.", {"apple object buy", "pear object buy"}),
        ("The cat sleeps under the table.", {"under setting sleep", "table modifier under"}),
        ("He stands between two columns.", {"between setting stand", "column modifier between"}),
        ("The teacher told Ann to leave.", {"ann subject leave"}),
        ("If it rains, we will stay.", {"rain condition stay"}),
    ],
)
def test_roles(parser, text, expected):
    assert expected <= list_edges(parser.parse(text))


@pytest.mark.parametrize(
    ("text", "lemma", "expected"),
    [
        ("He didn't sing.", "sing", "negated"),
        ("There is no man singing a song.", "sing", "negated"),
        ("There is no kitten drinking milk", "drink", "negated"),
        ("There is no rope being climbed by a man", "climb", "negated"),
        ("Nobody is singing.", "sing", "negated"),
        ("He has no money.", "have", "negated"),
        ("He is not a student.", "student", "negated"),
        ("He not only sings but also dances.", "sing", ""),
        ("You must not smoke or eat here.", "eat", "negated obliged"),
        ("You can't smoke.", "smoke", "negated obliged"),
        ("Do not open the door.", "open", "negated obliged"),
        ("You don't have to pay.", "pay", "negated permitted"),
        ("It may rain.", "rain", "possible"),
        ("You may leave.", "leave", "permitted"),
        ("He failed to pass the exam.", "pass", "negated"),
        ("She thinks that he left.", "leave", "claimed"),
        ("Unless you pay, we will leave.", "pay", "negated conditional"),
        ("She ate an apple or a pear.", "apple", "disjunct"),
    ],
)
def test_operators(parser, text, lemma, expected):
    assert get_marks(parser.parse(text), lemma) & OPERATORS == set(expected.split())


def test_tense_and_only(parser):
    assert "past" in get_marks(parser.parse("He has left."), "leave")
    assert "only" in get_marks(parser.parse("Only members may enter."), "member")


def test_chunks_names_and_quantities(parser):
    graph = parser.parse("John Smith walked more than 5 km in New York.")
    assert [chunk.text for chunk in graph.chunks] == [
        "John Smith",
        "walked",
        "more than 5 km",
        "in New York.",
    ]
    assert [(e.text, e.kind) for e in graph.entities] == [("John Smith", "person"), ("New York", "place")]
    assert [word.quantity.value for word in graph.words if word.quantity] == [5000]


def test_pretokenized_doc_keeps_its_tokens(parser):
    nlp = spacy.load("en_core_web_sm")
    words = ["The", "well-known", "author", "did", "n't", "write", "it", "."]
    graph = parser.convert_spacy_doc(nlp(Doc(nlp.vocab, words)))
    assert [word.text for word in graph.words] == words
    assert "negated" in get_marks(graph, "write")
    unparsed = english.create_adapter().convert_spacy_doc(Doc(nlp.vocab, words)[:])
    assert [token.lemma for token in unparsed.tokens] == [word.lemma for word in graph.words]
