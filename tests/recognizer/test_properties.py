"""Properties that hold for any text in each language."""

import json
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alignment import get_parser
from alignment.text.sentences import split_sentences
from knowledge.errors import AwaseError, InputError
from recognizer import Recognizer
from recognizer.cli import main

pytestmark = pytest.mark.parametrize("language", ["ja", "zh", "en"], indirect=True)
seeded = settings(max_examples=100, deadline=None, derandomize=True, database=None)

WORDS = {
    "ja": "猫 太郎 東京 本 は が を に の と も しか 買った 走る ない られた なら こと そうだ 赤い 3人 "
    "二十 以上 令和元年 によって ｶﾞ ㈱ 、 。 「 」",
    "zh": "猫 小王 北京 书 的 了 把 被 不 没有 是 在 和 比 都 买 跑 说 如果 可能 红 "
    "三个 二十 以上 2020年 電腦 ， 。 “ ”",
    "en": "cat_ John_ Paris_ the_ a_ no_ not_ n't_ is_ was_ by_ of_ and_ if_ that_ who_ bought_ runs_ said_ "
    "may_ red_ three_ 20_ than_ 's_ ,_ ._ \"",
}
SYMBOLS = [
    *"\n\t\r *#|-.:/%()[]<>&;0１①\u200b\u3099\u0301\ufe0f\ud800\x00🙂ﬃ½İ",
    "\n\n",
    "<p>",
    "&amp;",
    "[1]",
]


def create_text_strategy(language):
    """Words of the language in any order, among markup and arbitrary characters."""
    words = st.sampled_from([word.replace("_", " ") for word in WORDS[language].split()])
    noise = st.sampled_from(SYMBOLS) | st.text(max_size=3)
    pieces = st.integers(0, 3).flatmap(lambda kind: words if kind else noise)
    return st.lists(pieces, min_size=2, max_size=16).map("".join) | st.text(max_size=30)


def create_pair_strategy(language):
    return st.tuples(create_text_strategy(language), create_text_strategy(language))


def summarize_result(result):
    return str(result) if isinstance(result, AwaseError) else (result.label, result.probabilities)


def try_judge(recognizer, pair):
    """The verdict, or the refusal. Any other exception fails the test."""
    try:
        return recognizer.judge(*pair)
    except InputError as error:
        return error


@pytest.fixture(scope="module")
def recognizer(language):
    return Recognizer.load(lang=language)


@pytest.fixture(scope="module")
def output_directory(tmp_path_factory):
    return tmp_path_factory.mktemp("properties")


@pytest.fixture(scope="module")
def reloaded(recognizer, language, output_directory):
    recognizer.save(output_directory / "model.awase")
    return Recognizer.load(output_directory / "model.awase", lang=language)


@settings(seeded, max_examples=3 * seeded.max_examples)
@given(data=st.data())
def test_offsets_slice_the_text_and_chunks_partition_each_sentence(language, data):
    text = data.draw(create_text_strategy(language))
    try:
        graph = get_parser(language).parse(text)
    except InputError as error:
        assert "is empty" in str(error) or "surrogate" in str(error)
        return
    units = (*graph.words, *graph.chunks, *graph.entities)
    assert all(0 <= unit.start <= unit.end <= len(text) for unit in units)
    # A sentence generated from a table cell or a key-value line has inserted and reordered words.
    if not any(segment.source_span for segment in split_sentences(text, language=language)):
        assert all(text[unit.start : unit.end] == unit.text != "" for unit in units)
        assert all(first.start <= second.start for first, second in pairwise(graph.words))
        for index, span in enumerate(graph.sentences):
            chunks = [chunk for chunk in graph.chunks if chunk.sentence == index]
            assert (chunks[0].start, chunks[-1].end) == span
    assert [i for chunk in graph.chunks for i in chunk.words] == list(range(len(graph.words)))
    for chunk in graph.chunks:
        assert chunk.head in chunk.words
        assert {graph.words[i].chunk for i in chunk.words} == {chunk.id}
    assert all(word.form.strip() for word in graph.words)


@seeded
@given(data=st.data())
def test_a_text_entails_itself(recognizer, language, data):
    text = data.draw(create_text_strategy(language))
    verdict = try_judge(recognizer, (text, text))
    if not isinstance(verdict, InputError):
        assert verdict.label == "entailment"
        assert recognizer.verify(text, text).supported


@seeded
@given(data=st.data())
def test_a_verdict_is_well_formed(recognizer, language, data):
    pair = data.draw(create_pair_strategy(language))
    verdict = try_judge(recognizer, pair)
    if isinstance(verdict, InputError):
        assert "premise" in str(verdict) or "hypothesis" in str(verdict)
        return
    assert sum(verdict.probabilities.values()) == pytest.approx(1)
    assert min(verdict.probabilities.values()) >= 0
    for reason in verdict.reasons:
        for text, span in zip(pair, (reason.premise, reason.hypothesis), strict=True):
            assert span is None or text[span.start : span.end] == span.text
    assert json.loads(json.dumps(verdict.to_dict("ja"), allow_nan=False))["label"] == verdict.label
    assert verdict.label in verdict.to_text()
    assert verdict.label in verdict.to_html()


@settings(seeded, max_examples=seeded.max_examples // 3)
@given(data=st.data())
def test_alone_in_a_batch_reloaded_and_by_command_agree(
    recognizer, reloaded, language, output_directory, data
):
    batch = data.draw(st.lists(create_pair_strategy(language), min_size=2, max_size=6))
    alone = []
    for pair in batch:
        get_parser(language).clear_cache()
        alone.append(summarize_result(try_judge(recognizer, pair)))
    get_parser(language).clear_cache()
    assert list(map(summarize_result, recognizer.decide(batch))) == alone
    assert list(map(summarize_result, reloaded.decide(batch[::-1]))) == alone[::-1]
    answers = {pair: own[0] for pair, own in zip(batch, alone, strict=True) if isinstance(own, tuple)}
    assert list(recognizer.predict(list(answers))) == list(answers.values())

    rows = [{"premise": premise, "hypothesis": hypothesis, "id": "x"} for premise, hypothesis in batch]
    (output_directory / "pairs.jsonl").write_text("\n".join(map(json.dumps, rows)))
    with redirect_stdout(StringIO()) as out, redirect_stderr(StringIO()):
        main(["predict", "--lang", language, str(output_directory / "pairs.jsonl")])
    records = map(json.loads, out.getvalue().splitlines())
    assert [None if "error" in r else (r["label"], r["probabilities"]) for r in records] == [
        own if isinstance(own, tuple) else None for own in alone
    ]
