"""Summaries of a chunk graph, for the tests of each language."""


def list_edges(graph):
    return {
        f"{graph.head_word(e.dependent).lemma} {e.role} {graph.head_word(e.head).lemma}" for e in graph.edges
    }


def get_marks(graph, lemma):
    return next(graph.chunks[word.chunk].marks for word in graph.content_words if word.lemma == lemma)
