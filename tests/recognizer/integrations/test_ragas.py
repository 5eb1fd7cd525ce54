import pytest
from ragas import EvaluationDataset, evaluate

from knowledge.errors import InputError
from recognizer import Recognizer
from recognizer.integrations.ragas import AwaseFaithfulness

CONTEXTS = ["会議室は5階にある。", "受付は1階にある。"]
SAMPLES = [
    {"user_input": "会議室はどこ？", "retrieved_contexts": CONTEXTS, "response": "会議室は5階にある。"},
    {
        "user_input": "どこにある？",
        "retrieved_contexts": CONTEXTS,
        "response": "受付は1階にある。会議室は7階にある。",
    },
]


@pytest.fixture
def metric():
    return AwaseFaithfulness(Recognizer.load(system="symbolic"))


def test_score_is_the_share_of_supported_claims(metric):
    supported, partial = metric.batch_score(SAMPLES)
    assert (supported.value, partial.value) == (1, 0.5)
    assert partial.reason.startswith("7階: ")


def test_empty_response_raises(metric):
    with pytest.raises(InputError, match="empty"):
        metric.score(response="", retrieved_contexts=CONTEXTS)


@pytest.mark.filterwarnings(r"ignore:a?evaluate\(\) is deprecated")
def test_evaluate_needs_no_language_model(metric):
    result = evaluate(
        EvaluationDataset.from_list(SAMPLES),
        [metric],
        show_progress=False,
        raise_exceptions=True,
        allow_nest_asyncio=False,
    )
    assert result["awase_faithfulness"] == [1, 0.5]
