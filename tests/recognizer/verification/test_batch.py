from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from knowledge.errors import InputError
from recognizer import Recognizer
from recognizer.verification import batch

SOURCES = ["小鳩製菓は1952年に創業した。", "従業員は400人だ。"]
TEXTS = ["従業員は400人だ。", "猫が屋根で眠っている。"]
QUESTION = "従業員は何人ですか？"


@pytest.fixture(scope="module")
def recognizer():
    return Recognizer.load(system="overlap")


@pytest.fixture
def indexed_sources(monkeypatch):
    """The arguments of every call to `index_sources` that the cache makes."""
    calls, index_sources = [], batch.index_sources

    def record_call(sources, language):
        calls.append(sources)
        return index_sources(sources, language)

    monkeypatch.setattr(batch, "index_sources", record_call)
    return calls


@pytest.mark.parametrize(
    "keys",
    [
        ("question", "source", "text"),
        ("user_input", "retrieved_contexts", "response"),
        ("question", "contexts", "answer"),
        ("input", "retrieval_context", "actual_output"),
    ],
)
@pytest.mark.parametrize(
    "collect", [list, iter, pd.DataFrame, lambda rows: [SimpleNamespace(**x) for x in rows]]
)
def test_verify_batch_equals_verify(recognizer, keys, collect):
    rows = [dict(zip(keys, (QUESTION, SOURCES, text), strict=True)) for text in TEXTS]
    results = recognizer.verify_batch(collect(rows))
    assert [result.supported for result in results] == [True, False]
    assert [result.to_dict() for result in results] == [
        recognizer.verify(SOURCES, text, question=QUESTION).to_dict() for text in TEXTS
    ]


def test_data_frame_with_arrays_and_missing_values(recognizer):
    frame = pd.DataFrame(
        {"contexts": [np.array(SOURCES), None], "answer": TEXTS, "question": [None, QUESTION]}
    )
    result, error = recognizer.verify_batch(frame)
    assert result.claims[0].evidence[0].source == 1
    assert str(error) == "the row has no source"


def test_invalid_record_yields_its_error_in_order(recognizer):
    valid = {"source": SOURCES, "text": TEXTS[0]}
    results = recognizer.verify_batch([{"text": "猫"}, valid, 3, {**valid, "source": 3}, valid])
    assert [isinstance(result, InputError) for result in results] == [True, False, True, True, False]


@pytest.mark.parametrize("records", ["text", {"source": "a", "text": "b"}, None])
def test_records_must_be_a_collection(recognizer, records):
    with pytest.raises(InputError, match="records must be a DataFrame or an iterable"):
        recognizer.verify_batch(records)


def test_shared_source_is_indexed_once(recognizer, indexed_sources):
    recognizer.verify_batch({"source": [SOURCES[index % 2]], "text": TEXTS[0]} for index in range(10))
    assert indexed_sources == [[SOURCES[0]], [SOURCES[1]]]


@pytest.mark.parametrize(("limit", "value"), [("MAX_CACHED_INDEXES", 2), ("MAX_CACHED_CHARACTERS", 12)])
def test_cache_evicts_the_least_recently_used_index(monkeypatch, indexed_sources, limit, value):
    monkeypatch.setattr(batch, limit, value)
    cache = batch.SourceIndexCache("ja")
    for subject in "猫犬猫鳥猫犬":
        cache.get_index(f"{subject}が走る。")
    assert [source[0] for source in indexed_sources] == list("猫犬鳥犬")


def test_judge_batch_equals_judge(recognizer):
    pairs = [(SOURCES[1], text) for text in TEXTS]
    expected = [recognizer.judge(*pair).to_dict() for pair in pairs]
    frame = pd.DataFrame(pairs, columns=["sentence1", "sentence2"])
    for collection in (pairs, frame, frame.to_dict("records")):
        assert [verdict.to_dict() for verdict in recognizer.judge_batch(collection)] == expected
    error, verdict = recognizer.judge_batch([{"premise": SOURCES[0]}, pairs[0]])
    assert (str(error), verdict.label) == ("the row has no hypothesis", "entailment")


def test_batches_do_not_depend_on_the_workers(recognizer):
    parallel = Recognizer.load(system="overlap", n_jobs=2)
    records = [{"source": SOURCES, "text": text} for text in TEXTS]
    pairs = [(SOURCES[1], text) for text in TEXTS]
    for method, rows in (("verify_batch", records), ("judge_batch", pairs)):
        expected, actual = (getattr(x, method)(rows) for x in (recognizer, parallel))
        assert [result.to_dict() for result in actual] == [result.to_dict() for result in expected]
