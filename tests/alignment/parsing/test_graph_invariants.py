"""The Chinese and English adapters return a well-formed graph for arbitrary text."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from alignment import Aligner, Alignment, get_parser
from alignment.text.sentences import split_sentences
from knowledge.errors import InputError, MissingDependencyError

# Function words in any order reach the rules, which random characters seldom do.
WORDS = {
    "zh": "的 了 是 不 没有 把 被 在 比 和 或 如果 就 只有 后 上 为 将 他 写 高 三个 ， （ ） 《 》 ： 臺灣",
    "en": "there is no not of a lot in front to by and or if has none who dog run eaten 3 km , : - 's can't",
}


@pytest.mark.parametrize("language", WORDS)
def test_any_text_gives_a_forest_of_chunks_that_cover_it(language):
    parser = get_parser(language)
    try:
        parser.parse("1")
    except MissingDependencyError as error:
        pytest.skip(str(error))
    pieces = st.lists(st.sampled_from(WORDS[language].split()) | st.characters(), max_size=16)

    @settings(max_examples=100, deadline=None, derandomize=True, database=None)
    @given(st.text(max_size=40) | pieces.map(" ".join))
    @example("price: 3 km")
    def check_graph(text):
        try:
            graph = parser.parse(text)
        except InputError:
            return
        assert [i for chunk in graph.chunks for i in chunk.words] == list(range(len(graph.words)))
        is_generated = any(segment.source_span for segment in split_sentences(text))
        for word in graph.words:
            assert 0 <= word.start <= word.end <= len(text)
            assert word.text == text[word.start : word.end] or (is_generated and word.text == word.form)
        assert all(chunk.text and chunk.start <= chunk.end for chunk in graph.chunks)
        alignment = Aligner().align(graph, graph)
        assert Alignment.from_dict(alignment.to_dict()).to_svg() == alignment.to_svg()
        for chunk in graph.chunks:
            assert chunk.head in (chunk.content or chunk.words)
            for _ in graph.chunks:
                chunk = chunk if chunk.parent is None else graph.chunks[chunk.parent]
            assert chunk.parent is None

    check_graph()
