"""The scorer's tokenizer and ONNX graphs, against the reference implementations."""

import numpy as np
import pytest
from sentencepiece import SentencePieceProcessor

from knowledge.errors import InputError
from recognizer.scorer.encoding import MAX_TOKEN_COUNT, convert_tokenizer, encode_pair
from recognizer.scorer.session import CPU_PROVIDER, ClauseScorer, get_scorer
from recognizer.scorer.weights import locate_pretrained


@pytest.fixture(scope="module")
def tokenizer():
    return SentencePieceProcessor(model_proto=convert_tokenizer(locate_pretrained(None).tokenizer_file))


@pytest.mark.parametrize(
    ("premise", "hypothesis", "expected"),
    [
        ("会場は満席だった。", "会場に空席はなかった。", "entailment"),
        ("The shop is closed on Sundays.", "The shop opens every day.", "contradiction"),
        ("他买了一本书。", "他买了一本很贵的词典。", "neutral"),
        ("送料は無料です。", "Shipping is free.", "entailment"),
    ],
)
def test_scores_have_the_expected_class(premise, hypothesis, expected):
    score = get_scorer().score_pair(premise, hypothesis)
    assert score._fields[np.argmax(score)] == expected


def test_a_literal_separator_is_not_a_special_token(tokenizer):
    assert encode_pair(tokenizer, "a [SEP] b", "[CLS] c").token_ids.count(2) == 2


def test_a_long_premise_is_truncated_before_the_hypothesis(tokenizer):
    pair = encode_pair(tokenizer, "猫が寝ている。" * 500, "犬が走る。")
    assert len(pair.token_ids) == MAX_TOKEN_COUNT
    assert tokenizer.decode(pair.token_ids[pair.hypothesis_start : -1]) == "犬が走る。"


def test_an_unavailable_provider_is_refused():
    with pytest.raises(InputError, match=CPU_PROVIDER) as error:
        ClauseScorer(None, "AbsentExecutionProvider", is_quantized=False)
    assert error.value.parameter == "provider"
