"""Word-for-word translation. The English words take the original's structure, so no parser is needed."""

from dataclasses import replace

from alignment import Graph, Word
from knowledge.lexicon import Lexicon


def translate_graph(graph: Graph, lexicon: Lexicon) -> Graph:
    """Return the graph with each content word's first gloss. Texts and offsets stay those of the original."""
    words = tuple(_translate_word(word, lexicon) if word.content else word for word in graph.words)
    return replace(graph, language="en", words=words)


def _translate_word(word: Word, lexicon: Lexicon) -> Word:
    if word.quantity:
        english = str(word.quantity.readings[0]).replace(" ", "_")
    elif word.entity == "person":  # A personal name such as 川端 is not translated.
        english = word.norm
    elif glosses := lexicon.glosses(word.term):
        english = glosses[0]
    else:
        english = " ".join((*lexicon.glosses(part), part)[0] for part in word.parts) or word.norm
    return word._replace(form=english, lemma=english.lower(), norm=english.lower(), groups=(), parts=())
