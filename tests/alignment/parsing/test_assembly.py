"""Offsets of sentences that are generated from separate ranges of a text."""

import pytest
from defusedxml import ElementTree

from alignment import Aligner, Alignment, get_parser, parse_pair
from alignment.learned import LearnedAligner
from alignment.text.segment import Segment, concatenate_segments


def create_segment(text, part):
    start = text.index(part)
    return Segment(part, range(start, start + len(part)), range(start + 1, start + len(part) + 1))


def parse_parts(language, text, parts, cell):
    """Parse the concatenation of `parts`. A part that `text` does not contain is inserted."""
    segment = concatenate_segments(create_segment(text, part) if part in text else part for part in parts)
    segment = segment._replace(source_span=create_segment(text, cell).span)
    return get_parser(language).parse_many([(text, [segment])])[0]


@pytest.fixture(scope="module")
def table_graph():
    text = "|製品|売上(億円)|\n|-|-|\n|冷蔵庫|120|"
    return parse_parts("ja", text, ["冷蔵庫", "の", "売上", "は", "120", "億円", "。"], "120")


def test_chunks_have_the_generated_text_and_the_range_of_their_head(table_graph):
    chunks = [(chunk.text, table_graph.text[chunk.start : chunk.end]) for chunk in table_graph.chunks]
    assert chunks == [("冷蔵庫の", "冷蔵庫"), ("売上は", "売上"), ("120億円。", "120")]


def test_inserted_words_have_empty_ranges(table_graph):
    inserted = [word for word in table_graph.words if word.start == word.end]
    assert [(word.form, word.text) for word in inserted] == [("の", ""), ("は", ""), ("。", "")]


def test_alignment_is_serialized_and_rendered(table_graph):
    alignment = Aligner().align(table_graph, get_parser("ja").parse("冷蔵庫の売上は100億円だ。"))
    assert Alignment.from_dict(alignment.to_dict()) == alignment
    for svg in (alignment.to_svg(), alignment.to_matrix_svg()):
        texts = list(ElementTree.fromstring(svg).itertext())
        assert any(text.startswith("120億円 ≠ 100億円\n") for text in texts)


def test_learned_aligner_reads_reordered_words():
    text = "|电脑|\n|小王|购买|"
    premise = parse_parts("zh", text, ["小王", "购买", "了", "电脑", "。"], "购买")
    alignment = LearnedAligner().align(premise, parse_pair("小王购买了电脑。", "小王购买了电脑。")[1])
    links = {(link.premise.text, link.hypothesis.text) for link in alignment.word_links}
    assert {("小王", "小王"), ("电脑", "电脑")} <= links
